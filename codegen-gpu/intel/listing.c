#include "codegen-gpu/intel/listing.h"

#include "support/listing.h"
#include "support/process.h"
#include "targets/intel.h"

#include <stdlib.h>
#include <string.h>

#define INPUT "kernel.krn"
/* For damaged code. Real kernels take a fraction of a second. */
#define MOST_SECONDS 60

static const char *next_line(const char *line)
{
    line += strcspn(line, "\n");
    return line + (*line == '\n');
}

/* Returns what follows `prefix`, or NULL if the text starts otherwise. */
static const char *after(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

/* Labels start their lines. An instruction starts with its offset or predicate, or is indented. */
static bool is_instruction(const char *line)
{
    const char *start = line + strspn(line, " ");
    return *start && *start != '\n' && !after(start, "//") &&
           (start > line || *start == '(' || *start == '/');
}

intel_lines intel_read_lines(const char *assembly, const struct ir_spirv_files *files,
                             struct arena *arena)
{
    intel_lines lines = {0};
    struct location here = NOWHERE;
    for (const char *line = assembly; *line; line = next_line(line)) {
        const char *file = after(line, "// File: "), *number = after(line, "// Line ");
        if (file) {
            char *end;
            unsigned long index = strtoul(file + strspn(file, "./"), &end, 10);
            here.file =
                *end == '\n' && index < files->names.count ? files->names.items[index] : NULL;
        } else if (number) {
            here.line = (unsigned)strtoul(number, NULL, 10);
        } else if (is_instruction(line)) {
            LIST_PUSH(arena, lines, here);
        }
    }
    return lines;
}

static void merge(const struct gpu_job *job, const char *assembly, const intel_lines *lines,
                  struct gpu_kernel_report *report)
{
    unsigned count = 0, index = 0;
    for (const char *line = assembly; *line; line = next_line(line))
        count += is_instruction(line);
    struct text *out = &report->listing;
    struct listing listing = {
        .arena = job->arena, .sources = job->diag->sources, .out = out, .comment = "//"};
    text_format(out, "// Kernel ");
    listing_append_comment_text(out, report->name);
    text_format(out, ": SIMD%u, %u instructions\n", report->simd_width, count);
    if (lines && lines->count != count)
        text_format(out, "// Intel's compiler gave no source lines for this code.\n");
    for (const char *line = assembly; *line; line = next_line(line)) {
        if (lines && lines->count == count && is_instruction(line)) {
            struct location where = lines->items[index++];
            if (where.file)
                listing_quote(&listing, where.file, where.line);
        }
        size_t length = strcspn(line, "\n");
        while (length && line[length - 1] == ' ')
            length--;
        text_format(out, "%.*s\n", (int)length, line);
    }
}

static bool disassemble_in(const struct process_folder *folder, const char *tool,
                           const struct gpu_job *job, const struct gpu_arch *arch,
                           const intel_lines *lines, struct gpu_kernel_report *report)
{
    const char *platform = arena_format(job->arena, "-p=%s", intel_product_of(arch)->iga_platform);
    const char *const args[] = {"iga64", "-d", platform, "-Xprint-pc", INPUT, NULL};
    struct process process = {
        .path = tool, .args = args, .folder = folder->path, .cpu_seconds = MOST_SECONDS};
    struct process_result run;
    bool exited = process_run(&process, &run, job->diag), ok = exited && run.status == 0;
    if (ok)
        merge(job, run.output.bytes, lines, report);
    else if (exited)
        diag_error(job->diag, NOWHERE, "iga64 cannot disassemble kernel '%s': %.*s", report->name,
                   (int)strcspn(run.errors.bytes, "\n"), run.errors.bytes);
    process_result_free(&run);
    return ok;
}

bool intel_list(const struct gpu_job *job, const struct gpu_arch *arch, const intel_lines *lines,
                struct intel_kernel *kernel)
{
    const char *tool = process_find(job->arena, "iga64");
    if (!tool) {
        diag_error(job->diag, NOWHERE,
                   "a listing for Intel GPUs needs iga64, which is not on PATH: install the "
                   "package libigc-tools");
        return false;
    }
    struct process_folder folder;
    bool ok =
        process_folder_create(&folder, job->arena, job->diag) &&
        process_folder_write(&folder, INPUT, kernel->code.start, kernel->code.size, job->diag) &&
        disassemble_in(&folder, tool, job, arch, lines, &kernel->report);
    process_folder_remove(&folder);
    return ok;
}
