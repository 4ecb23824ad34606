#include "codegen-gpu/nvidia/tools.h"

#include "codegen-gpu/nvidia/lines.h"
#include "codegen-gpu/nvidia/report.h"
#include "support/process.h"

#include <stdlib.h>

#define INPUT "input"
#define OUTPUT "output"

enum {
    DISASSEMBLY_SECONDS = 120 /* a damaged cubin must not hang us */
};

/* Runs `tool` on a file named INPUT. If `output` is not NULL, appends the file OUTPUT to it. */
static bool run(struct process tool, const void *input, size_t size, const struct gpu_job *job,
                struct process_result *result, struct text *output)
{
    struct process_folder folder = {0};
    bool ran = process_folder_create(&folder, job->arena, job->diag) &&
               process_folder_write(&folder, INPUT, input, size, job->diag);
    tool.folder = folder.path;
    ran = ran && process_run(&tool, result, job->diag);
    if (ran && output && result->status == 0)
        ran = process_folder_read(&folder, OUTPUT, output, job->diag);
    process_folder_remove(&folder);
    return ran;
}

/* The log has two lines for each function:
 *
 *   ptxas info    : Function properties for NAME
 *       0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
 */
static void read_spills(nvidia_lines log, struct gpu_result *result)
{
    static const char heading[] = "Function properties for ", before[] = "stack frame, ";
    for (unsigned i = 0; i + 1 < log.count; i++) {
        const char *name = strstr(log.items[i], heading), *spill = strstr(log.items[i + 1], before);
        if (!name || !spill)
            continue;
        name += strlen(heading);
        struct gpu_kernel_report *report = nvidia_find_report(result, name, strlen(name));
        if (report)
            report->spill_size = strtoull(spill + strlen(before), NULL, 10);
    }
}

/* The time would make the log differ from run to run. A listing runs ptxas a second time. */
static void read_log(nvidia_lines log, const struct gpu_job *job, struct gpu_result *result)
{
    read_spills(log, result);
    for (unsigned i = 0; job->options->nvidia_is_verbose && !result->code_count && i < log.count;
         i++)
        if (*log.items[i] && !strstr(log.items[i], "Compile time"))
            diag_remark(&result->notes, NOWHERE, "%s", log.items[i]);
}

static enum tool_outcome explain_refusal(const char *path, const struct text *log,
                                         const struct gpu_job *job, struct gpu_result *result)
{
    if (strstr(log->bytes, "not defined for option") ||
        strstr(log->bytes, "Unsupported .version")) {
        diag_remark(&result->notes, NOWHERE,
                    "the installed ptxas does not support %s, so the output is PTX, which "
                    "the driver compiles when it loads it. CUDA 12.9 supports sm_50 to sm_121 but "
                    "for sm_110, and CUDA 13 sm_75 onwards.",
                    job->arch->name);
        return TOOL_UNAVAILABLE;
    }
    struct text reasons = {0};
    nvidia_lines lines = nvidia_split_lines(job->arena, log->bytes, log->length);
    text_append(&reasons, "", 0);
    for (unsigned i = 0; i < lines.count; i++)
        if (!nvidia_after(lines.items[i], "ptxas info") && !strstr(lines.items[i], "stack frame"))
            text_format(&reasons, "\n%s", lines.items[i]);
    diag_error(job->diag, NOWHERE, "%s could not build the program for %s:%s", path,
               job->arch->name, reasons.bytes);
    text_free(&reasons);
    return TOOL_FAILED;
}

