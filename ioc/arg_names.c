#include "ioc/arg_names.h"

const char *arg_kind_name(const struct container_arg *arg)
{
    static const char *const kinds[] = {
        [CONTAINER_ARG_VALUE] = "value",       [CONTAINER_ARG_GLOBAL] = "global",
        [CONTAINER_ARG_CONSTANT] = "constant", [CONTAINER_ARG_LOCAL] = "local",
        [CONTAINER_ARG_IMAGE] = "image",       [CONTAINER_ARG_SAMPLER] = "sampler",
        [CONTAINER_ARG_PIPE] = "pipe",         [CONTAINER_ARG_QUEUE] = "queue",
        [CONTAINER_ARG_BLOCK] = "block",
    };
    return NAME_IN(kinds, arg->kind);
}

const char *arg_access_name(const struct container_arg *arg)
{
    static const char *const accesses[] = {
        [CONTAINER_ACCESS_READ] = "read_only",
        [CONTAINER_ACCESS_WRITE] = "write_only",
        [CONTAINER_ACCESS_READ_WRITE] = "read_write",
    };
    return arg->access == CONTAINER_ACCESS_NONE ? NULL : NAME_IN(accesses, arg->access);
}

const char *arg_qualifier_names(const struct container_arg *arg, const char *separator,
                                struct arena *arena)
{
    /* In the order of their bits. */
    static const char *const qualifiers[] = {"const", "restrict", "volatile"};
    const char *names = NULL;
    for (unsigned i = 0; i < COUNT_OF(qualifiers); i++)
        if (arg->qualifiers & 1U << i)
            names = names ? arena_format(arena, "%s%s%s", names, separator, qualifiers[i])
                          : qualifiers[i];
    return names;
}
