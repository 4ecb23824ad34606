#include "codegen-gpu/amd/llvm_bridge.h"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/Intrinsics.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/CrashRecoveryContext.h>
#include <map>
#include <mutex>

using namespace llvm;

void llvm_bridge_read_lines(const char *bytes, size_t size,
                            void (*on_line)(void *user, uint64_t address, const char *file,
                                            unsigned line),
                            void *user)
{
    const auto object = cantFail(object::ObjectFile::createObjectFile({{bytes, size}, ""}));
    const auto dwarf = DWARFContext::create(*object);
    std::map<uint64_t, std::pair<std::string, unsigned>> lines;
    for (const auto &unit : dwarf->compile_units()) {
        const DWARFDebugLine::LineTable *table = dwarf->getLineTableForUnit(unit.get());
        if (!table)
            continue;
        for (const DWARFDebugLine::Row &row : table->Rows) {
            std::string file;
            if (!row.EndSequence &&
                table->getFileNameByIndex(
                    row.File, "", DILineInfoSpecifier::FileLineInfoKind::RelativeFilePath, file))
                lines[row.Address.Address] = {file, row.Line};
        }
    }
    for (const auto &[address, place] : lines)
        on_line(user, address, place.first.c_str(), place.second);
}

unsigned llvm_bridge_intrinsic_of_builtin(const char *name)
{
    return Intrinsic::getIntrinsicForClangBuiltin("amdgcn", name);
}

LLVMValueRef llvm_bridge_intrinsic_for(LLVMValueRef function, unsigned id)
{
    auto *like = unwrap<Function>(function);
    SmallVector<Type *> overloads;
    if (!Intrinsic::getIntrinsicSignature(id, like->getFunctionType(), overloads))
        return nullptr;
    return wrap(Intrinsic::getOrInsertDeclaration(like->getParent(), id, overloads));
}

bool llvm_bridge_run_guarded(void (*work)(void *user), void *user)
{
    static std::mutex turn;
    const std::scoped_lock lock(turn);
    CrashRecoveryContext::Enable();
    const bool survived = CrashRecoveryContext().RunSafely([&] { work(user); });
    CrashRecoveryContext::Disable();
    return survived;
}
