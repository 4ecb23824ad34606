/* Other people's libraries: OpenCL drivers, and the ICD loader. */
#ifndef IOC_RUNTIME_SYSTEM_DRIVERS_H
#define IOC_RUNTIME_SYSTEM_DRIVERS_H

#include <stdbool.h>

/* Gives the name of each driver that is installed, or of those that IOC_GPU_VENDORS chooses. */
void drivers_list(void (*add)(const char *name));

/* Returns NULL on failure. A library is never closed. */
void *shared_library_open(const char *name);
void *shared_library_symbol(void *library, const char *name);

bool is_in_icd_loader(const void *code);

#endif
