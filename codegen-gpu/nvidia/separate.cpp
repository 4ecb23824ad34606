/* Unlike `noalias`, a scope speaks only of the accesses that carry it, and a barrier carries none.
 */
#include "codegen-gpu/nvidia/separate.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace
{

constexpr unsigned global_space = 1, local_space = 3;
constexpr unsigned most_scopes = 32; /* each lists all the others */

bool is_separate(const Value &object, const Function &kernel)
{
    const unsigned space = object.getType()->getPointerAddressSpace();
    const auto *argument = dyn_cast<Argument>(&object);
    if (space == local_space)
        return argument || isa<GlobalVariable>(object);
    return argument && space == global_space &&
           (argument->hasNoAliasAttr() || kernel.hasFnAttribute(GPU_BUFFERS_APART));
}

} // namespace

void nvidia_separate_arguments(LLVMValueRef kernel)
{
    Function &code = *unwrap<Function>(kernel);
    MapVector<const Value *, SmallVector<Instruction *>> accesses;
    for (Instruction &each : instructions(code)) {
        SmallVector<const Value *, 2> objects;
        if (const Value *address = getLoadStorePointerOperand(&each))
            getUnderlyingObjects(address, objects);
        if (objects.size() == 1 && is_separate(*objects[0], code))
            accesses[objects[0]].push_back(&each);
    }
    if (accesses.size() < 2 || accesses.size() > most_scopes)
        return;

    LLVMContext &context = code.getContext();
    MDBuilder builder(context);
    MDNode *domain = builder.createAnonymousAliasScopeDomain();
    SmallVector<Metadata *> scopes;
    while (scopes.size() < accesses.size())
        scopes.push_back(builder.createAnonymousAliasScope(domain));
    for (auto [scope, entry] : zip(scopes, accesses)) {
        SmallVector<Metadata *> others = scopes;
        erase(others, scope);
        for (Instruction *access : entry.second) {
            access->setMetadata(LLVMContext::MD_alias_scope, MDNode::get(context, scope));
            access->setMetadata(LLVMContext::MD_noalias, MDNode::get(context, others));
        }
    }
}
