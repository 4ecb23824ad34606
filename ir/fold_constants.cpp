#include "ir/fold_constants.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>

using namespace llvm;

namespace
{

void find_lane_operations(Constant *constant, SmallVectorImpl<Constant *> &found)
{
    if (!isa<ConstantExpr, ConstantAggregate>(constant))
        return;
    auto *expression = dyn_cast<ConstantExpr>(constant);
    const unsigned opcode = expression ? expression->getOpcode() : 0;
    if (opcode == Instruction::ExtractElement || opcode == Instruction::InsertElement ||
        opcode == Instruction::ShuffleVector)
        found.push_back(constant);
    for (Value *operand : constant->operand_values())
        find_lane_operations(cast<Constant>(operand), found);
}

} // namespace

void ir_fold_constants(LLVMModuleRef module)
{
    Module &whole = *unwrap(module);
    SmallVector<Constant *> left;
    const DataLayout &layout = whole.getDataLayout();
    for (GlobalVariable &variable : whole.globals())
        if (variable.hasInitializer())
            variable.setInitializer(ConstantFoldConstant(variable.getInitializer(), layout));
    for (Function &function : whole)
        for (Instruction &instruction : instructions(function))
            // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): operands lie before their user
            for (Use &operand : instruction.operands())
                if (auto *constant = dyn_cast<Constant>(operand)) {
                    operand = ConstantFoldConstant(constant, layout);
                    find_lane_operations(cast<Constant>(operand), left);
                }
    convertUsersOfConstantsToInstructions(left, nullptr, /*RemoveDeadConstants=*/false,
                                          /*IncludeSelf=*/true);
}
