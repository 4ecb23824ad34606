/* Follow a buffer's address forwards from a parameter, to every value that may derive from it.
 *
 * Unoptimised IR keeps each variable in private memory, so a value is followed with a depth: at 0
 * it may carry the buffer's address, and at N it may point to memory that holds a value of N - 1.
 *
 *   %slot = alloca ptr               depth 1
 *   store ptr %p, ptr %slot          %p is the parameter: depth 0
 *   %q = load ptr, ptr %slot         depth 0
 *   store i32 7, ptr %q              the buffer is written
 *
 * Types are ignored, so integers, unions and generic pointers need no cases of their own. So are
 * the order of instructions and the fields of a structure. The address escapes if it is stored
 * anywhere but in a private variable, or given to code that we cannot see.
 */
#include "ir/analysis/buffer_use.h"

#include "ir/llvm_helpers.h"
#include "support/map.h"

#include <string.h>

enum {
    MAX_DEPTH = 7
};

/* The built-ins that do not keep a pointer, by the start of their names. The first match counts.
 * `roles` has a letter for each argument: read, written, both, or the source of the result. */
static const struct {
    const char *prefix, *roles;
} builtins[] = {
    {"vload", "-r"},       {"vstore", "--w"},
    {"prefetch", "r"},     {"async_work_group_", "wr"},
    {"atomic_load", "r"},  {"atomic_compare_exchange", "bb"},
    {"atomic_", "b"},      {"atom_", "b"},
    {"fract", "-w"},       {"frexp", "-w"},
    {"lgamma_r", "-w"},    {"modf", "-w"},
    {"sincos", "-w"},      {"remquo", "--w"},
    {"__to_global", "s"},  {"__to_local", "s"},
    {"__to_private", "s"}, {"get_fence", "s"},
};

struct carrier {
    LLVMValueRef value;
    unsigned depth;
};

/* A function that the address was passed to. It can come back only to the calls that passed it. */
struct callee {
    ir_values calls;
    unsigned returned_depths; /* a bit for each */
};

struct walk {
    struct arena *arena;
    struct map seen[MAX_DEPTH + 1];
    struct map callees, entered_calls;
    LIST(struct carrier) pending;
    struct ir_buffer_use use;
};

static void reach(struct walk *walk, LLVMValueRef value, unsigned depth)
{
    if (depth > MAX_DEPTH) {
        walk->use.escapes = true;
    } else if (!map_get(&walk->seen[depth], value)) {
        map_put(&walk->seen[depth], value, value);
        LIST_PUSH(walk->arena, walk->pending, (struct carrier){value, depth});
    }
}

/* Every other pointer to a private variable derives from it, so following it finds them all. */
static void store_in(struct walk *walk, LLVMValueRef address, unsigned depth)
{
    /* Unreachable code may define a value by itself. */
    for (unsigned steps = 0; steps < 64 && !LLVMIsAAllocaInst(address); steps++)
        if (LLVMIsAGetElementPtrInst(address) || LLVMIsAAddrSpaceCastInst(address) ||
            LLVMIsABitCastInst(address))
            address = LLVMGetOperand(address, 0);
    if (LLVMIsAAllocaInst(address))
        reach(walk, address, depth + 1);
    else
        walk->use.escapes = true;
}

static void read_through(struct walk *walk, LLVMValueRef result, unsigned depth)
{
    if (depth)
        reach(walk, result, depth - 1);
    else
        walk->use.is_read = true;
}

static struct callee *callee_of(struct walk *walk, LLVMValueRef function)
{
    struct callee *callee = map_get(&walk->callees, function);
    if (!callee) {
        callee = ARENA_NEW(walk->arena, struct callee, 1);
        map_put(&walk->callees, function, callee);
    }
    return callee;
}

static void enter(struct walk *walk, LLVMValueRef call, unsigned index, unsigned depth)
{
    LLVMValueRef function = LLVMGetCalledValue(call);
    reach(walk, LLVMGetParam(function, index), depth);
    if (map_get(&walk->entered_calls, call))
        return;
    map_put(&walk->entered_calls, call, call);
    struct callee *callee = callee_of(walk, function);
    LIST_PUSH(walk->arena, callee->calls, call);
    for (unsigned returned = 0; returned <= MAX_DEPTH; returned++)
        if (callee->returned_depths & 1U << returned)
            reach(walk, call, returned);
}

