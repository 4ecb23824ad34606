#include "portable/input/edit_bridge.h"

#include <llvm-c/Core.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Metadata.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/MemoryBuffer.h>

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

llvm::Error read_used(llvm::Module &module)
{
    for (bool has_grown = true; std::exchange(has_grown, false);) {
        for (llvm::Function &function : module) {
            const bool is_used = function.getCallingConv() == llvm::CallingConv::SPIR_KERNEL ||
                                 !function.materialized_use_empty();
            if (!is_used || !function.isMaterializable())
                continue;
            if (llvm::Error error = function.materialize())
                return error;
            has_grown = true;
        }
    }
    for (llvm::Function &function : llvm::make_early_inc_range(module))
        if (function.isMaterializable())
            function.eraseFromParent();
    return module.materializeAll();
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

LLVMModuleRef edit_bridge_read_used(LLVMMemoryBufferRef bitcode, LLVMContextRef context, char **why)
{
    auto module = llvm::getLazyBitcodeModule(*llvm::unwrap(bitcode), *llvm::unwrap(context));
    if (llvm::Error error = module ? read_used(**module) : module.takeError()) {
        *why = LLVMCreateMessage(llvm::toString(std::move(error)).c_str());
        return nullptr;
    }
    return llvm::wrap(module->release());
}
