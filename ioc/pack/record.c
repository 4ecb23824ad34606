/* A vendor's compiler does not say which headers it read, so our front end reads the source too. */
#include "ioc/pack/record.h"

#include "codegen-gpu/vendors.h"
#include "container/compiler_call.h"
#include "container/pack.h"
#include "frontend/frontend.h"
#include "frontend/limits.h"
#include "ioc/pack/stage.h"
#include "ioc/thread.h"
#include "support/outputs.h"
#include "support/read_file.h"

#include <llvm-c/Core.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    NAME_BYTES = 6,
    LONGEST_NAME = 40
};

struct finder {
    struct manifest *manifest;
    struct arena *arena;
    const char *embedded_folder;
    option_words roots; /* as absolute paths, each with an ending of its own */
    struct frontend_files read;
};

/* Clang names a header by the folder through which it was found, so marks in those tell which. */
static const char *add_root(struct finder *finder, const char *folder)
{
    char *working = getcwd(NULL, 0);
    const char *root = folder[0] == '/'
                           ? folder
                           : arena_format(finder->arena, "%s/%s", working ? working : ".", folder);
    free(working);
    for (unsigned i = 0; i <= finder->roots.count; i++)
        root = arena_format(finder->arena, "%s/.", root);
    LIST_PUSH(finder->arena, finder->roots, root);
    return root;
}

/* Source may include by the device's macros, so it is read as for the CPU and for each vendor. */
static void *read_for_each_device(void *argument)
{
    static const char *const archs[] = {NULL, "sm_90", "gfx1100", "tgllp"};
    struct finder *finder = argument;
    struct diag ignored = {0};
    struct build_options options;
    (void)frontend_parse_options(finder->manifest->options, finder->arena, &options, &ignored);
    options.is_for_runtime = true;
    const struct text *source = &finder->manifest->input.text;
    struct frontend_input input = {"<stdin>", add_root(finder, "."), source->bytes, source->length,
                                   NULL};
    option_words given = options.include_folders;
    options.include_folders = (option_words){0};
    if (finder->embedded_folder) {
        LIST_PUSH(finder->arena, options.include_folders, finder->embedded_folder);
        LIST_PUSH(finder->arena, options.include_folders, input.folder);
        input.folder = finder->embedded_folder;
    }
    for (unsigned i = 0; i < given.count; i++)
        LIST_PUSH(finder->arena, options.include_folders, add_root(finder, given.items[i]));

    LLVMContextRef context = LLVMContextCreate();
    for (size_t i = 0; i < COUNT_OF(archs); i++) {
        diag_free(&ignored);
        (void)frontend_compile(&input, &options,
                               archs[i] ? gpu_find_arch(archs[i], NULL)->device : &target_cpu,
                               context, finder->arena, &finder->read, &ignored);
    }
    LLVMContextDispose(context);
    diag_free(&ignored);
    return NULL;
}

static void add_header(struct finder *finder, unsigned root, const char *name)
{
    recorded_files *headers = &finder->manifest->headers;
    for (unsigned i = 0; i < headers->count; i++)
        if (headers->items[i].root == root && strcmp(headers->items[i].name, name) == 0)
            return;
    const char *path = root == PACK_ABSOLUTE
                           ? name
                           : arena_format(finder->arena, "%s/%s", finder->roots.items[root], name);
    struct text text = {0};
    if (!read_file(path, LIMIT_SOURCE_MIB, finder->arena, &text)) {
        char *copy = arena_strndup(finder->arena, text.bytes, text.length);
        LIST_PUSH(finder->arena, *headers,
                  (struct recorded_file){name, root, NULL, {copy, text.length, 0}});
    }
    text_free(&text);
}

static void add_found(struct finder *finder, const char *path)
{
    if (finder->embedded_folder &&
        strncmp(path, finder->embedded_folder, strlen(finder->embedded_folder)) == 0)
        return;
    unsigned root = PACK_ABSOLUTE;
    size_t longest = 0;
    for (unsigned i = 0; i < finder->roots.count; i++) {
        size_t length = strlen(finder->roots.items[i]);
        if (length > longest && strncmp(path, finder->roots.items[i], length) == 0 &&
            path[length] == '/') {
            root = i;
            longest = length;
        }
    }
    const char *name = path + longest + (longest > 0);
    add_header(finder, root, name);

    /* The runtime looks for the name in every folder, and must not take another file there for a
     * change. */
    for (unsigned i = 0; root != PACK_ABSOLUTE && i < finder->roots.count; i++)
        if (!output_collides(path,
                             arena_format(finder->arena, "%s/%s", finder->roots.items[i], name)))
            add_header(finder, i, name);
}

