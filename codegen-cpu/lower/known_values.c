/* Put in the values of arguments that the runtime has seen stay the same.
 *
 * This comes after all that decides how results are rounded, so the code gives the same bits as the
 * kernel's usual code. See runtime-loader/cpu/tuning.c.
 */
#include "codegen-cpu/lower/lower.h"
#include "ir/own_names.h"
#include "ir/passes.h"

#include <string.h>

void cpu_use_known_values(struct cpu_build *build, struct cpu_kernel_state *kernel)
{
    const struct ir_known *known = build->options->known;
    if (!known || strcmp(ir_shown_name(kernel->report->name), known->kernel) != 0)
        return;
    for (unsigned kind = 0; kind < CPU_FORM_COUNT; kind++) {
        struct cpu_form *form = &kernel->forms[kind];
        if (!form->item)
            continue;
        for (unsigned i = 0; i < kernel->arguments.count && i < CPU_MOST_MARKED; i++) {
            LLVMValueRef param = LLVMGetParam(form->item, CPU_FIRST_ARGUMENT + i);
            if (known->values[i] && LLVMGetTypeKind(LLVMTypeOf(param)) == LLVMIntegerTypeKind)
                LLVMReplaceAllUsesWith(param, ir_int(LLVMTypeOf(param), known->values[i]));
        }
        cpu_simplify(build, form);
        if (kind == CPU_BUNDLE)
            ir_canonicalise(form->item, build->machine);
    }
}
