#include "codegen-gpu/nvidia/lines.h"

#include <string.h>

nvidia_lines nvidia_split_lines(struct arena *arena, const char *text, size_t size)
{
    nvidia_lines lines = {0};
    char *rest = arena_strndup(arena, text, size);
    while (rest && *rest)
        LIST_PUSH(arena, lines, strsep(&rest, "\n"));
    return lines;
}

const char *nvidia_after(const char *line, const char *word)
{
    line += strspn(line, " \t");
    if (strncmp(line, word, strlen(word)) != 0)
        return NULL;
    line += strlen(word);
    return line + strspn(line, " \t");
}
