#include "runtime-loader/source/command_line.h"

#include "container/compiler_call.h"

#include <stdint.h>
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

void command_line_add_part(struct command_line *line, const char *folder, const char *name,
                           const void *data, uint64_t size)
{
    bytes_append_text(&line->files, folder);
    bytes_append(&line->files, name, strlen(name) + 1);
    bytes_append(&line->files, &size, sizeof size);
    bytes_append(&line->files, data, size);
}

static void add_file(struct command_line *line, const char *name, const struct bytes *contents)
{
    command_line_add_part(line, line->folder.data + strlen(CALL_INPUTS_PATH "/"), name,
                          contents->data, contents->size);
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
        bytes_append_text(&line->folder, "in/");
}

/* The source goes beside its embedded headers, so that they are found before any other. */
static cl_int add_headers(struct command_line *line, struct compilation *job)
{
    join(&line->input, "-input=", line->folder.data, SOURCE_NAME);
    join(&line->options, "-I", line->folder.data, " -I. ");
    add_file(line, SOURCE_NAME, job->input);
    for (size_t i = 0; i < job->file_count; i++) {
        const char *name = job->files[i].name;
        if (name[0] == '/') {
            join(&job->log, "error: cannot give the compiler '", name,
                 "': its name is an absolute path\n");
            return CL_BUILD_PROGRAM_FAILURE;
        }
        add_file(line, name, job->files[i].contents);
    }
    return CL_SUCCESS;
}

static cl_int add_objects(struct command_line *line, const struct compilation *job)
{
    for (size_t i = 0; i < job->file_count; i++) {
        char name[48];
        (void)snprintf(name, sizeof name, "input_programs[%zu]", i);
        join(&line->input, i ? "," : "-binary=", line->folder.data, name);
        add_file(line, name, job->files[i].contents);
    }
    return CL_SUCCESS;
}

static cl_int add_inputs(struct command_line *line, struct compilation *job)
{
    if (job->file_count == 0) {
        bytes_append_text(&line->input, "-input=-");
        return CL_SUCCESS;
    }
    bytes_append_text(&line->folder, CALL_INPUTS_PATH "/");
    if (job->step != STEP_LINK)
        choose_header_folder(line, job);
    if (line->folder.failed)
        return CL_OUT_OF_HOST_MEMORY;
    return job->step == STEP_LINK ? add_objects(line, job) : add_headers(line, job);
}

cl_int command_line_create(struct command_line *line, struct compilation *job, const char *compiler)
{
    static const char *const commands[] = {
        [STEP_BUILD] = "-cmd=build", [STEP_COMPILE] = "-cmd=compile", [STEP_LINK] = "-cmd=link"};
    *line = (struct command_line){0};
    bytes_append_text(&line->options, "-bo=");
    cl_int status = add_inputs(line, job);
    if (status != CL_SUCCESS)
        return status;
    bytes_append_text(&line->options, job->options);
    if (job->constants)
        join(&line->constants, "-spec-const=", job->constants, "");
    if (line->constants.failed || line->input.failed || line->options.failed || line->files.failed)
        return CL_OUT_OF_HOST_MEMORY;

    const char **next = line->argv;
    *next++ = compiler;
    *next++ = CALL_OPTION;
    if (job->known)
        *next++ = job->known;
    *next++ = commands[job->step];
    for (int i = 0; i < TARGET_OPTION_COUNT && job->target[i]; i++)
        *next++ = job->target[i];
    *next++ = line->input.data;
    *next++ = "-ir=" CALL_BINARY_PATH;
    if (job->file_count == 0)
        *next++ = "-depfile=" CALL_DEPFILE_PATH;
    if (line->options.size > strlen("-bo="))
        *next++ = line->options.data;
    *next = line->constants.data;
    return CL_SUCCESS;
}

void command_line_free(struct command_line *line)
{
    bytes_free(&line->input);
    bytes_free(&line->options);
    bytes_free(&line->constants);
    bytes_free(&line->files);
    bytes_free(&line->folder);
}
