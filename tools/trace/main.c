/* ioc-trace: runs a program under the layer, then turns the logs into a trace and a page. */
#include "support/outputs.h"
#include "support/standard_files.h"
#include "tools/common/options.h"
#include "tools/trace/recording.h"
#include "tools/trace/run.h"
#include "tools/trace/trace.h"

#include <errno.h>
#include <libgen.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    OUTPUT,
    HTML,
    CONTENTS,
    CONTENTS_EACH,
    CONTENTS_TOTAL,
    RECOVER,
    RECORD,
    QUIET
};

static const struct tool_option options[] = {
    [OUTPUT] = {"output", "FILE", "write the trace to FILE (trace.json), for Perfetto"},
    [HTML] = {"html", "FILE", "write the page to FILE (the trace's name, with .html)"},
    [CONTENTS] = {"contents", NULL, "record buffers and images after each command"},
    [CONTENTS_EACH] = {"contents-each", "KIB", "keep the first KIB of each (4096)"},
    [CONTENTS_TOTAL] = {"contents-total", "MIB", "stop recording them after MIB (256)"},
    [RECOVER] = {"recover", "FOLDER", "run nothing; read the logs that a killed ioc-trace left"},
    [RECORD] = {"record", "FOLDER", "trace nothing; add its builds to FOLDER, for ioc -cmd=pack"},
    [QUIET] = {"q", NULL, "print warnings and errors, but no summary"},
};

static const struct tool tool = {
    .name = "ioc-trace",
    .operands = "-- PROGRAM [ARGUMENT ...]",
    .summary = "Records a program's OpenCL calls and commands, on any platform.",
    .options = options,
    .option_count = COUNT_OF(options),
    .runs_program = true,
};

static const char nothing_recorded[] =
    "nothing was recorded: the program made no OpenCL call, found no driver installed, cleared its "
    "environment, or uses an ICD loader that does not support OPENCL_LAYERS (ocl-icd has since "
    "2.3.0; if the program brings its own libOpenCL.so.1, name the system's in LD_PRELOAD)";

struct outputs {
    const char *json, *html; /* `html` may be NULL */
};

/* A mistake in a path should not cost a whole run. */
static void check_writable(const char *path, struct arena *arena)
{
    const char *folder = arena_format(arena, "%s/.", dirname(arena_strdup(arena, path)));
    struct stat status;

    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        errno = EISDIR;
    else if (output_is_stdout(path) || access(output_is_stream(path) ? path : folder, W_OK) == 0)
        return;
    tool_fail(EXIT_TRACER_FAILED, "cannot write '%s': %s", path, strerror(errno));
}

static struct outputs choose_outputs(const struct tool_line *line, struct arena *arena)
{
    const char *json = tool_value(line, OUTPUT);
    struct outputs outputs = {json ? json : "trace.json", tool_value(line, HTML)};

    if (!outputs.html && !output_is_stream(outputs.json)) {
        const char *dot = strrchr(outputs.json, '.');
        size_t stem =
            dot && strcmp(dot, ".json") == 0 ? (size_t)(dot - outputs.json) : strlen(outputs.json);
        outputs.html = arena_format(arena, "%.*s.html", (int)stem, outputs.json);
    }
    if (outputs.html && output_collides(outputs.json, outputs.html))
        tool_fail(EXIT_USAGE, "-output and -html are both '%s'", outputs.json);
    check_writable(outputs.json, arena);
    if (outputs.html)
        check_writable(outputs.html, arena);
    return outputs;
}

static void describe_run(struct trace *trace, const tool_words *words, int status)
{
    struct text title = {0};

    for (unsigned i = 0; i < words->count; i++)
        text_format(&title, "%s%s", i ? " " : "", words->items[i]);
    trace->title = intern(trace, title.bytes);
    text_free(&title);
    trace->ending = WIFEXITED(status)
                        ? intern_format(trace, "exit status %d", WEXITSTATUS(status))
                        : intern_format(trace, "ended by signal %d (%s)", WTERMSIG(status),
                                        strsignal(WTERMSIG(status)));
}

