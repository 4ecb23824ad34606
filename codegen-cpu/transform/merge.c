/* Merge a work-item's accesses to neighbouring words.
 *
 *   before:  a = row[k]; b = row[k + 1]; c = row[k + 2]; d = row[k + 3];
 *   after:   (a, b, c, d) = vload4(0, row + k);
 *
 *   before:  p[3 * i] = r; p[3 * i + 1] = g; p[3 * i + 2] = b;
 *   after:   vstore3((r, g, b), i, p);
 *
 * Alone, each is a gather, or has gaps. A whole record is whole vectors, and a piece of a row is a
 * load for each lane and a transposition. A loop along a row is first unrolled to give such pieces.
 *
 * Loads move up to the first, with no store between. Stores wait for the last, often past loads of
 * the same record of another buffer. That needs the two buffers not to be a few bytes apart, which
 * the entry point tests. Addresses are compared modulo 2^32 elements: see widen/address.c.
 */
#include "codegen-cpu/plan/plan.h"
#include "codegen-cpu/transform/transform.h"
#include "codegen-cpu/widen/widen.h"
#include "ir/analysis/affine.h"
#include "ir/metadata.h"
#include "ir/passes.h"

#include <llvm-c/DebugInfo.h>

enum {
    MAX_CANDIDATES = 64 /* accesses looked at together, which bounds the search */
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
    struct move moves[MAX_CANDIDATES];
    unsigned count;
};

