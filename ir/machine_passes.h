/* The passes that generate a CPU's code. */
#ifndef IOC_IR_MACHINE_PASSES_H
#define IOC_IR_MACHINE_PASSES_H

#include <llvm-c/TargetMachine.h>

/* The attribute of a function that few launches run, and whose loops are left as they are. */
#define IR_SELDOM_RUN "ioc-seldom-run"

#ifdef __cplusplus
#include <functional>
#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Pass.h>
#include <llvm/Support/CodeGen.h>
#include <memory>

namespace llvm
{
class MachineFunction;
} // namespace llvm

class MachinePasses : public llvm::legacy::PassManager
{
  protected:
    /* It must change nothing that any analysis depends on. */
    void add_visitor(std::function<void(llvm::MachineFunction &)> visit);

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
