#include "support/utf8.h"
#include "tools/common/options.h"
#include "tools/trace/replay.h"

#include <jansson.h>
#include <stdlib.h>

static const char *quote(struct arena *arena, const char *text)
{
    struct text valid = {0};
    utf8_append_mended(&valid, text);
    json_t *string = json_string(valid.bytes);
    text_free(&valid);
    char *json = json_dumps(string, JSON_ENCODE_ANY);
    if (!json)
        tool_fail(EXIT_FAILURE, "out of memory");

    /* A less-than sign could end the page's script element, or open a comment in it. */
    struct text safe = {0};
    for (const char *rest = json; *rest;) {
        size_t length = strcspn(rest, "<");
        text_append(&safe, length ? rest : "\\u003c", length ? length : 6);
        rest += length ? length : 1;
    }
    const char *quoted = arena_strdup(arena, safe.bytes);
    text_free(&safe);
    free(json);
    json_decref(string);
    return quoted;
}

/* FNV-1a. */
static uint64_t hash(const char *text)
{
    uint64_t sum = 0xcbf29ce484222325;
    for (; *text; text++)
        sum = (sum ^ (unsigned char)*text) * 0x100000001b3;
    return sum;
}

const struct string *intern(struct trace *trace, const char *text)
{
    /* The map takes no NULL key. Texts with one hash take the keys that follow it. */
    uint64_t key = hash(text) | 1;
    for (const struct string *found; (found = map_get(&trace->strings, as_key(key))); key += 2)
        if (strcmp(found->text, text) == 0)
            return found;

    struct string *string = ARENA_NEW(&trace->arena, struct string, 1);
    *string = (struct string){arena_strdup(&trace->arena, text), quote(&trace->arena, text),
                              trace->string_list.count};
    map_put(&trace->strings, as_key(key), string);
    LIST_PUSH(&trace->arena, trace->string_list, string);
    return string;
}

const struct string *intern_format(struct trace *trace, const char *format, ...)
{
    struct text text = {0};
    va_list args;

    va_start(args, format);
    text_vformat(&text, format, args);
    va_end(args);
    const struct string *string = intern(trace, text.bytes);
    text_free(&text);
    return string;
}
