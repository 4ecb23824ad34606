/* LLVM's own passes, named in the syntax of `opt -passes`. */
#ifndef IOC_IR_PASSES_H
#define IOC_IR_PASSES_H

#include <llvm-c/TargetMachine.h>

/* The bare name turns on a self-check that is fatal when it fails. */
#define IR_INSTCOMBINE "instcombine<no-verify-fixpoint>"
/* Unrolls only loops with a small constant count, and those that ask for it. */
#define IR_FULL_UNROLL "loop-unroll<O3;no-partial;no-runtime;no-peeling;no-upperbound>"

/* The passes take none of the module's functions for the C library's, from then on. */
void ir_run_on_module(LLVMModuleRef module, const char *passes, LLVMTargetMachineRef machine);
void ir_run_on_function(LLVMValueRef function, const char *passes, LLVMTargetMachineRef machine);

/* LLVM drops the source position of an instruction that it moves to another block, so that a
 * debugger does not jump about. After this, ir_run_on_function() gives the position back. */
void ir_keep_lines(LLVMModuleRef module);

/* A diagnostic handler for a context, whose user data is a struct diag. Without one, LLVM ends the
 * process on an error, and prints remarks to standard error. */
void ir_report_llvm_error(LLVMDiagnosticInfoRef info, void *diag);

#endif
