#include "codegen-gpu/intel/ocloc.h"

#include "support/process.h"
#include "targets/intel.h"

#include <dirent.h>
#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>

#define INPUT "program.spv"
#define OUTPUT "program"

static const char *make_options(const struct gpu_job *job, bool debug_info)
{
    const struct build_options *options = job->options;
    const struct {
        bool wanted;
        const char *word;
    } flags[] = {
        {debug_info, "-g"},
        {!options->optimise, "-cl-opt-disable"},
        {options->denorms_are_zero, "-cl-denorms-are-zero"},
        {options->correctly_rounded_divide_sqrt, "-cl-fp32-correctly-rounded-divide-sqrt"},
        {options->mad_enable, "-cl-mad-enable"},
        {options->no_signed_zeros, "-cl-no-signed-zeros"},
        {options->unsafe_math, "-cl-unsafe-math-optimizations"},
        {options->finite_math, "-cl-finite-math-only"},
        {options->fast_relaxed_math, "-cl-fast-relaxed-math"},
    };
    const char *text = "-cl-kernel-arg-info";
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (flags[i].wanted)
            text = arena_format(job->arena, "%s %s", text, flags[i].word);
    for (unsigned i = 0; i < options->intel_words.count; i++)
        text = arena_format(job->arena, "%s %s", text, options->intel_words.items[i]);
    return text;
}

/* The compiler has hundreds of settings in the environment, and none of the user's may change
 * the output. */
static const char *const *make_environment(struct arena *arena, bool emulates_doubles, bool dumps)
{
    static const char *const kept[] = {"PATH", "LD_LIBRARY_PATH"};
    LIST(const char *) entries = {0};
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        const char *value = getenv(kept[i]);
        if (value)
            LIST_PUSH(arena, entries, arena_format(arena, "%s=%s", kept[i], value));
    }
    if (emulates_doubles) {
        LIST_PUSH(arena, entries, "OverrideDefaultFP64Settings=1");
        LIST_PUSH(arena, entries, "IGC_EnableDPEmulation=1");
    }
    if (dumps) {
        LIST_PUSH(arena, entries, "IGC_ShaderDumpEnable=1");
        LIST_PUSH(arena, entries, "IGC_DumpToCurrentDir=1");
        LIST_PUSH(arena, entries, "IGC_ShaderDumpFilter=.*\\.(asm|dat)$");
    }
    LIST_PUSH(arena, entries, NULL);
    return entries.items;
}

