/* Edit LLVM's PTX where LLVM cannot be asked for what the driver needs.
 *
 * With line tables, LLVM marks the whole program as `debug`, which stops ptxas from optimising.
 * And image and sampler parameters have types of their own (see images.c).
 */
#include "codegen-gpu/nvidia/ptx.h"

#include <stdlib.h>
#include <string.h>

static const char *const debug_labels[] = {"$L__tmp", "$L__func_begin", "$L__func_end"};

static bool is_debug_label(const char *line)
{
    for (size_t i = 0; i < COUNT_OF(debug_labels); i++)
        if (nvidia_after(line, debug_labels[i]))
            return true;
    return false;
}

static const struct container_kernel *find_kernel(ir_kernels kernels, const char *declaration)
{
    size_t length = strcspn(declaration, "(");
    for (unsigned i = 0; i < kernels.count; i++)
        if (strlen(kernels.items[i].name) == length &&
            strncmp(kernels.items[i].name, declaration, length) == 0)
            return &kernels.items[i];
    return NULL;
}

static void write_parameter(const char *line, const struct container_arg *arg, struct text *out)
{
    const char *name = strrchr(line, ' ');
    if (arg->kind == CONTAINER_ARG_SAMPLER)
        text_format(out, "\t.param .samplerref%s\n", name);
    else if (arg->kind == CONTAINER_ARG_IMAGE)
        text_format(out, "\t.param %s%s\n",
                    arg->access == CONTAINER_ACCESS_WRITE ? ".surfref" : ".texref", name);
    else
        text_format(out, "%s\n", line);
}

/* The length of `line` without its comment. A line with a string has none. */
static int code_length(const char *line)
{
    const char *comment = strchr(line, '"') ? NULL : strstr(line, "//");
    size_t length = comment ? (size_t)(comment - line) : strlen(line);
    while (length && (line[length - 1] == ' ' || line[length - 1] == '\t'))
        length--;
    return (int)length;
}

/* ptxas ends a string at any quote, even an escaped one. */
static void write_file_name(const char *line, struct text *out)
{
    while (*line) {
        size_t length = line[0] == '\\' && line[1] ? 2 : 1;
        if (length == 2 && line[1] == '"')
            text_format(out, "\\042");
        else
            text_append(out, line, length);
        line += length;
    }
    text_format(out, "\n");
}

static void write_line(const char *line, enum ptx_positions positions, struct text *out)
{
    const char *file = nvidia_after(line, ".file\t"), *place = nvidia_after(line, ".loc\t");
    const char *debug = nvidia_after(line, ".target") ? strstr(line, ", debug") : NULL;
    if (is_debug_label(line) || ((file || place) && positions == PTX_NO_POSITIONS))
        return;
    if (file && positions == PTX_NUMBERED_POSITIONS)
        text_format(out, "\t.file %lu \"%lu\"\n", strtoul(file, NULL, 10), strtoul(file, NULL, 10));
    else if (file)
        write_file_name(line, out);
    else if (place) /* without the chain of inlined calls, which refers to the DWARF sections */
        text_format(out, "\t.loc %.*s\n", (int)strspn(place, "0123456789 "), place);
    else if (nvidia_after(line, ".func") && strstr(line, " vprintf")) /* or the driver crashes */
        text_format(out, ".extern %s\n", line);
    else if (debug)
        text_format(out, "%.*s\n", (int)(debug - line), line);
    else if (code_length(line) || !*line)
        text_format(out, "%.*s\n", code_length(line), line);
}

void ptx_write(nvidia_lines lines, ir_kernels kernels, enum ptx_positions positions,
               struct text *out)
{
    text_format(out, "// Compiled by ioc\n");
    for (unsigned i = 0; i < lines.count; i++) {
        const char *line = lines.items[i], *entry = nvidia_after(line, ".entry");
        if (nvidia_after(line, ".section")) {
            while (i + 1 < lines.count && !strchr(lines.items[i], '}'))
                i++;
            continue;
        }
        write_line(line, positions, out);
        const struct container_kernel *kernel = entry ? find_kernel(kernels, entry) : NULL;
        for (unsigned a = 0; kernel && a < kernel->arg_count; a++)
            write_parameter(lines.items[++i], &kernel->args[a], out);
    }
}
