/* Under ioc-trace: handing each step to the compiler, which adds it to the recording, and noting
 * what stays the same between launches. container/compiler_call.h has the protocol. */
#include "runtime-loader/layer/layer.h"
#include "runtime-loader/source/child.h"
#include "support/standard_files.h"

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct fact {
    struct fact *next;
    char value[80];
    char subject[]; /* a kernel and a field */
};

static char *folder;                                     /* NULL unless we are recording */
static cl_icd_dispatch next;                             /* the rest of the layer */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* for the facts */

/* One write, so that the lines of several processes stay whole. */
static void log_line(const char *manifest, const char *subject, const char *value)
{
    char path[PATH_MAX], *line;
    (void)snprintf(path, sizeof path, "%s/" RECORD_LOG, folder);
    int length = asprintf(&line, "%s\t%s\t%s\n", manifest, subject, value);
    if (length < 0)
        return;
    standard_files_reserve();
    int file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    standard_files_release();
    if (file < 0 || write(file, line, length) != length)
        (void)fprintf(stderr, "ioc-trace: warning: cannot write to '%s'\n", path);
    if (file >= 0)
        close(file);
    free(line);
}

void record_binary(void)
{
    if (folder)
        log_line(RECORD_FROM_BINARY, "", "");
}

static void add_text(struct command_line *line, const char *name, const char *text)
{
    command_line_add_part(line, "", name, text, strlen(text));
}

static bool describe(struct command_line *line, const struct compilation *job,
                     const cl_program *inputs)
{
    const unsigned char step = (unsigned char)job->step;
    command_line_add_part(line, "", CALL_PART_STEP, &step, sizeof step);
    add_text(line, CALL_PART_OPTIONS, job->options);
    if (job->constants)
        add_text(line, CALL_PART_CONSTANTS, job->constants);
    if (job->input)
        command_line_add_part(line, "", job->is_source ? CALL_PART_SOURCE : CALL_PART_MODULE,
                              job->input->data, job->input->size);
    for (size_t i = 0; i < job->file_count; i++) {
        const struct compilation_file *file = &job->files[i];
        const char *manifest = inputs ? program_of(inputs[i])->manifest : NULL;
        if (inputs && !manifest)
            return false;
        if (inputs)
            add_text(line, CALL_PART_INPUT, manifest);
        else
            command_line_add_part(line, CALL_PART_EMBEDDED, file->name, file->contents->data,
                                  file->contents->size);
    }
    return !line->files.failed;
}

void record_step(struct program *program, const struct compilation *job, const cl_program *inputs)
{
    if (!folder)
        return;
    char compiler[PATH_MAX], option[PATH_MAX];
    (void)snprintf(compiler, sizeof compiler, "%s/" RECORD_COMPILER, folder);
    (void)snprintf(option, sizeof option, CALL_RECORD "%s/" RECORD_FOLDER, folder);
    struct command_line line = {.argv = {compiler, CALL_OPTION, option}};
    struct child child;
    struct child_result result = {0};
    if (!describe(&line, job, inputs))
        bytes_append_text(&result.log, "one of its inputs is not in the recording\n");
    else if (child_start(&child, &line, NULL) == 0)
        child_finish(&child, &result);
    if (result.verdict == CALL_SUCCEEDED && result.binary.size) {
        log_line(result.binary.data, "", "");
        if (program)
            program->manifest = strdup(result.binary.data);
    } else {
        log_line(RECORD_FAILED, "", "");
        (void)fprintf(stderr, "ioc-trace: error: cannot record a program: %s",
                      result.log.size ? result.log.data : "the compiler did not finish\n");
    }
    command_line_free(&line);
    bytes_free(&result.log);
    bytes_free(&result.binary);
    bytes_free(&result.depfile);
}

void record_forget(struct program *program)
{
    for (struct fact *rest; program->facts; program->facts = rest) {
        rest = program->facts->next;
        free(program->facts);
    }
    free(program->manifest);
    program->manifest = NULL;
}

/* Only the first value and the first change are logged. */
static void note(cl_kernel kernel, const char *field, const char *value)
{
    struct program *program = program_of_kernel(kernel);
    char name[256] = "", subject[sizeof name + 32];
    if (!program || !program->manifest ||
        below.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL) !=
            CL_SUCCESS)
        return;
    size_t length = (size_t)snprintf(subject, sizeof subject, "%s %s", name, field);
    pthread_mutex_lock(&lock);
    struct fact **link = &program->facts;
    while (*link && strcmp((*link)->subject, subject) != 0)
        link = &(*link)->next;
    if (!*link) {
        *link = calloc(1, sizeof **link + length + 1);
        if (*link)
            memcpy((*link)->subject, subject, length + 1);
    } else if (strcmp((*link)->value, value) != 0) {
        value = RECORD_VARIES;
    }
    if (*link && strcmp((*link)->value, value) != 0) {
        (void)snprintf((*link)->value, sizeof(*link)->value, "%s", value);
        log_line(program->manifest, subject, value);
    }
    pthread_mutex_unlock(&lock);
}

/* Eight bytes could be a handle, which differs from run to run. */
static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    cl_int status = next.clSetKernelArg(kernel, index, size, value);
    cl_uint bits = 0;
    if (status != CL_SUCCESS || !value || size > sizeof bits)
        return status;
    char field[32], text[32];
    memcpy(&bits, value, size);
    (void)snprintf(field, sizeof field, "argument %u", index);
    (void)snprintf(text, sizeof text, "%u", bits);
    note(kernel, field, text);
    return status;
}

static void note_sizes(cl_kernel kernel, const char *field, cl_uint dimensions, const size_t *sizes)
{
    char text[80] = "none";
    for (cl_uint i = 0, used = 0; sizes && i < dimensions && i < 3; i++)
        used += snprintf(text + used, sizeof text - used, "%s%zu", i ? "," : "", sizes[i]);
    note(kernel, field, text);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t *offset, const size_t *global, const size_t *local,
                     cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    cl_int status = next.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local,
                                                wait_count, wait_list, event);
    if (status == CL_SUCCESS) {
        note_sizes(kernel, "global size", dimensions, global);
        note_sizes(kernel, "local size", dimensions, local);
    }
    return status;
}

void record_install(cl_icd_dispatch *table)
{
    const char *given = secure_getenv("IOC_RECORD");
    if (!folder && given && *given)
        folder = strdup(given);
    next = *table;
    if (folder) {
        table->clSetKernelArg = set_argument;
        table->clEnqueueNDRangeKernel = launch;
    }
}
