// The arithmetic is that of LLVM's ConstantRange. Its own walks over the IR trust flags, and know
// nothing of ids.
#include <llvm-c/TargetMachine.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/IntrinsicInst.h>

extern "C" {
#include "ir/analysis/range.h"
}

using llvm::ConstantRange;

namespace
{

constexpr unsigned max_depth = 7;

ConstantRange range_at(const ir_facts &facts, llvm::Value *value, unsigned depth);

llvm::Value *operand(const llvm::Value *user, unsigned number)
{
    return llvm::unwrap(LLVMGetOperand(llvm::wrap(user), number));
}

ConstantRange range_of_id(const ir_facts &facts, const ir_id &id, unsigned width)
{
    const bool counts = id.kind == IR_COUNTS || id.kind == IR_COUNTS_THROUGH_ROWS;
    const uint64_t end = static_cast<uint64_t>(id.most) + (counts ? facts.overrun : 0) + 1;
    return ConstantRange(llvm::APInt(64, 0), llvm::APInt(64, end)).zextOrTrunc(width);
}

ConstantRange range_of_operation(const ir_facts &facts, llvm::BinaryOperator &operation,
                                 unsigned depth)
{
    const ConstantRange left = range_at(facts, operand(&operation, 0), depth);
    const ConstantRange right = range_at(facts, operand(&operation, 1), depth);
    // A stride takes a disjoint `or` for a sum, which it need not be in a lane that is off.
    const auto *either = llvm::dyn_cast<llvm::PossiblyDisjointInst>(&operation);
    const ConstantRange result = left.binaryOp(operation.getOpcode(), right);
    return either && either->isDisjoint() ? result.unionWith(left.add(right)) : result;
}

ConstantRange range_at(const ir_facts &facts, llvm::Value *value, unsigned depth)
{
    const unsigned width = value->getType()->getIntegerBitWidth();
    if (const auto *constant = llvm::dyn_cast<llvm::ConstantInt>(value))
        return {constant->getValue()};
    ir_id id{};
    if (facts.find_id(llvm::wrap(value), &id))
        return range_of_id(facts, id, width);
    if (depth == max_depth)
        return ConstantRange::getFull(width);
    if (auto *operation = llvm::dyn_cast<llvm::BinaryOperator>(value))
        return range_of_operation(facts, *operation, depth + 1);
    if (const auto *clamp = llvm::dyn_cast<llvm::MinMaxIntrinsic>(value))
        return ConstantRange::intrinsic(LLVMGetIntrinsicID(LLVMGetCalledValue(llvm::wrap(value))),
                                        {range_at(facts, operand(clamp, 0), depth + 1),
                                         range_at(facts, operand(clamp, 1), depth + 1)});
    const auto *cast = llvm::dyn_cast<llvm::CastInst>(value);
    if (cast && operand(cast, 0)->getType()->isIntegerTy())
        return range_at(facts, operand(cast, 0), depth + 1).castOp(cast->getOpcode(), width);
    return ConstantRange::getFull(width);
}

} // namespace

ir_range ir_range_of(const ir_facts *facts, LLVMValueRef value)
{
    const llvm::Type *type = llvm::unwrap(value)->getType();
    if (type->isIntegerTy() && type->getIntegerBitWidth() <= 64) {
        const ConstantRange range = range_at(*facts, llvm::unwrap(value), 0);
        if (!range.isEmptySet())
            return {range.getSignedMin().getSExtValue(), range.getSignedMax().getSExtValue()};
    }
    return {INT64_MIN, INT64_MAX};
}
