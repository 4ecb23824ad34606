/* Published programs leave out the barrier after such a loop, and get by only while the warps stay
 * nearly in step: see codegen-cpu/regions/add_barriers.c. Shared, it is both short and safe.
 *
 *   before:  for (i = 0; i < N; i++) tile[i] = 0;
 *   after:   barrier(); for (i = id; i < N; i += size) tile[i] = 0; barrier();
 */
#include "codegen-gpu/clearing.h"

#include "codegen-gpu/analyses.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;

namespace
{

constexpr unsigned local_space = 3, fewest_trips = 32;

struct Clearing {
    const Loop *loop;
    StoreInst *store;
    const SCEVAddRecExpr *address;
    unsigned trips;
};

bool is_same_for_all(const SCEV *value)
{
    return !SCEVExprContains(value, [](const SCEV *part) {
        const auto *unknown = dyn_cast<SCEVUnknown>(part);
        return unknown && isa<Instruction>(unknown->getValue());
    });
}

std::optional<Clearing> match(const Loop &loop, ScalarEvolution &evolution)
{
    StoreInst *store = nullptr;
    for (Instruction &each : *loop.getHeader()) {
        const auto is_outside = [&](const User *user) {
            return !loop.contains(cast<Instruction>(user));
        };
        if (!store && isa<StoreInst>(each))
            store = cast<StoreInst>(&each);
        else if (each.mayReadOrWriteMemory() || any_of(each.users(), is_outside))
            return std::nullopt;
    }
    if (!store || !store->isSimple() || store->getPointerAddressSpace() != local_space ||
        !isa<Constant>(store->getValueOperand()))
        return std::nullopt;
    const auto *address = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(store->getPointerOperand()));
    const unsigned trips = evolution.getSmallConstantTripCount(&loop);
    if (!address || !address->isAffine() || !is_same_for_all(address) || trips < fewest_trips)
        return std::nullopt;
    return Clearing{&loop, store, address, trips};
}

/* All work-items reach these, since no branch but a loop's own comes before them. */
SmallVector<Clearing, 2> find(LoopAnalyses &known)
{
    SmallVector<Clearing, 2> found;
    for (const BasicBlock *block = &known.code.getEntryBlock(); block;) {
        const Loop *loop = known.loops.getLoopFor(block);
        if (loop && (loop->getNumBlocks() > 1 || !loop->getLoopPreheader()))
            break;
        if (const auto clearing = loop ? match(*loop, known.evolution) : std::nullopt)
            found.push_back(*clearing);
        block = loop ? loop->getExitBlock() : block->getSingleSuccessor();
    }
    return found;
}

/* Returns the work-item's number in its group, and the group's size. */
std::pair<Value *, Value *> find_place(IRBuilder<> &builder)
{
    static constexpr std::array<std::pair<Intrinsic::ID, Intrinsic::ID>, 3> registers = {
        {{Intrinsic::nvvm_read_ptx_sreg_tid_x, Intrinsic::nvvm_read_ptx_sreg_ntid_x},
         {Intrinsic::nvvm_read_ptx_sreg_tid_y, Intrinsic::nvvm_read_ptx_sreg_ntid_y},
         {Intrinsic::nvvm_read_ptx_sreg_tid_z, Intrinsic::nvvm_read_ptx_sreg_ntid_z}}};
    Value *number = builder.getInt32(0), *size = builder.getInt32(1);
    for (const auto &[id, count] : registers) {
        number =
            builder.CreateAdd(number, builder.CreateMul(size, builder.CreateIntrinsic(id, {})));
        size = builder.CreateMul(size, builder.CreateIntrinsic(count, {}));
    }
    return {number, size};
}

void add_barrier(IRBuilder<> &builder)
{
    builder.CreateIntrinsic(Intrinsic::nvvm_barrier_cta_sync_aligned_all, {builder.getInt32(0)});
}

/* A work-item beyond the end repeats the last store. */
void share(const Clearing &clearing, ScalarEvolution &evolution)
{
    BasicBlock *body = clearing.loop->getHeader(), *before = clearing.loop->getLoopPreheader(),
               *after = clearing.loop->getExitBlock();
    SCEVExpander expander(evolution, "clear");
    const auto expand = [&](const SCEV *value) {
        return expander.expandCodeFor(value, value->getType(), before->getTerminator());
    };
    Value *start = expand(clearing.address->getStart()),
          *step = expand(clearing.address->getStepRecurrence(evolution));
    IRBuilder<> builder(before->getTerminator());
    const auto [number, size] = find_place(builder);
    add_barrier(builder);

    builder.SetInsertPoint(body, body->begin());
    PHINode *index = builder.CreatePHI(number->getType(), 2);
    builder.SetInsertPoint(clearing.store);
    Value *inside =
        builder.CreateBinaryIntrinsic(Intrinsic::umin, index, builder.getInt32(clearing.trips - 1));
    clearing.store->setOperand(
        StoreInst::getPointerOperandIndex(),
        builder.CreatePtrAdd(start,
                             builder.CreateMul(builder.CreateZExt(inside, step->getType()), step)));
    Value *next = builder.CreateAdd(index, size);
    index->addIncoming(number, before);
    index->addIncoming(next, body);
    Instruction *old = body->getTerminator();
    builder.SetInsertPoint(old);
    builder.CreateCondBr(builder.CreateICmpULT(next, builder.getInt32(clearing.trips)), body,
                         after);
    old->eraseFromParent();
    builder.SetInsertPoint(after, after->getFirstInsertionPt());
    add_barrier(builder);
}

} // namespace

bool gpu_has_clearing(LLVMValueRef kernel)
{
    LoopAnalyses known{*unwrap<Function>(kernel)};
    return !find(known).empty();
}

void gpu_share_clearing(LLVMValueRef kernel)
{
    LoopAnalyses known{*unwrap<Function>(kernel)};
    for (const Clearing &clearing : find(known))
        share(clearing, known.evolution);
}
