#include "ir/demangle.h"

#include <llvm/Demangle/Demangle.h>

char *ir_demangle(const char *name)
{
    /* The demangler does not know the address space of `this`, which follows _ZN and any const. */
    std::string plain = name;
    const size_t space = plain.find_first_not_of("_ZNKV");
    if (space != std::string::npos && plain.compare(space, 4, "U3AS") == 0)
        plain.erase(space, sizeof "U3AS4" - 1);
    return llvm::itaniumDemangle(plain, false);
}
