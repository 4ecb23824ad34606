#include "ioc/pack/manifest.h"

#include "container/compiler_call.h"
#include "container/pack.h"
#include "support/decode.h"
#include "support/outputs.h"
#include "support/read_file.h"

#include <ctype.h>
#include <dirent.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FIRST_WORDS "ioc recording "
#define FILES "files"

enum {
    VERSION = 1,
    MOST_MIB = 256,
    MOST_NESTING = 100,
    FILE_NAME_BYTES = 10
};

static const char *const steps[] = {
    [STEP_BUILD] = "build", [STEP_COMPILE] = "compile", [STEP_LINK] = "link"};

const char *digest_in_hex(const struct digest *digest, size_t bytes, struct arena *arena)
{
    const char *text = "";
    for (size_t i = 0; i < bytes; i++)
        text = arena_format(arena, "%s%02x", text, digest->bytes[i]);
    return text;
}

const char *manifest_number_folders(const char *options, const char *before, const char *after,
                                    struct arena *arena)
{
    size_t size = strlen(options) + 1;
    char *word = ARENA_NEW(arena, char, size);
    struct text text = {0};
    const char *rest = options, *start = options;
    unsigned number = 0;
    for (bool is_folder; pack_next_option(&rest, word, size, &is_folder); start = rest) {
        if (is_folder)
            text_format(&text, "%.1s-I %s%u%s", isspace((unsigned char)*start) ? start : "", before,
                        ++number, after);
        else
            text_append(&text, start, (size_t)(rest - start));
    }
    text_format(&text, "%s", start[strspn(start, " \t\r\n")] ? start : "");
    const char *result = arena_strdup(arena, text.bytes + strspn(text.bytes, " \t\r\n"));
    text_free(&text);
    return result;
}

void manifest_identify(struct manifest *manifest)
{
    struct pack_step step = {
        manifest->step,    manifest->input.text.bytes, manifest->input.text.length,
        manifest->options, manifest->constants,        {{0}}};
    for (unsigned i = 0; i < manifest->embedded.count; i++) {
        const struct recorded_file *file = &manifest->embedded.items[i];
        sha256_chain(&step.files, file->name, strlen(file->name));
        sha256_chain(&step.files, file->text.bytes, file->text.length);
    }
    for (unsigned i = 0; i < manifest->inputs.count; i++) {
        const struct manifest *input = manifest->inputs.items[i];
        sha256_chain(&step.files, &input->identity, sizeof input->identity);
        manifest->depth = input->depth >= manifest->depth ? input->depth + 1 : manifest->depth;
    }
    if (!pack_key(&step, &manifest->key))
        abort();
    manifest->identity = sha256(&manifest->key, sizeof manifest->key);
    for (unsigned i = 0; i < manifest->headers.count; i++) {
        const struct recorded_file *file = &manifest->headers.items[i];
        sha256_chain(&manifest->identity, &file->root, sizeof file->root);
        sha256_chain(&manifest->identity, file->name, strlen(file->name));
        sha256_chain(&manifest->identity, file->text.bytes, file->text.length);
    }
}

/* Reading. */

static bool read_whole(const struct manifests *all, const char *path, bool is_text,
                       struct text *result)
{
    struct text file = {0}, decoded = {0};
    const char *problem = read_file(path, MOST_MIB, all->arena, &file);
    if (!problem && is_text)
        problem = decode_text(file.bytes, file.length, &decoded);
    const struct text *whole = is_text ? &decoded : &file;
    *result =
        (struct text){arena_strndup(all->arena, whole->bytes, whole->length), whole->length, 0};
    if (problem)
        diag_error(all->diag, NOWHERE, "cannot read '%s': %s", path, problem);
    text_free(&file);
    text_free(&decoded);
    return !problem;
}

/* After a backslash, each of the letters stands for the character in its place. */
static const char escaped[] = "\\\n\r", letters[] = "\\nr";

static const char *unescape(char *text)
{
    char *to = text;
    for (const char *from = text; *from; from++) {
        const char *letter = from[0] == '\\' && from[1] ? strchr(letters, from[1]) : NULL;
        *to++ = *(letter ? &escaped[letter - letters] : from);
        from += letter != NULL;
    }
    *to = '\0';
    return text;
}

static const char *beside(const struct manifests *all, const struct manifest *manifest,
                          const char *name)
{
    return arena_format(all->arena, "%s/%s", dirname(arena_strdup(all->arena, manifest->path)),
                        name);
}

/* Takes the first word of `rest`, which names the copy. What follows is its own name. */
static bool read_recorded(struct manifests *all, const struct manifest *manifest, char *rest,
                          struct recorded_file *file)
{
    const char *copy = strsep(&rest, " ");
    if (!copy || strncmp(copy, FILES "/", strlen(FILES "/")) != 0 ||
        strchr(copy + strlen(FILES "/"), '/'))
        return false;
    file->name = rest ? unescape(rest) : NULL;
    file->path = beside(all, manifest, copy);
    return read_whole(all, file->path, false, &file->text);
}

