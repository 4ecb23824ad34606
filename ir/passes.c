#include "ir/passes.h"

#include "ir/llvm_helpers.h"
#include "ir/masked_loads.h"
#include "ir/own_names.h"
#include "support/diag.h"

#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Error.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

#define KEEPS_LINES "ioc.keeps_lines"

/* The only failure is a misspelt pipeline, which is our own bug. */

void ir_run_on_module(LLVMModuleRef module, const char *passes, LLVMTargetMachineRef machine)
{
    ir_disown_c_library(module);
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMCantFail(LLVMRunPasses(module, passes, machine, options));
    LLVMDisposePassBuilderOptions(options);
}

void ir_keep_lines(LLVMModuleRef module)
{
    LLVMGetOrInsertNamedMetadata(module, KEEPS_LINES, strlen(KEEPS_LINES));
}

/* The one kind of metadata that stays on an instruction that is moved, and goes to one that
 * replaces it. No pass decides anything by it. */
static unsigned annotation_kind(LLVMValueRef function)
{
    return LLVMGetMDKindIDInContext(ir_context(function), "annotation", strlen("annotation"));
}

static void note_lines(LLVMValueRef function)
{
    unsigned kind = annotation_kind(function);
    LLVMContextRef context = ir_context(function);
    IR_EACH_BLOCK (block, function)
        IR_EACH_INSTRUCTION (instruction, block)
            LLVMSetMetadata(
                instruction, kind,
                LLVMGetDebugLocLine(instruction)
                    ? LLVMMetadataAsValue(context, LLVMInstructionGetDebugLoc(instruction))
                    : NULL);
}

static void restore_lines(LLVMValueRef function)
{
    unsigned kind = annotation_kind(function);
    IR_EACH_BLOCK (block, function) {
        IR_EACH_INSTRUCTION (instruction, block) {
            LLVMValueRef noted = LLVMGetMetadata(instruction, kind);
            if (noted && !LLVMGetDebugLocLine(instruction))
                LLVMInstructionSetDebugLoc(instruction, LLVMValueAsMetadata(noted));
            LLVMSetMetadata(instruction, kind, NULL);
        }
    }
}

void ir_run_on_function(LLVMValueRef function, const char *passes, LLVMTargetMachineRef machine)
{
    bool keeps_lines =
        LLVMGetNamedMetadata(LLVMGetGlobalParent(function), KEEPS_LINES, strlen(KEEPS_LINES));
    if (keeps_lines)
        note_lines(function);
    ir_pin_masked_loads(function);
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMCantFail(LLVMRunPassesOnFunction(function, passes, machine, options));
    ir_unpin_masked_loads(LLVMGetGlobalParent(function));
    LLVMDisposePassBuilderOptions(options);
    if (keeps_lines)
        restore_lines(function);
}

void ir_report_llvm_error(LLVMDiagnosticInfoRef info, void *diag)
{
    if (LLVMGetDiagInfoSeverity(info) != LLVMDSError)
        return;
    char *text = LLVMGetDiagInfoDescription(info);
    diag_error(diag, NOWHERE, "%s", text);
    LLVMDisposeMessage(text);
}
