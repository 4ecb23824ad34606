/* The C API cannot drop a body before reading it, or move a function. */
#include "ir/share.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Module.h>

LLVMModuleRef ir_read_share(const char *bitcode, size_t size, LLVMContextRef context,
                            const unsigned *shares, unsigned share)
{
    const llvm::MemoryBufferRef buffer(llvm::StringRef(bitcode, size), "program");
    std::unique_ptr<llvm::Module> module =
        llvm::cantFail(llvm::getLazyBitcodeModule(buffer, *llvm::unwrap(context)));
    for (llvm::Function &function : *module)
        if (!function.isDeclaration() && *shares++ != share)
            function.deleteBody();
    llvm::cantFail(module->materializeAll());
    for (llvm::GlobalVariable &variable : module->globals()) {
        /* The code generator turns a short copy from a constant into stores of its value. */
        if (share != 0 && variable.isConstant())
            variable.setLinkage(llvm::GlobalValue::AvailableExternallyLinkage);
        else if (share != 0)
            variable.setInitializer(nullptr);
    }
    return llvm::wrap(module.release());
}

void ir_order_functions(LLVMModuleRef module, const unsigned *ranks)
{
    llvm::DenseMap<const llvm::Function *, unsigned> rank_of;
    for (const llvm::Function &function : *llvm::unwrap(module))
        rank_of[&function] = *ranks++;
    llvm::unwrap(module)->getFunctionList().sort(
        [&](const llvm::Function &one, const llvm::Function &other) {
            return rank_of[&one] < rank_of[&other];
        });
}
