/* Merge a work-item's accesses to neighbouring words.
 *
 *   before:  a = row[k]; b = row[k + 1]; c = row[k + 2]; d = row[k + 3];
 *   after:   (a, b, c, d) = vload4(0, row + k);
 *
 *   before:  p[3 * i] = r; p[3 * i + 1] = g; p[3 * i + 2] = b;
 *   after:   vstore3((r, g, b), i, p);
 *
 * Alone, each is a gather, or has gaps. A whole record is whole vectors, and any other neighbours
 * are accesses for each lane and a transposition. A loop along a row is first unrolled to give
 * such. Scattered bytes and shorts are merged as far as a word, which is one gather.
 *
 * Loads move up to the first, and may have gaps between them. Stores wait for the last, often past
 * loads of the same record of another buffer. That needs the two buffers not to be a few bytes
 * apart, which the entry point tests. Addresses are compared modulo 2^32 elements: see
 * widen/address.c.
 */
#include "codegen-cpu/plan/plan.h"
#include "codegen-cpu/transform/transform.h"
#include "codegen-cpu/widen/widen.h"
#include "ir/analysis/affine.h"
#include "ir/metadata.h"
#include "ir/passes.h"

#include <llvm-c/DebugInfo.h>

enum {
    REACH = 256, /* how many accesses one may pass, which bounds the search */
    AROUND = 2 * CPU_MAX_FIELDS - 1
};

struct move {
    LLVMValueRef instruction; /* NULL once it has gone */
    struct ir_affine address;
};

struct merger {
    struct cpu_build *build;
    struct cpu_form *form;
    const struct ir_shapes *shapes;
    LLVMOpcode opcode; /* of what is being merged */
    LIST(struct move) moves;
};

/* The moves to merge, in the order of memory. Those between the ends may be NULL, for loads. */
struct members {
    struct move **moves;
    unsigned count;
    unsigned anchor; /* the member where they all go */
};

static unsigned space_of(const struct move *move)
{
    return LLVMGetPointerAddressSpace(LLVMTypeOf(ir_address_of(move->instruction)));
}

/* Returns 0 unless it is one of the kernel's buffers. */
static unsigned buffer_param(const struct merger *self, const struct move *move)
{
    LLVMValueRef region = self->shapes->cfg->function;
    for (unsigned i = CPU_FIRST_ARGUMENT; i < LLVMCountParams(region); i++)
        if (LLVMGetParam(region, i) == move->address.base && space_of(move) == IR_GLOBAL)
            return i;
    return 0;
}

static bool is_apart(const struct merger *self, unsigned param)
{
    return cpu_is_apart(&self->form->kernel->arguments.items[param - CPU_FIRST_ARGUMENT]);
}

static void need_apart(const struct merger *self, struct cpu_apart pair)
{
    for (unsigned i = 0; i < self->form->apart.count; i++) {
        struct cpu_apart *known = &self->form->apart.items[i];
        if (known->params[0] == pair.params[0] && known->params[1] == pair.params[1]) {
            known->may_coincide &= pair.may_coincide;
            return;
        }
    }
    LIST_PUSH(self->build->arena, self->form->apart, pair);
}

/* Only with `may_ask` does it count on the entry point's test. */
static bool can_pass(const struct merger *self, const struct move *store, const struct move *other,
                     bool may_ask)
{
    if (space_of(store) != space_of(other))
        return space_of(store) != CPU_GENERIC && space_of(other) != CPU_GENERIC;
    struct cpu_apart pair = {{buffer_param(self, store), buffer_param(self, other)}, false};
    bool is_same_base = store->address.base == other->address.base;
    if (!is_same_base && (!pair.params[0] || !pair.params[1]))
        return false;
    if (!is_same_base && (is_apart(self, pair.params[0]) || is_apart(self, pair.params[1])))
        return true;

    struct ir_affine rebased = other->address;
    rebased.base = store->address.base;
    int64_t distance, before = ir_access_size(other->instruction),
                      after = ir_access_size(store->instruction);
    if (!ir_distance_between(&store->address, &rebased, &distance))
        return false;
    /* The true distance may differ by a multiple of 2^32. */
    distance = (int32_t)distance;
    pair.may_coincide = distance >= after || distance <= -before;
    if (is_same_base)
        return pair.may_coincide;
    if (!may_ask || distance < after - CPU_LEAST_APART || distance > CPU_LEAST_APART - before)
        return false;
    need_apart(self, pair);
    return true;
}

