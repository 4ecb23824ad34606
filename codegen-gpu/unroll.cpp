/* LLVM's limits on unrolling suit a CPU. A GPU gains more from it, in two ways:
 *
 * - A private array stays in registers only if every index is constant, and a constant table then
 *   becomes immediate operands. Otherwise both are in slow memory.
 * - A warp issues in order, so only unrolling lets one trip's loads overlap another's arithmetic.
 */
#include "codegen-gpu/unroll.h"

#include "codegen-gpu/analyses.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace
{

/* Sizes of loops are in scalar instructions. */
constexpr uint64_t full_limit = 4000, stencil_limit = 600, few_trips = 5;
constexpr struct {
    uint64_t largest_body;
    unsigned count;
} partial_steps[] = {{12, 8}, {80, 4}, {160, 2}};

constexpr Intrinsic::ID barrier = Intrinsic::nvvm_barrier_cta_sync_aligned_all;
constexpr uint64_t largest_barrier_loop = 32;
constexpr unsigned barrier_count = 4, ragged_count = 4;
constexpr uint64_t largest_array = 512; /* bytes; a work-item has at most 255 registers */

struct Body {
    uint64_t size = 0;
    bool indexes_array = false, loads = false, has_barrier = false, is_convergent = false;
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
            const bool is_barrier = call && call->getIntrinsicID() == barrier;
            body.has_barrier |=
                is_barrier && (block == loop.getHeader() || block == loop.getLoopLatch());
            body.is_convergent |= !is_barrier && call && call->isConvergent();
        }
    }
    return body;
}

/* Lanes whose lengths are read from memory leave at different times, and each has a remainder. */
bool is_ragged(const Loop &loop, ScalarEvolution &evolution)
{
    return follows_from_memory(evolution.getBackedgeTakenCount(&loop));
}

bool has_convergent_call(const BasicBlock *block)
{
    return any_of(*block, [](const Instruction &each) {
        return isa<CallBase>(each) && cast<CallBase>(each).isConvergent();
    });
}

/* Returns 0 to leave the choice to LLVM. */
unsigned choose_count(const Loop &loop, ScalarEvolution &evolution, unsigned depth)
{
    const Body body = measure(loop, evolution);
    const unsigned trips = evolution.getSmallConstantTripCount(&loop);
    if (!depth)
        return (body.indexes_array && trips * body.size <= full_limit) ||
                       (body.loads && trips <= few_trips && trips * body.size <= stencil_limit)
                   ? trips
                   : 0;
    if (!body.loads || body.is_convergent || !loop.getExitingBlock() ||
        !evolution.hasLoopInvariantBackedgeTakenCount(&loop))
        return 0;
    /* All work-items make the same trips round a barrier, so they agree on the remainder. */
    if (depth == GPU_BARRIER_LOOPS)
        return body.has_barrier && body.size <= largest_barrier_loop ? barrier_count : 0;
    if (any_of(loop.blocks(), has_convergent_call))
        return 0;
    for (const auto &step : partial_steps)
        if (body.size <= step.largest_body)
            return std::min(step.count * depth, is_ragged(loop, evolution) ? ragged_count : ~0U);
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

bool gpu_mark_loops(LLVMValueRef function, unsigned depth)
{
    LoopAnalyses known{*unwrap<Function>(function)};
    /* One that the source asks to unroll would lose its barrier's protection too. */
    const auto is_forced = [](const Loop *loop) {
        return hasUnrollTransformation(loop) == TM_ForcedByUser;
    };
    if (depth == GPU_BARRIER_LOOPS && any_of(known.loops.getLoopsInPreorder(), is_forced))
        return false;
    bool marked = false;
    for (Loop *loop : known.loops.getLoopsInPreorder()) {
        if (!loop->isInnermost() || hasUnrollTransformation(loop) != TM_Unspecified)
            continue;
        const unsigned count = choose_count(*loop, known.evolution, depth);
        if (!count)
            continue;
        addStringMetadataToLoop(loop, "llvm.loop.unroll.count", count);
        if (depth != GPU_BARRIER_LOOPS)
            allow_more_unrolling(*loop);
        marked = true;
    }
    return marked;
}
