/* LLVM's code generator drops the position of an instruction that it sinks or hoists, so that a
 * debugger does not jump about. In a listing, that would give the instruction to its new
 * neighbour's line. So those passes run between two that note the positions and put them back. */
#include "ir/machine_lines.h"

#include "ir/machine_passes.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/MemoryBuffer.h>

namespace
{

/* With no position at all, an instruction would be printed as if it had the one before it. */
void place_nowhere(llvm::MachineFunction &function)
{
    llvm::DISubprogram *scope = function.getFunction().getSubprogram();
    for (llvm::MachineBasicBlock &block : function)
        for (llvm::MachineInstr &instruction : block)
            if (scope && !instruction.getDebugLoc())
                instruction.setDebugLoc(llvm::DILocation::get(scope->getContext(), 0, 0, scope));
}

void list_rare_blocks(const llvm::MachineFunction &function, llvm::raw_ostream &out)
{
    llvm::SmallSetVector<const llvm::MachineBasicBlock *, 32> usual;
    usual.insert(&function.front());
    for (size_t i = 0; i < usual.size(); i++)
        for (const auto *next = usual[i]->succ_begin(); next != usual[i]->succ_end(); ++next)
            if (usual[i]->getSuccProbability(next) > llvm::BranchProbability(1, IR_RARE_ODDS))
                usual.insert(*next);
    for (const llvm::MachineBasicBlock &block : function)
        if (!usual.contains(&block))
            out << IR_RARE_BLOCK << function.getFunctionNumber() << "_" << block.getNumber()
                << "\n";
}

/* One that only makes a constant may come to serve several lines, so it belongs to none. */
bool computes(const llvm::MachineInstr &instruction)
{
    return !instruction.isDebugInstr() &&
           llvm::any_of(instruction.all_uses(),
                        [](const llvm::MachineOperand &use) { return use.getReg().isVirtual(); });
}

class Pipeline : public MachinePasses
{
    /* A new instruction may have the address of one that was deleted, but hardly its opcode too. */
    llvm::DenseMap<std::pair<const llvm::MachineInstr *, unsigned>, llvm::DILocation *> noted;
    llvm::raw_ostream &rare_blocks;

    void note(const llvm::MachineFunction &function)
    {
        noted.clear();
        for (const llvm::MachineBasicBlock &block : function)
            for (const llvm::MachineInstr &instruction : block)
                if (computes(instruction))
                    noted[{&instruction, instruction.getOpcode()}] = instruction.getDebugLoc();
    }

    void restore(llvm::MachineFunction &function) const
    {
        for (llvm::MachineBasicBlock &block : function) {
            for (llvm::MachineInstr &instruction : block) {
                const llvm::DILocation *old = noted.lookup({&instruction, instruction.getOpcode()});
                if (old)
                    instruction.setDebugLoc(old);
            }
        }
    }

  public:
    explicit Pipeline(llvm::raw_ostream &rare_blocks) : rare_blocks(rare_blocks)
    {
    }

    void add(llvm::Pass *pass) override
    {
        const llvm::AnalysisID id = pass->getPassID();
        const bool moves = id == &llvm::MachineSinkingLegacyID || id == &llvm::EarlyMachineLICMID;
        if (pass->getPassName().ends_with("Assembly Printer"))
            add_visitor([this](llvm::MachineFunction &function) {
                place_nowhere(function);
                list_rare_blocks(function, rare_blocks);
            });
        if (moves)
            add_visitor([this](llvm::MachineFunction &each) { note(each); });
        MachinePasses::add(pass);
        if (moves)
            add_visitor([this](llvm::MachineFunction &each) { restore(each); });
    }
};

} // namespace

LLVMMemoryBufferRef ir_emit_assembly_with_lines(LLVMModuleRef module, LLVMTargetMachineRef machine)
{
    llvm::SmallString<0> text;
    llvm::SmallString<0> rare_blocks;
    llvm::raw_svector_ostream rare_stream(rare_blocks);
    MachinePasses::emit(std::make_unique<Pipeline>(rare_stream), module, machine,
                        llvm::CodeGenFileType::AssemblyFile, text);
    text += rare_blocks;
    return llvm::wrap(llvm::MemoryBuffer::getMemBufferCopy(text).release());
}
