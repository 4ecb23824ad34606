/* The vector form of a function that only computes, and stays a call.
 *
 *   before:  double f(double x, int2 n)
 *   after:   {<8 x double>} f.v8(<8 x double> x, <8 x i32> n.x, <8 x i32> n.y, i8 lanes_on)
 *
 * It takes one part at a time, and every argument as varying.
 */
#include "codegen-cpu/calls.h"
#include "codegen-cpu/widen/widener.h"
#include "ir/clone.h"
#include "ir/passes.h"

static bool is_no_id(LLVMValueRef value, struct ir_id *id)
{
    (void)value;
    (void)id;
    return false;
}

static LLVMTypeRef type_for(const struct widener *self, LLVMValueRef scalar)
{
    LIST(LLVMTypeRef) params = {0}, results = {0};
    for (LLVMValueRef param = LLVMGetFirstParam(scalar); param; param = LLVMGetNextParam(param))
        for (unsigned c = 0; c < widen_component_count(LLVMTypeOf(param)); c++)
            LIST_PUSH(self->arena, params, widen_type(self, ir_scalar_type(LLVMTypeOf(param))));
    LIST_PUSH(self->arena, params, LLVMIntTypeInContext(self->build->context, self->lanes));
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(scalar));
    for (unsigned c = 0; c < widen_component_count(result); c++)
        LIST_PUSH(self->arena, results, widen_type(self, ir_scalar_type(result)));
    return LLVMFunctionType(
        LLVMStructTypeInContext(self->build->context, results.items, results.count, false),
        params.items, params.count, false);
}

/* One of a caller's parts may have no lane on. */
static LLVMValueRef start_with_mask(const struct widener *self)
{
    LLVMValueRef bits = LLVMGetLastParam(self->function);
    LLVMPositionBuilderAtEnd(
        self->builder, LLVMAppendBasicBlockInContext(self->build->context, self->function, ""));
    LLVMSetCurrentDebugLocation2(self->builder, NULL);
    LLVMBasicBlockRef some = widen_new_block(self, "some"), none = widen_new_block(self, "none");
    LLVMBuildCondBr(self->builder, LLVMBuildIsNull(self->builder, bits, ""), none, some);
    LLVMPositionBuilderAtEnd(self->builder, none);
    LLVMBuildRet(self->builder,
                 LLVMGetPoison(LLVMGetReturnType(LLVMGlobalGetValueType(self->function))));
    LLVMPositionBuilderAtEnd(self->builder, some);
    return LLVMBuildBitCast(self->builder, bits, widen_type(self, self->build->i1), "mask");
}

static void write_body(const struct widener *caller, LLVMValueRef scalar, LLVMValueRef function)
{
    struct cpu_build *build = caller->build;
    LLVMValueRef copy = ir_clone_function(caller->arena, build->builder, scalar, "");
    ir_run_on_function(copy, "scalarizer,early-cse," IR_INSTCOMBINE, build->machine);
    ir_canonicalise(copy, build->machine);
    ir_values params = {0};
    for (LLVMValueRef param = LLVMGetFirstParam(copy); param; param = LLVMGetNextParam(param))
        LIST_PUSH(caller->arena, params, param);
    struct ir_facts facts = {caller->arena, .find_id = is_no_id};
    struct widener self = widen_start(
        build, caller->form,
        ir_analyse_shapes(&facts, ir_cfg_create(caller->arena, copy), IR_ALONG_X, params));
    self.function = function;
    self.parts = 1;
    self.is_callee = true;
    for (unsigned i = 0, next = 0; i < params.count; i++)
        for (unsigned c = 0; c < widen_component_count(LLVMTypeOf(params.items[i])); c++)
            widen_define(&self, params.items[i])->vectors[c] = LLVMGetParam(function, next++);
    LLVMValueRef mask = start_with_mask(&self);
    self.masks = &mask;
    widen_control_flow(&self);
    ir_run_on_function(function, "sroa,early-cse," IR_INSTCOMBINE ",simplifycfg", build->machine);
    LLVMDeleteFunction(copy);
}

static LLVMValueRef vector_form_of(const struct widener *self, LLVMValueRef scalar)
{
    const char *name = arena_format(self->arena, "%s.v%u", ir_name(scalar), self->lanes);
    LLVMValueRef function = LLVMGetNamedFunction(self->build->module, name);
    if (function)
        return function;
    function = LLVMAddFunction(self->build->module, name, type_for(self, scalar));
    cpu_set_function_target(function, self->build->target);
    ir_add_attribute(function, IR_FUNCTION, "noinline", 0);
    ir_add_attribute(function, IR_FUNCTION, "memory", 0);
    ir_add_attribute(function, IR_FUNCTION, "willreturn", 0);

    LLVMBasicBlockRef here = LLVMGetInsertBlock(self->builder);
    LLVMMetadataRef place = LLVMGetCurrentDebugLocation2(self->builder);
    write_body(self, scalar, function);
    LLVMPositionBuilderAtEnd(self->builder, here);
    LLVMSetCurrentDebugLocation2(self->builder, place);
    return function;
}

bool widen_kept_call(struct widener *self, LLVMValueRef call)
{
    if (!cpu_kept_callee(call) || ir_runs_per_lane(call))
        return false;
    LLVMValueRef function = vector_form_of(self, cpu_kept_callee(call));
    for (unsigned part = 0; part < self->parts; part++) {
        ir_values arguments = {0};
        for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
            LLVMValueRef argument = LLVMGetOperand(call, i);
            for (unsigned c = 0; c < widen_component_count(LLVMTypeOf(argument)); c++)
                LIST_PUSH(self->arena, arguments, widen_vector(self, argument, c, part));
        }
        LIST_PUSH(self->arena, arguments, widen_mask_bits(self, self->masks[part]));
        LLVMValueRef results = ir_call(self->builder, function, arguments.items, arguments.count);
        for (unsigned c = 0; c < widen_component_count(LLVMTypeOf(call)); c++)
            widen_define(self, call)->vectors[c * self->parts + part] =
                LLVMBuildExtractValue(self->builder, results, c, "");
    }
    return true;
}

void widen_return(const struct widener *self, LLVMValueRef original)
{
    if (!self->is_callee) {
        LLVMBuildRetVoid(self->builder);
        return;
    }
    LLVMValueRef value = LLVMGetOperand(original, 0);
    LLVMValueRef results = LLVMGetPoison(LLVMGetReturnType(LLVMGlobalGetValueType(self->function)));
    for (unsigned c = 0; c < widen_component_count(LLVMTypeOf(value)); c++)
        results =
            LLVMBuildInsertValue(self->builder, results, widen_vector(self, value, c, 0), c, "");
    LLVMBuildRet(self->builder, results);
}
