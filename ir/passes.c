#include "ir/passes.h"

#include "ir/own_names.h"
#include "support/diag.h"

#include <llvm-c/Core.h>
#include <llvm-c/Error.h>
#include <llvm-c/Transforms/PassBuilder.h>

/* The only failure is a misspelt pipeline, which is our own bug. */

void ir_run_on_module(LLVMModuleRef module, const char *passes, LLVMTargetMachineRef machine)
{
    ir_disown_c_library(module);
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMCantFail(LLVMRunPasses(module, passes, machine, options));
    LLVMDisposePassBuilderOptions(options);
}

void ir_run_on_function(LLVMValueRef function, const char *passes, LLVMTargetMachineRef machine)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMCantFail(LLVMRunPassesOnFunction(function, passes, machine, options));
    LLVMDisposePassBuilderOptions(options);
}

void ir_report_llvm_error(LLVMDiagnosticInfoRef info, void *diag)
{
    if (LLVMGetDiagInfoSeverity(info) != LLVMDSError)
        return;
    char *text = LLVMGetDiagInfoDescription(info);
    diag_error(diag, NOWHERE, "%s", text);
    LLVMDisposeMessage(text);
}
