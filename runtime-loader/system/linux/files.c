#include "runtime-loader/system/linux/files.h"

#include "support/standard_files.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

const char path_separator[] = ":";

int file_open(const char *path, int flags)
{
    standard_files_reserve();
    int file = open(path, O_RDONLY | O_CLOEXEC | flags);
    standard_files_release();
    return file;
}

void file_create_parents(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
}

bool file_write_all(int file, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = pwrite(file, (const char *)data + done, size - done, (off_t)done);
        if (count < 0 && errno == EINTR)
            continue;
        if (count <= 0)
            return false;
        done += count;
    }
    return true;
}

int memory_file_create(const char *name, const void *data, size_t size)
{
    standard_files_reserve();
    int file = memfd_create(name, MFD_CLOEXEC);
    standard_files_release();
    if (file < 0 || file_write_all(file, data, size))
        return file;
    int error = errno;
    close(file);
    errno = error;
    return -1;
}
