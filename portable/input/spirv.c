/* SPIR-V to LLVM bitcode, by SPIRV-LLVM-Translator's command. It has another LLVM in it, and
 * aborts on what it does not know, so it is never linked in. */
#include "portable/spirv/spirv.h"

#include "portable/input/reader.h"
#include "portable/input/spirv_edits.h"
#include "support/process.h"
#include "support/spirv_translator.h"

#include <llvm/Config/llvm-config.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(TRANSLATOR_NEWEST == LLVM_VERSION_MAJOR, "the newest that we can read");

enum {
    CPU_SECONDS = 120
};

struct translator {
    const char *path;
    unsigned version; /* of its LLVM */
};

/* Returns 0 if the program does not say. */
static unsigned ask_version(const char *path)
{
    struct process process = {.path = path,
                              .args = (const char *[]){TRANSLATOR_COMMAND, "--version", NULL},
                              .cpu_seconds = 10};
    struct process_result result = {0};
    struct diag ignored = {0};
    const char *at =
        process_run(&process, &result, &ignored) ? strstr(result.output.bytes, "version ") : NULL;
    unsigned version = at ? (unsigned)strtoul(at + strlen("version "), NULL, 10) : 0;
    process_result_free(&result);
    diag_free(&ignored);
    return version;
}

/* We could not read the bitcode of one that is newer than our own LLVM. */
static struct translator find_translator(struct arena *arena)
{
    const char *chosen = getenv(TRANSLATOR_SETTING);
    if (chosen && *chosen) {
        const char *path = strchr(chosen, '/') ? chosen : process_find(arena, chosen);
        return (struct translator){path, path ? ask_version(path) : 0};
    }
    struct translator best = {0};
    for (unsigned version = LLVM_VERSION_MAJOR; !best.path && version >= TRANSLATOR_OLDEST;
         version--)
        best = (struct translator){
            process_find(arena, arena_format(arena, TRANSLATOR_COMMAND "-%u", version)), version};
    const char *plain = process_find(arena, TRANSLATOR_COMMAND);
    unsigned version = plain ? ask_version(plain) : 0;
    if (plain && version <= LLVM_VERSION_MAJOR && (!best.path || version > best.version))
        best = (struct translator){plain, version};
    return best;
}

/* The first line of what the translator said, less the place in its own source. */
static const char *reason_in(struct arena *arena, const char *errors)
{
    const char *line = arena_strndup(arena, errors, strcspn(errors, "\n"));
    const char *assertion = strstr(line, "Assertion ");
    if (assertion)
        return assertion;
    const char *source = strstr(line, " [Src: ");
    if (source)
        return arena_strndup(arena, line, (size_t)(source - line));
    return *line && !strstr(line, "PLEASE submit") ? line : "it crashed";
}

static bool run(struct arena *arena, const char *path, const struct process_folder *folder,
                const struct edited_spirv *spirv, const char *name, struct diag *diag)
{
    const char *builtins =
        spirv->needs_opencl_2 ? "--spirv-target-env=CL2.0" : "--spirv-target-env=CL1.2";
    const char *in = arena_format(arena, "%s/in.spv", folder->path);
    const char *out = arena_format(arena, "%s/out.bc", folder->path);
    struct process process = {
        .path = path,
        .args = (const char *[]){TRANSLATOR_COMMAND, "-r", builtins, in, "-o", out, NULL},
        .cpu_seconds = CPU_SECONDS};
    struct process_result result = {0};
    struct diag own = diag_branch(diag);
    bool ok = process_run(&process, &result, &own) && result.status == 0;
    if (!ok)
        diag_error(diag, NOWHERE, "the SPIR-V translator %s could not read '%s': %s", path, name,
                   reason_in(arena, result.errors.bytes));
    if (!ok && !result.errors.length)
        diag_merge(diag, &own, false);
    process_result_free(&result);
    diag_free(&own);
    return ok;
}

/* A module that is valid as it is costs one validation. */
static bool make_valid(struct text *module, const char *name, struct diag *diag)
{
    struct text why = {0}, mended = {0};
    struct diag ignored = {0};
    bool valid = ir_spirv_validate(module->bytes, module->length, &why);
    if (!valid && module->length % sizeof(uint32_t) == 0 &&
        input_isolate(input_mend_spirv, module, name, &mended, &ignored) && mended.length) {
        text_free(module);
        text_free(&why);
        text_append(module, mended.bytes, mended.length);
        valid = ir_spirv_validate(module->bytes, module->length, &why);
    }
    if (!valid)
        diag_error(diag, NOWHERE, "'%s' is not valid SPIR-V: %s", name, why.bytes);
    text_free(&why);
    text_free(&mended);
    diag_free(&ignored);
    return valid;
}

static bool translate(const struct ir_input *input, struct text *bitcode, struct diag *diag)
{
    struct arena arena = {0};
    struct translator translator = find_translator(&arena);
    if (!translator.path)
        diag_error(diag, NOWHERE,
                   "reading the SPIR-V in '%s' needs " TRANSLATOR_COMMAND
                   ", which was not found: install it "
                   "(Debian: llvm-spirv-15) or name it in " TRANSLATOR_SETTING,
                   input->name);

    struct edited_spirv edited = {0};
    struct process_folder folder = {0};
    bool ok =
        translator.path && input_edit_spirv(input, translator.version, &edited, diag) &&
        process_folder_create(&folder, &arena, diag) &&
        process_folder_write(&folder, "in.spv", edited.bytes.bytes, edited.bytes.length, diag) &&
        run(&arena, translator.path, &folder, &edited, input->name, diag) &&
        process_folder_read(&folder, "out.bc", bitcode, diag);
    process_folder_remove(&folder);
    text_free(&edited.bytes);
    arena_free(&arena);
    return ok;
}

/* SPIRV-Tools misreads the strings of a module whose words are in the other order. */
bool input_translate_spirv(const struct ir_input *input, struct text *bitcode, struct diag *diag)
{
    struct arena arena = {0};
    size_t count = input->size / sizeof(uint32_t);
    uint32_t *words = memcpy(ARENA_NEW(&arena, uint32_t, count + 1), input->bytes, input->size);
    bool swapped = words[0] != SpvMagicNumber;
    for (size_t i = 0; swapped && i < count; i++)
        words[i] = __builtin_bswap32(words[i]);
    struct text module = {0};
    text_append(&module, words, input_tidy_spirv_words(&arena, words, input->size));
    bool ok = make_valid(&module, input->name, diag);
    struct ir_input valid = *input;
    valid.bytes = module.bytes;
    valid.size = module.length;
    ok = ok && translate(&valid, bitcode, diag);
    text_free(&module);
    arena_free(&arena);
    return ok;
}