static bool read_header(struct manifests *all, struct manifest *manifest, char *rest)
{
    struct recorded_file file = {0};
    const char *root = strsep(&rest, " ");
    char *end;
    unsigned long number = strtoul(root, &end, 10);
    bool is_absolute = strcmp(root, "/") == 0;
    file.root = is_absolute ? PACK_ABSOLUTE : (unsigned)number;
    if ((!is_absolute && (end == root || *end || number >= PACK_ABSOLUTE)) ||
        !read_recorded(all, manifest, rest, &file) || !file.name)
        return false;
    LIST_PUSH(all->arena, manifest->headers, file);
    return true;
}

static bool read_line(struct manifests *all, struct manifest *manifest, char *rest)
{
    const char *word = strsep(&rest, " ");
    rest = rest ? rest : arena_strdup(all->arena, "");
    struct recorded_file file = {0};
    if (strcmp(word, "step") == 0) {
        for (manifest->step = STEP_BUILD; manifest->step < STEP_LINK; manifest->step++)
            if (strcmp(rest, steps[manifest->step]) == 0)
                break;
        return strcmp(rest, steps[manifest->step]) == 0;
    }
    if (strcmp(word, "source") == 0 || strcmp(word, "module") == 0) {
        manifest->is_source = strcmp(word, "source") == 0;
        return read_recorded(all, manifest, rest, &manifest->input);
    }
    if (strcmp(word, "options") == 0) {
        manifest->options = unescape(rest);
    } else if (strcmp(word, "constants") == 0) {
        manifest->constants = rest;
    } else if (strcmp(word, "header") == 0) {
        return read_header(all, manifest, rest);
    } else if (strcmp(word, "embedded") == 0 && read_recorded(all, manifest, rest, &file) &&
               file.name) {
        LIST_PUSH(all->arena, manifest->embedded, file);
    } else if (strcmp(word, "input") == 0 && !strchr(rest, '/') && all->nesting < MOST_NESTING) {
        all->nesting++;
        struct manifest *input = manifests_read(all, beside(all, manifest, rest));
        all->nesting--;
        LIST_PUSH(all->arena, manifest->inputs, input);
        return input;
    } else {
        return !*word;
    }
    return true;
}

static bool read_lines(struct manifests *all, struct manifest *manifest, char *text)
{
    struct location where = {manifest->path, 1, 1};
    const char *first = strsep(&text, "\n");
    long version = strncmp(first, FIRST_WORDS, strlen(FIRST_WORDS)) == 0
                       ? strtol(first + strlen(FIRST_WORDS), NULL, 10)
                       : 0;
    if (version != VERSION) {
        diag_error(all->diag, where,
                   version > VERSION ? "this recording needs a later release of ioc"
                                     : "this is not a manifest of 'ioc-trace -record'");
        return false;
    }
    for (char *line; (line = strsep(&text, "\n"));) {
        unsigned errors = all->diag->errors;
        where.line++;
        if (read_line(all, manifest, line))
            continue;
        if (all->diag->errors == errors)
            diag_error(all->diag, where, "this line of the manifest is damaged");
        return false;
    }
    bool is_link = manifest->step == STEP_LINK;
    if (is_link == !manifest->input.path && is_link == (manifest->inputs.count > 0))
        return true;
    diag_error(all->diag, NOWHERE, "'%s' must have %s", manifest->path,
               is_link ? "inputs, and no source" : "a source or a module, and no inputs");
    return false;
}

/* A line reads "KERNEL argument INDEX\tVALUE", and those of one kernel come together. They only
 * make code faster, so any other line is passed over. Returns NULL after reporting. */
static const char *read_steady(const struct manifests *all, const struct manifest *manifest)
{
    const char *path =
        beside(all, manifest, arena_format(all->arena, "%s.launches", manifest->name));
    const char *result = "", *last = "";
    struct text text = {0};
    if (access(path, F_OK) != 0)
        return result;
    if (!read_whole(all, path, true, &text))
        return NULL;
    for (char *rest = text.bytes, *line; (line = strsep(&rest, "\n"));) {
        const char *kernel = strsep(&line, " ");
        if (!line || strncmp(line, "argument ", strlen("argument ")) != 0)
            continue;
        unsigned long index = strtoul(line + strlen("argument "), &line, 10),
                      value = strtoul(line, NULL, 10);
        if (!value || value > CALL_LARGEST_KNOWN)
            continue;
        if (strcmp(kernel, last) != 0)
            result = arena_format(all->arena, "%s%s%s", result, *result ? ";" : "", kernel);
        result = arena_format(all->arena, "%s,%lu=%lu", result, index, value);
        last = kernel;
    }
    return result;
}

