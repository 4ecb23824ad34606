/* Say which accesses became gathers and scatters, and trace each address back to the reason. */
#include "codegen-cpu/advice/advice.h"
#include "ir/address.h"
#include "ir/guard_division.h"

#include <assert.h>
#include <limits.h>
#include <llvm-c/DebugInfo.h>
#include <stdlib.h>

/* Why an address has no stride that is known, from the weakest reason to the strongest. */
enum cause {
    NOT_LINEAR,
    RUN_TIME_STRIDE,
    DIVISION,
    FLOATING_POINT,
    LOADED
};

static const struct advice_words explanations[] = {
    [NOT_LINEAR] = {"its index is not a linear function of the work-item's id",
                    .remedy = "index with get_global_id(0) plus what all work-items share, or "
                              "choose among a few values with select"},
    [RUN_TIME_STRIDE] =
        {"the id along x is multiplied by a value known only at run time",
         .remedy = "lay the data out so that neighbouring work-items use neighbouring elements"},
    [DIVISION] =
        {"its index comes from dividing an id",
         .remedy =
             "launch a range of two dimensions, and use get_global_id(0) and get_global_id(1)"},
    [FLOATING_POINT] =
        {"its index is computed in floating point",
         .remedy = "where the pattern is regular, use get_global_id(0) plus an integer offset"},
    [LOADED] = {"its index is loaded from memory",
                .remedy = "if the pattern is fixed, reorder the data beforehand so that "
                          "neighbouring work-items use neighbouring elements"},
};

static enum cause own_cause(const struct adviser *self, LLVMValueRef value)
{
    if (ir_address_of(value))
        return advice_base(self, value) == CPU_CONTEXT ? NOT_LINEAR : LOADED;
    if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMFloatTypeKind ||
        LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMDoubleTypeKind)
        return FLOATING_POINT;
    if (ir_is_division(value))
        return DIVISION;
    for (unsigned i = 0; ir_opcode(value) == LLVMMul && i < 2; i++)
        if (ir_is_uniform(self->shapes, LLVMGetOperand(value, i)) &&
            ir_shape_of(self->shapes, LLVMGetOperand(value, !i)).kind != IR_VARYING &&
            !LLVMIsAConstant(LLVMGetOperand(value, i)))
            return RUN_TIME_STRIDE;
    return NOT_LINEAR;
}

static enum cause find_cause(const struct adviser *self, LLVMValueRef address)
{
    struct arena *arena = self->build->scratch;
    struct map seen = {.arena = arena};
    ir_values pending = {0};
    enum cause strongest = NOT_LINEAR;
    LIST_PUSH(arena, pending, address);
    while (pending.count) {
        LLVMValueRef value = pending.items[--pending.count];
        if (map_get(&seen, value) || !LLVMIsAInstruction(value) ||
            ir_shape_of(self->shapes, value).kind != IR_VARYING)
            continue;
        map_put(&seen, value, value);
        enum cause cause = own_cause(self, value);
        assert(cause <= LOADED);
        if (cause > strongest)
            strongest = cause;
        for (int i = 0; !ir_address_of(value) && i < LLVMGetNumOperands(value); i++)
            LIST_PUSH(arena, pending, LLVMGetOperand(value, i));
    }
    return strongest;
}

/* There is no finding where there is nothing to change. */
static struct advice_words explain(const struct adviser *self, LLVMValueRef access)
{
    LLVMValueRef address = ir_address_of(access);
    struct ir_shape shape = ir_shape_of(self->shapes, address);
    unsigned base = advice_base(self, access);
    if (base == CPU_ITEM_MEMORY || base == CPU_LANE_MEMORY)
        return (struct advice_words){
            "work-items use different elements of a private array",
            .remedy = "give it the same index in all of them, such as a loop's counter"};

