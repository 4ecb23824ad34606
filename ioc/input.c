#include "ioc/input.h"

#include "codegen-gpu/vendors.h"
#include "container/pack.h"
#include "frontend/limits.h"
#include "portable/input/input.h"
#include "support/decode.h"
#include "support/read_file.h"

#include <string.h>

enum {
    /* Far above any real program. It stops an endless device before memory runs out. */
    MOST_MIB = 256
};

static const char *folder_of(const char *path, struct arena *arena)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return ".";
    return slash == path ? "/" : arena_strndup(arena, path, (size_t)(slash - path));
}

static bool read_source(struct input *input, bool may_be_source, struct diag *diag)
{
    struct text text = {0};
    unsigned errors = diag->errors;
    const char *problem = decode_text(input->file.bytes, input->file.length, &text);
    if (problem)
        diag_error(diag, NOWHERE, "'%s' is in no format that ioc reads: %s", input->name, problem);
    else if (!may_be_source)
        diag_error(diag, NOWHERE, "'%s' is not a compiled program; OpenCL C goes in -input",
                   input->name);
    else if (input->file.length > (size_t)LIMIT_SOURCE_MIB << 20)
        diag_error(diag, NOWHERE, "the size of '%s' is over the limit of %d MiB", input->name,
                   LIMIT_SOURCE_MIB);
    text_free(&input->file);
    input->kind = INPUT_SOURCE;
    input->file = text;
    input->source.text = text.bytes;
    input->source.size = text.length;
    return diag->errors == errors;
}

static bool recognise(struct input *input, bool may_be_source, struct diag *diag)
{
    const struct text *file = &input->file;
    enum container_status status = container_read(file->bytes, file->length, &input->container);
    if (status == CONTAINER_OK) {
        input->kind =
            input->container->binary_type == CONTAINER_EXECUTABLE ? INPUT_PROGRAM : INPUT_OBJECT;
    } else if (status != CONTAINER_NOT_OURS) {
        diag_error(diag, NOWHERE, "cannot read '%s': %s", input->name,
                   container_status_text(status));
        return false;
    } else if (pack_recognise(file->bytes, file->length)) {
        input->kind = INPUT_PACK;
    } else if (ir_recognise(file->bytes, file->length) != IR_FORMAT_OTHER) {
        input->kind = INPUT_MODULE;
    } else if (gpu_recognise(file->bytes, file->length, &input->code_kind)) {
        input->kind = INPUT_GPU_CODE;
    } else {
        return read_source(input, may_be_source, diag);
    }
    return true;
}

static const char *name_of(const char *path)
{
    return strcmp(path, "-") == 0 ? "<stdin>" : path;
}

bool input_read_file(const char *path, struct text *file, struct diag *diag)
{
    struct arena arena = {0};
    const char *problem = read_file(path, MOST_MIB, &arena, file);
    if (problem)
        diag_error(diag, NOWHERE, "cannot read '%s': %s", name_of(path), problem);
    arena_free(&arena);
    return !problem;
}

bool input_read(const char *path, bool may_be_source, struct arena *arena, struct input *input,
                struct diag *diag)
{
    input->name = input->source.name = name_of(path);
    input->source.folder = folder_of(path, arena);
    return input_read_file(path, &input->file, diag) && recognise(input, may_be_source, diag);
}

bool input_is_built(const struct input *input)
{
    return input->kind == INPUT_PROGRAM || input->kind == INPUT_GPU_CODE ||
           input->kind == INPUT_PACK;
}

void input_free(struct input *input)
{
    text_free(&input->file);
    if (input->container)
        container_destroy(input->container);
}
