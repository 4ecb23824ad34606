/* A store in each trip makes the next trip's loads wait, unless they are known to be elsewhere.
 *
 *   before:  for (k ...) *sum += a[k * n];
 *   after:   if (sum is not between a's first and last address) the same, with alias scopes
 *            else the same
 *
 * LLVM's loop-versioning-licm would do this only where n is 1.
 */
#include "codegen-gpu/sums.h"

#include "codegen-gpu/analyses.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;

namespace
{

constexpr unsigned global_space = 1, most_tests = 16, largest_body = 160;

/* The accesses through one address. */
struct Place {
    SmallVector<Instruction *, 2> accesses;
    const SCEV *first = nullptr, *last = nullptr;
    uint64_t size = 0;
    bool is_sum = false;
};

struct Plan {
    BasicBlock *body, *preheader, *exit;
    MapVector<const Value *, Place> places{};
    Value *are_apart = nullptr;
};

bool find_places(Plan &plan)
{
    for (Instruction &each : *plan.body) {
        const Value *address = getLoadStorePointerOperand(&each);
        const auto *call = dyn_cast<CallBase>(&each);
        if ((call && call->isConvergent()) || each.isVolatile() || each.isAtomic() ||
            (!address && each.mayReadOrWriteMemory()))
            return false;
        if (!address || address->getType()->getPointerAddressSpace() != global_space)
            continue;
        Place &place = plan.places[address];
        place.accesses.push_back(&each);
        place.is_sum |= isa<StoreInst>(each);
        place.size = std::max<uint64_t>(
            place.size, each.getDataLayout().getTypeStoreSize(getLoadStoreType(&each)));
    }
    const size_t sums = count_if(plan.places, [](const auto &each) { return each.second.is_sum; });
    return sums && plan.places.size() > 1 && sums * (plan.places.size() - 1) <= most_tests;
}

bool find_ends(Place &place, const Loop &loop, ScalarEvolution &evolution,
               SmallVectorImpl<const SCEVPredicate *> &needs)
{
    Value *address = getLoadStorePointerOperand(place.accesses.front());
    place.first = place.last = evolution.getSCEV(address);
    if (loop.isLoopInvariant(address))
        return true;
    const SCEV *taken = evolution.getBackedgeTakenCount(&loop);
    const SCEVAddRecExpr *walk =
        evolution.convertSCEVToAddRecWithPredicates(place.first, &loop, needs);
    if (place.is_sum || !walk || !walk->isAffine() || walk->getLoop() != &loop ||
        isa<SCEVCouldNotCompute>(taken))
        return false;
    const SCEV *step = walk->getStepRecurrence(evolution);
    place.first = walk->getStart();
    place.last = evolution.getAddExpr(
        place.first,
        evolution.getMulExpr(step, evolution.getTruncateOrZeroExtend(taken, step->getType())));
    return true;
}

/* Leaves the test in the preheader. Changes no branch. */
bool prepare(Plan &plan, const Loop &loop, ScalarEvolution &evolution)
{
    SmallVector<const SCEVPredicate *> needs;
    Instruction *end = plan.preheader->getTerminator();
    SCEVExpander expander(evolution, "sum");
    for (auto &[address, place] : plan.places)
        if (!find_ends(place, loop, evolution, needs) ||
            !expander.isSafeToExpandAt(place.last, end))
            return false;

    IRBuilder<> builder(end);
    const auto number = [&](const SCEV *address) {
        return builder.CreatePtrToInt(expander.expandCodeFor(address, address->getType(), end),
                                      builder.getInt64Ty());
    };
    const SCEVUnionPredicate all(needs, evolution);
    Value *meet = expander.expandCodeForPredicate(&all, end);
    for (const auto &[own, sum] : plan.places) {
        for (const auto &[address, other] : plan.places) {
            if (!sum.is_sum || address == own)
                continue;
            Value *at = number(sum.first), *first = number(other.first), *last = number(other.last);
            Value *low = builder.CreateBinaryIntrinsic(Intrinsic::umin, first, last),
                  *high = builder.CreateBinaryIntrinsic(Intrinsic::umax, first, last);
            Value *below = builder.CreateICmpULT(
                      at, builder.CreateAdd(high, builder.getInt64(other.size))),
                  *above =
                      builder.CreateICmpULT(low, builder.CreateAdd(at, builder.getInt64(sum.size)));
            meet = builder.CreateOr(meet, builder.CreateAnd(below, above));
        }
    }
    plan.are_apart = builder.CreateFreeze(builder.CreateNot(meet));
    return true;
}

void add_scope(Instruction *access, unsigned kind, MDNode *scope)
{
    access->setMetadata(kind, MDNode::concatenate(access->getMetadata(kind),
                                                  MDNode::get(scope->getContext(), scope)));
}

/* The scopes hold for one run of the loop, as their declarations tell LLVM. */
void build(const Plan &plan)
{
    Function *function = plan.body->getParent();
    ValueToValueMapTy values;
    BasicBlock *before = BasicBlock::Create(function->getContext(), "sums.start", function),
               *copy = CloneBasicBlock(plan.body, values, ".sums", function);
    values[plan.body] = copy;
    values[plan.preheader] = before;
    remapInstructionsInBlocks({copy}, values);
    for (PHINode &phi : plan.exit->phis()) {
        Value *original = phi.getIncomingValueForBlock(plan.body), *own = values.lookup(original);
        phi.addIncoming(own ? own : original, copy);
    }
    IRBuilder<> builder(plan.preheader->getTerminator());
    builder.CreateCondBr(plan.are_apart, before, plan.body);
    plan.preheader->getTerminator()->eraseFromParent();

    builder.SetInsertPoint(before);
    MDBuilder nodes(function->getContext());
    for (const auto &[own, sum] : plan.places) {
        if (!sum.is_sum)
            continue;
        MDNode *scope = nodes.createAnonymousAliasScope(nodes.createAnonymousAliasScopeDomain());
        builder.CreateNoAliasScopeDeclaration(MDNode::get(function->getContext(), scope));
        for (const auto &[address, place] : plan.places)
            for (const Instruction *access : place.accesses)
                add_scope(cast<Instruction>(values[access]),
                          address == own ? LLVMContext::MD_alias_scope : LLVMContext::MD_noalias,
                          scope);
    }
    builder.CreateBr(copy);
}

} // namespace

void gpu_separate_sums(LLVMValueRef function)
{
    SmallVector<Plan, 2> plans;
    {
        LoopAnalyses known{*unwrap<Function>(function)};
        for (const Loop *loop : known.loops.getLoopsInPreorder()) {
            Plan plan{loop->getHeader(), loop->getLoopPreheader(), loop->getExitBlock()};
            if (loop->getNumBlocks() == 1 && plan.preheader && plan.exit &&
                plan.body->size() <= largest_body && find_places(plan) &&
                prepare(plan, *loop, known.evolution))
                plans.push_back(plan);
        }
    }
    for (const Plan &plan : plans)
        build(plan);
}
