/* A bridge to LLVM's value mapper: the C API cannot change the type of a value. */
#include "ir/retarget.h"

#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Intrinsics.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;

namespace
{

/* Changes some types, and so those that are made of them. */
class TypeMap : public ValueMapTypeRemapper
{
  public:
    Type *remapType(Type *type) override
    {
        if (Type *found = known.lookup(type))
            return found;
        Type *result = convert(type);
        known[type] = result;
        return result;
    }

  protected:
    virtual Type *convert(Type *type)
    {
        SmallVector<Type *> parts;
        for (Type *part : type->subtypes())
            parts.push_back(remapType(part));
        if (ArrayRef(parts) == type->subtypes())
            return type;
        if (const auto *vector = dyn_cast<VectorType>(type))
            return VectorType::get(parts[0], vector->getElementCount());
        if (const auto *array = dyn_cast<ArrayType>(type))
            return ArrayType::get(parts[0], array->getNumElements());
        if (const auto *function = dyn_cast<FunctionType>(type))
            return FunctionType::get(parts[0], ArrayRef(parts).drop_front(), function->isVarArg());
        return StructType::get(type->getContext(), parts, cast<StructType>(type)->isPacked());
    }

  private:
    DenseMap<Type *, Type *> known;
};

class TargetTypes final : public TypeMap
{
  public:
    explicit TargetTypes(const ir_target &target) : target(target)
    {
    }

  protected:
    Type *convert(Type *type) override
    {
        if (type->isPointerTy())
            return PointerType::get(type->getContext(), space(type->getPointerAddressSpace()));
        if (const auto *opaque = dyn_cast<TargetExtType>(type))
            return handle(opaque);
        return TypeMap::convert(type);
    }

  private:
    unsigned space(unsigned old) const
    {
        return old < std::size(target.address_spaces) ? target.address_spaces[old] : 0;
    }

    Type *handle(const TargetExtType *type) const
    {
        if (type->getName() == "spirv.Event")
            return unwrap(target.event);
        return unwrap(type->getName() == "spirv.Sampler" ? target.sampler : target.image);
    }

    const ir_target &target;
};

constexpr unsigned GLOBAL_SPACE = 1;

class Addresses final : public TypeMap
{
  protected:
    Type *convert(Type *type) override
    {
        const auto *opaque = dyn_cast<TargetExtType>(type);
        if (!opaque)
            return TypeMap::convert(type);
        return is_contained({"spirv.Pipe", "spirv.ReserveId", "spirv.Queue", "spirv.DeviceEvent"},
                            opaque->getName())
                   ? PointerType::get(type->getContext(), GLOBAL_SPACE)
                   : type;
    }
};

bool is_wide(const Type *type)
{
    return type->getScalarSizeInBits() > 64;
}

// NOLINTNEXTLINE(misc-multiple-inheritance): the second is an interface
class Pairs final : public TypeMap, public ValueMaterializer
{
  public:
    explicit Pairs(const DataLayout &layout) : layout(layout)
    {
    }

    Value *materialize(Value *value) override
    {
        if (!isa<Constant>(value) || !is_wide(value->getType()) || isa<BitCastOperator>(value))
            return nullptr;
        const auto *integer = dyn_cast<ConstantInt>(value);
        const auto *real = dyn_cast<ConstantFP>(value);
        if (!integer && !real) {
            if (!isa<UndefValue>(value))
                problem = "an address that is known only when the program is loaded";
            return Constant::getNullValue(remapType(value->getType()));
        }
        const APInt bits = real ? real->getValue().bitcastToAPInt() : integer->getValue().zext(128);
        return ConstantDataVector::get(value->getContext(), ArrayRef(bits.getRawData(), 2));
    }

    const char *fault() const
    {
        return problem;
    }

