#include "ioc/input.h"

#include "codegen-gpu/vendors.h"
#include "ir/input/input.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum {
    /* Far above any real program. It stops an endless device before memory runs out. */
    MOST_BYTES = 256 << 20,
    BYTES_TO_SNIFF = 512
};

/* Returns 0 or an errno value. */
static int read_all(int fd, struct text *text)
{
    char block[1 << 16];
    while (text->length <= MOST_BYTES) {
        ssize_t count = read(fd, block, sizeof block);
        if (count == 0)
            return 0;
        if (count > 0)
            text_append(text, block, (size_t)count);
        else if (errno != EINTR)
            return errno;
    }
    return EFBIG;
}

/* A NUL alone is not enough: programs join strings with their terminators. */
static bool looks_binary(const char *bytes, size_t size)
{
    bool has_nul = false, has_control = false;
    for (size_t i = 0; i < size && i < BYTES_TO_SNIFF; i++) {
        has_nul |= !bytes[i];
        has_control |= bytes[i] > 0 && bytes[i] < '\t';
    }
    return has_nul && has_control;
}

static void set_text(struct frontend_input *input, struct arena *arena, struct text file)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    size_t start = 0, end = file.length;
    if (end && strncmp(file.bytes, byte_order_mark, strlen(byte_order_mark)) == 0)
        start = strlen(byte_order_mark);
    while (end > start && !file.bytes[end - 1])
        end--;
    input->size = end - start;
    input->text = input->size ? arena_strndup(arena, file.bytes + start, input->size) : "";
}

static const char *folder_of(const char *path, struct arena *arena)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return ".";
    return slash == path ? "/" : arena_strndup(arena, path, (size_t)(slash - path));
}

static bool recognise(struct input *input, bool may_be_source, struct arena *arena,
                      struct diag *diag)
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
    } else if (ir_recognise(file->bytes, file->length) != IR_FORMAT_OTHER) {
        input->kind = INPUT_MODULE;
    } else if (gpu_recognise(file->bytes, file->length, &input->code_kind)) {
        input->kind = INPUT_GPU_CODE;
    } else if (looks_binary(file->bytes, file->length)) {
        diag_error(diag, NOWHERE, "'%s' is a binary file of no format that ioc reads", input->name);
        return false;
    } else if (!may_be_source) {
        diag_error(diag, NOWHERE, "'%s' is not a compiled program; OpenCL C goes in -input",
                   input->name);
        return false;
    } else {
        input->kind = INPUT_SOURCE;
        set_text(&input->source, arena, *file);
    }
    return true;
}

bool input_read_file(const char *path, struct text *file, struct diag *diag)
{
    bool is_stdin = strcmp(path, "-") == 0;
    int fd = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    int error = fd < 0 ? errno : read_all(fd, file);
    if (fd >= 0 && !is_stdin)
        close(fd);
    text_append(file, "", 0);
    if (error)
        diag_error(diag, NOWHERE, "cannot read '%s': %s", is_stdin ? "<stdin>" : path,
                   strerror(error));
    return !error;
}

bool input_read(const char *path, bool may_be_source, struct arena *arena, struct input *input,
                struct diag *diag)
{
    input->name = input->source.name = strcmp(path, "-") == 0 ? "<stdin>" : path;
    input->source.folder = folder_of(path, arena);
    return input_read_file(path, &input->file, diag) &&
           recognise(input, may_be_source, arena, diag);
}

bool input_is_built(const struct input *input)
{
    return input->kind == INPUT_PROGRAM || input->kind == INPUT_GPU_CODE;
}

void input_free(struct input *input)
{
    text_free(&input->file);
    if (input->container)
        container_destroy(input->container);
}
