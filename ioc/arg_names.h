/* The words for a kernel argument's properties. */
#ifndef IOC_IOC_ARG_NAMES_H
#define IOC_IOC_ARG_NAMES_H

#include "container/container.h"
#include "support/arena.h"

/* A later release may store values that a table lacks. */
#define NAME_IN(table, value)                                                                      \
    ((value) < COUNT_OF(table) && (table)[value] ? (table)[value] : "unknown")

const char *arg_kind_name(const struct container_arg *arg);
/* Returns NULL if it has no access qualifier. */
const char *arg_access_name(const struct container_arg *arg);
/* Returns NULL if it has none. */
const char *arg_qualifier_names(const struct container_arg *arg, const char *separator,
                                struct arena *arena);

#endif
