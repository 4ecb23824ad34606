#include "tools/common/options.h"
#include "tools/trace/replay.h"

#include <jansson.h>
#include <stdlib.h>

/* Returns the length of the valid UTF-8 character that starts `text`, or 0. */
static size_t character_length(const char *text)
{
    for (size_t length = 1; length <= strnlen(text, 4); length++) {
        json_t *valid = json_stringn(text, length);
        json_decref(valid);
        if (valid)
            return length;
    }
    return 0;
}

/* JSON cannot hold invalid UTF-8, so each such byte becomes U+FFFD. */
static json_t *repaired_string(const char *text)
{
    struct text repaired = {0};
    while (*text) {
        size_t length = character_length(text);
        text_append(&repaired, length ? text : "\xEF\xBF\xBD", length ? length : 3);
        text += length ? length : 1;
    }
    json_t *string = json_string(repaired.bytes);
    text_free(&repaired);
    return string;
}

static const char *quote(struct arena *arena, const char *text)
{
    json_t *string = json_string(text);
    if (!string)
        string = repaired_string(text);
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
