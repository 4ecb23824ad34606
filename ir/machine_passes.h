/* The passes that generate a CPU's code. */
#ifndef IOC_IR_MACHINE_PASSES_H
#define IOC_IR_MACHINE_PASSES_H

#include <llvm-c/TargetMachine.h>

/* The attribute of a function that few launches run, and whose loops are left as they are. */
#define IR_SELDOM_RUN "ioc-seldom-run"

#ifdef __cplusplus
#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Support/CodeGen.h>
#include <memory>

class MachinePasses : public llvm::legacy::PassManager
{
  public:
    void add(llvm::Pass *pass) override;

    static void emit(std::unique_ptr<MachinePasses> passes, LLVMModuleRef module,
                     LLVMTargetMachineRef machine, llvm::CodeGenFileType type,
                     llvm::SmallVectorImpl<char> &file);
};

extern "C" {
#endif

/* The caller owns the result. */
LLVMMemoryBufferRef ir_emit_object(LLVMModuleRef module, LLVMTargetMachineRef machine);

#ifdef __cplusplus
}
#endif

#endif
