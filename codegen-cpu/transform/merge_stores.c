/* Merge the stores with which a work-item fills its own record.
 *
 *   before:  p[3 * i] = r; p[3 * i + 1] = g; p[3 * i + 2] = b;      after:  vstore3(rgb, i, p);
 *
 * Each alone has gaps, and needs masks or a scatter. Together they are whole vectors.
 *
 * The earlier stores wait for the last, often past loads of the same record of another buffer. That
 * needs the two buffers not to be a few bytes apart, which the entry point tests: see `apart`.
 */
#include "codegen-cpu/analysis/address_sum.h"
#include "codegen-cpu/build.h"
#include "codegen-cpu/plan/cost.h"

enum {
    MAX_CANDIDATES = 64 /* accesses looked at together, which bounds the search */
};

struct move {
    LLVMValueRef instruction; /* NULL once it has gone */
    struct cpu_address_sum address;
    bool is_summed;
};

struct merger {
    struct cpu_build *build;
    struct cpu_path *path;
    const struct cpu_shapes *shapes;
    struct move moves[MAX_CANDIDATES];
    unsigned count;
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
    return self->path->kernel->arguments.items[param - CPU_FIRST_ARGUMENT].restricted;
}

static void need_apart(const struct merger *self, struct cpu_apart pair)
{
    for (unsigned i = 0; i < self->path->apart.count; i++) {
        struct cpu_apart *known = &self->path->apart.items[i];
        if (known->params[0] == pair.params[0] && known->params[1] == pair.params[1]) {
            known->may_coincide &= pair.may_coincide;
            return;
        }
    }
    LIST_PUSH(self->build->arena, self->path->apart, pair);
}

static bool can_pass(const struct merger *self, const struct move *store, const struct move *other)
{
    if (space_of(store) != space_of(other))
        return space_of(store) != CPU_GENERIC && space_of(other) != CPU_GENERIC;
    if (!other->is_summed)
        return false;
    struct cpu_apart pair = {{buffer_param(self, store), buffer_param(self, other)}, false};
    bool is_same_base = store->address.base == other->address.base;
    if (!is_same_base && (!pair.params[0] || !pair.params[1]))
        return false;
    if (!is_same_base &&
        (is_restricted(self, pair.params[0]) || is_restricted(self, pair.params[1])))
        return true;

    struct cpu_address_sum rebased = other->address;
    rebased.base = store->address.base;
    int64_t distance, before = cpu_access_size(other->instruction),
                      after = cpu_access_size(store->instruction);
    if (!cpu_distance_between(&store->address, &rebased, &distance) ||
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
    return other->instruction && LLVMIsAStoreInst(other->instruction) && other->is_summed &&
           ir_accessed_type(first->instruction) == ir_accessed_type(other->instruction) &&
           cpu_distance_between(&first->address, &other->address, &distance) &&
           distance == field * cpu_access_size(first->instruction);
}

/* Lists the stores of the record that starts with `moves[first]`, and sets `*last` to the field
 * that is stored last. Returns false unless all are there and can wait for it. */
static bool find_record(const struct merger *self, unsigned first, unsigned length,
                        unsigned *members, unsigned *last)
{
    uint64_t is_member = 0;
    for (unsigned k = 0; k < length; k++) {
        members[k] = 0;
        while (members[k] < self->count &&
               !is_field(&self->moves[first], &self->moves[members[k]], k))
            members[k]++;
        if (members[k] == self->count)
            return false;
        is_member |= UINT64_C(1) << members[k];
        *last = k && members[k] < members[*last] ? *last : k;
    }
    for (unsigned k = 0; k < length; k++)
        for (unsigned i = members[k]; i < members[*last]; i++)
            if (!(is_member >> i & 1) && self->moves[i].instruction &&
                !can_pass(self, &self->moves[members[k]], &self->moves[i]))
                return false;
    return true;
}

static void merge_from(struct merger *self, unsigned first)
{
    struct cpu_build *build = self->build;
    LLVMValueRef store = self->moves[first].instruction;
    if (!LLVMIsAStoreInst(store) || !self->moves[first].is_summed)
        return;
    unsigned length = cpu_record_length(self->shapes, store), members[CPU_MAX_FIELDS], last = 0;
    if (!length || !find_record(self, first, length, members, &last))
        return;

    struct move *latest = &self->moves[members[last]];
    int64_t size = cpu_access_size(store);
    ir_position_before(build->builder, latest->instruction);
    LLVMValueRef address = ir_byte_offset(build->builder, ir_address_of(latest->instruction),
                                          ir_int(build->i64, -size * last));
    LLVMValueRef record = LLVMGetPoison(LLVMVectorType(ir_accessed_type(store), length));
    for (unsigned k = 0; k < length; k++)
        record = LLVMBuildInsertElement(build->builder, record,
                                        LLVMGetOperand(self->moves[members[k]].instruction, 0),
                                        ir_int(build->i32, k), "");
    LLVMValueRef merged = LLVMBuildStore(build->builder, record, address);
    LLVMSetAlignment(merged, LLVMGetAlignment(store) < size ? 1 : (unsigned)size);

    struct move whole = {merged, self->moves[first].address, true};
    for (unsigned k = 0; k < length; k++) {
        struct move *member = &self->moves[members[k]];
        if (member->address.bits < 64)
            cpu_limit_buffers(build, self->path, address, member->address.bits + 1);
        LLVMInstructionEraseFromParent(member->instruction);
        member->instruction = NULL;
    }
    *latest = whole;
}

static void merge_in_block(struct merger *self, LLVMBasicBlockRef block)
{
    self->count = 0;
    for (LLVMValueRef at = LLVMGetFirstInstruction(block), next; at; at = next) {
        next = LLVMGetNextInstruction(at);
        if (ir_is_plain_access(at)) {
            struct move *move = &self->moves[self->count++];
            move->instruction = at;
            move->is_summed =
                cpu_sum_address(self->build->scratch, ir_address_of(at), &move->address);
        }
        if (self->count < MAX_CANDIDATES && next && !LLVMIsAFenceInst(at) && !cpu_runs_per_lane(at))
            continue;
        for (unsigned i = 0; i < self->count; i++)
            if (self->moves[i].instruction)
                merge_from(self, i);
        self->count = 0;
    }
}

void cpu_merge_stores(struct cpu_build *build, struct cpu_path *path)
{
    struct merger *self = ARENA_NEW(build->scratch, struct merger, 1);
    self->build = build;
    self->path = path;
    for (unsigned r = 0; r < path->regions.count; r++) {
        LLVMValueRef function = path->regions.items[r].scalar;
        self->shapes = cpu_analyse_shapes(build->scratch, function, CPU_ALONG_X);
        IR_EACH_BLOCK (block, function)
            merge_in_block(self, block);
    }
}
