/* In C++, because LLVM's C API can neither split a block nor read through a nested constant.
 *
 *   before:  printf(odd ? "a%d" : "b%d", n)
 *   after:   f = odd ? "a%d" : "b%d";  f == "a%d" ? printf("a%d", n) : f == "b%d" ? ... : -1
 */
#include "ir/string_choices.h"

#include <llvm-c/Core.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <numeric>

using namespace llvm;

namespace
{

constexpr size_t most_calls = 1024; /* that one becomes */

/* The static analyser takes the inline accessors of operands for reads outside the object. */
Value *operand_of(const Value *user, unsigned index)
{
    return unwrap(LLVMGetOperand(wrap(user), index));
}

SmallVector<Value *> operands_of(const Value *user)
{
    SmallVector<Value *> operands;
    for (int i = 0; i < LLVMGetNumOperands(wrap(user)); i++)
        operands.push_back(operand_of(user, i));
    return operands;
}

/* `first` plus any multiple of `step`. */
struct Offsets {
    int64_t first = 0, step = 0;
};

/* Finds the constants that a pointer may point into. */
class Origins
{
    const DataLayout &layout;
    MapVector<const Value *, Offsets> seen;
    bool is_known = true;

    void add_element(const GEPOperator *element, Offsets offsets)
    {
        const unsigned bits = layout.getIndexTypeSizeInBits(element->getType());
        SmallMapVector<Value *, APInt, 4> scales;
        APInt constant(bits, 0);
        is_known &= element->collectOffset(layout, bits, scales, constant);
        offsets.first += constant.getSExtValue();
        for (const auto &scale : scales)
            offsets.step = std::gcd(offsets.step, scale.second.getSExtValue());
        add(operand_of(element, 0), offsets);
    }

    void add_pointers_in(const Constant *contents, Offsets offsets)
    {
        if (contents->getType()->isPointerTy())
            add(contents, offsets);
        else
            for (const Value *part : operands_of(contents))
                add_pointers_in(cast<Constant>(part), offsets);
    }

    /* `place` is a private variable, or a part of one. */
    void add_stored(const Value *place, Offsets offsets, SmallPtrSetImpl<const Value *> &read)
    {
        for (const User *user : place->users()) {
            const auto *store = dyn_cast<StoreInst>(user);
            const auto *copy =
                LLVMIsAMemCpyInst(wrap(user)) || LLVMIsAMemMoveInst(wrap(user)) ? user : nullptr;
            if (isa<GetElementPtrInst, PHINode, SelectInst, AddrSpaceCastInst>(user)) {
                if (read.insert(user).second)
                    add_stored(user, offsets, read);
            } else if (store && operand_of(store, 0) != place) {
                if (operand_of(store, 0)->getType()->isPointerTy())
                    add(operand_of(store, 0), offsets);
            } else if (copy) {
                add_contents(operand_of(copy, 1), offsets, read);
            } else {
                is_known &= isa<LoadInst, CmpInst>(user) || LLVMIsAIntrinsicInst(wrap(user));
            }
        }
    }

    void add_contents(const Value *address, Offsets offsets, SmallPtrSetImpl<const Value *> &read)
    {
        SmallVector<const Value *> objects;
        getUnderlyingObjects(address, objects, nullptr, 0);
        for (const Value *object : objects) {
            const auto *table = dyn_cast<GlobalVariable>(object);
            if (!read.insert(object).second)
                continue;
            if (table && table->isConstant() && table->hasInitializer())
                add_pointers_in(table->getInitializer(), offsets);
            else if (isa<AllocaInst>(object))
                add_stored(object, offsets, read);
            else
                is_known = false;
        }
    }

    void add(const Value *pointer, Offsets offsets)
    {
        const auto [entry, is_new] = seen.insert({pointer, offsets});
        const Offsets old = entry->second;
        offsets.step = std::gcd(std::gcd(old.step, offsets.step), offsets.first - old.first);
        if (!is_new && offsets.step == old.step)
            return;
        entry->second = offsets;
        SmallPtrSet<const Value *, 8> read;
        if (const auto *element = dyn_cast<GEPOperator>(pointer))
            add_element(element, offsets);
        else if (const auto *load = dyn_cast<LoadInst>(pointer))
            add_contents(operand_of(load, 0), offsets, read);
        else if (isa<PHINode, SelectInst, AddrSpaceCastOperator>(pointer))
            add_operands(cast<User>(pointer), offsets);
        else if (const auto *variable = dyn_cast<GlobalVariable>(pointer))
            is_known &= variable->isConstant() && variable->hasInitializer();
        else
            is_known &= isa<ConstantPointerNull, UndefValue>(pointer);
    }

    void add_operands(const User *choice, Offsets offsets)
    {
        for (const Value *operand : operands_of(choice))
            if (operand->getType()->isPointerTy())
                add(operand, offsets);
    }

