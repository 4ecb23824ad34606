/* Find the loops that may wait for another work-item.
 *
 * A loop may wait if whether it goes round again depends on what it watches. Such a loop is taken
 * to wait unless it is proved to end, for which there are two proofs:
 *
 *   do seen = *p; while (atomic_cmpxchg(p, seen, f(seen)) != seen);
 *
 * is lock-free: a swap fails only because another has succeeded, and one that succeeds leaves.
 *
 *   while ((i = atomic_inc(next)) < n) ...
 *
 * takes tickets: every trip moves the counter towards the limit.
 *
 * Spin locks look much like either. They expect a value other than the one that they saw, go on
 * after a swap has succeeded, or count away from the limit.
 */
#include "ir/address.h"
#include "ir/analysis/dependence.h"
#include "ir/analysis/effects.h"

enum {
    MAX_DEPTH = 6
};

/* Truths, which multiply as signs do. */
enum {
    NO = -1,
    UNKNOWN,
    YES
};

struct prover {
    struct arena *arena;
    const struct ir_cfg *cfg;
    const struct ir_loop *loop;
    ir_values instructions; /* of the loop */
    LLVMValueRef atomic;    /* on which the proof rests */
};

/* What a comparison gives once the atomic has had its way. */
typedef int judge(const struct prover *self, LLVMValueRef test);

static bool is_invariant(const struct prover *self, LLVMValueRef value)
{
    return !ir_loop_defines(self->cfg, self->loop, value);
}

static LLVMValueRef without_casts(LLVMValueRef value)
{
    while (LLVMIsABitCastInst(value) || LLVMIsAAddrSpaceCastInst(value) || LLVMIsAFreezeInst(value))
        value = LLVMGetOperand(value, 0);
    return value;
}

/* Returns NULL if the pointer may be into any. */
static LLVMValueRef object_of(struct arena *arena, LLVMValueRef pointer)
{
    LLVMValueRef object = ir_underlying_pointer(arena, without_casts(pointer));
    return object && LLVMIsAInstruction(object) && !LLVMIsAAllocaInst(object) ? NULL : object;
}

static bool may_be_same(LLVMValueRef left, LLVMValueRef right)
{
    return !left || !right || left == right;
}

static int evaluate(const struct prover *self, judge *decide, LLVMValueRef condition,
                    unsigned depth)
{
    condition = without_casts(condition);
    if (LLVMIsAConstantInt(condition))
        return LLVMIsNull(condition) ? NO : YES;
    LLVMOpcode opcode = depth < MAX_DEPTH ? ir_opcode(condition) : 0;
    if (opcode != LLVMAnd && opcode != LLVMOr && opcode != LLVMXor && opcode != LLVMSelect)
        return decide(self, condition);

    int first = evaluate(self, decide, LLVMGetOperand(condition, 0), depth + 1);
    int second = evaluate(self, decide, LLVMGetOperand(condition, 1), depth + 1);
    if (opcode == LLVMXor)
        return -first * second;
    if (opcode != LLVMSelect)
        return (first < second) == (opcode == LLVMAnd) ? first : second;
    int third = evaluate(self, decide, LLVMGetOperand(condition, 2), depth + 1);
    if (first == UNKNOWN)
        return second == third ? second : UNKNOWN;
    return first == YES ? second : third;
}

/* Whether a test that is made on every trip is then sure to leave the loop. */
static bool is_sure_to_leave(const struct prover *self, judge *decide)
{
    for (const struct ir_block *block = self->loop->latch; block != self->loop->preheader;
         block = block->anchor) {
        if (block->successors.count != 2)
            continue;
        int truth = evaluate(self, decide, LLVMGetCondition(block->terminator), 0);
        if (truth != UNKNOWN && !ir_loop_contains(self->loop, block->successors.items[truth == NO]))
            return true;
    }
    return false;
}

static bool is_result(LLVMValueRef value, LLVMValueRef swap, unsigned field)
{
    return LLVMIsAExtractValueInst(value) && LLVMGetOperand(value, 0) == swap &&
           LLVMGetIndices(value)[0] == field;
}

/* If it tests whether two values are equal, says what it gives when they are. */
static int for_equal_operands(LLVMValueRef test)
{
    if (LLVMIsAICmpInst(test))
        return (LLVMGetICmpPredicate(test) == LLVMIntEQ) -
               (LLVMGetICmpPredicate(test) == LLVMIntNE);
    if (!LLVMIsAFCmpInst(test))
        return UNKNOWN;
    LLVMRealPredicate predicate = LLVMGetFCmpPredicate(test);
    return (predicate == LLVMRealOEQ || predicate == LLVMRealUEQ) -
           (predicate == LLVMRealONE || predicate == LLVMRealUNE);
}

