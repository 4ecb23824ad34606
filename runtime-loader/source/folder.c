#include "runtime-loader/source/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum {
    AMPLE_ROOM = 64 << 20
};

static bool has_room(const char *path, uint64_t size)
{
    struct statvfs disk;
    return statvfs(path, &disk) != 0 || disk.f_blocks == 0 || disk.f_bavail * disk.f_frsize >= size;
}

static bool create_with_room(char path[PATH_MAX], uint64_t size)
{
    const char *const parents[] = {secure_getenv("TMPDIR"), "/tmp", "/dev/shm"};
    for (size_t i = 0; i < sizeof parents / sizeof parents[0]; i++) {
        if (!parents[i] || parents[i][0] != '/' || strpbrk(parents[i], ",\"'\\ \t\n\v\f\r"))
            continue;
        (void)snprintf(path, PATH_MAX, "%s/ioc-XXXXXX", parents[i]);
        if (has_room(parents[i], size) && mkdtemp(path))
            return true;
    }
    return false;
}

/* One full disk need not stop a build. */
bool folder_create(char path[PATH_MAX])
{
    return create_with_room(path, AMPLE_ROOM) || create_with_room(path, 0);
}

bool folder_add_file(const char *folder, const char *name, const struct bytes *contents)
{
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path) {
        errno = ENAMETOOLONG;
        return false;
    }
    file_create_parents(path);
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0)
        return errno == EEXIST;
    bool is_written = file_write_all(file, contents->data, contents->size);
    return close(file) == 0 && is_written;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status;
    (void)type;
    (void)place;
    (void)remove(path);
    return 0;
}

void folder_remove(const char *path)
{
    nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}
