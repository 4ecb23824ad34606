/* What -ir writes. Each function appends to `file`, and returns false after reporting. */
#ifndef IOC_IOC_BINARY_H
#define IOC_IOC_BINARY_H

#include "ioc/programs.h"
#include "ioc/slices.h"

typedef LIST(struct container_slice) stored_slices;

bool binary_write_container(enum container_binary_type type, stored_slices slices,
                            struct text *file, struct diag *diag);

/* The vendor's own format for one GPU architecture, and otherwise our container. */
bool binary_write_executable(const struct slice *slices, unsigned count, bool force_container,
                             struct text *file, struct diag *diag);

/* An object or a library, with a slice for each of the first `count` programs. */
bool binary_write_object(struct programs *programs, unsigned count, struct text *file);

#endif
