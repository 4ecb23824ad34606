/* The device's half of printf: see ../printf.c.
 *
 * The runtime's buffer has two words, the bytes used and the bytes available, and then the records.
 * It prints all that is counted as used, so a record that does not fit must not be counted.
 */
#include "codegen-gpu/amd/library/library.h"

HELPER global uint *reserve(uint size)
{
    global uint *buffer = PRINTF_BUFFER;
    uint available = buffer[1];
    uint used = __scoped_atomic_load_n(buffer, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
    while (size <= available - used)
        if (__scoped_atomic_compare_exchange_n(buffer, &used, used + size, false, __ATOMIC_RELAXED,
                                               __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE))
            return buffer + 2 + used / sizeof(uint);
    return 0;
}

int __amd_print_record(const private uint *record, uint size)
{
    global uint *place = reserve(size);
    if (!place)
        return -1;
    __builtin_memcpy(place, record, size);
    return 0;
}
