#include "tools/lsp/job.h"

#include "frontend/limits.h"
#include "support/decode.h"
#include "tools/lsp/uri.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* As ioc reads a file, but keeping the lines and columns that the editor counts. */
static const char *decode(const struct text *source, struct text *text)
{
    if (source->length > (size_t)LIMIT_SOURCE_MIB << 20) {
        text_append(text, "", 0);
        return "its size is over the limit";
    }
    struct text plain = {0};
    text_append(&plain, source->bytes, source->length);
    char *to = plain.bytes;
    for (const char *from = source->bytes; from < source->bytes + source->length; from++) {
        if ((to == plain.bytes || to[-1] == '\n') &&
            strncmp(from, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0) {
            *to++ = ' ';
            from += strlen(BYTE_ORDER_MARK) - 1;
        } else if (*from != '\r') {
            *to++ = *from;
        } else if (from[1] != '\n') {
            *to++ = '\n';
        }
    }
    const char *problem = decode_text(plain.bytes, (size_t)(to - plain.bytes), text);
    text_free(&plain);
    return problem;
}

static void read_documents(const struct job *job, struct compilation *compilation,
                           struct diag *diag)
{
    const struct document *program = documents_program_of(job->documents, job->document);
    struct arena *arena = &compilation->arena;
    LIST(struct frontend_unsaved) unsaved = {0};
    for (const struct document *document = job->documents; document; document = document->next) {
        struct text text = {0};
        const char *problem = decode(&document->text, &text);
        if (problem && (document == program || document == job->document))
            diag_error(diag, NOWHERE, "cannot read '%s': %s", document->path, problem);
        if (!problem)
            LIST_PUSH(arena, unsaved,
                      (struct frontend_unsaved){document->path, text.bytes, text.length});
        if (document == job->document)
            compilation->text = text;
        if (document == program)
            compilation->input.file = text;
    }
    compilation->editor.unsaved = unsaved.items;
    compilation->editor.unsaved_count = unsaved.count;

    struct input *input = &compilation->input;
    size_t folder_length = (size_t)(strrchr(program->path, '/') - program->path);
    input->kind = INPUT_SOURCE;
    input->name = program->path;
    input->source = (struct frontend_input){
        .name = program->path,
        .folder = folder_length ? arena_strndup(arena, program->path, folder_length) : "/",
        .text = input->file.bytes,
        .size = input->file.length,
        .editor = &compilation->editor,
    };
}

bool job_prepare(const struct job *job, enum stage stage, struct compilation *compilation,
                 struct diag *diag)
{
    read_documents(job, compilation, diag);
    struct command_line line = {.values = {[OPTION_CMD] = "compile", [OPTION_Q] = ""}};
    line.values[OPTION_DEVICE] = settings_get(job->settings, SETTING_DEVICE);
    line.values[OPTION_ARCH] = settings_get(job->settings, SETTING_ARCH);
    line.values[OPTION_BO] = settings_get(job->settings, SETTING_BUILD_OPTIONS);
    if (stage == STAGE_BUILD) {
        line.values[OPTION_CMD] = settings_get(job->settings, SETTING_COMMAND);
        line.values[OPTION_SCHOLAR] = settings_get(job->settings, SETTING_SCHOLAR);
    }
    LIST_PUSH(&compilation->arena, line.inputs, compilation->input.name);
    return request_from_command_line(&line, &compilation->arena, &compilation->request, diag);
}

const char *job_uri_of(const struct job *job, const char *path, struct arena *arena)
{
    const char *canonical = uri_canonical(path, arena);
    if (strcmp(job->document->canonical, canonical) == 0)
        return job->document->uri;
    for (const struct document *document = job->documents; document; document = document->next)
        if (strcmp(document->canonical, canonical) == 0)
            return document->uri;
    /* The user's own way to the file is better, unless it is roundabout. */
    return strstr(path, "/../") || strstr(path, "/./") ? canonical : uri_from_path(path, arena);
}
