#include "tools/common/files.h"

#include "tools/common/options.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

int append_file(const char *path, size_t most, struct text *contents)
{
    text_append(contents, "", 0);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return errno;
    char buffer[65536];
    ssize_t count;
    while ((count = read(fd, buffer, sizeof buffer)) > 0 && (size_t)count <= most) {
        text_append(contents, buffer, (size_t)count);
        most -= (size_t)count;
    }
    int error = count < 0 ? errno : 0;
    close(fd);
    return count > 0 ? EFBIG : error;
}

void write_files(const struct output *outputs, size_t count, int status)
{
    struct diag diag = {0};
    if (outputs_write(outputs, count, &diag))
        return;
    tool_fail(status, "%s", diag_first_error(&diag)->text);
}