enum tool_outcome nvidia_assemble(const struct text *ptx, bool positions, const struct gpu_job *job,
                                  struct gpu_result *result, struct text *cubin)
{
    int level = job->options->nvidia_level;
    const char *args[] = {"ptxas",       "-v",
                          "-arch",       job->arch->name,
                          "--opt-level", level < 0 ? "3" : arena_format(job->arena, "%d", level),
                          "-o",          OUTPUT,
                          INPUT,         positions ? "-lineinfo" : NULL,
                          NULL};
    struct process tool = {.path = process_find(job->arena, "ptxas"), .args = args};
    if (!tool.path) {
        diag_remark(&result->notes, NOWHERE,
                    "ptxas is not on PATH, so the output is PTX, which the driver compiles "
                    "when it loads it. For machine code and register counts, install the CUDA "
                    "toolkit (Debian: nvidia-cuda-toolkit; conda-forge: cuda-nvcc-tools).");
        return TOOL_UNAVAILABLE;
    }
    struct process_result run_result = {0};
    enum tool_outcome outcome =
        run(tool, ptx->bytes, ptx->length, job, &run_result, cubin) ? TOOL_DONE : TOOL_FAILED;
    const struct text *log = &run_result.errors;
    if (outcome == TOOL_DONE && run_result.status != 0)
        outcome = explain_refusal(tool.path, log, job, result);
    else if (outcome == TOOL_DONE)
        read_log(nvidia_split_lines(job->arena, log->bytes, log->length), job, result);
    process_result_free(&run_result);
    return outcome;
}

bool nvidia_can_disassemble(const struct gpu_job *job, struct gpu_result *result)
{
    if (process_find(job->arena, "nvdisasm"))
        return true;
    diag_remark(&result->notes, NOWHERE,
                "nvdisasm is not on PATH, so there is no listing of the machine code. "
                "Install the CUDA toolkit (Debian: nvidia-cuda-toolkit; conda-forge: "
                "cuda-nvdisasm).");
    return false;
}

/* Takes what follows `//## File`, which is `"FOLDER/NUMBER", line LINE`. */
static void quote_position(struct listing *listing, const char *position)
{
    const char *end = strstr(position, "\", line ");
    if (!end)
        return;
    const char *start = end;
    while (start > position && start[-1] != '/' && start[-1] != '"')
        start--;
    listing_loc_directive(listing, arena_format(listing->arena, "%.*s %s", (int)(end - start),
                                                start, end + strlen("\", line ")));
}

/* Each kernel is a section, which also holds the subroutines that it calls. */
static void split_listing(nvidia_lines lines, struct listing *listing, struct gpu_result *result)
{
    listing->out = NULL;
    for (unsigned i = 0; i < lines.count; i++) {
        const char *line = lines.items[i], *section = nvidia_after(line, ".section\t");
        if (section) {
            const char *name = nvidia_after(section, ".text.");
            struct gpu_kernel_report *report =
                name ? nvidia_find_report(result, name, strcspn(name, ",")) : NULL;
            listing->out = report ? &report->listing : NULL;
            listing->last_text = NULL;
            if (report) {
                text_free(&report->ptx);
                report->ptx = report->listing;
                report->listing = (struct text){0};
            }
        }
        if (!listing->out)
            continue;
        bool label = *line && line[strlen(line) - 1] == ':' && !nvidia_after(line, ".text.");
        if (nvidia_after(line, "//## File"))
            quote_position(listing, nvidia_after(line, "//## File"));
        else if (label || nvidia_after(line, "/*") || strchr(line, '}'))
            text_format(listing->out, "%s\n", line);
    }
}

enum tool_outcome nvidia_disassemble(const void *cubin, size_t size, struct listing *listing,
                                     const struct gpu_job *job, struct gpu_result *result)
{
    const char *args[] = {"nvdisasm", "--print-code", "--print-line-info", INPUT, NULL};
    struct process tool = {.path = process_find(job->arena, "nvdisasm"),
                           .args = args,
                           .cpu_seconds = DISASSEMBLY_SECONDS};
    struct process_result run_result = {0};
    enum tool_outcome outcome =
        run(tool, cubin, size, job, &run_result, NULL) ? TOOL_DONE : TOOL_FAILED;
    if (outcome == TOOL_DONE && run_result.status != 0) {
        diag_remark(&result->notes, NOWHERE,
                    "nvdisasm cannot read the machine code, so there is no listing of it; it "
                    "must come from the same toolkit as ptxas. It says: %.*s",
                    (int)strcspn(run_result.errors.bytes, "\n"), run_result.errors.bytes);
        outcome = TOOL_UNAVAILABLE;
    } else if (outcome == TOOL_DONE) {
        split_listing(
            nvidia_split_lines(job->arena, run_result.output.bytes, run_result.output.length),
            listing, result);
    }
    process_result_free(&run_result);
    return outcome;
}
