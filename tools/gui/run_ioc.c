/* The source is ioc's standard input, and the other open files go as support/editor_call.h says.
 * ioc runs in the file's folder, where it looks for included files, and the build option -s gives
 * its report the file's name. It writes only to a private folder: no build option names an output.
 */
#include "tools/gui/run_ioc.h"

#include "support/editor_call.h"
#include "support/process.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define REPORT_SUFFIX ".xml"

const struct product products[] = {
    {"binary", "Program binary", "ir", ".ir", NULL, NULL},
    {"container", "Program binary, always in ioc's container", "ir", ".ir", "-container", NULL},
    {"array", "Program binary as a C array", "embed", "_ir.c", NULL, "_ir.h"},
    {"object", "Object, to link later", "ir", ".obj", "-cmd=compile", NULL},
    {"assembly", "Assembly", "asm", ".asm", NULL, NULL},
    {"llvm", "LLVM IR", "llvm", ".ll", NULL, NULL},
    {"listings", "Listings page", "html", ".html", NULL, NULL},
    {"report", "Report", "report", REPORT_SUFFIX, NULL, NULL},
    {"spirv64", "SPIR-V", "spirv64", "_x64.spirv", NULL, NULL},
    {"spirv32", "SPIR-V, 32-bit", "spirv32", "_x86.spirv", NULL, NULL},
    {"spirv-text", "SPIR-V as text", "txt-spirv64", "_x64.txtspirv", NULL, NULL},
    {"spir64", "SPIR 1.2", "spir64", "_x64.spir", NULL, NULL},
    {"spir32", "SPIR 1.2, 32-bit", "spir32", "_x86.spir", NULL, NULL},
    {"spir-text", "SPIR 1.2 as text", "llvm-spir64", "_x64.ll", NULL, NULL},
    {0},
};

struct run {
    const struct build *build;
    struct arena arena;
    struct process_folder outputs;
    const char *boundary;
    struct text *form;
};

/* A C array is named after its file, so the outputs are named after the source. */
static const char *output_name(struct run *run, const char *suffix)
{
    const size_t longest = 200;
    const char *name = run->build->name, *dot = strrchr(name, '.');
    size_t length = dot && dot > name ? (size_t)(dot - name) : strlen(name);
    return arena_format(&run->arena, "%.*s%s", (int)(length < longest ? length : longest), name,
                        suffix);
}

static const char *output_option(struct run *run, const char *option, const char *suffix)
{
    return arena_format(&run->arena, "-%s=%s/%s", option, run->outputs.path,
                        output_name(run, suffix));
}

/* A backslash keeps a quote or a space after it, and is otherwise itself. So one at the end of the
 * name goes outside the quotes, before a tab. */
static const char *build_options(struct run *run)
{
    const char *name = run->build->name;
    struct text quoted = {0};
    text_format(&quoted, "\"");
    for (; name[strspn(name, "\\")]; name++)
        text_format(&quoted, "%s%c", *name == '"' ? "\\" : "", *name);
    const char *word = arena_format(&run->arena, "-bo=-s %s\"%s%c%s", quoted.bytes, name,
                                    *name ? '\t' : ' ', run->build->options);
    text_free(&quoted);
    return word;
}

static const char *const *command_line(struct run *run)
{
    const struct build *build = run->build;
    const struct product *product = build->product;
    const char *words[] = {
        "ioc",
        EDITOR_OPTION,
        run->outputs.path,
        build->name,
        "-input=-",
        "-scholar",
        build_options(run),
        *build->simd ? arena_format(&run->arena, "-simd=%s", build->simd) : NULL,
        *build->arch ? arena_format(&run->arena, "-arch=%s", build->arch) : NULL,
        output_option(run, "report", REPORT_SUFFIX),
        output_option(run, product->option, product->suffix),
        product->mode,
    };
    const char **line = ARENA_NEW(&run->arena, const char *, COUNT_OF(words) + 1);
    for (size_t i = 0, count = 0; i < COUNT_OF(words); i++)
        if (words[i])
            line[count++] = words[i];
    return line;
}

void form_add_part(struct text *form, const char *boundary, const char *name, const char *bytes,
                   size_t length)
{
    /* With a file name, a part stays bytes. */
    text_format(form,
                "--%s\r\nContent-Disposition: form-data; name=\"%s\"; filename=\"part\"\r\n\r\n",
                boundary, name);
    text_append(form, bytes, length);
    text_format(form, "\r\n");
}

static void add_part(struct run *run, const char *name, const char *bytes, size_t length)
{
    form_add_part(run->form, run->boundary, name, bytes, length);
}

static void add_file(struct run *run, const char *name, const char *suffix)
{
    struct text bytes = {0};
    if (suffix && process_folder_read(&run->outputs, output_name(run, suffix), &bytes, NULL))
        add_part(run, name, bytes.bytes, bytes.length);
    text_free(&bytes);
}

static bool write_stand_ins(struct run *run, struct diag *log)
{
    struct text paths = {0};
    bool ok = true;
    for (unsigned i = 0; ok && i < run->build->others.count; i++) {
        const struct stand_in *other = &run->build->others.items[i];
        text_append(&paths, other->path, strlen(other->path) + 1);
        ok = process_folder_write(&run->outputs, arena_format(&run->arena, EDITOR_TEXT, i),
                                  other->bytes, other->size, log);
    }
    ok = ok && process_folder_write(&run->outputs, EDITOR_PATHS, paths.bytes, paths.length, log);
    text_free(&paths);
    return ok;
}

/* Returns ioc's exit status, or -1. */
static int run_compiler(struct run *run, struct text *included, struct diag *log)
{
    const struct build *build = run->build;
    if (!process_folder_create(&run->outputs, &run->arena, log) || !write_stand_ins(run, log))
        return -1;
    if (chdir(build->folder) != 0) {
        diag_error(log, NOWHERE, "cannot enter '%s': %s", build->folder, strerror(errno));
        return -1;
    }
    struct process ioc = {
        .path = build->compiler, .args = command_line(run), .input = &build->source};
    struct process_result result;
    (void)process_run(&ioc, &result, log);
    diag_prose(log, result.output.bytes, result.output.length);
    diag_prose(log, result.errors.bytes, result.errors.length);
    add_part(run, "complaint", result.errors.bytes, result.errors.length);
    process_result_free(&result);

    (void)process_folder_read(&run->outputs, EDITOR_INCLUDED, included, NULL);
    add_file(run, "report", REPORT_SUFFIX);
    add_file(run, build->product->suffix, build->product->suffix);
    add_file(run, build->product->second_suffix, build->product->second_suffix);
    return result.status;
}

void build_run(const struct build *build, const char *boundary, struct text *included,
               struct text *form)
{
    struct run run = {.build = build, .boundary = boundary, .form = form};
    struct diag log = {0};
    const char *status = arena_format(&run.arena, "%d", run_compiler(&run, included, &log));
    add_part(&run, "status", status, strlen(status));
    struct text text = {0};
    diag_render(&log, &text);
    add_part(&run, "log", text.bytes, text.length);
    const struct diag_record *error = diag_first_error(&log);
    if (error)
        add_part(&run, "failure", error->text, strlen(error->text));
    text_format(form, "--%s--\r\n", boundary);
    process_folder_remove(&run.outputs);
    text_free(&text);
    diag_free(&log);
    arena_free(&run.arena);
}