static int after_success(const struct prover *self, LLVMValueRef test)
{
    if (is_result(test, self->atomic, 1))
        return YES;
    LLVMValueRef expected = without_casts(LLVMGetOperand(self->atomic, 1));
    for (unsigned i = 0; for_equal_operands(test) != UNKNOWN && i < 2; i++)
        if (is_result(without_casts(LLVMGetOperand(test, i)), self->atomic, 0) &&
            without_casts(LLVMGetOperand(test, !i)) == expected)
            return for_equal_operands(test);
    return UNKNOWN;
}

static bool only_reads(LLVMValueRef access)
{
    if (!LLVMIsAAtomicRMWInst(access))
        return LLVMIsALoadInst(access);
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(access);
    return (operation == LLVMAtomicRMWBinOpAdd || operation == LLVMAtomicRMWBinOpOr) &&
           LLVMIsNull(LLVMGetOperand(access, 1));
}

/* Whether `value`, on a trip whose swap fails, is what that trip found at the swap's address. */
static bool was_seen(const struct prover *self, LLVMValueRef value)
{
    value = without_casts(value);
    if (LLVMIsASelectInst(value) && is_result(LLVMGetOperand(value, 0), self->atomic, 1))
        return was_seen(self, LLVMGetOperand(value, 2));
    return is_result(value, self->atomic, 0) ||
           (only_reads(value) && !is_invariant(self, value) &&
            without_casts(ir_address_of(value)) == without_casts(ir_address_of(self->atomic)));
}

static bool is_lock_free(const struct prover *self)
{
    if (!LLVMIsAAtomicCmpXchgInst(self->atomic))
        return false;
    LLVMValueRef expected = without_casts(LLVMGetOperand(self->atomic, 1));
    if (LLVMIsAPHINode(expected) && LLVMGetInstructionParent(expected) == self->loop->header->ref &&
        is_invariant(self, without_casts(ir_address_of(self->atomic))))
        expected = ir_incoming_value(expected, self->loop->latch->ref);
    return was_seen(self, expected) && is_sure_to_leave(self, after_success);
}

/* Returns 1 for an update that adds a positive constant, -1 for one that takes it, or else 0. */
static int direction_of(LLVMValueRef update)
{
    int64_t step;
    if (!LLVMIsAAtomicRMWInst(update) || !ir_constant_int(LLVMGetOperand(update, 1), &step))
        return 0;
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(update);
    return ((step > 0) - (step < 0)) *
           ((operation == LLVMAtomicRMWBinOpAdd) - (operation == LLVMAtomicRMWBinOpSub));
}

static bool rises_with_ticket(const struct prover *self, LLVMValueRef value)
{
    int64_t constant;
    switch (ir_opcode(value)) {
    case LLVMAdd:
        for (unsigned i = 0; i < 2; i++)
            if (is_invariant(self, LLVMGetOperand(value, i)))
                return rises_with_ticket(self, LLVMGetOperand(value, !i));
        return false;
    case LLVMMul:
    case LLVMShl:
        return ir_constant_int(LLVMGetOperand(value, 1), &constant) && constant > 0 &&
               rises_with_ticket(self, LLVMGetOperand(value, 0));
    case LLVMSExt:
    case LLVMZExt:
        return rises_with_ticket(self, LLVMGetOperand(value, 0));
    default:
        return value == self->atomic;
    }
}

/* Nothing but a race could change a limit that is read by a plain load. */
static bool is_limit(const struct prover *self, LLVMValueRef value)
{
    bool is_loaded = LLVMIsALoadInst(value) && ir_is_plain_access(value);
    return is_invariant(self, is_loaded ? ir_address_of(value) : value);
}

static int after_enough_tickets(const struct prover *self, LLVMValueRef test)
{
    if (!LLVMIsAICmpInst(test) || for_equal_operands(test) != UNKNOWN)
        return UNKNOWN;
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
    bool is_greater = predicate == LLVMIntUGT || predicate == LLVMIntUGE ||
                      predicate == LLVMIntSGT || predicate == LLVMIntSGE;
    for (unsigned i = 0; i < 2; i++)
        if (rises_with_ticket(self, LLVMGetOperand(test, i)) &&
            is_limit(self, LLVMGetOperand(test, !i)))
            return (is_greater == (i == 0) ? YES : NO) * direction_of(self->atomic);
    return UNKNOWN;
}

