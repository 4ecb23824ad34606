/* LLVM's own sequence, with one pass held to where it pays, and one kept from a fault. */
#include "ir/machine_passes.h"

#include <llvm/Analysis/IVUsers.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/MachineInstrBuilder.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Target/TargetMachine.h>

namespace
{

constexpr size_t LONGEST_REDUCED = 64; /* instructions */

/* Reducing the strength of all loops takes an eighth of a build. It saves a tenth of the
 * instructions in a short inner loop, and none in a long one. */
bool is_worth_reducing(const llvm::Loop &loop)
{
    if (!loop.isInnermost() || loop.getHeader()->getParent()->hasFnAttribute(IR_SELDOM_RUN))
        return false;
    size_t size = 0;
    for (const llvm::BasicBlock *block : loop.blocks())
        size += block->size();
    return size <= LONGEST_REDUCED;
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

/* Where a mask goes from a vector to a general register, LLVM 22 may leave out the mask register,
 * though a later gather or shift still reads it (llvm-project issue 198197). It does not if it
 * sees another reader first. */
void pin_masks(llvm::MachineFunction &function)
{
    const llvm::TargetInstrInfo &info = *function.getSubtarget().getInstrInfo();
    for (llvm::MachineBasicBlock &block : function)
        for (llvm::MachineInstr &instruction : block)
            if (info.getName(instruction.getOpcode()).contains("2MZ")) /* VPMOVD2MZ256kr, say */
                llvm::BuildMI(block, std::next(instruction.getIterator()), llvm::DebugLoc(),
                              info.get(llvm::TargetOpcode::FAKE_USE))
                    .addReg(instruction.getOperand(0).getReg());
}

void unpin_masks(llvm::MachineFunction &function)
{
    for (llvm::MachineBasicBlock &block : function)
        for (llvm::MachineInstr &instruction : llvm::make_early_inc_range(block))
            if (instruction.isFakeUse())
                instruction.eraseFromParent();
}

class Visitor : public llvm::MachineFunctionPass
{
    static inline char id = 0;
    const std::function<void(llvm::MachineFunction &)> visit;

  public:
    explicit Visitor(std::function<void(llvm::MachineFunction &)> visit)
        : MachineFunctionPass(id), visit(std::move(visit))
    {
    }

  protected:
    void getAnalysisUsage(llvm::AnalysisUsage &usage) const override
    {
        usage.setPreservesAll();
        MachineFunctionPass::getAnalysisUsage(usage);
    }

    bool runOnMachineFunction(llvm::MachineFunction &function) override
    {
        visit(function);
        return false;
    }
};

} // namespace

void MachinePasses::add_visitor(std::function<void(llvm::MachineFunction &)> visit)
{
    PassManager::add(new Visitor(std::move(visit)));
}

void MachinePasses::add(llvm::Pass *pass)
{
    const bool compresses = pass->getPassName().starts_with("Compressing EVEX");
    if (pass->getPassName() == "Loop Strength Reduction")
        PassManager::add(new ChosenLoops);
    if (compresses)
        add_visitor(pin_masks);
    PassManager::add(pass);
    if (compresses)
        add_visitor(unpin_masks);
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
