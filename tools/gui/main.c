/* ioc-gui: a page in the user's browser, to edit and build kernels and read their listings. */
#include "tools/common/options.h"
#include "tools/gui/server.h"

#include <stdlib.h>
#include <string.h>

enum option {
    OPTION_SIMD,
    OPTION_ARCH,
    OPTION_BO,
    OPTION_BROWSER,
    OPTION_NO_BROWSER,
    OPTION_PORT,
    OPTION_TIMEOUT,
    OPTION_COUNT
};

static const struct tool_option options[OPTION_COUNT] = {
    [OPTION_SIMD] = {"simd", "LIST", "start with these x86 instruction sets chosen"},
    [OPTION_ARCH] = {"arch", "LIST", "start with these of 'ioc -arch=list' chosen"},
    [OPTION_BO] = {"bo", "OPTIONS", "start with these OpenCL build options"},
    [OPTION_BROWSER] = {"browser", "PROGRAM", "show the page with PROGRAM; by default xdg-open"},
    [OPTION_NO_BROWSER] = {"no-browser", NULL, "only print the page's address"},
    [OPTION_PORT] = {"port", "NUMBER", "listen on this port of 127.0.0.1; by default any"},
    [OPTION_TIMEOUT] = {"timeout", "SECONDS", "stop a longer build; by default 600, 0 for never"},
};

static const struct tool tool = {
    .name = "ioc-gui",
    .operands = "[FILE...]",
    .summary = "Edit and build OpenCL kernels, and read their listings, in a browser.",
    .notes = "The page can save to each FILE, which need not exist yet, and to the\n"
             "sources that it includes.\n",
    .options = options,
    .option_count = OPTION_COUNT,
};

/* As with ioc, the values of a repeated -bo are joined. */
static const char *join(const tool_words *words, struct arena *arena)
{
    const char *all = "";
    for (unsigned i = 0; i < words->count; i++)
        all = arena_format(arena, "%s%s%s", all, i ? " " : "", words->items[i]);
    return all;
}

static const char *choose_browser(const struct tool_line *line)
{
    if (tool_value(line, OPTION_NO_BROWSER))
        return NULL;
    const char *program = tool_value(line, OPTION_BROWSER);
    return program ? program : "xdg-open";
}

int main(int argc, char **argv)
{
    struct arena arena = {0};
    struct tool_line line = tool_parse(&tool, argv + (argc > 0), &arena);
    unsigned port = tool_number(&line, OPTION_PORT, 0, 65535, 0);
    struct session session = {
        .arena = &arena,
        .simd = tool_value(&line, OPTION_SIMD),
        .arch = tool_value(&line, OPTION_ARCH),
        .options = join(&line.values[OPTION_BO], &arena),
        .build_seconds = tool_number(&line, OPTION_TIMEOUT, 0, 86400, 600),
    };
    for (const char **path = line.operands.items; *path; path++)
        session_add_document(&session, document_find(*path, &arena));
    session_prepare(&session, &arena);
    server_run(&session, port, choose_browser(&line), &arena);
    arena_free(&arena);
    return EXIT_SUCCESS;
}
