#include "portable/input/edit_bridge.h"

#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Metadata.h>

namespace
{

llvm::AttributeList suited_to(llvm::FunctionType *type, llvm::AttributeList list)
{
    using llvm::AttributeFuncs::typeIncompatible;
    llvm::LLVMContext &context = type->getContext();
    list = list.removeRetAttributes(context,
                                    typeIncompatible(type->getReturnType(), list.getRetAttrs()));
    for (unsigned i = 0; i < type->getNumParams(); i++)
        list = list.removeParamAttributes(
            context, i, typeIncompatible(type->getParamType(i), list.getParamAttrs(i)));
    return list;
}

} // namespace

void edit_bridge_set_type(LLVMValueRef value, LLVMTypeRef type)
{
    llvm::unwrap(value)->mutateType(llvm::unwrap(type));
}

void edit_bridge_set_callee(LLVMValueRef call, LLVMValueRef function)
{
    auto *instruction = llvm::unwrap<llvm::CallBase>(call);
    auto *callee = llvm::unwrap<llvm::Function>(function);
    instruction->mutateFunctionType(callee->getFunctionType());
    instruction->setCalledOperand(callee);
    instruction->setAttributes(suited_to(callee->getFunctionType(), instruction->getAttributes()));
}

void edit_bridge_take_over(LLVMValueRef to, LLVMValueRef from)
{
    auto *target = llvm::unwrap<llvm::Function>(to);
    auto *source = llvm::unwrap<llvm::Function>(from);
    target->setLinkage(source->getLinkage());
    target->copyAttributesFrom(source);
    target->setAttributes(suited_to(target->getFunctionType(), source->getAttributes()));
    target->copyMetadata(source, 0);
    target->splice(target->end(), source);
    for (llvm::Argument &parameter : source->args()) {
        target->getArg(parameter.getArgNo())->setName(parameter.getName());
        if (!target->empty())
            parameter.replaceAllUsesWith(target->getArg(parameter.getArgNo()));
    }
}

void edit_bridge_erase_named_metadata(LLVMNamedMDNodeRef node)
{
    llvm::unwrap(node)->eraseFromParent();
}
