/* Lower printf to records in the runtime's buffer.
 *
 * LLVM's pass does the work, and puts the formats in the code object's metadata. It can copy only
 * strings that are known now, and would print nothing for any other, so those are refused here.
 */
#include "codegen-gpu/amd/build.h"
#include "ir/passes.h"

#include <string.h>

#define CONVERSIONS "diouxXfFeEgGaAcsp%"

/* Returns the text of a string literal, or NULL for any other value. */
static const char *literal_text(struct arena *arena, LLVMValueRef value)
{
    if (!LLVMIsAGlobalVariable(value) || !LLVMIsGlobalConstant(value) || LLVMIsDeclaration(value))
        return NULL;
    LLVMValueRef contents = LLVMGetInitializer(value);
    if (LLVMIsNull(contents))
        return "";
    if (!LLVMIsAConstantDataArray(contents) || !LLVMIsConstantString(contents))
        return NULL;
    size_t length;
    const char *text = LLVMGetAsString(contents, &length);
    return arena_strndup(arena, text, length);
}

/* Returns the letter of the next conversion that takes an argument, or 0 if there is none. */
static char next_conversion(const char **format)
{
    const char *at = *format;
    while ((at = strchr(at, '%')) && (at = strpbrk(at + 1, CONVERSIONS))) {
        *format = ++at;
        if (at[-1] != '%')
            return at[-1];
    }
    return 0;
}

/* Returns what stops the call from being lowered, or NULL. */
static const char *find_problem(struct arena *arena, LLVMValueRef call)
{
    unsigned count = LLVMGetNumArgOperands(call);
    const char *format = count ? literal_text(arena, LLVMGetOperand(call, 0)) : NULL;
    if (!format)
        return "its format must be a string literal";
    unsigned index = 1;
    for (char conversion; (conversion = next_conversion(&format)); index++) {
        if (index == count)
            return "its format has more conversions than there are arguments";
        if (conversion == 's' && !literal_text(arena, LLVMGetOperand(call, index)))
            return "the argument for %s must be a string literal";
        if (strchr("FA", conversion))
            return "AMD's runtime has no %F or %A";
    }
    return NULL;
}

void amd_lower_printf(struct amd_build *build)
{
    LLVMValueRef function = LLVMGetNamedFunction(build->module, "printf");
    if (!function || !LLVMIsDeclaration(function))
        return;
    unsigned errors = build->diag->errors;
    IR_EACH_FUNCTION (kernel, build->module) {
        ir_values all = ir_instructions(build->arena, kernel);
        for (unsigned i = 0; i < all.count; i++) {
            LLVMValueRef call = LLVMIsACallInst(all.items[i]);
            if (!call || LLVMGetCalledValue(call) != function)
                continue;
            const char *problem = find_problem(build->arena, call);
            if (problem)
                diag_error(build->diag, ir_location(build->arena, call),
                           "cannot compile this call to 'printf' for %s: %s", build->arch, problem);
        }
    }
    if (build->diag->errors == errors)
        ir_run_on_module(build->module, "amdgpu-printf-runtime-binding", build->machine);
}
