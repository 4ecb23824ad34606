/* Each record is named metadata, which linking gathers from all the parts. The names are stored in
 * objects. */
#include "ioc/link_options.h"

#include "ir/relax.h"
#include "ir/uniform_groups.h"

#define DEBUG_INFO "ioc.debug_info"
#define UNOPTIMISED "ioc.opt_disable"
#define CHECK_BOUNDS "ioc.check_bounds"
#define CORRECTLY_ROUNDED "ioc.correctly_rounded"
/* A library that was made without -enable-link-options. */
#define FIXED_MATHS "ioc.fixed_maths"

static bool has_record(LLVMModuleRef module, const char *name)
{
    return LLVMGetNamedMetadataNumOperands(module, name) > 0;
}

static void record_if(LLVMModuleRef module, const char *name, bool condition)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    if (condition && !has_record(module, name))
        LLVMAddNamedMetadataOperand(
            module, name, LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, NULL, 0)));
}

void link_options_store(LLVMModuleRef module, const struct build_options *options)
{
    record_if(module, DEBUG_INFO, options->debug_info);
    record_if(module, UNOPTIMISED, !options->optimise);
    record_if(module, CHECK_BOUNDS, options->check_bounds);
    record_if(module, CORRECTLY_ROUNDED, options->correctly_rounded_divide_sqrt);
    record_if(module, FIXED_MATHS, options->create_library && !options->enable_link_options);
}

void link_options_load(LLVMModuleRef module, struct build_options *options)
{
    options->debug_info |= has_record(module, DEBUG_INFO);
    options->optimise &= !has_record(module, UNOPTIMISED);
    options->check_bounds |= has_record(module, CHECK_BOUNDS);
    options->correctly_rounded_divide_sqrt |= has_record(module, CORRECTLY_ROUNDED);
    /* A back end applies these to the whole program, and each is only a permission. */
    if (has_record(module, FIXED_MATHS))
        options->denorms_are_zero = options->mad_enable = options->no_signed_zeros =
            options->unsafe_math = options->finite_math = options->fast_relaxed_math = false;
}

void link_options_apply(LLVMModuleRef module, const struct build_options *options)
{
    LLVMFastMathFlags flags = LLVMFastMathNone;
    if (options->no_signed_zeros)
        flags |= LLVMFastMathNoSignedZeros;
    if (options->finite_math)
        flags |= LLVMFastMathNoNaNs | LLVMFastMathNoInfs;
    if (options->unsafe_math)
        flags |= LLVMFastMathAllowReassoc | LLVMFastMathAllowReciprocal |
                 LLVMFastMathAllowContract | LLVMFastMathApproxFunc;
    if (flags && !has_record(module, FIXED_MATHS))
        ir_relax_maths(module, flags);
    if (options->uniform_groups)
        ir_require_uniform_groups(module);
}
