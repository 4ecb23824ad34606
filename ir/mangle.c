#include "ir/mangle.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* The codes of char to ulong, float and double. */
static const char number_codes[] = "chstijlmfd";

/* Returns where the parameters start, or NULL if `mangled` is not a mangled name. */
static const char *split(const char *mangled, const char **name)
{
    if (strncmp(mangled, "_Z", 2) != 0)
        return NULL;
    char *end = NULL;
    size_t length = strtoul(mangled + 2, &end, 10);
    *name = end;
    return length > 0 && length < strlen(end) ? end + length : NULL;
}

const char *ir_unmangled_name(struct arena *arena, const char *mangled)
{
    const char *name = NULL;
    const char *parameters = split(mangled, &name);
    return parameters ? arena_strndup(arena, name, (size_t)(parameters - name)) : mangled;
}

static bool skip(const char **text, const char *prefix)
{
    bool found = strncmp(*text, prefix, strlen(prefix)) == 0;
    if (found)
        *text += strlen(prefix);
    return found;
}

/* Reads a number or vector type and returns its element's code, or 0. `vectors` lists the
 * elements of the first two vector types, which later parameters name as S_ and S0_. */
static char read_element(const char **text, char vectors[2])
{
    if (skip(text, "S_"))
        return vectors[0];
    if (skip(text, "S0_"))
        return vectors[1];
    bool vector = skip(text, "Dv");
    if (vector) {
        *text += strspn(*text, "0123456789");
        if (!skip(text, "_"))
            return 0;
    }
    char code = **text;
    if (!code || !strchr(number_codes, code))
        return 0;
    ++*text;
    if (vector && !vectors[1])
        vectors[vectors[0] ? 1 : 0] = code;
    return code;
}

/* The length of a leading "P" or "PU3AS1", or 0 if `text` does not start with a pointer. */
static size_t pointer_prefix_length(const char *text)
{
    const char *end = text;
    if (skip(&end, "P") && skip(&end, "U3AS") && *end)
        end++;
    return (size_t)(end - text);
}

const char *ir_mangle_for_elements(struct arena *arena, const char *name, const char *mangled)
{
    const char *old_name = NULL;
    const char *text = split(mangled, &old_name);
    if (!text)
        return NULL;

    char *parameters = ARENA_NEW(arena, char, strlen(text) + 1);
    char vectors[2] = {0};
    for (char *out = parameters; *text; out++) {
        size_t prefix = pointer_prefix_length(text);
        out = mempcpy(out, text, prefix);
        text += prefix;
        *out = read_element(&text, vectors);
        if (!*out || (prefix && *text))
            return NULL;
    }
    return arena_format(arena, "_Z%zu%s%s", strlen(name), name, parameters);
}
