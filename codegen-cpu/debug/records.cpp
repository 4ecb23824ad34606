#include "codegen-cpu/debug/records.h"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace
{

constexpr unsigned LOCAL_SPACE = 3;

DIExpression *without_space(DIExpression *expression)
{
    unsigned space = 0;
    const DIExpression *rest = DIExpression::extractAddressClass(expression, space);
    return DIExpression::get(expression->getContext(),
                             rest ? rest->getElements() : ArrayRef<uint64_t>());
}

SmallVector<DIGlobalVariableExpression *> descriptions_of(const GlobalVariable &global)
{
    SmallVector<DIGlobalVariableExpression *> found;
    global.getDebugInfo(found);
    return found;
}

/* Left in its unit's list, the variable would also appear as one that was optimised out. */
void unlist(DICompileUnit &unit, const DIGlobalVariable *variable)
{
    SmallVector<Metadata *> rest;
    for (DIGlobalVariableExpression *each : unit.getGlobalVariables())
        if (each->getVariable() != variable)
            rest.push_back(each);
    unit.replaceGlobalVariables(MDTuple::get(unit.getContext(), rest));
}

/* Its address will depend on the thread, so the frame holds a pointer to it. */
void describe_in_frame(GlobalVariable &global, const DIGlobalVariable &variable, Function &owner)
{
    const BasicBlock::iterator start = owner.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
    auto *slot = new AllocaInst(global.getType(), 0, "", start);
    new StoreInst(&global, slot, start);

    DIBuilder builder(*owner.getParent());
    // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): LLVM keeps operands before their node
    DIScope *scope = variable.getScope();
    builder.insertDeclare(slot,
                          builder.createAutoVariable(scope, variable.getName(), variable.getFile(),
                                                     variable.getLine(), variable.getType()),
                          builder.createExpression({dwarf::DW_OP_deref}),
                          DILocation::get(owner.getContext(), variable.getLine(), 0, scope), start);
    unlist(*owner.getSubprogram()->getUnit(), &variable);
}

void merge_body(Function &kernel, Function &body)
{
    /* With no position of its own, the stub's call leaves those of the body as they are. */
    stripDebugInfo(kernel);
    for (User *user : make_early_inc_range(body.users())) {
        InlineFunctionInfo info;
        if (auto *call = dyn_cast<CallInst>(user))
            InlineFunction(*call, info, false, nullptr, false);
    }
    kernel.setSubprogram(body.getSubprogram());
    stripDebugInfo(body);
}

} // namespace

void cpu_make_records_plain(LLVMModuleRef module)
{
    for (Function &function : *unwrap(module)) {
        for (DISubprogram *each = function.getSubprogram(); each; each = each->getDeclaration())
            each->replaceLinkageName(nullptr);
        for (const Instruction &instruction : instructions(function))
            for (DbgVariableRecord &record : filterDbgVars(instruction.getDbgRecordRange()))
                record.setExpression(without_space(record.getExpression()));
    }
    for (const GlobalVariable &global : unwrap(module)->globals())
        for (DIGlobalVariableExpression *description : descriptions_of(global))
            description->replaceOperandWith(1, without_space(description->getExpression()));
}

void cpu_keep_variables(LLVMModuleRef module)
{
    SmallVector<GlobalValue *> kept;
    for (GlobalVariable &global : unwrap(module)->globals())
        if (global.getAddressSpace() != LOCAL_SPACE && !descriptions_of(global).empty())
            kept.push_back(&global);
    appendToCompilerUsed(*unwrap(module), kept);
}

void cpu_describe_local_variables(LLVMModuleRef module)
{
    for (GlobalVariable &global : unwrap(module)->globals()) {
        if (global.getAddressSpace() != LOCAL_SPACE)
            continue;
        for (const DIGlobalVariableExpression *description : descriptions_of(global))
            for (Function &function : *unwrap(module))
                if (function.getSubprogram() == description->getVariable()->getScope())
                    describe_in_frame(global, *description->getVariable(), function);
        global.eraseMetadata(LLVMContext::MD_dbg);
    }
}

void cpu_merge_kernel_bodies(LLVMModuleRef module)
{
    for (Function &kernel : *unwrap(module)) {
        Function *body =
            unwrap(module)->getFunction(("__clang_ocl_kern_imp_" + kernel.getName()).str());
        if (kernel.getCallingConv() == CallingConv::SPIR_KERNEL && body && body->getSubprogram())
            merge_body(kernel, *body);
    }
}