  protected:
    Type *convert(Type *type) override
    {
        if (is_wide(type) && type->isVectorTy())
            problem = "an element of a vector";
        if (is_wide(type))
            return FixedVectorType::get(Type::getInt64Ty(type->getContext()), 2);
        Type *result = TypeMap::convert(type);
        auto *structure = dyn_cast<StructType>(result);
        if (result == type || !structure || has_layout_of(structure, cast<StructType>(type)))
            return result;
        /* A pair is aligned more strictly than LLVM aligns an i128. */
        structure = StructType::get(type->getContext(), structure->elements(), true);
        if (!has_layout_of(structure, cast<StructType>(type)))
            problem = "in a structure that is packed in this way";
        return structure;
    }

  private:
    bool has_layout_of(StructType *changed, StructType *old) const
    {
        const StructLayout *a = layout.getStructLayout(changed), *b = layout.getStructLayout(old);
        return a->getSizeInBytes() == b->getSizeInBytes() &&
               a->getMemberOffsets() == b->getMemberOffsets();
    }

    const DataLayout &layout;
    const char *problem = nullptr;
};

/* The operand of an address-space cast, or null for any other value. */
Value *cast_pointer(Value *value)
{
    return isa<AddrSpaceCastOperator>(value) ? unwrap(LLVMGetOperand(wrap(value), 0)) : nullptr;
}

/* Address spaces that differ in spir64 may be one on the target, and then need no cast. */
class CastRemover final : public ValueMaterializer
{
  public:
    CastRemover(ValueToValueMapTy &values, TypeMap &types) : values(values), types(types)
    {
    }

    Value *materialize(Value *value) override
    {
        const Value *pointer = isa<ConstantExpr>(value) ? cast_pointer(value) : nullptr;
        /* NVPTX cannot write this cast as an initial value. */
        if (pointer && isa<ConstantPointerNull>(pointer) &&
            value->getType()->getPointerAddressSpace() == GLOBAL_SPACE)
            return Constant::getNullValue(types.remapType(value->getType()));
        if (!pointer || types.remapType(value->getType()) != types.remapType(pointer->getType()))
            return nullptr;
        return MapValue(pointer, values, RF_NoModuleLevelChanges, &types, this);
    }

  private:
    ValueToValueMapTy &values;
    TypeMap &types;
};

void remove_idle_casts(Function *function)
{
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
        Value *source =
            instruction.isCast() ? unwrap(LLVMGetOperand(wrap(&instruction), 0)) : nullptr;
        if (source && source->getType() == instruction.getType()) {
            instruction.replaceAllUsesWith(source);
            instruction.eraseFromParent();
        }
    }
}

GlobalVariable *replace_variable(GlobalVariable *old, TypeMap &types)
{
    auto *variable = new GlobalVariable(
        *old->getParent(), types.remapType(old->getValueType()), old->isConstant(),
        old->getLinkage(), nullptr, "", nullptr, GlobalValue::NotThreadLocal,
        old->getName().starts_with("llvm.")
            ? 0
            : types.remapType(old->getType())->getPointerAddressSpace());
    variable->copyAttributesFrom(old);
    variable->copyMetadata(old, 0);
    variable->takeName(old);
    return variable;
}

/* Attributes such as byval name a type. */
void remap_parameter_attributes(Function *function, TypeMap &types)
{
    AttributeList list = function->getAttributes();
    for (const unsigned index : list.indexes())
        for (const Attribute attribute : list.getAttributes(index))
            if (attribute.isTypeAttribute())
                list = list.replaceAttributeTypeAtIndex(
                    function->getContext(), index, attribute.getKindAsEnum(),
                    types.remapType(attribute.getValueAsType()));
    function->setAttributes(list);
}

Function *replace_function(Function *old, TypeMap &types)
{
    Function *function = Function::Create(cast<FunctionType>(types.remapType(old->getValueType())),
                                          old->getLinkage(), 0, "", old->getParent());
    function->copyAttributesFrom(old);
    function->copyMetadata(old, 0);
    /* takeName would not make it an intrinsic. */
    const std::string name = old->getName().str();
    old->setName("");
    function->setName(name);
    function->stealArgumentListFrom(*old);
    function->splice(function->end(), old);
    remap_parameter_attributes(function, types);
    return function;
}

