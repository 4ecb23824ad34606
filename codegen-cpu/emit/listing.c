/* Turn LLVM's assembly into a listing for people.
 *
 *   before:  .loc 1 4 12                    after:  # k.cl:4: c[i] = a[i] + b[i];
 *            vaddps (%rdx), %ymm0, %ymm0            vaddps (%rdx), %ymm0, %ymm0
 *
 * All else that serves only debuggers and unwinders is dropped. What is left still assembles.
 */
#include "support/listing.h"
#include "codegen-cpu/emit/emit.h"

#include <string.h>

static const char *const noise[] = {
    ".cfi_",    ".file\t", ".ident\t",         ".Ltmp",           ".Lfunc_begin", ".Lsec_end",
    "#DEBUG_",  "# kill:", "# %bb.",           "# implicit-def:", "# -- ",        "//DEBUG_",
    "// kill:", "// %bb.", "// implicit-def:", "// -- ",
};

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool is_noise(const char *statement)
{
    for (size_t i = 0; i < COUNT_OF(noise); i++)
        if (starts_with(statement, noise[i]))
            return true;
    return false;
}

/* Each batch numbers its labels from zero, so those of the later ones get the batch's number. */
static void append_statement(struct text *out, const char *line, unsigned batch)
{
    bool is_text = starts_with(line + strspn(line, " \t"), ".asci");
    for (const char *label; batch && !is_text && (label = strstr(line, ".L")); line = label + 2) {
        text_append(out, line, (size_t)(label + 2 - line));
        if (label == line || strchr(" \t(,:+-*$\"", label[-1]))
            text_format(out, "%u_", batch);
    }
    text_format(out, "%s\n", line);
}

static void list_line(struct listing *listing, const char *line, unsigned batch,
                      bool *in_debug_section)
{
    const char *statement = line + strspn(line, " \t");
    if (starts_with(statement, ".section\t") || strcmp(statement, ".text") == 0 ||
        strcmp(statement, ".data") == 0 || strcmp(statement, ".bss") == 0)
        *in_debug_section = starts_with(statement, ".section\t.debug_");

    if (starts_with(statement, ".file\t"))
        listing_file_directive(listing, statement + strlen(".file"));
    if (starts_with(statement, ".Lfunc_begin"))
        listing->last_text = NULL;
    if (starts_with(statement, ".loc\t"))
        listing_loc_directive(listing, statement + strlen(".loc"));
    else if (!*in_debug_section && !is_noise(statement))
        append_statement(listing->out, line, batch);
}

void cpu_emit_listing(const char *assembly, unsigned batch, const struct sources *sources,
                      struct text *result)
{
    struct arena arena = {0};
    struct listing listing = {.arena = &arena, .sources = sources, .out = result, .comment = "#"};
    bool in_debug_section = false;
    char *rest = arena_strdup(&arena, assembly);
    while (rest && *rest)
        list_line(&listing, strsep(&rest, "\n"), batch, &in_debug_section);
    arena_free(&arena);
}
