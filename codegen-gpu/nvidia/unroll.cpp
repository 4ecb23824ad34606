/* LLVM's limits on unrolling suit a CPU. A GPU gains more from it, in two ways:
 *
 * - A private array stays in registers only if every index is constant, and a constant table then
 *   becomes immediate operands. Otherwise both are in slow memory.
 * - A warp issues in order, so only unrolling lets one trip's loads overlap another's arithmetic.
 */
#include "codegen-gpu/nvidia/unroll.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace
{

/* Sizes of loops are in scalar instructions. */
constexpr uint64_t full_limit = 4000;
constexpr struct {
    uint64_t largest_body;
    unsigned count;
} partial_steps[] = {{12, 8}, {80, 4}, {160, 2}};

constexpr uint64_t largest_array = 512; /* bytes; a work-item has at most 255 registers */

struct Body {
    uint64_t size = 0;
    bool indexes_array = false, loads = false, has_barrier = false;
};

bool indexes_array(const Instruction &instruction, const Loop &loop, ScalarEvolution &evolution)
{
    const Value *address = getLoadStorePointerOperand(&instruction);
    if (!address || loop.isLoopInvariant(address))
        return false;
    const Value *object = getUnderlyingObject(address);
    if (const auto *variable = dyn_cast<AllocaInst>(object)) {
        const auto size = variable->getAllocationSize(instruction.getDataLayout());
        return size && size->getFixedValue() <= largest_array;
    }
    const auto *table = dyn_cast<GlobalVariable>(object);
    return table && table->isConstant() &&
           evolution.hasComputableLoopEvolution(evolution.getSCEV(const_cast<Value *>(address)),
                                                &loop);
}

Body measure(const Loop &loop, ScalarEvolution &evolution)
{
    Body body;
    for (const BasicBlock *block : loop.blocks()) {
        for (const Instruction &instruction : *block) {
            const auto *vector = dyn_cast<FixedVectorType>(instruction.getType());
            const auto *call = dyn_cast<CallBase>(&instruction);
            if (!isa<PHINode, ShuffleVectorInst, InsertElementInst, ExtractElementInst>(
                    instruction))
                body.size += vector ? vector->getNumElements() : 1;
            body.indexes_array |= indexes_array(instruction, loop, evolution);
            body.loads |= isa<LoadInst>(instruction);
            body.has_barrier |= call && call->isConvergent();
        }
    }
    return body;
}

/* Returns 0 to leave the choice to LLVM. */
unsigned choose_count(const Loop &loop, ScalarEvolution &evolution, bool fully)
{
    const Body body = measure(loop, evolution);
    const unsigned trips = evolution.getSmallConstantTripCount(&loop);
    if (fully)
        return body.indexes_array && trips * body.size <= full_limit ? trips : 0;
    if (!body.loads || body.has_barrier || !loop.getExitingBlock() ||
        !evolution.hasLoopInvariantBackedgeTakenCount(&loop))
        return 0;
    for (const auto &step : partial_steps)
        if (body.size <= step.largest_body)
            return step.count;
    return 0;
}

/* LLVM would otherwise forbid ptxas to unroll the result further. */
void allow_more_unrolling(Loop &loop)
{
    LLVMContext &context = loop.getHeader()->getContext();
    const std::array<Metadata *, 2> followup = {
        MDString::get(context, "llvm.loop.unroll.followup_unrolled"),
        MDNode::get(context, MDString::get(context, "ioc.loop.unrolled"))};
    loop.setLoopID(makePostTransformationMetadata(context, loop.getLoopID(), {},
                                                  MDNode::get(context, followup)));
}

} // namespace

bool nvidia_mark_loops(LLVMValueRef function, bool fully)
{
    Function &code = *unwrap<Function>(function);
    DominatorTree dominators(code);
    LoopInfo loops(dominators);
    AssumptionCache assumptions(code);
    const TargetLibraryInfoImpl known_functions(code.getParent()->getTargetTriple());
    TargetLibraryInfo library(known_functions);
    ScalarEvolution evolution(code, library, assumptions, dominators, loops);

    bool marked = false;
    for (Loop *loop : loops.getLoopsInPreorder()) {
        if (!loop->isInnermost() || hasUnrollTransformation(loop) != TM_Unspecified)
            continue;
        const unsigned count = choose_count(*loop, evolution, fully);
        if (!count)
            continue;
        addStringMetadataToLoop(loop, "llvm.loop.unroll.count", count);
        allow_more_unrolling(*loop);
        marked = true;
    }
    return marked;
}
