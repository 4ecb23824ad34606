/* Turn LLVM's assembly into a listing for people.
 *
 *   before:  .loc 1 4 12                    after:  # k.cl:4: c[i] = a[i] + b[i];
 *            vaddps (%rdx), %ymm0, %ymm0            vaddps (%rdx), %ymm0, %ymm0
 *
 * All else that serves only debuggers and unwinders is dropped. What is left still assembles.
 */
#include "codegen-cpu/emit/emit.h"
#include "codegen-cpu/emit/generate.h"

#include <llvm-c/Core.h>
#include <stdlib.h>
#include <string.h>

struct listed_file {
    unsigned long number;
    const char *folder, *name;
};

struct listing {
    struct arena *arena;
    const struct sources *sources;
    struct text *out;
    LIST(struct listed_file) files;
    unsigned long file, line; /* last quoted */
    bool in_debug_section;
};

static const char *const noise[] = {
    ".cfi_",   ".file\t", ".ident\t", ".Ltmp",           ".Lfunc_begin", ".Lsec_end",
    "#DEBUG_", "# kill:", "# %bb.",   "# implicit-def:", "# -- ",
};

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static char read_escape(const char **at)
{
    static const char letters[] = "bfnrt", meanings[] = "\b\f\n\r\t";
    const char *letter = strchr(letters, **at);
    if (**at >= '0' && **at <= '7') {
        int value = 0;
        for (int i = 0; i < 3 && **at >= '0' && **at <= '7'; i++)
            value = 8 * value + *(*at)++ - '0';
        return (char)value;
    }
    const char *meaning = letter ? &meanings[letter - letters] : *at;
    ++*at;
    return *meaning;
}

/* Reads the quoted string that comes next, if one does. */
static const char *read_string(struct arena *arena, const char **at)
{
    *at += strspn(*at, " \t");
    if (**at != '"')
        return NULL;
    char *text = arena_strdup(arena, ++*at), *end = text;
    while (**at && **at != '"') {
        char c = *(*at)++;
        if (c == '\\' && **at)
            c = read_escape(at);
        *end++ = c;
    }
    *end = '\0';
    *at += **at == '"';
    return text;
}

/* .file NUMBER ["FOLDER"] "NAME" */
static void note_file(struct listing *listing, const char *operands)
{
    char *end;
    unsigned long number = strtoul(operands, &end, 10);
    const char *at = end;
    const char *first = read_string(listing->arena, &at);
    const char *second = read_string(listing->arena, &at);
    if (end != operands && first)
        LIST_PUSH(listing->arena, listing->files,
                  (struct listed_file){number, second ? first : ".", second ? second : first});
}

/* Keeps the user's text from ending the comment that it is in. */
static void append_comment_text(struct text *out, const char *text)
{
    for (; *text; text++)
        text_append(out, (unsigned char)*text < ' ' && *text != '\t' ? " " : text, 1);
}

static void quote_source(struct listing *listing, const struct listed_file *file, unsigned line)
{
    const char *text = sources_line(listing->sources, file->name, line);
    if (!text)
        text = sources_line(listing->sources,
                            arena_format(listing->arena, "%s/%s", file->folder, file->name), line);
    if (!text)
        return;
    const char *slash = strrchr(file->name, '/');
    text_format(listing->out, "# ");
    append_comment_text(listing->out, slash ? slash + 1 : file->name);
    text_format(listing->out, ":%u: ", line);
    append_comment_text(listing->out, text + strspn(text, " \t"));
    text_format(listing->out, "\n");
}

/* .loc FILE LINE COLUMN ... */
static void note_location(struct listing *listing, const char *operands)
{
    char *end;
    unsigned long file = strtoul(operands, &end, 10), line = strtoul(end, NULL, 10);
    if (!line || (file == listing->file && line == listing->line))
        return;
    listing->file = file;
    listing->line = line;
    for (unsigned i = 0; i < listing->files.count; i++)
        if (listing->files.items[i].number == file)
            quote_source(listing, &listing->files.items[i], (unsigned)line);
}

static bool is_noise(const char *statement)
{
    for (size_t i = 0; i < COUNT_OF(noise); i++)
        if (starts_with(statement, noise[i]))
            return true;
    return false;
}

static void list_line(struct listing *listing, const char *line)
{
    const char *statement = line + strspn(line, " \t");
    if (starts_with(statement, ".section\t") || strcmp(statement, ".text") == 0 ||
        strcmp(statement, ".data") == 0 || strcmp(statement, ".bss") == 0)
        listing->in_debug_section = starts_with(statement, ".section\t.debug_");

    if (starts_with(statement, ".file\t"))
        note_file(listing, statement + strlen(".file"));
    if (starts_with(statement, ".Lfunc_begin"))
        listing->line = 0;
    if (starts_with(statement, ".loc\t"))
        note_location(listing, statement + strlen(".loc"));
    else if (!listing->in_debug_section && !is_noise(statement))
        text_format(listing->out, "%s\n", line);
}

bool cpu_emit_listing(LLVMModuleRef module, LLVMTargetMachineRef target,
                      const struct sources *sources, struct text *result, struct diag *diag)
{
    LLVMMemoryBufferRef assembly = cpu_generate(module, target, LLVMAssemblyFile, diag);
    if (!assembly)
        return false;

    struct arena arena = {0};
    struct listing listing = {.arena = &arena, .sources = sources, .out = result};
    char *rest = arena_strndup(&arena, LLVMGetBufferStart(assembly), LLVMGetBufferSize(assembly));
    while (rest && *rest)
        list_line(&listing, strsep(&rest, "\n"));
    arena_free(&arena);
    LLVMDisposeMemoryBuffer(assembly);
    return true;
}