void finish_function(Function *function, const ir_target &target)
{
    const bool kernel = function->getCallingConv() == CallingConv::SPIR_KERNEL;
    function->setCallingConv(kernel ? unsigned{target.kernel_convention}
                                    : unsigned{CallingConv::C});
    for (User *user : function->users())
        if (auto *call = dyn_cast<CallInst>(user))
            call->setCallingConv(function->getCallingConv());
    /* An intrinsic's name spells out the address spaces of its pointers. */
    if (const std::optional<Function *> renamed = Intrinsic::remangleIntrinsicFunction(function)) {
        function->replaceAllUsesWith(*renamed);
        function->eraseFromParent();
    }
}

void set_machine(LLVMModuleRef module, LLVMTargetMachineRef machine)
{
    char *triple = LLVMGetTargetMachineTriple(machine);
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
    LLVMSetTarget(module, triple);
    LLVMSetModuleDataLayout(module, layout);
    LLVMDisposeTargetData(layout);
    LLVMDisposeMessage(triple);
}

/* Such as `signext` or `nofpclass`, on what has become a vector. */
template <typename Holder> void drop_unfit_attributes(Holder &holder)
{
    const FunctionType *type = holder.getFunctionType();
    const AttributeList list = holder.getAttributes();
    holder.removeRetAttrs(
        AttributeFuncs::typeIncompatible(type->getReturnType(), list.getRetAttrs()));
    for (unsigned i = 0; i < type->getNumParams(); i++)
        holder.removeParamAttrs(
            i, AttributeFuncs::typeIncompatible(type->getParamType(i), list.getParamAttrs(i)));
}

/* Returns the new functions. */
SmallVector<Function *> change_types(LLVMModuleRef module, TypeMap &types,
                                     ValueToValueMapTy &values, ValueMaterializer &constants)
{
    const SmallVector<GlobalVariable *> variables(make_pointer_range(unwrap(module)->globals()));
    const SmallVector<Function *> functions(make_pointer_range(unwrap(module)->functions()));
    SmallVector<Function *> replacements;
    for (GlobalVariable *old : variables)
        values[old] = replace_variable(old, types);
    for (Function *old : functions) {
        replacements.push_back(replace_function(old, types));
        values[old] = replacements.back();
    }

    // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): these are bit flags
    const auto flags = RemapFlags(unsigned{RF_IgnoreMissingLocals} | RF_NoModuleLevelChanges);
    ValueMapper mapper(values, flags, &types, &constants);
    for (GlobalVariable *old : variables)
        if (old->hasInitializer())
            cast<GlobalVariable>(values[old])
                ->setInitializer(mapper.mapConstant(*old->getInitializer()));
    for (Function *function : replacements)
        mapper.remapFunction(*function);
    for (GlobalAlias &alias : unwrap(module)->aliases())
        alias.setAliasee(mapper.mapConstant(*alias.getAliasee()));

    for (GlobalVariable *old : variables)
        old->dropAllReferences();
    for (GlobalVariable *old : variables)
        old->eraseFromParent();
    for (Function *old : functions)
        old->eraseFromParent();
    for (Function *function : replacements)
        remove_idle_casts(function);
    return replacements;
}

} // namespace

void ir_retarget(LLVMModuleRef module, const struct ir_target *target)
{
    set_machine(module, target->machine);
    TargetTypes types(*target);
    ValueToValueMapTy values;
    CastRemover casts(values, types);
    for (Function *function : change_types(module, types, values, casts))
        finish_function(function, *target);
}

void ir_make_pipes_and_queues_pointers(LLVMModuleRef module)
{
    Addresses types;
    ValueToValueMapTy values;
    CastRemover casts(values, types);
    change_types(module, types, values, casts);
}

const char *ir_pair_wide_numbers(LLVMModuleRef module)
{
    Pairs pairs(unwrap(module)->getDataLayout());
    ValueToValueMapTy values;
    for (Function *function : change_types(module, pairs, values, pairs)) {
        drop_unfit_attributes(*function);
        for (User *user : function->users())
            if (auto *call = dyn_cast<CallInst>(user))
                drop_unfit_attributes(*call);
    }
    return pairs.fault();
}
