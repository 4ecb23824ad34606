/* Reading through a program's pointers without faulting.
 *
 * We read arguments before the driver has checked them, and a call that it would refuse may hold
 * any address or length. Asking the kernel costs as much as the rest of a call, so pages that were
 * readable once are remembered. */
#include "tools/trace/layer/layer.h"

#include <errno.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    PAGE = 4096, /* the smallest there is */
    REMEMBERED = 1024
};

static bool is_readable(const char *address)
{
    static _Atomic uintptr_t known[REMEMBERED];
    uintptr_t page = (uintptr_t)address / PAGE;

    if (page == 0)
        return false;
    if (atomic_load_explicit(&known[page % REMEMBERED], memory_order_relaxed) == page)
        return true;
    char byte;
    struct iovec to = {&byte, 1}, from = {(void *)address, 1};
    /* Where the call itself is forbidden, all we can do is trust the program. The
     * process's own number would name its first thread, which may have ended. */
    if (process_vm_readv(gettid(), &to, 1, &from, 1, 0) < 0 && errno == EFAULT)
        return false;
    atomic_store_explicit(&known[page % REMEMBERED], page, memory_order_relaxed);
    return true;
}

static size_t rest_of_page(const char *address)
{
    return PAGE - (uintptr_t)address % PAGE;
}

size_t readable_size(const void *start, size_t size)
{
    const char *bytes = start;
    size_t done = 0;
    while (done < size && is_readable(bytes + done))
        done += rest_of_page(bytes + done);
    return smaller(done, size);
}

size_t readable_string(const char *start, size_t most)
{
    size_t done = 0;
    while (done < most && is_readable(start + done)) {
        size_t room = smaller(rest_of_page(start + done), most - done);
        size_t length = strnlen(start + done, room);
        done += length;
        if (length < room)
            break;
    }
    return done;
}