struct manifest *manifests_read(struct manifests *all, const char *path)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    for (unsigned i = 0; i < all->list.count; i++)
        if (strstr(all->list.items[i]->path, name) &&
            output_collides(all->list.items[i]->path, path))
            return all->list.items[i];
    struct manifest *manifest = ARENA_NEW(all->arena, struct manifest, 1);
    *manifest = (struct manifest){
        .name = arena_strndup(all->arena, name, strcspn(name, ".")), .path = path, .options = ""};
    struct text text;
    if (!read_whole(all, path, true, &text) || !read_lines(all, manifest, text.bytes))
        return NULL;
    manifest_identify(manifest);
    manifest->steady = read_steady(all, manifest);
    if (!manifest->steady)
        return NULL;
    LIST_PUSH(all->arena, all->list, manifest);
    return manifest;
}

static int is_manifest(const struct dirent *entry)
{
    const char *dot = strrchr(entry->d_name, '.');
    return entry->d_name[0] != '.' && dot && strcmp(dot, MANIFEST_SUFFIX) == 0;
}

bool manifests_read_all(struct manifests *all, const char *path)
{
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, is_manifest, alphasort);
    if (count < 0)
        return manifests_read(all, path);
    if (count == 0)
        diag_error(
            all->diag, NOWHERE,
            "'%s' holds no recorded program: make some with 'ioc-trace -record=%s -- PROGRAM'",
            path, path);
    bool ok = count > 0;
    for (int i = 0; i < count; i++) {
        ok &= manifests_read(all, arena_format(all->arena, "%s/%s", path, entries[i]->d_name)) !=
              NULL;
        free(entries[i]);
    }
    free((void *)entries);
    return ok;
}

/* Writing. */

struct writer {
    const char *folder;
    struct arena *arena;
    struct text text;
    LIST(struct output) outputs;
};

static void add_output(struct writer *writer, const char *name, const struct text *contents)
{
    const char *path = arena_format(writer->arena, "%s/%s", writer->folder, name);
    struct stat status;
    if (stat(path, &status) != 0)
        LIST_PUSH(writer->arena, writer->outputs, (struct output){path, contents});
}

static void end_line_with(struct writer *writer, const char *value)
{
    for (text_format(&writer->text, "%s", *value ? " " : ""); *value; value++) {
        const char *special = strchr(escaped, *value);
        text_format(&writer->text, special ? "\\%c" : "%c",
                    special ? letters[special - escaped] : *value);
    }
    text_format(&writer->text, "\n");
}

static void write_recorded(struct writer *writer, const char *start,
                           const struct recorded_file *file, const char *suffix)
{
    struct digest digest = sha256(file->text.bytes, file->text.length);
    const char *copy = arena_format(writer->arena, FILES "/%s%s",
                                    digest_in_hex(&digest, FILE_NAME_BYTES, writer->arena), suffix);
    add_output(writer, copy, &file->text);
    text_format(&writer->text, "%s %s", start, copy);
    end_line_with(writer, file->name ? file->name : "");
}

bool manifest_write(const struct manifest *manifest, const char *folder, struct arena *arena,
                    struct diag *diag)
{
    /* A copy whose line endings git had changed would be of another program. */
    static const char no_conversion[] = FILES "/* -text\n";
    const struct text attributes = {(char *)no_conversion, strlen(no_conversion), 0};
    struct writer writer = {.folder = folder, .arena = arena};
    text_format(&writer.text, FIRST_WORDS "%d\nstep %s\n", VERSION, steps[manifest->step]);
    if (manifest->step != STEP_LINK)
        write_recorded(&writer, manifest->is_source ? "source" : "module", &manifest->input,
                       manifest->is_source ? ".cl" : ".bin");
    text_format(&writer.text, "options");
    end_line_with(&writer, manifest_number_folders(manifest->options, "folder", "", arena));
    if (manifest->constants)
        text_format(&writer.text, "constants %s\n", manifest->constants);
    for (unsigned i = 0; i < manifest->embedded.count; i++)
        write_recorded(&writer, "embedded", &manifest->embedded.items[i], ".h");
    for (unsigned i = 0; i < manifest->headers.count; i++) {
        const struct recorded_file *file = &manifest->headers.items[i];
        write_recorded(&writer,
                       file->root == PACK_ABSOLUTE ? "header /"
                                                   : arena_format(arena, "header %u", file->root),
                       file, ".h");
    }
    for (unsigned i = 0; i < manifest->inputs.count; i++)
        text_format(&writer.text, "input %s" MANIFEST_SUFFIX "\n", manifest->inputs.items[i]->name);
    add_output(&writer, ".gitattributes", &attributes);
    add_output(&writer, arena_format(arena, "%s" MANIFEST_SUFFIX, manifest->name), &writer.text);
    (void)mkdir(arena_format(arena, "%s/" FILES, folder), 0777);
    bool ok = outputs_write(writer.outputs.items, writer.outputs.count, diag);
    text_free(&writer.text);
    return ok;
}
