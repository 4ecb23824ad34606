#include "runtime-loader/source/command_line.h"

#include "runtime-loader/source/folder.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* No header is likely to have this name. */
#define SOURCE_NAME "<source>"

static void join(struct bytes *text, const char *first, const char *second, const char *third)
{
    bytes_append_text(text, first);
    bytes_append_text(text, second);
    bytes_append_text(text, third);
}

static bool add_file(struct compilation *job, const char *folder, const char *name,
                     const struct bytes *contents)
{
    if (name[0] != '/' && folder_add_file(folder, name, contents))
        return true;
    const char *why = name[0] == '/' ? "its name is an absolute path" : strerror(errno);
    join(&job->log, "error: cannot give the compiler '", name, "': ");
    join(&job->log, why, "\n", "");
    return false;
}

/* The folder is so deep that no header's ".." leads out of the temporary one. */
static void choose_header_folder(struct command_line *line, const struct compilation *job)
{
    size_t depth = 0;
    for (size_t i = 0; i < job->file_count; i++) {
        size_t climbs = 0;
        for (const char *at = job->files[i].name; (at = strstr(at, "..")); at += 2)
            climbs++;
        depth = climbs > depth ? climbs : depth;
    }
    while (depth--)
        bytes_append_text(&line->files, "in/");
}

/* The source goes beside its embedded headers, so that they are found before any other. */
static bool add_headers(struct command_line *line, struct compilation *job)
{
    choose_header_folder(line, job);
    if (line->files.failed)
        return false;
    join(&line->input, "-input=", line->files.data, SOURCE_NAME);
    join(&line->options, "-I", line->files.data, " -I. ");
    bool is_written = add_file(job, line->files.data, SOURCE_NAME, job->input);
    for (size_t i = 0; i < job->file_count && is_written; i++)
        is_written = add_file(job, line->files.data, job->files[i].name, job->files[i].contents);
    return is_written;
}

static bool add_objects(struct command_line *line, struct compilation *job)
{
    for (size_t i = 0; i < job->file_count; i++) {
        char name[48];
        (void)snprintf(name, sizeof name, "input_programs[%zu]", i);
        join(&line->input, i ? "," : "-binary=", line->files.data, name);
        if (!add_file(job, line->files.data, name, job->files[i].contents))
            return false;
    }
    return true;
}

static bool add_inputs(struct command_line *line, struct compilation *job, const char *folder)
{
    if (job->file_count == 0) {
        bytes_append_text(&line->input, "-input=-");
        return true;
    }
    join(&line->files, folder, "/in/", "");
    if (line->files.failed)
        return false;
    return job->step == STEP_LINK ? add_objects(line, job) : add_headers(line, job);
}

cl_int command_line_create(struct command_line *line, struct compilation *job, const char *compiler,
                           const char *folder)
{
    static const char *const commands[] = {
        [STEP_BUILD] = "-cmd=build", [STEP_COMPILE] = "-cmd=compile", [STEP_LINK] = "-cmd=link"};
    *line = (struct command_line){0};
    bytes_append_text(&line->options, "-bo=");
    if (!add_inputs(line, job, folder))
        return line->files.failed ? CL_OUT_OF_HOST_MEMORY : CL_BUILD_PROGRAM_FAILURE;
    bytes_append_text(&line->options, job->options);
    join(&line->binary, "-ir=", folder, "/program.ir");
    join(&line->depfile, "-depfile=", folder, "/program.d");
    if (line->input.failed || line->options.failed || line->binary.failed || line->depfile.failed)
        return CL_OUT_OF_HOST_MEMORY;

    const char **next = line->argv;
    *next++ = compiler;
    *next++ = commands[job->step];
    for (int i = 0; i < TARGET_OPTION_COUNT && job->target[i]; i++)
        *next++ = job->target[i];
    *next++ = line->input.data;
    *next++ = line->binary.data;
    if (job->file_count == 0)
        *next++ = line->depfile.data;
    if (line->options.size > strlen("-bo="))
        *next++ = line->options.data;
    *next = job->constants;
    return CL_SUCCESS;
}

void command_line_free(struct command_line *line)
{
    bytes_free(&line->input);
    bytes_free(&line->binary);
    bytes_free(&line->depfile);
    bytes_free(&line->options);
    bytes_free(&line->files);
}
