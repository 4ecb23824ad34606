#include "runtime-loader/core/names.h"

#include "runtime-loader/base/bytes.h"

#include <stdio.h>
#include <string.h>

cl_int answer_versioned_names(struct query query, const char *names, cl_version version)
{
    struct bytes list = {0};
    for (int length; *(names += strspn(names, " ")); names += length) {
        cl_name_version entry = {.version = version};
        length = (int)strcspn(names, " ");
        (void)snprintf(entry.name, sizeof entry.name, "%.*s", length, names);
        bytes_append(&list, &entry, sizeof entry);
    }
    cl_int status = list.failed ? CL_OUT_OF_HOST_MEMORY : answer_bytes(query, list.data, list.size);
    bytes_free(&list);
    return status;
}
