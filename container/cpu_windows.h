/* What a CPU slice for Windows adds to cpu_abi.h. Stored binaries depend on all of it.
 *
 * The slice is a PE32+ image with the system's calling convention, base relocations and unwind
 * tables. Windows loads code only from a file, so the runtime maps it. The image has no tables of
 * imports or exports: the section CPU_SYMBOL_SECTION lists both, up to an entry with no name.
 */
#ifndef IOC_CONTAINER_CPU_WINDOWS_H
#define IOC_CONTAINER_CPU_WINDOWS_H

#include <stdint.h>

#define CPU_SYMBOL_SECTION ".ioc"
/* An export: one word, then the constructors from the last to the first, then NULL. */
#define CPU_CONSTRUCTORS_SYMBOL "__CTOR_LIST__"

struct cpu_symbol {
    const char *name;
    /* For an import, that of a pointer for the runtime to set: to the function of the C library,
     * with the 64-bit `long` of Linux, or to the stream if it is `stdout`. */
    void *address;
    uint64_t is_import;
};

#endif
