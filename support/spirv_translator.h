/* The program that reads SPIR-V. The compiler runs it, and the runtime offers SPIR-V only if it is
 * there. It is on PATH as COMMAND or COMMAND-VERSION, unless the setting names it. */
#ifndef IOC_SUPPORT_SPIRV_TRANSLATOR_H
#define IOC_SUPPORT_SPIRV_TRANSLATOR_H

#define TRANSLATOR_COMMAND "llvm-spirv"
#define TRANSLATOR_SETTING "IOC_LLVM_SPIRV"

enum {
    TRANSLATOR_OLDEST = 14,
    TRANSLATOR_NEWEST = 22 /* we could not read the bitcode of one that is newer than our LLVM */
};

#endif
