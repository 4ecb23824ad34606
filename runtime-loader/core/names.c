#include "runtime-loader/core/names.h"

#include "runtime-loader/base/bytes.h"

#include <stdio.h>
#include <string.h>

/* The extensions whose version is not their list's. */
static const cl_name_version revisions[] = {
    {CL_MAKE_VERSION(1, 2, 0), "cl_intel_unified_shared_memory"},
    {CL_MAKE_VERSION(0, 9, 8), "cl_khr_command_buffer"},
    {CL_MAKE_VERSION(2, 0, 0), "cl_khr_integer_dot_product"},
};

cl_int answer_versioned_names(struct query query, const char *names, cl_version version)
{
    struct bytes list = {0};
    for (int length; *(names += strspn(names, " ")); names += length) {
        cl_name_version entry = {.version = version};
        length = (int)strcspn(names, " ");
        (void)snprintf(entry.name, sizeof entry.name, "%.*s", length, names);
        for (size_t i = 0; i < sizeof revisions / sizeof revisions[0]; i++) {
            if (strcmp(entry.name, revisions[i].name) == 0)
                entry.version = revisions[i].version;
        }
        bytes_append(&list, &entry, sizeof entry);
    }
    cl_int status = list.failed ? CL_OUT_OF_HOST_MEMORY : answer_bytes(query, list.data, list.size);
    bytes_free(&list);
    return status;
}
