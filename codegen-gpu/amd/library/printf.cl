/* Room for one record of printf. LLVM's code calls this, then stores the format's number and the
 * arguments. The runtime's buffer has two words, the bytes used and the bytes available, and then
 * the records. It reads all that is counted as used, so a record that does not fit must not count.
 */
#include "codegen-gpu/amd/library/library.h"

global char *__printf_alloc(uint size)
{
    global uint *buffer = HIDDEN_ARGUMENTS->printf_buffer;
    uint available = buffer[1];
    uint used = __scoped_atomic_load_n(buffer, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
    while (size <= available - used)
        if (__scoped_atomic_compare_exchange_n(buffer, &used, used + size, false, __ATOMIC_RELAXED,
                                               __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE))
            return (global char *)(buffer + 2) + used;
    return 0;
}
