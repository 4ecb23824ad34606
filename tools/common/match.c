#include "tools/common/match.h"

#include "tools/common/options.h"

#include <string.h>
#include <strings.h>

static const struct {
    const char *name;
    cl_device_type type;
} types[] = {
    {"cpu", CL_DEVICE_TYPE_CPU},
    {"gpu", CL_DEVICE_TYPE_GPU},
    {"accelerator", CL_DEVICE_TYPE_ACCELERATOR},
};

enum match match_name(const char *wanted, const char *name, unsigned index, cl_device_type type)
{
    if (!wanted || strcasecmp(wanted, name) == 0)
        return MATCH_WHOLE;
    /* A longer number, such as 4090, is part of a name. */
    unsigned long long number;
    if (strlen(wanted) <= 2 && tool_read_number(wanted, &number))
        return number == index ? MATCH_WHOLE : MATCH_NONE;
    for (size_t i = 0; type && i < COUNT_OF(types); i++)
        if (strcasecmp(wanted, types[i].name) == 0)
            return type & types[i].type ? MATCH_WHOLE : MATCH_NONE;
    return strcasestr(name, wanted) ? MATCH_PART : MATCH_NONE;
}
