/* The input's first line is the words, with NULs between them. The rest is the response file `r`.
 */
#include "ioc/command_line.h"
#include "ioc/spec_constants.h"
#include "support/process.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>
#include <unistd.h>

static void write_response_file(const char *bytes, size_t size)
{
    static struct arena arena;
    static struct process_folder folder;
    struct diag diag = {0};
    bool ok = (folder.path || process_folder_create(&folder, &arena, &diag)) &&
              chdir(folder.path) == 0 && process_folder_write(&folder, "r", bytes, size, &diag);
    assert(ok);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    char *text = arena_strndup(&arena, (const char *)data, size);
    /* No word may name a file outside the folder. */
    for (char *slash; (slash = memchr(text, '/', size));)
        *slash = '_';
    char *end = memchr(text, '\n', size), *rest = end ? end + 1 : text + size;
    if (end)
        *end = '\0';
    write_response_file(rest, (size_t)(text + size - rest));

    LIST(char *) words = {0};
    for (char *word = text; word < rest; word += strlen(word) + 1)
        LIST_PUSH(&arena, words, word);
    LIST_PUSH(&arena, words, NULL);

    struct diag diag = {0};
    struct command_line line;
    bool ok = command_line_parse(words.items, &arena, &line, &diag);
    assert(ok == !diag.records.count);
    for (unsigned i = 0; i < line.inputs.count; i++)
        assert(*line.inputs.items[i]);
    if (ok && line.values[OPTION_SPEC_CONST]) {
        spec_constants constants =
            spec_constants_parse(line.values[OPTION_SPEC_CONST], &arena, &diag);
        assert(constants.count || diag.errors);
    }
    diag_free(&diag);
    arena_free(&arena);
    return 0;
}