  public:
    explicit Origins(const DataLayout &layout) : layout(layout)
    {
    }

    bool reads_memory() const
    {
        return any_of(seen, [](const auto &entry) { return isa<LoadInst>(entry.first); });
    }

    /* Returns nothing unless these are all the strings that `pointer` can be. */
    SmallVector<Constant *> strings(const Value *pointer)
    {
        add(pointer, {});
        SmallVector<Constant *> found;
        for (const auto &[origin, offsets] : seen) {
            auto *variable = const_cast<GlobalVariable *>(dyn_cast<GlobalVariable>(origin));
            if (!variable || !is_known || variable->getType() != pointer->getType())
                continue;
            const auto size =
                static_cast<int64_t>(layout.getTypeAllocSize(variable->getValueType()));
            const int64_t step = offsets.step ? offsets.step : size;
            for (int64_t at = step ? (offsets.first % step + step) % step : 0;
                 at < size && found.size() <= most_calls; at += step)
                found.push_back(ConstantExpr::getGetElementPtr(
                    Type::getInt8Ty(variable->getContext()), variable,
                    ConstantInt::get(layout.getIndexType(variable->getType()), at)));
        }
        return found;
    }
};

/* Returns the string at `place` as a literal of its own. */
Constant *literal_at(Constant *place, Module &module)
{
    StringRef text;
    if (!getConstantStringInfo(place, text))
        text = "";
    Constant *contents = ConstantDataArray::getString(module.getContext(), text);
    auto *literal = unwrap<GlobalVariable>(
        LLVMAddGlobalInAddressSpace(wrap(&module), wrap(contents->getType()), "chosen",
                                    place->getType()->getPointerAddressSpace()));
    literal->setInitializer(contents);
    literal->setConstant(true);
    literal->setLinkage(GlobalValue::PrivateLinkage);
    return literal;
}

/* Each new call has a literal for that operand. One whose format does not fit fails as it runs. */
SmallVector<CallInst *> split(CallInst *call, unsigned operand, ArrayRef<Constant *> strings)
{
    SmallVector<CallInst *> calls;
    Value *result = Constant::getAllOnesValue(call->getType());
    for (Constant *string : strings) {
        auto *copy = cast<CallInst>(call->clone());
        LLVMSetOperand(wrap(copy), operand, wrap(literal_at(string, *call->getModule())));
        IRBuilder<> builder(call);
        const BasicBlock *before = call->getParent();
        Value *chosen = builder.CreateICmpEQ(operand_of(call, operand), string);
        copy->insertBefore(SplitBlockAndInsertIfThen(chosen, call, false)->getIterator());
        if (operand == 0 && !ir_printf_fits(wrap(copy))) {
            copy->eraseFromParent();
            continue;
        }
        builder.SetInsertPoint(call);
        PHINode *merged = builder.CreatePHI(call->getType(), 2);
        LLVMValueRef values[] = {wrap(result), wrap(copy)};
        LLVMBasicBlockRef blocks[] = {wrap(before), wrap(copy->getParent())};
        LLVMAddIncoming(wrap(merged), values, blocks, 2);
        result = merged;
        calls.push_back(copy);
    }
    call->replaceAllUsesWith(result);
    call->eraseFromParent();
    return calls;
}

/* Treats the operands from `operand` on. `room` is how many calls this one may become. */
void split_operands(CallInst *call, unsigned operand, bool every_string, size_t room)
{
    if (operand >= LLVMGetNumArgOperands(wrap(call)))
        return;
    Value *pointer = operand_of(call, operand);
    const auto *variable = dyn_cast<GlobalVariable>(pointer);
    const bool is_literal = variable && variable->getValueType()->isArrayTy() &&
                            variable->getValueType()->getArrayElementType()->isIntegerTy(8);
    Origins origins(call->getDataLayout());
    SmallVector<Constant *> strings;
    if (pointer->getType()->isPointerTy() && !is_literal && ir_printf_reads(wrap(call), operand))
        strings = origins.strings(pointer);
    if (strings.empty() || strings.size() > room ||
        (operand && !every_string && !origins.reads_memory())) {
        split_operands(call, operand + 1, every_string, room);
        return;
    }
    for (CallInst *copy : split(call, operand, strings))
        split_operands(copy, operand + 1, every_string, room / strings.size());
}

} // namespace

void ir_split_string_choices(LLVMModuleRef module, bool every_string)
{
    Function *print = unwrap(module)->getFunction("printf");
    if (!print || !print->isDeclaration() || !print->getReturnType()->isIntegerTy())
        return;
    for (User *user : SmallVector<User *>(print->users()))
        if (auto *call = dyn_cast<CallInst>(user); call)
            split_operands(call, 0, every_string, most_calls);
}
