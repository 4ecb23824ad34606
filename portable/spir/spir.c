#include "portable/spir/spir.h"

#include "ir/check.h"
#include "ir/fold_constants.h"
#include "ir/guard_division.h"
#include "ir/metadata.h"
#include "ir/passes.h"
#include "portable/spir/convert/converter.h"
#include "portable/spir/legalise.h"

#include <string.h>

/* These passes make no type that the source lacks. `sroa` and `instcombine` would bring integers
 * and vectors of odd sizes and turn fields into byte offsets, and the driver runs its own. */
#define REQUIRED_PASSES "always-inline,function(lower-expect,lower-constant-intrinsics)"
#define TIDY "instsimplify,early-cse,simplifycfg,adce"
#define OPTIONAL_PASSES "function(mem2reg," TIDY ")"

static bool is_unfused_product(LLVMValueRef value)
{
    return ir_opcode(value) == LLVMFMul && ir_only_user(value) &&
           !(LLVMGetFastMathFlags(value) & LLVMFastMathAllowContract);
}

/* SPIR allows contraction in a whole module or not at all. Where the source allows it, Clang
 * has fused each product that is added at once. */
static bool may_contract(LLVMModuleRef module)
{
    IR_EACH_FUNCTION (function, module)
        IR_EACH_BLOCK (block, function)
            IR_EACH_INSTRUCTION (sum, block)
                if ((ir_opcode(sum) == LLVMFAdd || ir_opcode(sum) == LLVMFSub) &&
                    (is_unfused_product(LLVMGetOperand(sum, 0)) ||
                     is_unfused_product(LLVMGetOperand(sum, 1))))
                    return false;
    return true;
}

/* In SPIR a kernel holds its own body. */
static void mark_for_inlining(LLVMValueRef body)
{
    LLVMSetLinkage(body, LLVMInternalLinkage);
    ir_remove_attribute(body, IR_FUNCTION, "optnone");
    ir_remove_attribute(body, IR_FUNCTION, "noinline");
    ir_add_attribute(body, IR_FUNCTION, "alwaysinline", 0);
}

/* A kernel that is in another module is called by its own name. */
static void call_kernel_itself(struct arena *arena, LLVMModuleRef module, LLVMValueRef body)
{
    const char *name = arena_strdup(arena, ir_name(body) + strlen(IR_KERNEL_BODY_PREFIX));
    LLVMValueRef kernel = LLVMGetNamedFunction(module, name);
    if (kernel) {
        LLVMReplaceAllUsesWith(body, kernel);
    } else {
        LLVMSetValueName2(body, name, strlen(name));
        LLVMSetFunctionCallConv(body, LLVMSPIRKERNELCallConv);
    }
}

/* SPIR 1.2 cannot pass `#pragma unroll` on to the driver. */
static void unroll_if_asked(struct arena *arena, LLVMValueRef function)
{
    IR_EACH_BLOCK (block, function) {
        if (ir_asks_to_unroll(arena, LLVMGetBasicBlockTerminator(block))) {
            ir_run_on_function(function, "loop(loop-rotate,loop-unroll-full)," TIDY, NULL);
            return;
        }
    }
}

static void prepare(struct arena *arena, LLVMModuleRef module, bool optimise)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    IR_EACH_FUNCTION (function, module) {
        ir_guard_division(arena, builder, function);
        if (ir_name_starts_with(function, IR_KERNEL_BODY_PREFIX) && !LLVMIsDeclaration(function))
            mark_for_inlining(function);
    }
    ir_run_on_module(module,
                     optimise ? REQUIRED_PASSES "," OPTIONAL_PASSES ",globaldce"
                              : REQUIRED_PASSES ",globaldce",
                     NULL);
    if (optimise)
        IR_EACH_FUNCTION (function, module)
            unroll_if_asked(arena, function);
    ir_fold_constants(module);
    /* Today's LLVM has no calls to kernels, so these wait until its passes are done. */
    IR_EACH_FUNCTION (function, module)
        if (ir_name_starts_with(function, IR_KERNEL_BODY_PREFIX) && LLVMIsDeclaration(function))
            call_kernel_itself(arena, module, function);

    IR_EACH_FUNCTION (function, module)
        spir_legalise(arena, builder, function);
    LLVMDisposeBuilder(builder);
}

/* Linking leaves a version for each input. */
static bool is_newer_language(LLVMModuleRef module)
{
    static const char name[] = "opencl.ocl.version";
    struct arena arena = {0};
    unsigned count = LLVMGetNamedMetadataNumOperands(module, name);
    LLVMValueRef *versions = ARENA_NEW(&arena, LLVMValueRef, count);
    LLVMGetNamedMetadataOperands(module, name, versions);
    bool newer = false;
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef operand = ir_metadata_operand(versions[i], 0);
        int64_t major = 0;
        newer |= operand && ir_constant_int(operand, &major) && major > 1;
    }
    arena_free(&arena);
    return newer;
}

static bool check_language(LLVMModuleRef module, struct diag *diag)
{
    if (is_newer_language(module)) {
        diag_error(diag, NOWHERE,
                   "SPIR 1.2 holds no language later than OpenCL C 1.2: write SPIR-V instead");
        return false;
    }
    struct ir_features none = {"SPIR 1.2", true, (const char *const[]){NULL}};
    return ir_check_features(module, &none, diag);
}

bool spir_write(LLVMModuleRef module, const struct spir_options *options, struct text *bitcode,
                struct text *listing, struct diag *diag)
{
    if (!check_language(module, diag))
        return false;
    struct arena arena = {0};
    LLVMModuleRef copy = LLVMCloneModule(module);
    prepare(&arena, copy, options->optimise);
    struct spir_module *result = spir_convert(&arena, copy, options, may_contract(module), diag);
    if (result && bitcode)
        spir_write_bitcode(result, bitcode);
    if (result && listing)
        spir_write_text(result, listing);
    LLVMDisposeModule(copy);
    arena_free(&arena);
    return result != NULL;
}
