/* Loads a slice without the system's loader, which for each library that it opens or closes walks
 * the list of all the others. This takes the same time for the ten thousandth as for the first. */
#ifndef IOC_RUNTIME_SYSTEM_LINUX_OWN_LOADER_H
#define IOC_RUNTIME_SYSTEM_LINUX_OWN_LOADER_H

#include "container/container.h"

/* Returns NULL on any failure, and for a shared object that needs more than those of ioc do. The
 * system's loader may still take it. Like that one, this trusts the code and its tables. */
struct own_library *own_library_open(const struct container_slice *slice);
void own_library_close(struct own_library *library);

/* Returns NULL unless the library defines the name. */
void *own_library_symbol(const struct own_library *library, const char *name);

#endif
