/* A bridge to LLVM's value mapper: the C API cannot change the type of a value. */
#include "ir/retarget.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Intrinsics.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;

namespace
{

class TypeMap final : public ValueMapTypeRemapper
{
  public:
    explicit TypeMap(const ir_target &target) : target(target)
    {
    }

    Type *remapType(Type *type) override
    {
        if (Type *found = known.lookup(type))
            return found;
        Type *result = convert(type);
        known[type] = result;
        return result;
    }

    unsigned space(unsigned old) const
    {
        return old < std::size(target.address_spaces) ? target.address_spaces[old] : 0;
    }

  private:
    Type *handle(const TargetExtType *type) const
    {
        if (type->getName() == "spirv.Event")
            return unwrap(target.event);
        return unwrap(type->getName() == "spirv.Sampler" ? target.sampler : target.image);
    }

    Type *convert(Type *type)
    {
        if (type->isPointerTy())
            return PointerType::get(type->getContext(), space(type->getPointerAddressSpace()));
        if (const auto *opaque = dyn_cast<TargetExtType>(type))
            return handle(opaque);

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

    const ir_target &target;
    DenseMap<Type *, Type *> known;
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
        Value *pointer = cast_pointer(&instruction);
        if (pointer && pointer->getType() == instruction.getType()) {
            instruction.replaceAllUsesWith(pointer);
            instruction.eraseFromParent();
        }
    }
}

GlobalVariable *replace_variable(GlobalVariable *old, TypeMap &types)
{
    auto *variable = new GlobalVariable(
        *old->getParent(), types.remapType(old->getValueType()), old->isConstant(),
        old->getLinkage(), nullptr, "", nullptr, GlobalValue::NotThreadLocal,
        old->getName().starts_with("llvm.") ? 0 : types.space(old->getAddressSpace()));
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

Function *replace_function(Function *old, TypeMap &types, const ir_target &target)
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
    const bool kernel = old->getCallingConv() == CallingConv::SPIR_KERNEL;
    function->setCallingConv(kernel ? unsigned{target.kernel_convention}
                                    : unsigned{CallingConv::C});
    remap_parameter_attributes(function, types);
    return function;
}

void finish_function(Function *function)
{
    remove_idle_casts(function);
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

} // namespace

void ir_retarget(LLVMModuleRef module, const struct ir_target *target)
{
    set_machine(module, target->machine);
    const SmallVector<GlobalVariable *> variables(make_pointer_range(unwrap(module)->globals()));
    const SmallVector<Function *> functions(make_pointer_range(unwrap(module)->functions()));
    TypeMap types(*target);
    ValueToValueMapTy values;
    SmallVector<Function *> replacements;
    for (GlobalVariable *old : variables)
        values[old] = replace_variable(old, types);
    for (Function *old : functions) {
        replacements.push_back(replace_function(old, types, *target));
        values[old] = replacements.back();
    }

    // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): these are bit flags
    const auto flags = RemapFlags(unsigned{RF_IgnoreMissingLocals} | RF_NoModuleLevelChanges);
    CastRemover casts(values, types);
    ValueMapper mapper(values, flags, &types, &casts);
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
        finish_function(function);
}
