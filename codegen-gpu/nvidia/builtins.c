/* Link the portable built-in library, then put library.cl's functions in the place of its own. */
#include "codegen-gpu/language.h"
#include "codegen-gpu/nvidia/passes.h"
#include "ir/flush_arguments.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>

__asm__(".pushsection .rodata\n"
        ".balign 16\n"
        "nvidia_library: .incbin \"" IOC_NVIDIA_LIBRARY "\"\n"
        "nvidia_library_end:\n"
        ".popsection");
extern const char nvidia_library[] __attribute__((visibility("hidden")));
extern const char nvidia_library_end[] __attribute__((visibility("hidden")));

/* What -cl-unsafe-math-optimizations makes of the float functions. */
static const struct {
    const char *exact, *native;
} unsafe_forms[] = {
    {"_Z3sinf", "_Z10native_sinf"},     {"_Z3cosf", "_Z10native_cosf"},
    {"_Z3tanf", "_Z10native_tanf"},     {"_Z3expf", "_Z10native_expf"},
    {"_Z4exp2f", "_Z11native_exp2f"},   {"_Z5exp10f", "_Z12native_exp10f"},
    {"_Z3logf", "_Z10native_logf"},     {"_Z4log2f", "_Z11native_log2f"},
    {"_Z5log10f", "_Z12native_log10f"}, {"_Z4powrff", "_Z11native_powrff"},
};

void nvidia_link_portable_builtins(struct nvidia_build *build)
{
    gpu_check_sub_group_sizes(build->module, 32, build->arena, build->diag);
    if (build->options->denorms_are_zero)
        ir_flush_arguments(build->module);
    gpu_link_portable_builtins(build->module, build->arena, build->diag);
}

/* Makes the calls of `old` into calls of `wanted`, a function of library.cl. */
static void redirect(struct nvidia_build *build, LLVMValueRef old, LLVMValueRef wanted)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(wanted);
    if (!old || ir_is_kernel(old) || LLVMGlobalGetValueType(old) != type)
        return;
    LLVMSetValueName2(old, "", 0);
    LLVMValueRef declaration = LLVMGetNamedFunction(build->module, ir_name(wanted));
    if (!declaration)
        declaration = LLVMAddFunction(build->module, ir_name(wanted), type);
    LLVMReplaceAllUsesWith(old, declaration);
    LLVMDeleteFunction(old);
    LLVMSetLinkage(wanted, LLVMExternalLinkage);
}

void nvidia_link_own_builtins(struct nvidia_build *build)
{
    LLVMMemoryBufferRef bitcode = LLVMCreateMemoryBufferWithMemoryRange(
        nvidia_library, (uintptr_t)nvidia_library_end - (uintptr_t)nvidia_library, "", false);
    LLVMModuleRef library = NULL;
    bool failed = LLVMParseBitcodeInContext2(build->context, bitcode, &library);
    LLVMDisposeMemoryBuffer(bitcode);
    if (failed)
        return; /* the context's handler has reported it */

    gpu_answer_query(library, "__nvidia_level", build->level, build->arena);
    IR_EACH_FUNCTION (function, library) {
        if (LLVMIsDeclaration(function))
            continue;
        LLVMSetLinkage(function, LLVMInternalLinkage);
        redirect(build, LLVMGetNamedFunction(build->module, ir_name(function)), function);
    }
    for (size_t i = 0; i < COUNT_OF(unsafe_forms) && build->options->unsafe_math; i++)
        redirect(build, LLVMGetNamedFunction(build->module, unsafe_forms[i].exact),
                 LLVMGetNamedFunction(library, unsafe_forms[i].native));
    if (LLVMLinkModules2(build->module, library))
        return;
    IR_EACH_FUNCTION (function, build->module)
        if (!LLVMIsDeclaration(function) && !ir_is_kernel(function))
            LLVMSetLinkage(function, LLVMInternalLinkage);
}
