/* The C API cannot drop a body before reading it. */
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
    for (llvm::GlobalVariable &variable : module->globals())
        if (share != 0)
            variable.setInitializer(nullptr);
    return llvm::wrap(module.release());
}
