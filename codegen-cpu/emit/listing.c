/* Turn LLVM's assembly into a listing for people.
 *
 *   before:  .loc 1 4 12                    after:  # k.cl:4: c[i] = a[i] + b[i];
 *            vaddps (%rdx), %ymm0, %ymm0            vaddps (%rdx), %ymm0, %ymm0
 *
 * All else that serves only debuggers and unwinders is dropped. What is left still assembles.
 */
#include "support/listing.h"
#include "codegen-cpu/emit/emit.h"
#include "ir/half_helpers.h"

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

/* Each batch numbers its labels from zero and has its own `half` helpers, whose names LLVM fixes.
 * So in the later batches, both get the batch's number after their first two characters. */
static void append_statement(struct text *out, const char *line, unsigned batch)
{
    bool is_text = starts_with(line + strspn(line, " \t"), ".asci");
    const char *rest = line;
    for (const char *at = line; batch && !is_text && *at; at++) {
        if ((at == line || strchr(" \t(,:+-*$\"", at[-1])) &&
            (starts_with(at, ".L") || ir_names_half_helper(at))) {
            text_append(out, rest, (size_t)(at + 2 - rest));
            text_format(out, "%u_", batch);
            rest = at + 2;
        }
    }
    text_format(out, "%s\n", rest);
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
