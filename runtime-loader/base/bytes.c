#include "runtime-loader/base/bytes.h"

#include "runtime-loader/system/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Makes room for `size` more bytes and the terminator. */
static bool reserve(struct bytes *bytes, size_t size)
{
    if (!bytes->failed && size < bytes->capacity - bytes->size)
        return true;
    size_t capacity = 2 * bytes->size + size + 1;
    char *data = bytes->failed || size > SIZE_MAX / 4 ? NULL : realloc(bytes->data, capacity);
    if (!data) {
        bytes->failed = true;
        return false;
    }
    bytes->data = data;
    bytes->capacity = capacity;
    return true;
}

void bytes_append(struct bytes *bytes, const void *data, size_t size)
{
    if (!reserve(bytes, size))
        return;
    if (size)
        memcpy(bytes->data + bytes->size, data, size);
    bytes->size += size;
    bytes->data[bytes->size] = '\0';
}

void bytes_append_text(struct bytes *bytes, const char *text)
{
    bytes_append(bytes, text, strlen(text));
}

bool bytes_contain(const struct bytes *bytes, const char *text)
{
    return bytes->size && memmem(bytes->data, bytes->size, text, strlen(text));
}

void bytes_free(struct bytes *bytes)
{
    free(bytes->data);
    *bytes = (struct bytes){0};
}

bool bytes_read_descriptor(struct bytes *bytes, int file)
{
    struct stat status;
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode) || !reserve(bytes, status.st_size))
        return false;
    off_t done = 0;
    while (done < status.st_size) {
        ssize_t count = pread(file, bytes->data + bytes->size, status.st_size - done, done);
        if (count < 0 && errno == EINTR)
            continue;
        if (count <= 0)
            break;
        done += count;
        bytes->size += count;
    }
    bytes->data[bytes->size] = '\0';
    return done == status.st_size;
}

bool bytes_read_file(struct bytes *bytes, const char *path)
{
    int file = file_open(path, O_NONBLOCK);
    if (file < 0)
        return false;
    bool whole = bytes_read_descriptor(bytes, file);
    close(file);
    return whole;
}

bool bytes_read_system_file(struct bytes *bytes, const char *path)
{
    int file = file_open(path, 0);
    if (file < 0)
        return false;
    char block[4096];
    ssize_t count;
    do {
        count = read(file, block, sizeof block);
        bytes_append(bytes, block, count > 0 ? count : 0);
    } while (count > 0);
    close(file);
    return count == 0 && !bytes->failed;
}