/* Returns the folder of logs. */
static const char *run(struct trace *trace, const struct tool_line *line, int *status)
{
    bool contents = tool_value(line, CONTENTS) || tool_value(line, CONTENTS_EACH) ||
                    tool_value(line, CONTENTS_TOTAL);
    unsigned long long each = tool_number(line, CONTENTS_EACH, 1, 1 << 18, 4096) << 10;
    unsigned long long total = tool_number(line, CONTENTS_TOTAL, 1, 1 << 20, 256) << 20;
    const char *folder = run_prepare(&trace->arena, contents ? each : 0, total);

    int error = run_program((char *const *)line->operands.items, status);
    if (error) {
        logs_remove(folder);
        run_fail(line->operands.items[0], error);
    }
    describe_run(trace, &line->operands, *status);
    return folder;
}

static void analyse(struct trace *trace, const char *folder)
{
    logs_read(trace, folder);
    timeline_arrange(trace);
    summary_add_up(trace);
    if (trace->calls.count == 0)
        LIST_PUSH(&trace->arena, trace->warnings, intern(trace, nothing_recorded));
    if (trace->untraced)
        LIST_PUSH(&trace->arena, trace->warnings,
                  intern_format(trace,
                                "the program looked up %s: calls to such extension functions go "
                                "straight to the driver, and are not recorded",
                                trace->untraced));
}

static struct text render(const struct trace *trace,
                          void (*writer)(const struct trace *trace, FILE *file))
{
    struct text text = {0};
    FILE *file = open_memstream(&text.bytes, &text.length);

    if (file)
        writer(trace, file);
    if (!file || ferror(file) || fclose(file) != 0)
        tool_fail(EXIT_TRACER_FAILED, "out of memory");
    return text;
}

static void write_outputs(const struct trace *trace, struct outputs outputs, const char *folder)
{
    struct text json = render(trace, chrome_write);
    struct text html = outputs.html ? render(trace, page_write) : (struct text){0};
    const struct output files[] = {{outputs.json, &json}, {outputs.html, &html}};
    struct diag diag = {0};

    signal(SIGXFSZ, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    if (!outputs_write(files, COUNT_OF(files), &diag)) {
        struct text why = {0};
        diag_render(&diag, &why);
        fputs(why.bytes, stderr);
        tool_fail(EXIT_TRACER_FAILED, "the logs are kept: try again with -recover=%s", folder);
    }
    text_free(&json);
    text_free(&html);
}

int main(int argc, char **argv)
{
    static struct trace trace = {.strings.arena = &trace.arena};
    standard_files_reserve();
    struct tool_line line = tool_parse(&tool, argv + (argc > 0), &trace.arena);
    const char *recovered = tool_value(&line, RECOVER), *folder = recovered;
    int status = 0;

    if (recovered && line.operands.count)
        tool_fail(EXIT_USAGE, "-recover runs no program");
    if (!recovered && !line.operands.count)
        tool_fail(EXIT_USAGE, "no program to run; try 'ioc-trace -help'");
    for (int i = 0; tool_value(&line, RECORD) && i < RECORD; i++)
        if (tool_value(&line, i))
            tool_fail(EXIT_USAGE, "-record makes no trace, so it takes no -%s", options[i].name);
    if (tool_value(&line, RECORD))
        recording_run(tool_value(&line, RECORD), (char *const *)line.operands.items,
                      tool_value(&line, QUIET), &trace.arena);
    struct outputs outputs = choose_outputs(&line, &trace.arena);

    if (recovered) {
        trace.title = intern(&trace, recovered);
        trace.ending = intern(&trace, "recovered from its logs");
    } else {
        folder = run(&trace, &line, &status);
    }
    analyse(&trace, folder);
    if (recovered && trace.processes.count == 0)
        tool_fail(EXIT_TRACER_FAILED, "'%s' holds no log of this version", recovered);
    write_outputs(&trace, outputs, folder);
    if (!recovered)
        logs_remove(folder);

    for (unsigned i = 0; i < trace.warnings.count; i++)
        fprintf(stderr, "ioc-trace: warning: %s\n", trace.warnings.items[i]->text);
    if (!tool_value(&line, QUIET)) {
        summary_write(&trace, stderr);
        fprintf(stderr, "ioc-trace: wrote %s%s%s\n", outputs.json, outputs.html ? " and " : "",
                outputs.html ? outputs.html : "");
    }
    run_end_like(status);
}