static int by_root_and_name(const void *left, const void *right)
{
    const struct recorded_file *a = left, *b = right;
    return a->root != b->root ? (a->root > b->root) - (a->root < b->root)
                              : strcmp(a->name, b->name);
}

static bool find_headers(struct manifest *manifest, struct arena *arena, struct diag *diag)
{
    if (!manifest->is_source || !(strstr(manifest->input.text.bytes, "include") ||
                                  strstr(manifest->input.text.bytes, "embed")))
        return true;
    struct process_folder folder = {0};
    struct stage stage = {0};
    bool ok =
        !manifest->embedded.count || (process_folder_create(&folder, arena, diag) &&
                                      stage_manifest(manifest, &folder, 0, arena, &stage, diag));
    struct finder finder = {manifest, arena, .embedded_folder = stage.embedded_folder};
    if (ok)
        threads_run(1, read_for_each_device, &finder);
    process_folder_remove(&folder);
    for (unsigned i = 0; i < finder.read.includes.count; i++)
        add_found(&finder, finder.read.includes.items[i]);
    if (manifest->headers.count)
        qsort(manifest->headers.items, manifest->headers.count, sizeof *manifest->headers.items,
              by_root_and_name);
    return ok;
}

/* After its first kernel, for whoever reads the folder or an error. */
static const char *choose_name(const struct manifest *manifest, struct arena *arena)
{
    regex_t kernel;
    regmatch_t found[2];
    const char *source = manifest->input.text.bytes,
               *name = manifest->step == STEP_LINK ? "link" : "program";
    if (manifest->is_source &&
        regcomp(&kernel, "kernel[[:space:]]+void[[:space:]]+([A-Za-z_][A-Za-z_0-9]*)",
                REG_EXTENDED) == 0) {
        if (regexec(&kernel, source, COUNT_OF(found), found, 0) == 0)
            name = arena_strndup(arena, source + found[1].rm_so, found[1].rm_eo - found[1].rm_so);
        regfree(&kernel);
    }
    return arena_format(arena, "%.*s-%s", LONGEST_NAME, name,
                        digest_in_hex(&manifest->identity, NAME_BYTES, arena));
}

static bool take_part(struct manifest *manifest, struct manifests *all, const char *folder,
                      struct record_part part)
{
    char *text = arena_strndup(all->arena, part.contents.bytes, part.contents.length);
    part.contents = (struct text){text, part.contents.length, 0};
    if (strcmp(part.name, CALL_PART_STEP) == 0) {
        manifest->step = (enum step)text[0];
    } else if (strcmp(part.name, CALL_PART_OPTIONS) == 0) {
        manifest->options = text;
    } else if (strcmp(part.name, CALL_PART_CONSTANTS) == 0) {
        manifest->constants = text;
    } else if (strncmp(part.name, CALL_PART_EMBEDDED, strlen(CALL_PART_EMBEDDED)) == 0) {
        LIST_PUSH(
            all->arena, manifest->embedded,
            (struct recorded_file){part.name + strlen(CALL_PART_EMBEDDED), .text = part.contents});
    } else if (strcmp(part.name, CALL_PART_INPUT) == 0) {
        struct manifest *input =
            manifests_read(all, arena_format(all->arena, "%s/%s", folder, text));
        LIST_PUSH(all->arena, manifest->inputs, input);
        return input;
    } else {
        manifest->is_source = strcmp(part.name, CALL_PART_SOURCE) == 0;
        part.contents.length = pack_significant_size(text, part.contents.length);
        text[part.contents.length] = '\0';
        manifest->input.text = part.contents;
    }
    return true;
}

const char *record_step(const char *folder, record_parts parts, struct arena *arena,
                        struct diag *diag)
{
    struct manifests all = {.arena = arena, .diag = diag};
    struct manifest manifest = {.options = ""};
    for (unsigned i = 0; i < parts.count; i++)
        if (!take_part(&manifest, &all, folder, parts.items[i]))
            return NULL;
    if (!find_headers(&manifest, arena, diag))
        return NULL;
    manifest_identify(&manifest);
    manifest.name = choose_name(&manifest, arena);
    return manifest_write(&manifest, folder, arena, diag)
               ? arena_format(arena, "%s" MANIFEST_SUFFIX, manifest.name)
               : NULL;
}
