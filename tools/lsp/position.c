#include "tools/lsp/position.h"

#include "support/utf8.h"

static json_int_t units_in(size_t character_length)
{
    return character_length == 4 ? 2 : 1;
}

static bool ends_line(char byte)
{
    return byte == '\n' || byte == '\r';
}

bool position_is_valid(const json_t *position)
{
    const json_t *line = json_object_get(position, "line");
    const json_t *column = json_object_get(position, "character");
    return json_is_integer(line) && json_integer_value(line) >= 0 && json_is_integer(column) &&
           json_integer_value(column) >= 0;
}

size_t position_offset(const struct text *text, const json_t *position)
{
    json_int_t lines = json_integer_value(json_object_get(position, "line"));
    json_int_t units = json_integer_value(json_object_get(position, "character"));
    const char *bytes = text->bytes;
    size_t at = 0;
    for (; lines > 0 && at < text->length; at++)
        lines -= bytes[at] == '\n' || (bytes[at] == '\r' && bytes[at + 1] != '\n');
    while (units > 0 && at < text->length && !ends_line(bytes[at])) {
        size_t length = utf8_first(bytes + at, text->length - at).length;
        units -= units_in(length);
        at += length;
    }
    return at;
}

json_int_t position_units(const char *bytes, size_t size)
{
    json_int_t units = 0;
    for (size_t at = 0, length; at < size; at += length) {
        length = utf8_first(bytes + at, size - at).length;
        units += units_in(length);
    }
    return units;
}

static json_t *position_at(unsigned line, const char *line_text, size_t offset)
{
    return json_pack("{sIsI}", "line", (json_int_t)line, "character",
                     position_units(line_text, offset));
}

json_t *position_range(unsigned line, const char *line_text, size_t start, size_t end)
{
    return json_pack("{soso}", "start", position_at(line, line_text, start), "end",
                     position_at(line, line_text, end));
}