static void leave(struct walk *walk, LLVMValueRef exit, unsigned depth)
{
    struct callee *callee =
        callee_of(walk, LLVMGetBasicBlockParent(LLVMGetInstructionParent(exit)));
    callee->returned_depths |= 1U << depth;
    for (unsigned i = 0; i < callee->calls.count; i++)
        reach(walk, callee->calls.items[i], depth);
}

static char role_in_builtin(const char *name, unsigned index)
{
    if (strncmp(name, "_Z", 2) == 0)
        name += 2 + strspn(name + 2, "0123456789");
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        if (strncmp(name, builtins[i].prefix, strlen(builtins[i].prefix)) == 0)
            return index < strlen(builtins[i].roles) ? builtins[i].roles[index] : '-';
    return '-';
}

static void follow_into_builtin(struct walk *walk, LLVMValueRef call, unsigned index,
                                unsigned depth)
{
    char role = role_in_builtin(ir_callee_name(call), index);
    if (role == 's') {
        reach(walk, call, depth);
        return;
    }
    walk->use.escapes |= role == '-' || depth > 0;
    walk->use.is_read |= role == 'r' || role == 'b';
    walk->use.is_written |= role == 'w' || role == 'b';
}

static void follow_argument(struct walk *walk, LLVMValueRef call, unsigned index, unsigned depth)
{
    LLVMValueRef function = LLVMIsAFunction(LLVMGetCalledValue(call));
    bool copies = ir_calls(call, "llvm.memcpy") || ir_calls(call, "llvm.memmove");
    if (!function || LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(function)) {
        walk->use.escapes = true;
    } else if (!LLVMIsDeclaration(function) && index < LLVMCountParams(function)) {
        enter(walk, call, index, depth);
    } else if (index == 0 && (copies || ir_calls(call, "llvm.memset"))) {
        walk->use.is_written |= depth == 0;
    } else if (index == 1 && copies) {
        walk->use.is_read |= depth == 0;
        if (depth)
            store_in(walk, LLVMGetOperand(call, 0), depth - 1);
    } else if (strcmp(ir_name(function), "printf") == 0) {
        walk->use.is_read = true;
    } else if (!ir_is_hint(call)) {
        follow_into_builtin(walk, call, index, depth);
    }
}

static void follow_operand(struct walk *walk, LLVMValueRef user, unsigned index, unsigned depth)
{
    switch (ir_opcode(user)) {
    case LLVMLoad:
        read_through(walk, user, depth);
        break;
    case LLVMStore:
        if (index == 0)
            store_in(walk, LLVMGetOperand(user, 1), depth);
        else
            walk->use.is_written |= depth == 0;
        break;
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
        if (index == 0) {
            read_through(walk, user, depth);
            walk->use.is_written |= depth == 0;
        } else {
            store_in(walk, LLVMGetOperand(user, 0), depth);
        }
        break;
    case LLVMCall:
        follow_argument(walk, user, index, depth);
        break;
    case LLVMRet:
        leave(walk, user, depth);
        break;
    case LLVMICmp:
    case LLVMFCmp:
    case LLVMBr:
    case LLVMSwitch:
        break;
    case LLVMVAArg:
    case LLVMInvoke:
    case LLVMCallBr:
    case LLVMIndirectBr:
        walk->use.escapes = true;
        break;
    default: /* it computes a value from its operands, and touches no memory */
        reach(walk, user, depth);
    }
}

static void follow(struct walk *walk, struct carrier carrier)
{
    IR_EACH_USE (use, carrier.value) {
        LLVMValueRef user = LLVMGetUser(use);
        unsigned index = 0;
        while (!LLVMIsAPHINode(user) && LLVMGetOperandUse(user, index) != use)
            index++;
        follow_operand(walk, user, index, carrier.depth);
    }
}

struct ir_buffer_use ir_buffer_use(LLVMValueRef parameter)
{
    struct arena arena = {0};
    struct walk walk = {.arena = &arena, .callees.arena = &arena, .entered_calls.arena = &arena};
    for (unsigned depth = 0; depth <= MAX_DEPTH; depth++)
        walk.seen[depth].arena = &arena;
    reach(&walk, parameter, 0);
    while (walk.pending.count)
        follow(&walk, walk.pending.items[--walk.pending.count]);
    arena_free(&arena);
    return walk.use;
}
