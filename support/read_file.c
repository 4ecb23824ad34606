#include "support/read_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* Returns 0 or an errno value. */
static int read_all(int fd, size_t most, struct text *text)
{
    char block[1 << 16];
    while (text->length <= most) {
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

const char *read_file(const char *path, unsigned most_mebibytes, struct arena *arena,
                      struct text *file)
{
    bool is_stdin = strcmp(path, "-") == 0;
    int fd = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    int error = fd < 0 ? errno : read_all(fd, (size_t)most_mebibytes << 20, file);
    if (fd >= 0 && !is_stdin)
        close(fd);
    text_append(file, "", 0);
    if (error == EFBIG)
        return arena_format(arena, "its size is over the limit of %u MiB", most_mebibytes);
    return error ? strerror(error) : NULL;
}