static bool is_chatter(const char *line)
{
    static const char *const starts[] = {"\n", "Compilation from IR", "Command was:"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (strncmp(line, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

static void quote_output(const char *text, struct diag *diag)
{
    const unsigned most_lines = 20;
    for (unsigned count = 0; *text && count < most_lines;) {
        size_t length = strcspn(text, "\n");
        if (!is_chatter(text)) {
            diag_note(diag, NOWHERE, "ocloc: %.*s", (int)length, text);
            count++;
        }
        text += length + (text[length] == '\n');
    }
}

static bool read_file(const struct process_folder *folder, const char *name, struct arena *arena,
                      struct intel_bytes *result)
{
    struct text text = {0};
    bool ok = process_folder_read(folder, name, &text, NULL);
    if (ok) {
        char *copy = ARENA_NEW(arena, char, text.length + 1);
        *result = (struct intel_bytes){memcpy(copy, text.bytes, text.length), text.length};
    }
    text_free(&text);
    return ok;
}

/* NAME.asm is the text of the code in NAME.dat. */
static void read_dumps(const struct process_folder *folder, struct arena *arena, intel_dumps *dumps)
{
    DIR *files = opendir(folder->path);
    if (!files)
        return;
    for (const struct dirent *file; (file = readdir(files));) {
        const char *dot = strrchr(file->d_name, '.');
        if (!dot || strcmp(dot, ".asm") != 0)
            continue;
        const char *other =
            arena_format(arena, "%.*s.dat", (int)(dot - file->d_name), file->d_name);
        struct intel_bytes assembly, code;
        if (read_file(folder, file->d_name, arena, &assembly) &&
            read_file(folder, other, arena, &code))
            LIST_PUSH(arena, *dumps, (struct intel_dump){assembly.start, code});
    }
    closedir(files);
}

/* A module's capabilities follow its header, two words each. */
static bool uses_doubles(const struct text *spirv)
{
    uint32_t words[2];
    for (size_t at = 5 * sizeof *words; at + sizeof words <= spirv->length; at += sizeof words) {
        memcpy(words, spirv->bytes + at, sizeof words);
        if ((words[0] & SpvOpCodeMask) != SpvOpCapability)
            break;
        if (words[1] == SpvCapabilityFloat64)
            return true;
    }
    return false;
}

bool intel_ocloc_knows(const struct gpu_arch *arch, struct arena *arena)
{
    const char *const args[] = {"ocloc", "ids", intel_product_of(arch)->ocloc_device, NULL};
    struct process process = {.path = process_find(arena, "ocloc"),
                              .args = args,
                              .environment = make_environment(arena, false, false)};
    struct process_result run = {0};
    struct diag ignored = {0};
    bool denies = process.path && process_run(&process, &run, &ignored) &&
                  strstr(run.output.bytes, "Unknown acronym");
    process_result_free(&run);
    diag_free(&ignored);
    return !denies;
}

static enum intel_outcome compile_in(const struct process_folder *folder, const char *tool,
                                     const struct gpu_job *job, const struct text *spirv,
                                     bool debug_info, bool dumps)
{
    /* The setting changes the code even of a program that has no use for it. */
    bool emulates_doubles = job->arch->device->with_emulated_doubles && uses_doubles(spirv);
    const char *const args[] = {"ocloc",
                                "compile",
                                "-file",
                                INPUT,
                                "-output",
                                OUTPUT,
                                "-device",
                                intel_product_of(job->arch)->ocloc_device,
                                "--format",
                                "zebin",
                                "-options",
                                make_options(job, debug_info),
                                "-spirv_input",
                                "-output_no_suffix",
                                NULL};
    struct process process = {.path = tool,
                              .args = args,
                              .folder = folder->path,
                              .environment = make_environment(job->arena, emulates_doubles, dumps)};
    struct process_result run;
    bool exited = process_run(&process, &run, job->diag);
    enum intel_outcome outcome = exited && run.status == 0 ? INTEL_BUILT : INTEL_FAILED;
    /* For a chip that it has dropped, ocloc says that it failed and yet returns 0. */
    bool says_so = exited && strstr(run.output.bytes, "Build failed");
    if (outcome == INTEL_BUILT ? says_so : exited && !intel_ocloc_knows(job->arch, job->arena))
        outcome = INTEL_LACKS_CHIP;
    if (exited && outcome == INTEL_FAILED) {
        diag_error(job->diag, NOWHERE, "Intel's compiler cannot build this program for %s",
                   job->arch->name);
        quote_output(run.output.bytes, job->diag);
        quote_output(run.errors.bytes, job->diag);
    }
    process_result_free(&run);
    return outcome;
}

/* Takes the output with or without the usual suffix. */
static bool read_output(const struct process_folder *folder, struct text *binary, struct diag *diag)
{
    return process_folder_read(folder, OUTPUT ".bin", binary, NULL) ||
           process_folder_read(folder, OUTPUT, binary, diag);
}

enum intel_outcome intel_run_ocloc(const struct gpu_job *job, const struct text *spirv,
                                   bool debug_info, struct text *binary, intel_dumps *dumps)
{
    const char *tool = process_find(job->arena, "ocloc");
    if (!tool) {
        diag_error(job->diag, NOWHERE,
                   "building for Intel GPUs needs ocloc, which is not on PATH: install the "
                   "package intel-opencl-icd");
        return INTEL_FAILED;
    }
    struct process_folder folder;
    enum intel_outcome outcome = INTEL_FAILED;
    if (process_folder_create(&folder, job->arena, job->diag) &&
        process_folder_write(&folder, INPUT, spirv->bytes, spirv->length, job->diag))
        outcome = compile_in(&folder, tool, job, spirv, debug_info, dumps != NULL);
    if (outcome == INTEL_BUILT && !read_output(&folder, binary, job->diag))
        outcome = INTEL_FAILED;
    if (outcome == INTEL_BUILT && dumps)
        read_dumps(&folder, job->arena, dumps);
    process_folder_remove(&folder);
    return outcome;
}

const char *intel_find_dump(const intel_dumps *dumps, const struct intel_kernel *kernel)
{
    const char *const heading = "//.kernel ", *name = kernel->report.name;
    for (unsigned i = 0; i < dumps->count; i++) {
        const struct intel_dump *dump = &dumps->items[i];
        if (strncmp(dump->assembly, heading, strlen(heading)) != 0)
            continue;
        const char *own_name = dump->assembly + strlen(heading);
        if (strcspn(own_name, "\n") == strlen(name) && strncmp(own_name, name, strlen(name)) == 0 &&
            dump->code.size == kernel->code.size &&
            memcmp(dump->code.start, kernel->code.start, dump->code.size) == 0)
            return dump->assembly;
    }
    return NULL;
}
