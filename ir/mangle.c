#include "ir/mangle.h"

#include <stdlib.h>
#include <string.h>

const char *ir_unmangled_name(struct arena *arena, const char *mangled)
{
    if (strncmp(mangled, "_Z", 2) != 0)
        return mangled;
    char *name = NULL;
    size_t length = strtoul(mangled + 2, &name, 10);
    return length > 0 && length < strlen(name) ? arena_strndup(arena, name, length) : mangled;
}