/* Whether a load can go up to `to`, or a store down to it, past all but the members. */
static bool can_reach(const struct merger *self, const struct move *move, const struct move *to,
                      const struct members *members)
{
    bool is_load = self->opcode == LLVMLoad;
    for (const struct move *at = (is_load ? to : move) + 1; at < (is_load ? move : to); at++) {
        bool is_in_way = at->instruction && (!is_load || LLVMIsAStoreInst(at->instruction));
        for (unsigned k = 0; is_in_way && !is_load && k < members->count; k++)
            is_in_way = members->moves[k] != at;
        if (is_in_way && !(is_load ? can_pass(self, at, move, false)
                                   : can_pass(self, move, at,
                                              cpu_record_length(self->shapes, move->instruction))))
            return false;
    }
    return true;
}

/* Fills `around`, whose middle is for `first`, with the next accesses to the words beside it. */
static void find_neighbours(const struct merger *self, struct move *first, struct move **around)
{
    const struct move *end = self->moves.items + self->moves.count;
    int64_t size = ir_access_size(first->instruction), distance;
    for (struct move *other = first; other < end && other - first < REACH; other++) {
        if (!other->instruction || ir_opcode(other->instruction) != self->opcode ||
            ir_accessed_type(other->instruction) != ir_accessed_type(first->instruction) ||
            !ir_distance_between(&first->address, &other->address, &distance) || distance % size ||
            distance <= -size * CPU_MAX_FIELDS || distance >= size * CPU_MAX_FIELDS)
            continue;
        struct move **place = &around[AROUND / 2 + distance / size];
        if (!*place && (self->opcode == LLVMStore || can_reach(self, other, first, NULL)))
            *place = other;
    }
}

/* Cuts the neighbours into runs of at most `longest`, from the lowest up, and returns the run that
 * has the middle one. */
static struct members run_of_middle(const struct merger *self, struct move **around,
                                    unsigned longest)
{
    for (unsigned start = 0, count;; start += count ? count : 1) {
        count = 0;
        for (unsigned k = 0; around[start] && k < longest && start + k < AROUND; k++) {
            if (around[start + k])
                count = k + 1;
            else if (self->opcode == LLVMStore)
                break;
        }
        if (start + count > AROUND / 2)
            return (struct members){around + start, count, AROUND / 2 - start};
    }
}

static bool can_wait_for_last(const struct merger *self, struct members *members)
{
    for (unsigned k = 0; k < members->count; k++)
        if (members->moves[k] > members->moves[members->anchor])
            members->anchor = k;
    for (unsigned k = 0; k < members->count; k++)
        if (!can_reach(self, members->moves[k], members->moves[members->anchor], members))
            return false;
    return true;
}

/* Returns none unless they gain by it. */
static struct members find_members(const struct merger *self, struct move *first,
                                   struct move **around)
{
    unsigned record = cpu_record_length(self->shapes, first->instruction);
    unsigned piece = cpu_piece_length(self->shapes, first->instruction);
    unsigned in_word = cpu_count_in_word(self->shapes, first->instruction);
    if (!record && !piece && !in_word)
        return (struct members){0};
    find_neighbours(self, first, around);
    unsigned longest = piece ? CPU_MAX_FIELDS : in_word;
    for (longest = record ? record : longest; longest > 1;) {
        struct members members = run_of_middle(self, around, longest);
        bool gains = members.count == record ||
                     (piece && (members.count >= piece || members.count == 2)) ||
                     (members.count > 1 && members.count <= in_word);
        if (gains && (self->opcode == LLVMLoad || can_wait_for_last(self, &members)))
            return members;
        longest = members.count - 1;
    }
    return (struct members){0};
}

static LLVMValueRef build_access(const struct merger *self, const struct members *members,
                                 LLVMTypeRef type, LLVMValueRef address)
{
    LLVMBuilderRef builder = self->build->builder;
    if (self->opcode == LLVMLoad)
        return LLVMBuildLoad2(builder, type, address, "");
    LLVMValueRef record = LLVMGetPoison(type);
    for (unsigned k = 0; k < members->count; k++)
        record = LLVMBuildInsertElement(builder, record,
                                        LLVMGetOperand(members->moves[k]->instruction, 0),
                                        ir_int(self->build->i32, k), "");
    return LLVMBuildStore(builder, record, address);
}

