/* The input is a process's list of control groups, a zero byte, and its list of mounts. */
#include "support/quota.h"
#include "tests/fuzz/fuzz.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void put(char *path, const char *folder, const char *name, const void *data, size_t size)
{
    (void)sprintf(path, "%s/%s", folder, name);
    FILE *file = fopen(path, "wb");
    bool is_written = file && fwrite(data, 1, size, file) == size && fclose(file) == 0;
    assert(is_written);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char folder[] = "/tmp/ioc-fuzz-XXXXXX", groups[64], mounts[64];
    bool is_made = mkdtemp(folder);
    assert(is_made);
    size_t first = strnlen((const char *)data, size), rest = first + (first < size);
    put(groups, folder, "cgroup", data, first);
    put(mounts, folder, "mountinfo", data + rest, size - rest);
    unsigned count = quota_limit(folder, 8);
    unlink(groups);
    unlink(mounts);
    rmdir(folder);
    assert(count >= 1 && count <= 8);
    return 0;
}
