/* A form changes the order in which work-items run, and may change their groups. So a kernel has
 * one only if each thing that it does is known to be blind to that. */
#include "codegen-gpu/clearing.h"
#include "codegen-gpu/forms/expand.h"
#include "codegen-gpu/forms/steps.h"
#include "codegen-gpu/nvidia/separate.h"
#include "codegen-gpu/unroll.h"
#include "ir/analysis/buffer_use.h"
#include "ir/analysis/effects.h"
#include "ir/guard_division.h"
#include "ir/inline.h"
#include "ir/metadata.h"
#include "ir/passes.h"

#include <string.h>

enum {
    LARGEST_KERNEL = 1500 /* in instructions. More would double a long build */
};

static const char *const queries[] = {
    [GPU_GLOBAL_ID] = "_Z13get_global_idj",         [GPU_GLOBAL_SIZE] = "_Z15get_global_sizej",
    [GPU_GLOBAL_OFFSET] = "_Z17get_global_offsetj", [GPU_GROUP_ID] = "_Z12get_group_idj",
    [GPU_GROUP_COUNT] = "_Z14get_num_groupsj",      [GPU_LOCAL_ID] = "_Z12get_local_idj",
    [GPU_LOCAL_SIZE] = "_Z14get_local_sizej"};

enum gpu_query gpu_query_of(LLVMValueRef value, unsigned *dimension)
{
    enum gpu_query query = 0;
    while (query < GPU_NO_QUERY && !ir_calls(value, queries[query]))
        query++;
    int64_t number = 3;
    if (query < GPU_NO_QUERY)
        ir_constant_int(LLVMGetOperand(value, 0), &number);
    *dimension = number >= 0 && number < 3 ? (unsigned)number : 3;
    return query;
}

LLVMValueRef gpu_ask(const struct gpu_shaper *self, enum gpu_query query, unsigned dimension)
{
    LLVMValueRef function = LLVMGetNamedFunction(self->module, queries[query]);
    if (!function) {
        LLVMTypeRef parameter = self->i32;
        function = LLVMAddFunction(self->module, queries[query],
                                   LLVMFunctionType(self->i64, &parameter, 1, false));
        LLVMSetFunctionCallConv(function, LLVMSPIRFUNCCallConv);
        ir_add_attribute(function, IR_FUNCTION, "memory", 0);
        ir_add_attribute(function, IR_FUNCTION, "nounwind", 0);
        ir_add_attribute(function, IR_FUNCTION, "willreturn", 0);
    }
    LLVMValueRef call =
        ir_call(self->builder, function, (LLVMValueRef[]){ir_int(self->i32, dimension)}, 1);
    LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(function));
    return LLVMBuildTrunc(self->builder, call, self->i32, "");
}

#define STARTS_WITH_ANY(name, ...) starts_with_any(name, (const char *const[]){__VA_ARGS__, NULL})
static bool starts_with_any(const char *name, const char *const *starts)
{
    while (*starts && strncmp(name, *starts, strlen(*starts)) != 0)
        starts++;
    return *starts;
}

/* Its parameters' codes follow. Returns "" unless it is a call of a built-in. */
static const char *builtin_name(LLVMValueRef value)
{
    const char *name = ir_callee_name(value);
    return strncmp(name, "_Z", 2) == 0 ? name + 2 + strspn(name + 2, "0123456789") : "";
}

bool gpu_is_barrier(LLVMValueRef instruction)
{
    return ir_calls(instruction, "_Z7barrierj") ||
           strcmp(ir_callee_name(instruction), "_Z18work_group_barrierj") == 0;
}

static bool is_private(LLVMValueRef pointer)
{
    return LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)) == IR_PRIVATE;
}

static bool is_reading_builtin(LLVMValueRef call)
{
    return STARTS_WITH_ANY(builtin_name(call), "vload", "read_image");
}

bool gpu_reads(LLVMValueRef instruction)
{
    return LLVMIsALoadInst(instruction) ? !is_private(ir_address_of(instruction))
                                        : is_reading_builtin(instruction);
}

bool gpu_may_write(LLVMValueRef instruction)
{
    if (LLVMIsAAllocaInst(instruction) || ir_is_hint(instruction) ||
        is_reading_builtin(instruction) || ir_calls(instruction, "__translate_sampler"))
        return false;
    return LLVMIsAStoreInst(instruction) || ir_runs_per_lane(instruction);
}

static bool is_known_call(LLVMValueRef call, bool is_in_loop)
{
    const char *name = builtin_name(call);
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
    unsigned dimension;
    if (!callee || !LLVMIsDeclaration(callee))
        return false;
    if (gpu_query_of(call, &dimension) != GPU_NO_QUERY)
        return dimension < 3;
    if (!*name)
        return ir_calls(call, "__translate_sampler") ||
               (ir_calls(call, "llvm.") && !ir_calls(call, "llvm.nvvm.") &&
                !ir_calls(call, "llvm.amdgcn.") &&
                (!gpu_may_write(call) || LLVMIsAMemIntrinsic(call)));
    /* With its result, a loop could wait for a work-item that has not had its turn. */
    if (STARTS_WITH_ANY(name, "atom"))
        return !strstr(name, "Atomic") && !strstr(name, "fence") &&
               !(is_in_loop && LLVMGetFirstUse(call));
    if (STARTS_WITH_ANY(name, "get_image_", "get_work_dim", "vstore", "sincos", "fract", "modf",
                        "frexp", "remquo", "lgamma_r", "write_image"))
        return true;
    return gpu_is_barrier(call) ||
           (!gpu_may_write(call) && !strstr(name, "group") && !STARTS_WITH_ANY(name, "get_"));
}

