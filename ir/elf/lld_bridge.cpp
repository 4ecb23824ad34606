#include "ir/elf/lld_bridge.h"

#include <lld/Common/Driver.h>
#include <mutex>

LLD_HAS_DRIVER(elf)
LLD_HAS_DRIVER(coff)

bool lld_bridge_link(const char *const *args, size_t count,
                     void (*on_error)(void *user, const char *message), void *user)
{
    static std::mutex turn;
    const std::scoped_lock lock(turn);

    std::string text;
    llvm::raw_string_ostream log(text);
    const lld::Result result = lld::lldMain(
        {args, count}, log, log, {{lld::Gnu, &lld::elf::link}, {lld::WinLink, &lld::coff::link}});
    if (result.retCode != 0)
        on_error(user, llvm::StringRef(text).rtrim().str().c_str());
    return result.retCode == 0;
}