static void merge_from(const struct merger *self, struct move *first)
{
    struct cpu_build *build = self->build;
    struct move *around[AROUND] = {0};
    struct members members = find_members(self, first, around);
    unsigned length = members.count;
    if (!length)
        return;
    struct move *anchor = members.moves[members.anchor];
    int64_t size = ir_access_size(anchor->instruction);
    LLVMValueRef address = ir_address_of(anchor->instruction);
    ir_position_before(build->builder, anchor->instruction);
    if (members.anchor)
        address =
            ir_byte_offset(build->builder, address, ir_int(build->i64, -size * members.anchor));
    struct move whole = {build_access(self, &members,
                                      LLVMVectorType(ir_accessed_type(anchor->instruction), length),
                                      address),
                         members.moves[0]->address};
    LLVMSetAlignment(whole.instruction,
                     LLVMGetAlignment(anchor->instruction) < size ? 1 : (unsigned)size);

    for (unsigned k = 0; k < length; k++) {
        struct move *member = members.moves[k];
        if (!member)
            continue;
        if (member->address.bits < 63)
            cpu_limit_buffers(build, self->form, address, member->address.bits + 1);
        ir_position_before(build->builder, member->instruction);
        if (self->opcode == LLVMLoad)
            LLVMReplaceAllUsesWith(member->instruction,
                                   LLVMBuildExtractElement(build->builder, whole.instruction,
                                                           ir_int(build->i32, k), ""));
        else
            LLVMInstructionEraseFromParent(member->instruction);
        member->instruction = NULL;
    }
    /* Later stores must still get past this one. */
    if (self->opcode == LLVMStore)
        *anchor = whole;
}

static void merge_candidates(struct merger *self)
{
    for (unsigned i = 0; i < self->moves.count; i++) {
        LLVMValueRef access = self->moves.items[i].instruction;
        if (access && ir_opcode(access) == self->opcode)
            merge_from(self, &self->moves.items[i]);
    }
    self->moves.count = 0;
}

static void merge_in_region(struct cpu_build *build, struct cpu_form *form, LLVMValueRef region,
                            LLVMOpcode opcode)
{
    struct merger self = {build, form, ir_shapes_of(&build->facts, region, IR_ALONG_X),
                          .opcode = opcode};
    ir_values all = ir_instructions(build->scratch, region);
    for (unsigned i = 0; i < all.count; i++) {
        LLVMValueRef at = all.items[i];
        if (ir_is_plain_access(at))
            LIST_PUSH(
                build->scratch, self.moves,
                (struct move){at, ir_affine_of(&build->facts, ir_address_of(at), NULL, NULL)});
        if (LLVMIsATerminatorInst(at) || !ir_lets_accesses_pass(at))
            merge_candidates(&self);
    }
}

void cpu_merge_stores(struct cpu_build *build, struct cpu_form *form)
{
    for (unsigned r = 0; r < form->regions.count; r++)
        merge_in_region(build, form, form->regions.items[r].scalar, LLVMStore);
}

static void unroll_row_walks(struct cpu_build *build, LLVMValueRef region)
{
    const struct ir_shapes *shapes = ir_shapes_of(&build->facts, region, IR_ALONG_X);
    bool any = false;
    for (unsigned i = 0; i < shapes->cfg->blocks.count; i++) {
        unsigned count = cpu_unrolling_for_pieces(build, shapes, shapes->cfg->blocks.items[i]);
        if (count)
            ir_ask_to_unroll(shapes->cfg->blocks.items[i]->terminator, count);
        any |= count != 0;
    }
    if (!any)
        return;
    ir_run_on_function(region, IR_FULL_UNROLL "," IR_INSTCOMBINE, build->machine);
    ir_canonicalise(region, build->machine);
    ir_forget(&build->facts, region);
}

void cpu_merge_loads(struct cpu_build *build, struct cpu_form *form)
{
    for (unsigned r = 0; r < form->regions.count; r++) {
        LLVMValueRef region = form->regions.items[r].scalar;
        unroll_row_walks(build, region);
        merge_in_region(build, form, region, LLVMLoad);
        ir_run_on_function(region, "dce", build->machine);
    }
}