/* A pointer that comes from memory or from a number could lead into any buffer. */
static bool makes_pointer(LLVMValueRef instruction)
{
    LLVMOpcode opcode = ir_opcode(instruction);
    return LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMPointerTypeKind &&
           opcode != LLVMAlloca && opcode != LLVMGetElementPtr && opcode != LLVMPHI &&
           opcode != LLVMSelect && opcode != LLVMAddrSpaceCast && opcode != LLVMFreeze;
}

static bool is_known(LLVMValueRef instruction, bool is_in_loop)
{
    if (makes_pointer(instruction) || LLVMIsAFenceInst(instruction))
        return false;
    if (LLVMIsACallInst(instruction))
        return is_known_call(instruction, is_in_loop);
    LLVMValueRef address = ir_address_of(instruction);
    if (!address || ir_is_plain_access(instruction))
        return true;
    /* A form keeps each warp as it is, so code that relies on its lockstep still works. */
    return !LLVMIsAAtomicCmpXchgInst(instruction) &&
           LLVMGetOrdering(instruction) == LLVMAtomicOrderingNotAtomic &&
           LLVMGetPointerAddressSpace(LLVMTypeOf(address)) == IR_LOCAL;
}

static bool is_used_by(LLVMValueRef variable, LLVMValueRef kernel)
{
    gpu_expand_constants(kernel, variable);
    IR_EACH_USE (use, variable)
        if (!LLVMIsAInstruction(LLVMGetUser(use)) ||
            LLVMGetBasicBlockParent(LLVMGetInstructionParent(LLVMGetUser(use))) == kernel)
            return true;
    return false;
}

/* Forms are a program of their own, which cannot share a variable with the first. */
static bool survey_memory(const struct gpu_shaper *self, struct gpu_survey *survey)
{
    LLVMValueRef kernel = survey->kernel;
    for (LLVMValueRef variable = LLVMGetFirstGlobal(self->module); variable;
         variable = LLVMGetNextGlobal(variable)) {
        unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(variable));
        if (space == IR_CONSTANT || (space != IR_LOCAL && LLVMIsGlobalConstant(variable)) ||
            !is_used_by(variable, kernel))
            continue;
        if (space != IR_LOCAL)
            return false;
        LIST_PUSH(self->arena, survey->variables, variable);
        survey->cooperates = true;
    }
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++) {
        LLVMValueRef param = LLVMGetParam(kernel, i);
        struct container_arg arg = ir_describe_arg(kernel, i, self->arena);
        survey->cooperates |= arg.kind == CONTAINER_ARG_LOCAL;
        if (arg.access == CONTAINER_ACCESS_READ_WRITE ||
            (ir_get_attribute(kernel, i + 1, "byval") &&
             (ir_buffer_use(param).is_written || ir_buffer_use(param).escapes)))
            return false;
    }
    return true;
}

/* A division or root is approximate unless its operand is a constant, and that of one that follows
 * from a loop's count alone may become so in only some forms. */
static bool unrolling_may_round(const struct gpu_shaper *self, const struct ir_cfg *cfg)
{
    struct map varies = {.arena = self->arena};
    bool may = false;
    for (unsigned i = 0; i < LLVMCountParams(cfg->function); i++)
        map_put(&varies, LLVMGetParam(cfg->function, i), cfg->function);
    for (unsigned b = 0; b < cfg->blocks.count; b++) {
        IR_EACH_INSTRUCTION (each, cfg->blocks.items[b]->ref) {
            unsigned dimension;
            bool does = gpu_query_of(each, &dimension) != GPU_NO_QUERY;
            for (int k = 0; k < LLVMGetNumOperands(each); k++)
                does |= map_get(&varies, LLVMGetOperand(each, k)) != NULL;
            map_put(&varies, each, does ? each : NULL);
            LLVMValueRef operand = ir_opcode(each) == LLVMFDiv ? LLVMGetOperand(each, 1) : NULL;
            if (STARTS_WITH_ANY(builtin_name(each), "sqrt", "pow"))
                operand = LLVMGetOperand(each, 0);
            may |= cfg->blocks.items[b]->loop && LLVMIsAInstruction(operand) &&
                   !map_get(&varies, operand);
        }
    }
    return may;
}

