#include "ioc/spec_constants.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool parse_integer(const char *text, uint64_t *bits)
{
    char *end;
    const char *digits = text + (*text == '-');
    int base = strncmp(digits, "0x", 2) == 0 ? 16 : 10;
    errno = 0;
    *bits = *text == '-' ? (uint64_t)strtoll(text, &end, base) : strtoull(text, &end, base);
    return isdigit((unsigned char)*digits) && !*end && !errno;
}

/* The suffix is required: the bits of one width are nonsense in the other. */
static bool parse_real(const char *text, struct ir_spec_constant *value)
{
    char *end;
    double wide = strtod(text, &end);
    float narrow = strtof(text, &end);
    value->bits = 0;
    value->real_width = *end == 'f' ? 32 : 64;
    if (strcmp(end, "f") == 0)
        memcpy(&value->bits, &narrow, sizeof narrow);
    else if (strcmp(end, "d") == 0)
        memcpy(&value->bits, &wide, sizeof wide);
    else
        return false;
    return end != text;
}

static bool parse_value(const char *text, struct ir_spec_constant *value)
{
    value->bits = strcmp(text, "true") == 0;
    if (value->bits || strcmp(text, "false") == 0)
        return true;
    if (!parse_integer(text, &value->bits))
        return parse_real(text, value);
    value->is_negative = *text == '-' && value->bits;
    return true;
}

spec_constants spec_constants_parse(const char *text, struct arena *arena, struct diag *diag)
{
    spec_constants constants = {0};
    for (char *list = arena_strdup(arena, text); list;) {
        const char *item = strsep(&list, ","), *equals = strchr(item, '=');
        uint64_t id;
        struct ir_spec_constant value = {0};
        if (equals && parse_integer(arena_strndup(arena, item, (size_t)(equals - item)), &id) &&
            id <= UINT32_MAX && parse_value(equals + 1, &value)) {
            value.id = (uint32_t)id;
            LIST_PUSH(arena, constants, value);
        } else {
            diag_error(diag, NOWHERE,
                       "-spec-const takes ID=VALUE with a value such as 7, 0xff, true, 1.5f or "
                       "1.5d, not '%s'",
                       item);
        }
    }
    return constants;
}