static bool takes_tickets(const struct prover *self)
{
    LLVMValueRef counter = ir_address_of(self->atomic);
    if (!direction_of(self->atomic) || !is_invariant(self, without_casts(counter)))
        return false;
    /* A semaphore also counts, but takes its count back when it fails. */
    for (unsigned i = 0; i < self->instructions.count; i++) {
        LLVMValueRef other = self->instructions.items[i];
        if (ir_address_of(other) && !ir_is_plain_access(other) && !only_reads(other) &&
            direction_of(other) != direction_of(self->atomic) &&
            may_be_same(object_of(self->arena, ir_address_of(other)),
                        object_of(self->arena, counter)))
            return false;
    }
    return is_sure_to_leave(self, after_enough_tickets);
}

struct read {
    LLVMValueRef instruction, object;
};

/* What depends on the values that a loop watches. */
struct watch {
    struct ir_dependence values;
    LIST(struct read) reads; /* all of the loop's */
    struct map is_written;   /* objects whose reads already depend; the watch stands for any */
};

static void list_reads(const struct prover *self, struct watch *watch)
{
    for (unsigned i = 0; i < self->instructions.count; i++) {
        LLVMValueRef instruction = self->instructions.items[i];
        ir_values pointers = ir_footprint_of(self->arena, instruction).reads;
        for (unsigned k = 0; k < pointers.count; k++)
            LIST_PUSH(self->arena, watch->reads,
                      (struct read){instruction, object_of(self->arena, pointers.items[k])});
    }
}

static void follow_write(struct watch *watch, LLVMValueRef object)
{
    void *key = object ? (void *)object : watch;
    if (map_get(&watch->is_written, key))
        return;
    map_put(&watch->is_written, key, key);
    for (unsigned i = 0; i < watch->reads.count; i++)
        if (may_be_same(watch->reads.items[i].object, object))
            ir_depend(&watch->values, watch->reads.items[i].instruction);
}

/* Adds `source` to what is watched, and follows it through the loop's own stores too. */
static void follow(const struct prover *self, struct watch *watch, LLVMValueRef source)
{
    if (!watch->reads.count)
        list_reads(self, watch);
    unsigned next = watch->values.dependent.count;
    for (ir_depend(&watch->values, source); next < watch->values.dependent.count; next++) {
        LLVMValueRef writer = watch->values.dependent.items[next];
        if (is_invariant(self, writer))
            continue;
        ir_values written = ir_footprint_of(self->arena, writer).writes;
        for (unsigned i = 0; i < written.count; i++)
            follow_write(watch, object_of(self->arena, written.items[i]));
    }
}

/* Programs from before C11's atomics also poll with a plain load and a fence. */
static bool is_polled(LLVMValueRef instruction, bool has_fence)
{
    return ir_watches(instruction) ||
           (has_fence && LLVMIsALoadInst(instruction) &&
            LLVMGetPointerAddressSpace(LLVMTypeOf(ir_address_of(instruction))) != IR_PRIVATE);
}

LLVMValueRef ir_find_wait(struct arena *arena, const struct ir_cfg *cfg, const struct ir_loop *loop)
{
    struct prover self = {.arena = arena, .cfg = cfg, .loop = loop};
    bool has_fence = false;
    for (unsigned i = loop->header->number; i <= loop->latch->number; i++) {
        IR_EACH_INSTRUCTION (instruction, cfg->blocks.items[i]->ref) {
            LIST_PUSH(arena, self.instructions, instruction);
            has_fence |= LLVMIsAFenceInst(instruction) != NULL;
        }
    }

    struct watch watch = {ir_dependence_start(arena, cfg), .is_written.arena = arena};
    LLVMValueRef wait = NULL;
    for (unsigned i = 0; i < self.instructions.count; i++) {
        self.atomic = self.instructions.items[i];
        if (!is_polled(self.atomic, has_fence))
            continue;
        if (is_lock_free(&self) || takes_tickets(&self))
            return NULL;
        if (wait)
            continue;
        follow(&self, &watch, self.atomic);
        wait = watch.values.guarded[loop->header->number] ? self.atomic : NULL;
    }
    return wait;
}