static bool survey_all(const struct gpu_shaper *self, struct gpu_survey *survey)
{
    LLVMValueRef kernel = survey->kernel;
    *survey = (struct gpu_survey){.kernel = kernel};
    ir_canonicalise(kernel, NULL);
    if (!survey_memory(self, survey) || gpu_has_clearing(kernel))
        return false;
    const struct ir_cfg *cfg = ir_cfg_create(self->arena, kernel);
    for (unsigned b = 0; b < cfg->blocks.count; b++) {
        const struct ir_block *block = cfg->blocks.items[b];
        if (ir_is_loop_header(block) && ir_find_wait(self->arena, cfg, block->loop))
            return false;
        IR_EACH_INSTRUCTION (each, block->ref) {
            if (!is_known(each, block->loop))
                return false;
            unsigned dimension;
            enum gpu_query query = gpu_query_of(each, &dimension);
            survey->sees_groups |= query >= GPU_GROUP_ID && query != GPU_NO_QUERY;
            survey->uses_y |= (query == GPU_GLOBAL_ID || query == GPU_GROUP_ID) && dimension == 1;
            survey->cooperates |= gpu_is_barrier(each);
            survey->has_private_array |=
                LLVMIsAAllocaInst(each) &&
                LLVMGetTypeKind(LLVMGetAllocatedType(each)) != LLVMFloatTypeKind &&
                LLVMGetTypeKind(LLVMGetAllocatedType(each)) != LLVMIntegerTypeKind;
            survey->size++;
        }
    }
    survey->sees_groups |=
        survey->cooperates || ir_function_metadata(kernel, "reqd_work_group_size");
    survey->may_round_otherwise = self->job->options->unsafe_math || unrolling_may_round(self, cfg);
    return survey->size <= LARGEST_KERNEL || self->job->wishes->forms.count;
}

/* The runtime checks that no buffer overlaps one that is written. To LLVM, `noalias` also means
 * that a barrier leaves the memory unchanged, which holds only if no work-item writes it. */
static void promise(const struct gpu_shaper *self, const struct gpu_survey *survey)
{
    LLVMValueRef kernel = survey->kernel;
    LLVMAddTargetDependentFunctionAttr(kernel, GPU_BUFFERS_APART, "");
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++) {
        uint32_t kind = ir_describe_arg(kernel, i, self->arena).kind;
        if (kind != CONTAINER_ARG_GLOBAL && kind != CONTAINER_ARG_CONSTANT)
            continue;
        LLVMAttributeRef own = ir_get_attribute(kernel, i + 1, "align");
        if (!own || LLVMGetEnumAttributeValue(own) < CONTAINER_FORM_ALIGNMENT)
            ir_add_attribute(kernel, i + 1, "align", CONTAINER_FORM_ALIGNMENT);
        struct ir_buffer_use use = ir_buffer_use(LLVMGetParam(kernel, i));
        if (!survey->cooperates || !(use.is_written || use.escapes))
            ir_add_attribute(kernel, i + 1, "noalias", 0);
    }
}

/* A sum must be in a register before its neighbours' stores are mixed with its own, and an array
 * before its loops are too large to unroll. */
bool gpu_survey(const struct gpu_shaper *self, LLVMValueRef kernel, bool is_apart,
                struct gpu_survey *survey)
{
    survey->kernel = kernel;
    if (!survey_all(self, survey))
        return false;
    if (is_apart)
        promise(self, survey);
    ir_run_on_function(kernel, GPU_TIDY ",loop-mssa(licm)," IR_FULL_UNROLL "," GPU_TIDY ",gvn",
                       NULL);
    gpu_unroll_fully(kernel, NULL);
    ir_run_on_function(kernel, "loop-mssa(licm),dse,adce," GPU_TIDY, NULL);
    return survey_all(self, survey);
}

/* The optimiser may drop `!fpmath`: see nvidia/approximate.c. */
static void keep_approximations(LLVMValueRef function)
{
    IR_EACH_BLOCK (block, function)
        IR_EACH_INSTRUCTION (each, block)
            if (ir_opcode(each) == LLVMFDiv && ir_get_metadata(each, "fpmath"))
                LLVMSetFastMathFlags(each, LLVMGetFastMathFlags(each) | LLVMFastMathApproxFunc);
}

/* See promise(). */
static void limit_restrict(LLVMValueRef function)
{
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        if (!ir_get_attribute(function, i + 1, "noalias"))
            continue;
        struct ir_buffer_use use = ir_buffer_use(LLVMGetParam(function, i));
        if (use.is_written || use.escapes)
            ir_remove_attribute(function, i + 1, "noalias");
    }
}

void gpu_flatten(const struct gpu_shaper *self)
{
    IR_EACH_FUNCTION (function, self->module) {
        if (LLVMIsDeclaration(function))
            continue;
        ir_guard_division(self->arena, self->builder, function);
        ir_mark_for_inlining(function, false);
        limit_restrict(function);
        if (self->job->is_for_nvidia)
            keep_approximations(function);
    }
    ir_run_on_module(self->module,
                     "function(lower-expect,sroa),always-inline,globaldce,function(sroa,"
                     "infer-address-spaces,early-cse," IR_INSTCOMBINE
                     ",simplifycfg,loop(loop-rotate)," IR_INSTCOMBINE ",simplifycfg)",
                     NULL);
}
