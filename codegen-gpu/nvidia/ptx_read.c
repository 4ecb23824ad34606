/* Read the kernels out of PTX, ours or NVIDIA's, which both put one statement on a line. */
#include "codegen-gpu/nvidia/ptx.h"
#include "codegen-gpu/nvidia/report.h"
#include "support/listing.h"

#include <stdlib.h>
#include <string.h>

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$"

struct variable {
    const char *name;
    uint64_t size, alignment;
    unsigned last_user; /* the number of kernels when it was last counted */
};

struct reader {
    const struct gpu_job *job;
    struct gpu_result *result;
    struct listing listing;
    LIST(struct variable) shared;    /* declared outside the kernels */
    LIST(struct container_arg) args; /* of the kernel being read */
};

bool ptx_recognise(const char *text, size_t size)
{
    static const char first[] = ".version";
    size_t at = 0;
    bool in_comment = false;
    for (; at < size; at++) {
        in_comment = text[at] != '\n' &&
                     (in_comment || (at + 1 < size && text[at] == '/' && text[at + 1] == '/'));
        if (!in_comment && (!text[at] || !strchr(" \t\r\n", text[at])))
            break;
    }
    return size - at > strlen(first) && memcmp(text + at, first, strlen(first)) == 0;
}

static const char *read_name(struct arena *arena, const char *text)
{
    return arena_strndup(arena, text, strspn(text, NAME_CHARACTERS));
}

/* Reads `[.align N] .b32 name[COUNT];`. */
static struct variable read_variable(struct arena *arena, const char *text)
{
    struct variable variable = {.name = "", .alignment = 1};
    char *at = (char *)text;
    if (nvidia_after(text, ".align"))
        variable.alignment = strtoull(nvidia_after(text, ".align"), &at, 10);
    const char *type = nvidia_after(at, ".");
    if (!type || !*type || !variable.alignment)
        return (struct variable){.name = "", .alignment = 1};
    variable.size = strtoull(type + 1, &at, 10) / 8;
    variable.name = read_name(arena, at + strspn(at, " \t"));
    if (strchr(at, '['))
        variable.size *= strtoull(strchr(at, '[') + 1, NULL, 10);
    return variable;
}

static void place(uint64_t *total, const struct variable *variable)
{
    *total += (variable->alignment - *total % variable->alignment) % variable->alignment;
    *total += variable->size;
}

static bool mentions(const char *line, const char *name)
{
    for (const char *at = *name ? strstr(line, name) : NULL; at; at = strstr(at + 1, name))
        if (strspn(at, NAME_CHARACTERS) == strlen(name))
            return true;
    return false;
}

static unsigned read_group_size(const char *text)
{
    unsigned size = 1;
    for (char *end = NULL; text; text = nvidia_after(end, ","))
        size *= (unsigned)strtoul(text, &end, 10);
    return size;
}

static struct container_arg read_parameter(struct arena *arena, const char *text)
{
    for (size_t i = 0; i < COUNT_OF(nvidia_spaces); i++)
        if (strstr(text, nvidia_spaces[i].directive))
            return nvidia_new_arg(&nvidia_spaces[i], 0);
    return nvidia_new_arg(NULL, (uint32_t)read_variable(arena, text).size);
}

static void read_statement(struct reader *reader, const char *line,
                           struct gpu_kernel_report *kernel)
{
    const char *shared = nvidia_after(line, ".shared "), *local = nvidia_after(line, ".local ");
    if (shared || local) {
        struct variable variable = read_variable(reader->job->arena, shared ? shared : local);
        place(shared ? &kernel->local_size : &kernel->private_size, &variable);
    } else if (nvidia_after(line, ".reqntid")) {
        kernel->max_group_size = read_group_size(nvidia_after(line, ".reqntid"));
    }
    for (unsigned i = 0; i < reader->shared.count; i++) {
        struct variable *variable = &reader->shared.items[i];
        if (variable->last_user != reader->result->kernels.count &&
            mentions(line, variable->name)) {
            variable->last_user = reader->result->kernels.count;
            place(&kernel->local_size, variable);
        }
    }
}

static void list_statement(struct reader *reader, const char *line)
{
    const char *position = nvidia_after(line, ".loc ");
    if (position)
        listing_loc_directive(&reader->listing, position);
    else if (*line)
        text_format(reader->listing.out, "%s\n", line);
}

/* Reads the kernel that starts at line `*at`, and stops on its last. Returns whether it has one. */
static bool read_kernel(struct reader *reader, nvidia_lines lines, unsigned *at, const char *name)
{
    struct gpu_result *result = reader->result;
    LIST_PUSH(reader->job->arena, result->kernels, nvidia_new_report(name));
    struct gpu_kernel_report *kernel = &result->kernels.items[result->kernels.count - 1];
    reader->listing.out = &kernel->listing;
    reader->listing.last_text = NULL;
    memset(&reader->args, 0, sizeof reader->args);
    int depth = 0;
    for (; *at < lines.count; ++*at) {
        const char *line = lines.items[*at];
        if (depth == 0 && nvidia_after(line, ".param"))
            LIST_PUSH(reader->job->arena, reader->args,
                      read_parameter(reader->job->arena, nvidia_after(line, ".param")));
        kernel->args = reader->args.items;
        kernel->arg_count = reader->args.count;
        read_statement(reader, line, kernel);
        if (reader->job->wants_listing)
            list_statement(reader, line);
        for (const char *c = line; *c; c++)
            depth += (*c == '{') - (*c == '}');
        if (depth == 0 && nvidia_after(line, "}"))
            return *name;
    }
    return false;
}

bool ptx_read(nvidia_lines lines, const struct gpu_job *job, const char **arch,
              struct gpu_result *result)
{
    struct reader reader = {job, result, .listing = {job->arena, job->diag->sources, NULL, "//"}};
    for (unsigned i = 0; i < lines.count; i++)
        if (nvidia_after(lines.items[i], ".file"))
            listing_file_directive(&reader.listing, nvidia_after(lines.items[i], ".file"));

    *arch = "";
    for (unsigned i = 0; i < lines.count; i++) {
        const char *visible = nvidia_after(lines.items[i], ".visible");
        const char *line = visible ? visible : lines.items[i];
        const char *entry = nvidia_after(line, ".entry"), *shared = nvidia_after(line, ".shared ");
        if (nvidia_after(line, ".target"))
            *arch = read_name(job->arena, nvidia_after(line, ".target"));
        if (shared)
            LIST_PUSH(job->arena, reader.shared, read_variable(job->arena, shared));
        if (entry && !read_kernel(&reader, lines, &i, read_name(job->arena, entry))) {
            diag_error(job->diag, NOWHERE, "the PTX is damaged: a kernel has no name or no end");
            return false;
        }
    }
    if (!**arch)
        diag_error(job->diag, NOWHERE, "the PTX is damaged: it has no .target");
    return **arch;
}
