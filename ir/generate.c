#include "ir/generate.h"

#include "ir/machine.h"
#include "ir/machine_lines.h"
#include "ir/machine_passes.h"

#include <llvm-c/Core.h>

/* Without a handler, an error such as bad inline assembly ends the process. */
static void on_diagnostic(LLVMDiagnosticInfoRef info, void *diag)
{
    if (LLVMGetDiagInfoSeverity(info) != LLVMDSError)
        return;
    char *text = LLVMGetDiagInfoDescription(info);
    diag_error(diag, NOWHERE, "cannot generate code: %s", text);
    LLVMDisposeMessage(text);
}

static LLVMMemoryBufferRef generate(LLVMModuleRef module, LLVMTargetMachineRef target,
                                    LLVMCodeGenFileType type, bool is_for_cpu, struct diag *diag)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMDiagnosticHandler old_handler = LLVMContextGetDiagnosticHandler(context);
    void *old_user = LLVMContextGetDiagnosticContext(context);
    LLVMContextSetDiagnosticHandler(context, on_diagnostic, diag);

    LLVMMemoryBufferRef file = NULL;
    char *why = NULL;
    unsigned errors = diag->errors;
    ir_use_init_array(target);
    LLVMSetTargetMachineAsmVerbosity(target, type == LLVMAssemblyFile);
    if (is_for_cpu)
        file = (type == LLVMAssemblyFile ? ir_emit_assembly_with_lines : ir_emit_object)(module,
                                                                                         target);
    else if (LLVMTargetMachineEmitToMemoryBuffer(target, module, type, &why, &file))
        diag_error(diag, NOWHERE, "cannot generate code: %s", why);
    if (diag->errors != errors) {
        LLVMDisposeMemoryBuffer(file);
        file = NULL;
    }
    LLVMDisposeMessage(why);
    LLVMContextSetDiagnosticHandler(context, old_handler, old_user);
    return file;
}

LLVMMemoryBufferRef ir_generate_for_cpu(LLVMModuleRef module, LLVMTargetMachineRef target,
                                        LLVMCodeGenFileType type, struct diag *diag)
{
    return generate(module, target, type, true, diag);
}

LLVMMemoryBufferRef ir_generate(LLVMModuleRef module, LLVMTargetMachineRef target,
                                LLVMCodeGenFileType type, struct diag *diag)
{
    LLVMModuleRef copy = LLVMCloneModule(module);
    LLVMMemoryBufferRef file = generate(copy, target, type, false, diag);
    LLVMDisposeModule(copy);
    return file;
}
