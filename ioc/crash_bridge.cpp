#include "ioc/crash_bridge.h"

#include <llvm/Support/ErrorHandling.h>
#include <new>

void crash_bridge_on_exhaustion(void (*handler)())
{
    std::set_new_handler(handler);
    llvm::install_bad_alloc_error_handler(
        [](void *, const char *, bool) { std::get_new_handler()(); });
}
