/* LLVM's own sequence, but with strength reduction only where it pays. On all loops it takes an
 * eighth of a build. It saves a tenth of the instructions in a short inner loop, and none in a long
 * one. */
#include "ir/machine_passes.h"

#include <llvm/Analysis/IVUsers.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Target/TargetMachine.h>

namespace
{

constexpr size_t LONGEST_REDUCED = 64; /* instructions */

bool is_worth_reducing(const llvm::Loop &loop)
{
    size_t size = 0;
    for (const llvm::BasicBlock *block : loop.blocks())
        size += block->size();
    return loop.isInnermost() && size <= LONGEST_REDUCED &&
           !loop.getHeader()->getParent()->hasFnAttribute(IR_SELDOM_RUN);
}

/* The analysis that the reduction starts with. The passes after it skip a loop that it calls
 * deleted, and nothing else heeds that. */
class ChosenLoops : public llvm::IVUsersWrapperPass
{
    bool has_result = false;

  public:
    bool runOnLoop(llvm::Loop *loop, llvm::LPPassManager &manager) override
    {
        has_result = is_worth_reducing(*loop);
        if (!has_result)
            manager.markLoopAsDeleted(*loop);
        return has_result && IVUsersWrapperPass::runOnLoop(loop, manager);
    }

    void releaseMemory() override
    {
        if (has_result)
            IVUsersWrapperPass::releaseMemory();
    }
};

} // namespace

void MachinePasses::add(llvm::Pass *pass)
{
    if (pass->getPassName() == "Loop Strength Reduction")
        PassManager::add(new ChosenLoops);
    PassManager::add(pass);
}

void MachinePasses::emit(std::unique_ptr<MachinePasses> passes, LLVMModuleRef module,
                         LLVMTargetMachineRef machine, llvm::CodeGenFileType type,
                         llvm::SmallVectorImpl<char> &file)
{
    auto *target = reinterpret_cast<llvm::TargetMachine *>(machine);
    llvm::unwrap(module)->setDataLayout(target->createDataLayout());
    llvm::raw_svector_ostream stream(file);
    target->addPassesToEmitFile(*passes, stream, nullptr, type);
    passes->run(*llvm::unwrap(module));
    passes.reset(); /* the printer ends the file as it goes, and needs the stream for that */
}

LLVMMemoryBufferRef ir_emit_object(LLVMModuleRef module, LLVMTargetMachineRef machine)
{
    llvm::SmallString<0> file;
    MachinePasses::emit(std::make_unique<MachinePasses>(), module, machine,
                        llvm::CodeGenFileType::ObjectFile, file);
    return llvm::wrap(llvm::MemoryBuffer::getMemBufferCopy(file).release());
}
