/* A load costs a GPU about the same for 16 bytes as for 4. Where each work-item walks along a row
 * of its own, it costs a turn for each of them, so this is most of the loop's time.
 *
 *   before:  for (k = 0; k < n; k++) s += p[k];
 *   after:   if (p is aligned)
 *                for (; k + 4 <= n; k += 4) { v = *(float4 *)&p[k]; s += v.x; ... s += v.w; }
 *            for (; k < n; k++) s += p[k];
 */
#include "codegen-gpu/wide_loads.h"

#include "codegen-gpu/analyses.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;

namespace
{

constexpr unsigned widest = 16, fewest_trips = 4, most_trips = 32, largest_body = 160;

struct Stream {
    LoadInst *load;
    const SCEV *start;
    unsigned size;
    Value *pointer = nullptr; /* to the start, and then to the wide loop's place */
    SmallVector<Value *> elements;
};

struct Plan {
    BasicBlock *body, *preheader, *exit;
    SmallVector<Stream, 4> streams;
    unsigned trips = 0; /* in one of the wide loop */
    Value *count = nullptr, *is_fit = nullptr;
};

unsigned chunk_of(const Plan &plan, const Stream &stream)
{
    return std::min(widest, plan.trips * stream.size);
}

/* Space 0 may be generic, so it says nothing. */
bool may_overwrite(const Instruction &writer, const LoadInst &load)
{
    const auto *store = dyn_cast<StoreInst>(&writer);
    if (!store || !store->isSimple())
        return writer.mayHaveSideEffects();
    const unsigned one = store->getPointerAddressSpace(), other = load.getPointerAddressSpace();
    const Value *written = getUnderlyingObject(store->getPointerOperand()),
                *read = getUnderlyingObject(load.getPointerOperand());
    const auto is_own = [](const Value *object) { return isIdentifiedObject(object); };
    return (one == other || !one || !other) &&
           (written == read || !is_own(written) || !is_own(read));
}

/* A start that is read from memory, as a sparse row's is, will differ between lanes. */
bool starts_off_line(const SCEV *start)
{
    const auto *sum = dyn_cast<SCEVAddExpr>(start);
    const auto *constant = sum ? dyn_cast<SCEVConstant>(sum->getOperand(0)) : nullptr;
    return (constant && constant->getAPInt().urem(widest) != 0) || follows_from_memory(start);
}

void find_stream(Plan &plan, LoadInst &load, const Loop &loop, ScalarEvolution &evolution,
                 SmallVectorImpl<const SCEVPredicate *> &needs)
{
    const Type *type = load.getType();
    const unsigned size = type->getPrimitiveSizeInBits() / 8;
    /* Constant memory gives a warp one word at a time whatever is asked, and space 0 is private. */
    if (!load.isSimple() || type->isVectorTy() || !isPowerOf2_32(size) || size > widest / 2 ||
        (load.getPointerAddressSpace() != 1 && load.getPointerAddressSpace() != 3) ||
        any_of(*plan.body, [&](const Instruction &each) { return may_overwrite(each, load); }))
        return;
    SmallVector<const SCEVPredicate *> own;
    const SCEVAddRecExpr *walk = evolution.convertSCEVToAddRecWithPredicates(
        evolution.getSCEV(load.getPointerOperand()), &loop, own);
    const auto *step = walk ? dyn_cast<SCEVConstant>(walk->getStepRecurrence(evolution)) : nullptr;
    if (!step || walk->getLoop() != &loop || step->getAPInt() != size ||
        starts_off_line(walk->getStart()))
        return;
    plan.streams.push_back({&load, walk->getStart(), size, nullptr, {}});
    needs.append(own);
}

unsigned choose_trips(const Plan &plan, unsigned budget)
{
    unsigned trips = fewest_trips;
    while (trips < most_trips && plan.body->size() * 2 * trips <= budget)
        trips *= 2;
    return trips;
}

/* Leaves in the preheader all that the wide loop needs to know. Changes no branch. */
bool prepare(Plan &plan, const Loop &loop, ScalarEvolution &evolution, unsigned budget)
{
    SmallVector<const SCEVPredicate *> needs;
    for (Instruction &each : *plan.body) {
        if (const auto *call = dyn_cast<CallBase>(&each); call && call->isConvergent())
            return false;
        if (auto *load = dyn_cast<LoadInst>(&each))
            find_stream(plan, *load, loop, evolution, needs);
    }
    plan.trips = choose_trips(plan, budget);
    const SCEV *taken = evolution.getBackedgeTakenCount(&loop);
    const unsigned most = evolution.getSmallConstantMaxTripCount(&loop);
    Instruction *end = plan.preheader->getTerminator();
    SCEVExpander expander(evolution, "wide");
    const auto is_safe = [&](const Stream &each) {
        return expander.isSafeToExpandAt(each.start, end);
    };
    if (plan.streams.empty() || isa<SCEVCouldNotCompute>(taken) || (most && most <= most_trips) ||
        !expander.isSafeToExpandAt(taken, end) || !all_of(plan.streams, is_safe))
        return false;

    IRBuilder<> builder(end);
    /* If this wraps to zero, the loop is left as it is. */
    plan.count = builder.CreateAdd(expander.expandCodeFor(taken, taken->getType(), end),
                                   ConstantInt::get(taken->getType(), 1));
    Value *excess = builder.getInt32(0);
    for (Stream &stream : plan.streams) {
        stream.pointer = expander.expandCodeFor(stream.start, stream.start->getType(), end);
        excess = builder.CreateOr(
            excess, builder.CreateAnd(builder.CreatePtrToInt(stream.pointer, builder.getInt32Ty()),
                                      chunk_of(plan, stream) - 1));
    }
    const SCEVUnionPredicate all(needs, evolution);
    Value *wraps = expander.expandCodeForPredicate(&all, end);
    plan.is_fit = builder.CreateFreeze(
        builder.CreateAnd(builder.CreateIsNull(excess), builder.CreateNot(wraps)));
    return true;
}

void load_elements(const Plan &plan, Stream &stream, IRBuilder<> &builder)
{
    const unsigned chunk = chunk_of(plan, stream), lanes = chunk / stream.size;
    builder.SetCurrentDebugLocation(stream.load->getDebugLoc());
    for (unsigned at = 0; at < plan.trips * stream.size; at += chunk) {
        Value *wide = builder.CreateAlignedLoad(
            FixedVectorType::get(stream.load->getType(), lanes),
            builder.CreateInBoundsPtrAdd(stream.pointer, builder.getInt64(at)), Align(chunk));
        for (unsigned lane = 0; lane < lanes; lane++)
            stream.elements.push_back(builder.CreateExtractElement(wide, lane));
    }
}

Value *in_trip(const ValueToValueMapTy &values, Value *original)
{
    Value *copy = values.lookup(original);
    return copy ? copy : original;
}

/* `state` holds what each of the body's phis is at the start of the trip, and then of the next. */
void add_trip(const Plan &plan, unsigned trip, ValueToValueMapTy &values,
              SmallVectorImpl<Value *> &state, BasicBlock *block)
{
    values.clear();
    for (auto [phi, value] : zip(plan.body->phis(), state))
        values[&phi] = value;
    for (const Stream &stream : plan.streams)
        values[stream.load] = stream.elements[trip];
    for (Instruction &each : *plan.body) {
        if (values.count(&each) || each.isTerminator())
            continue;
        Instruction *copy = each.clone();
        copy->insertInto(block, block->end());
        for (Use &operand : copy->operands())
            operand = in_trip(values, operand);
        values[&each] = copy;
    }
    for (auto [phi, value] : zip(plan.body->phis(), state))
        value = in_trip(values, phi.getIncomingValueForBlock(plan.body));
}

/* Lanes that went different ways would run both loops, one after the other. */
Value *vote(IRBuilder<> &builder, Value *condition)
{
    Value *lanes = builder.CreateIntrinsic(Intrinsic::nvvm_activemask, {});
    return builder.CreateIntrinsic(Intrinsic::nvvm_vote_all_sync, {lanes, condition});
}

/* preheader -> test -> wide -> rest -> body -> exit, where the first two may skip to the body, and
 * `rest` to the exit. */
void build(Plan &plan, bool votes)
{
    const auto add_block = [&](const char *name) {
        return BasicBlock::Create(plan.body->getContext(), name, plan.body->getParent(), plan.body);
    };
    BasicBlock *test = add_block("wide.test"), *wide = add_block("wide"),
               *rest = add_block("wide.rest");
    IRBuilder<> builder(plan.preheader->getTerminator());
    Value *trips = ConstantInt::get(plan.count->getType(), plan.trips);
    builder.CreateCondBr(builder.CreateICmpUGE(plan.count, trips), test, plan.body);
    plan.preheader->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(test);
    builder.CreateCondBr(votes ? vote(builder, plan.is_fit) : plan.is_fit, wide, plan.body);

    builder.SetInsertPoint(wide);
    const auto carry = [&](Value *first) {
        PHINode *phi = builder.CreatePHI(first->getType(), 2);
        phi->addIncoming(first, test);
        return phi;
    };
    PHINode *left = carry(plan.count);
    SmallVector<Value *> state;
    for (const PHINode &phi : plan.body->phis())
        state.push_back(carry(phi.getIncomingValueForBlock(plan.preheader)));
    const SmallVector<Value *> carried = state;
    for (Stream &stream : plan.streams)
        stream.pointer = carry(stream.pointer);
    for (Stream &stream : plan.streams)
        load_elements(plan, stream, builder);
    ValueToValueMapTy values;
    for (unsigned trip = 0; trip < plan.trips; trip++)
        add_trip(plan, trip, values, state, wide);

    builder.SetCurrentDebugLocation(plan.body->getTerminator()->getDebugLoc());
    for (const Stream &stream : plan.streams)
        cast<PHINode>(stream.pointer)
            ->addIncoming(builder.CreatePtrAdd(
                              stream.pointer, builder.getInt64(uint64_t{plan.trips} * stream.size)),
                          wide);
    Value *fewer = builder.CreateSub(left, trips);
    left->addIncoming(fewer, wide);
    builder.CreateCondBr(builder.CreateICmpUGE(fewer, trips), wide, rest);
    builder.SetInsertPoint(rest);
    builder.CreateCondBr(builder.CreateIsNull(fewer), plan.exit, plan.body);
    for (auto [phi, own, next] : zip(plan.body->phis(), carried, state)) {
        cast<PHINode>(own)->addIncoming(next, wide);
        phi.addIncoming(phi.getIncomingValueForBlock(plan.preheader), test);
        phi.addIncoming(next, rest);
    }
    for (PHINode &phi : plan.exit->phis())
        phi.addIncoming(in_trip(values, phi.getIncomingValueForBlock(plan.body)), rest);
}

} // namespace

void gpu_widen_loads(LLVMValueRef function, unsigned budget, bool votes)
{
    SmallVector<Plan, 2> plans;
    {
        LoopAnalyses known{*unwrap<Function>(function)};
        for (const Loop *loop : known.loops.getLoopsInPreorder()) {
            Plan plan{loop->getHeader(), loop->getLoopPreheader(), loop->getExitBlock(), {}};
            if (loop->getNumBlocks() == 1 && plan.preheader && plan.exit &&
                plan.body->size() <= largest_body &&
                hasUnrollTransformation(loop) != TM_SuppressedByUser &&
                prepare(plan, *loop, known.evolution, budget))
                plans.push_back(plan);
        }
    }
    for (Plan &plan : plans)
        build(plan, votes);
}
