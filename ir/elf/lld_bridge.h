/* LLD's linkers for ELF and Windows, which have no C API. */
#ifndef IOC_IR_ELF_LLD_BRIDGE_H
#define IOC_IR_ELF_LLD_BRIDGE_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Runs the command line `args`. If it fails, passes what it printed to `on_error` and returns
 * false. Threads take turns, since LLD keeps global state. */
bool lld_bridge_link(const char *const *args, size_t count,
                     void (*on_error)(void *user, const char *message), void *user);

#ifdef __cplusplus
}
#endif

#endif