/* The numbers of the moves to merge, in the order of memory. */
struct members {
    unsigned moves[CPU_MAX_FIELDS], count;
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

static bool is_restricted(const struct merger *self, unsigned param)
{
    return self->form->kernel->arguments.items[param - CPU_FIRST_ARGUMENT].restricted;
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

static bool can_pass(const struct merger *self, const struct move *store, const struct move *other)
{
    if (space_of(store) != space_of(other))
        return space_of(store) != CPU_GENERIC && space_of(other) != CPU_GENERIC;
    struct cpu_apart pair = {{buffer_param(self, store), buffer_param(self, other)}, false};
    bool is_same_base = store->address.base == other->address.base;
    if (!is_same_base && (!pair.params[0] || !pair.params[1]))
        return false;
    if (!is_same_base &&
        (is_restricted(self, pair.params[0]) || is_restricted(self, pair.params[1])))
        return true;

    struct ir_affine rebased = other->address;
    rebased.base = store->address.base;
    int64_t distance, before = ir_access_size(other->instruction),
                      after = ir_access_size(store->instruction);
    if (!ir_distance_between(&store->address, &rebased, &distance) ||
        distance < after - CPU_LEAST_APART || distance > CPU_LEAST_APART - before)
        return false;
    pair.may_coincide = distance >= after || distance <= -before;
    if (!is_same_base)
        need_apart(self, pair);
    return !is_same_base || pair.may_coincide;
}

static bool is_field(const struct move *first, const struct move *other, unsigned field)
{
    int64_t distance;
    return other->instruction && ir_opcode(other->instruction) == ir_opcode(first->instruction) &&
           ir_accessed_type(first->instruction) == ir_accessed_type(other->instruction) &&
           ir_distance_between(&first->address, &other->address, &distance) &&
           distance == field * ir_access_size(first->instruction);
}

/* Finds those that follow `moves[first]` in memory. Returns false unless all are there. */
static bool find_members(const struct merger *self, unsigned first, struct members *members)
{
    for (unsigned k = 0; k < members->count; k++) {
        unsigned *at = &members->moves[k];
        while (*at < self->count && !is_field(&self->moves[first], &self->moves[*at], k))
            ++*at;
        if (*at == self->count)
            return false;
        if ((*at > members->moves[members->anchor]) == (self->opcode == LLVMStore))
            members->anchor = k;
    }
    return true;
}

static bool can_wait_for_last(const struct merger *self, const struct members *members)
{
    uint64_t is_member = 0;
    for (unsigned k = 0; k < members->count; k++)
        is_member |= UINT64_C(1) << members->moves[k];
    for (unsigned k = 0; k < members->count; k++)
        for (unsigned i = members->moves[k]; i < members->moves[members->anchor]; i++)
            if (!(is_member >> i & 1) && self->moves[i].instruction &&
                !can_pass(self, &self->moves[members->moves[k]], &self->moves[i]))
                return false;
    return true;
}

static LLVMValueRef build_access(const struct merger *self, const struct members *members,
                                 LLVMTypeRef type, LLVMValueRef address)
{
    LLVMBuilderRef builder = self->build->builder;
    if (self->opcode == LLVMLoad)
        return LLVMBuildLoad2(builder, type, address, "");
    LLVMValueRef record = LLVMGetPoison(type);
    for (unsigned k = 0; k < members->count; k++)
        record = LLVMBuildInsertElement(
            builder, record, LLVMGetOperand(self->moves[members->moves[k]].instruction, 0),
            ir_int(self->build->i32, k), "");
    return LLVMBuildStore(builder, record, address);
}

static void merge_from(struct merger *self, unsigned first, unsigned length)
{
    struct cpu_build *build = self->build;
    struct members members = {.count = length};
    if (!length || !find_members(self, first, &members) ||
        (self->opcode == LLVMStore && !can_wait_for_last(self, &members)))
        return;
    struct move *anchor = &self->moves[members.moves[members.anchor]];
    int64_t size = ir_access_size(anchor->instruction);
    LLVMValueRef address = ir_address_of(anchor->instruction);
    ir_position_before(build->builder, anchor->instruction);
    if (members.anchor)
        address =
            ir_byte_offset(build->builder, address, ir_int(build->i64, -size * members.anchor));
    struct move whole = {build_access(self, &members,
                                      LLVMVectorType(ir_accessed_type(anchor->instruction), length),
                                      address),
                         self->moves[first].address};
    LLVMSetAlignment(whole.instruction,
                     LLVMGetAlignment(anchor->instruction) < size ? 1 : (unsigned)size);

    for (unsigned k = 0; k < length; k++) {
        struct move *member = &self->moves[members.moves[k]];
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

static bool is_scalar_member(const struct merger *self, unsigned i)
{
    LLVMValueRef access = self->moves[i].instruction;
    return access && ir_opcode(access) == self->opcode &&
           LLVMGetTypeKind(ir_accessed_type(access)) != LLVMVectorTypeKind;
}

static void merge_candidates(struct merger *self)
{
    for (unsigned i = 0; i < self->count; i++)
        if (is_scalar_member(self, i))
            merge_from(self, i, cpu_record_length(self->shapes, self->moves[i].instruction));
    for (unsigned i = 0; self->opcode == LLVMLoad && i < self->count; i++)
        if (is_scalar_member(self, i))
            merge_from(self, i, cpu_piece_length(self->shapes, self->moves[i].instruction));
    self->count = 0;
}

/* Stores must know of every access that they pass. */
static bool is_candidate(const struct merger *self, LLVMValueRef access)
{
    return ir_is_plain_access(access) &&
           (self->opcode == LLVMStore ||
            (LLVMIsALoadInst(access) &&
             (cpu_record_length(self->shapes, access) || cpu_piece_length(self->shapes, access))));
}

static void merge_in_region(struct cpu_build *build, struct cpu_form *form, LLVMValueRef region,
                            LLVMOpcode opcode)
{
    struct merger *self = ARENA_NEW(build->scratch, struct merger, 1);
    *self = (struct merger){build, form, ir_shapes_of(&build->facts, region, IR_ALONG_X),
                            .opcode = opcode};
    ir_values all = ir_instructions(build->scratch, region);
    for (unsigned i = 0; i < all.count; i++) {
        LLVMValueRef at = all.items[i];
        /* Under a mask, a merged load would be gathers again. */
        if (opcode == LLVMLoad &&
            self->shapes->blocks[ir_cfg_block_of(self->shapes->cfg, at)->number].partial)
            continue;
        if (is_candidate(self, at))
            self->moves[self->count++] =
                (struct move){at, ir_affine_of(&build->facts, ir_address_of(at), NULL, NULL)};
        if (self->count == MAX_CANDIDATES || LLVMIsATerminatorInst(at) ||
            !ir_lets_accesses_pass(at) || (opcode == LLVMLoad && LLVMIsAStoreInst(at)))
            merge_candidates(self);
    }
}

void cpu_merge_stores(struct cpu_build *build, struct cpu_form *form)
{
    for (unsigned r = 0; r < form->regions.count; r++)
        merge_in_region(build, form, form->regions.items[r].scalar, LLVMStore);
}

static void ask_to_unroll(const struct cpu_build *build, LLVMValueRef latch, int64_t count)
{
    static const char key[] = "llvm.loop.unroll.count";
    LLVMMetadataRef request[] = {LLVMMDStringInContext2(build->context, key, sizeof key - 1),
                                 LLVMValueAsMetadata(ir_int(build->i32, count))};
    LLVMMetadataRef fields[] = {LLVMTemporaryMDNode(build->context, NULL, 0),
                                LLVMMDNodeInContext2(build->context, request, 2)};
    LLVMMetadataRef loop = LLVMMDNodeInContext2(build->context, fields, 2);
    LLVMMetadataReplaceAllUsesWith(fields[0], loop);
    ir_set_metadata(latch, "llvm.loop", LLVMMetadataAsValue(build->context, loop));
}

static void unroll_row_walks(struct cpu_build *build, LLVMValueRef region)
{
    const struct ir_shapes *shapes = ir_shapes_of(&build->facts, region, IR_ALONG_X);
    bool any = false;
    for (unsigned i = 0; i < shapes->cfg->blocks.count; i++) {
        unsigned count = cpu_unrolling_for_pieces(build, shapes, shapes->cfg->blocks.items[i]);
        if (count)
            ask_to_unroll(build, shapes->cfg->blocks.items[i]->terminator, count);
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
