// LLD and Clang start every target and plug-in that LLVM was built with. These empty definitions
// stand in for those that ioc never uses, so the linker leaves them out.
#include <llvm/Plugins/PassPlugin.h>

// clang-format off
#define LEAVE_OUT(target)                                                                          \
    extern "C" void LLVMInitialize##target##TargetInfo() {}                                        \
    extern "C" void LLVMInitialize##target##Target() {}                                            \
    extern "C" void LLVMInitialize##target##TargetMC() {}                                          \
    extern "C" void LLVMInitialize##target##AsmPrinter() {}                                        \
    extern "C" void LLVMInitialize##target##AsmParser() {}
// clang-format on

LEAVE_OUT(ARM)
LEAVE_OUT(AVR)
LEAVE_OUT(BPF)
LEAVE_OUT(Hexagon)
LEAVE_OUT(Lanai)
LEAVE_OUT(LoongArch)
LEAVE_OUT(M68k)
LEAVE_OUT(Mips)
LEAVE_OUT(MSP430)
LEAVE_OUT(PowerPC)
LEAVE_OUT(RISCV)
LEAVE_OUT(Sparc)
LEAVE_OUT(SystemZ)
LEAVE_OUT(VE)
LEAVE_OUT(WebAssembly)
LEAVE_OUT(XCore)
LEAVE_OUT(Xtensa)

#define HANDLE_EXTENSION(name)                                                                     \
    llvm::PassPluginLibraryInfo get##name##PluginInfo()                                            \
    {                                                                                              \
        return {LLVM_PLUGIN_API_VERSION, #name, "", [](llvm::PassBuilder &) {}};                   \
    }
#include <llvm/Support/Extension.def>