    enum cause cause = find_cause(self, address);
    const struct ir_shapes *along_y =
        ir_shapes_of(&self->build->facts, self->shapes->cfg->function, IR_ALONG_Y);
    if (cause <= RUN_TIME_STRIDE &&
        ir_shape_of(along_y, address).stride == ir_access_size(access)) {
        /* That is the work of a tile in local memory. */
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(address)) == IR_LOCAL)
            return (struct advice_words){0};
        return (struct advice_words){
            "neighbouring elements go with y, but work-items run side by side along x",
            .remedy =
                "swap the ids of dimensions 0 and 1, or transpose through a tile in local memory"};
    }
    if (shape.kind == IR_VARYING)
        return explanations[cause];
    return (struct advice_words){arena_format(self->build->scratch,
                                              "it has a stride of %lld bytes between work-items",
                                              llabs(shape.stride)),
                                 .remedy = "lay the data out so that they use neighbouring "
                                           "elements, such as with an array for each field"};
}

/* The widener tests a likely stride, and leaves a gather on the unlikely side. */
static bool is_fallback(LLVMBasicBlockRef block)
{
    LLVMUseRef edge = LLVMGetFirstUse(LLVMBasicBlockAsValue(block));
    if (!edge || LLVMGetNextUse(edge))
        return false;
    LLVMValueRef branch = LLVMGetUser(edge);
    return LLVMGetMetadata(branch, LLVMGetMDKindIDInContext(ir_context(branch), "prof", 4)) &&
           LLVMGetSuccessor(branch, 1) == block;
}

/* Maps the source position of each call of `intrinsic` to itself. */
static struct map find_calls(const struct adviser *self, const char *intrinsic)
{
    struct map places = {.arena = self->build->scratch};
    IR_EACH_BLOCK (block, self->fastest) {
        IR_EACH_INSTRUCTION (instruction, block) {
            LLVMMetadataRef place = LLVMInstructionGetDebugLoc(instruction);
            if (place && ir_calls(instruction, intrinsic) && !is_fallback(block))
                map_put(&places, place, place);
        }
    }
    return places;
}

/* A built-in's own tables and an image's pixels are not the user's to lay out. */
static bool is_users(const struct adviser *self, LLVMValueRef access)
{
    if (!advice_builtin(self, access, "") || advice_builtin(self, access, "vload") ||
        advice_builtin(self, access, "vstore"))
        return true;
    unsigned base = advice_base(self, access);
    return base >= CPU_FIRST_ARGUMENT && base != UINT_MAX &&
           !advice_builtin(self, access, "async") && !advice_builtin(self, access, "image");
}

void advise_on_gathers(const struct adviser *self)
{
    const struct map places[] = {find_calls(self, "llvm.masked.gather"),
                                 find_calls(self, "llvm.masked.scatter")};
    ir_values all = ir_instructions(self->build->scratch, self->shapes->cfg->function);
    for (unsigned i = 0; i < all.count; i++) {
        LLVMValueRef access = all.items[i];
        if (!ir_is_plain_access(access) || !LLVMGetDebugLocLine(access))
            continue;
        bool stores = LLVMIsAStoreInst(access);
        struct ir_shape shape = ir_shape_of(self->shapes, ir_address_of(access));
        /* A macro's accesses share one position, so their strides tell them apart. */
        bool is_spread = (uint64_t)llabs(shape.stride) >
                             LLVMABISizeOfType(self->build->layout, ir_accessed_type(access)) &&
                         map_get(&places[stores], LLVMInstructionGetDebugLoc(access));
        if ((shape.kind != IR_VARYING && !is_spread) || !is_users(self, access))
            continue;
        struct advice_words why = explain(self, access);
        if (why.finding)
            advise(self, stores ? ADVICE_SCATTER : ADVICE_GATHER, access,
                   arena_format(self->build->scratch, "this %s, because %s",
                                stores ? "store is a scatter" : "load is a gather", why.finding),
                   why.remedy);
    }
}
