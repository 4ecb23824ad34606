#include "codegen-cpu/listing/machine_model.h"

#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCObjectFileInfo.h>
#include <llvm/MC/MCParser/MCAsmParser.h>
#include <llvm/MC/MCParser/MCTargetAsmParser.h>
#include <llvm/MC/MCStreamer.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/MCA/Context.h>
#include <llvm/MCA/InstrBuilder.h>
#include <llvm/Support/SourceMgr.h>

namespace
{

namespace mca = llvm::mca;
template <typename T> using Owned = std::unique_ptr<T>;

constexpr size_t SIMULATED_INSTRUCTIONS = 2000;
constexpr unsigned CALL_LATENCY = 100;

class Collector : public llvm::MCStreamer
{
    std::vector<llvm::MCInst> &instructions;

  public:
    Collector(llvm::MCContext &context, std::vector<llvm::MCInst> &instructions)
        : MCStreamer(context), instructions(instructions)
    {
    }

    void emitInstruction(const llvm::MCInst &instruction,
                         const llvm::MCSubtargetInfo & /*processor*/) override
    {
        instructions.push_back(instruction);
    }

    bool emitSymbolAttribute(llvm::MCSymbol * /*symbol*/, llvm::MCSymbolAttr /*what*/) override
    {
        return true;
    }

    void emitCommonSymbol(llvm::MCSymbol * /*symbol*/, uint64_t /*size*/,
                          llvm::Align /*alignment*/) override
    {
    }
};

class Model
{
    const llvm::Target &target;
    const llvm::MCTargetOptions options;
    const Owned<llvm::MCRegisterInfo> registers;
    const Owned<llvm::MCAsmInfo> syntax;
    const Owned<llvm::MCInstrInfo> opcodes;
    const Owned<llvm::MCSubtargetInfo> processor;
    llvm::SourceMgr text;
    llvm::MCContext context;
    const Owned<llvm::MCObjectFileInfo> sections;

    bool parse(const char *assembly, std::vector<llvm::MCInst> &instructions)
    {
        text.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(assembly), llvm::SMLoc());
        text.setDiagHandler([](const llvm::SMDiagnostic &, void *) {});
        context.setObjectFileInfo(sections.get());
        Collector collector(context, instructions);
        target.createNullTargetStreamer(collector);
        const Owned<llvm::MCAsmParser> parser(
            llvm::createMCAsmParser(text, context, collector, *syntax));
        const Owned<llvm::MCTargetAsmParser> target_parser(
            target.createMCAsmParser(*processor, *parser, *opcodes, options));
        parser->setTargetParser(*target_parser);
        /* Without finishing, so that the labels may be elsewhere. */
        return !parser->Run(false, true) && !instructions.empty();
    }

    double simulate(llvm::ArrayRef<Owned<mca::Instruction>> body, unsigned iterations)
    {
        mca::CircularSourceMgr source(body, iterations);
        mca::CustomBehaviour behaviour(*processor, source, *opcodes);
        mca::Context machine(*registers, *processor);
        const mca::PipelineOptions defaults(0, 0, 0, 0, 0, 0, true);
        llvm::Expected<unsigned> cycles =
            machine.createDefaultPipeline(defaults, source, behaviour)->run();
        if (cycles)
            return *cycles;
        llvm::consumeError(cycles.takeError());
        return 0;
    }

  public:
    Model(const llvm::Target &target, const llvm::Triple &triple, const char *name)
        : target(target), registers(target.createMCRegInfo(triple)),
          syntax(target.createMCAsmInfo(*registers, triple, options)),
          opcodes(target.createMCInstrInfo()),
          processor(target.createMCSubtargetInfo(triple, name, "")),
          context(triple, syntax.get(), registers.get(), processor.get(), &text),
          sections(target.createMCObjectFileInfo(context, true))
    {
    }

    double cycles(const char *assembly)
    {
        std::vector<llvm::MCInst> instructions;
        if (!processor->getSchedModel().hasInstrSchedModel() || !parse(assembly, instructions))
            return 0;
        const Owned<llvm::MCInstrAnalysis> analysis(target.createMCInstrAnalysis(opcodes.get()));
        const mca::InstrumentManager instruments(*processor, *opcodes);
        mca::InstrBuilder builder(*processor, *opcodes, *registers, analysis.get(), instruments,
                                  CALL_LATENCY);
        std::vector<Owned<mca::Instruction>> body;
        for (const llvm::MCInst &instruction : instructions) {
            auto lowered = builder.createInstruction(instruction, {});
            if (!lowered) {
                llvm::consumeError(lowered.takeError());
                return 0;
            }
            body.push_back(std::move(*lowered));
        }
        /* The difference between two runs leaves out the filling and draining of the pipeline. */
        const auto iterations = static_cast<unsigned>(2 + (SIMULATED_INSTRUCTIONS / body.size()));
        return (simulate(body, 2 * iterations) - simulate(body, iterations)) / iterations;
    }
};

} // namespace

double machine_model_cycles(const char *triple, const char *processor, const char *assembly)
{
    const llvm::Triple parsed(triple);
    std::string why;
    const llvm::Target *target = llvm::TargetRegistry::lookupTarget(parsed, why);
    return target ? Model(*target, parsed, processor).cycles(assembly) : 0;
}
