/* Nothing is locked. If processes trim at once, or one removes what another is reading or writing,
 * the worst that follows is a miss.
 */
#include "runtime-loader/source/cache_limit.h"

#include "support/standard_files.h"

#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    DEFAULT_LIMIT = 512 << 20,
    /* A trim leaves this fraction of the limit free, */
    HEADROOM_DIVISOR = 8,
    /* and on average comes each time that this fraction has been added. */
    TRIM_DIVISOR = 128
};

struct file {
    char name[CACHE_ENTRY_DIGITS + sizeof ".XXXXXX"];
    struct timespec used;
    uint64_t size;
};

/* The power of two that a suffix stands for, or -1. */
static int shift_of(const char *suffix)
{
    static const char *const suffixes[] = {"", "K", "M", "G", "T"};
    for (int i = 0; i < (int)(sizeof suffixes / sizeof suffixes[0]); i++) {
        if (strcasecmp(suffix, suffixes[i]) == 0)
            return 10 * i;
    }
    return -1;
}

static uint64_t read_limit(void)
{
    const char *text = getenv("IOC_CACHE_SIZE");
    if (!text || !text[0])
        return DEFAULT_LIMIT;
    char *rest;
    uint64_t number = strtoull(text, &rest, 10);
    int shift = shift_of(rest);
    if (text[0] >= '0' && text[0] <= '9' && shift >= 0 && number <= UINT64_MAX >> shift)
        return number << shift;
    (void)fprintf(stderr, "ioc: ignoring IOC_CACHE_SIZE=%s: use a size such as 200M or 2G\n", text);
    return DEFAULT_LIMIT;
}

/* An entry that cache_keep_file() made is a folder. */
static uint64_t size_of(int parent, const char *name, const struct stat *status)
{
    uint64_t size = (uint64_t)status->st_size;
    struct dirent **entries = NULL;
    int folder = S_ISDIR(status->st_mode) ? openat(parent, name, O_RDONLY | O_CLOEXEC) : -1;
    for (int i = folder < 0 ? 0 : scandirat(folder, ".", &entries, NULL, NULL); i-- > 0;) {
        const char *inner = entries[i]->d_name;
        struct stat inner_status;
        if (inner[strspn(inner, ".")] &&
            fstatat(folder, inner, &inner_status, AT_SYMLINK_NOFOLLOW) == 0)
            size += size_of(folder, inner, &inner_status);
        free(entries[i]);
    }
    free(entries);
    if (folder >= 0)
        close(folder);
    return size;
}

/* Lists the entries, and what killed processes left half written. Returns their total size. */
static uint64_t list_files(DIR *folder, int descriptor, struct bytes *files)
{
    uint64_t total = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        struct file file;
        struct stat status;
        size_t length = strlen(entry->d_name), digits = strspn(entry->d_name, "0123456789abcdef");
        if ((digits != CACHE_ENTRY_DIGITS && digits != CACHE_FOLDER_DIGITS) ||
            length >= sizeof file.name ||
            fstatat(descriptor, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        file = (struct file){.used = status.st_mtim,
                             .size = size_of(descriptor, entry->d_name, &status)};
        memcpy(file.name, entry->d_name, length + 1);
        bytes_append(files, &file, sizeof file);
        total += file.size;
    }
    return total;
}

static int compare_use(const void *left, const void *right)
{
    struct timespec a = ((const struct file *)left)->used, b = ((const struct file *)right)->used;
    if (a.tv_sec != b.tv_sec)
        return a.tv_sec < b.tv_sec ? -1 : 1;
    return (a.tv_nsec > b.tv_nsec) - (a.tv_nsec < b.tv_nsec);
}

static int remove_file(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status;
    (void)type;
    (void)place;
    (void)remove(path);
    return 0;
}

static void trim(const char *path, uint64_t target)
{
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return;
    DIR *folder = fdopendir(descriptor);
    if (!folder) {
        close(descriptor);
        return;
    }
    struct bytes list = {0};
    uint64_t total = list_files(folder, descriptor, &list);
    struct file *files = (struct file *)list.data;
    size_t count = list.failed || total <= target ? 0 : list.size / sizeof *files;
    if (count)
        qsort(files, count, sizeof *files, compare_use);
    for (size_t i = 0; i < count && total > target; i++) {
        char entry[PATH_MAX];
        if (snprintf(entry, sizeof entry, "%s%s", path, files[i].name) < (int)sizeof entry)
            nftw(entry, remove_file, 8, FTW_DEPTH | FTW_PHYS);
        total -= files[i].size;
    }
    bytes_free(&list);
    closedir(folder);
}

/* Many file systems are mounted not to record reading, so the time of change stands in. */
void cache_note_use(const struct cache_slot *slot)
{
    utimensat(AT_FDCWD, slot->path, NULL, 0);
}

/* Listing a large cache takes as long as a small build. So the key, which is as good as random,
 * decides which builds do it, and no count need be shared between processes. */
void cache_note_growth(const struct cache_slot *slot, size_t size)
{
    uint64_t limit = read_limit(), lot;
    memcpy(&lot, slot->key.bytes, sizeof lot);
    uint64_t interval = limit / TRIM_DIVISOR;
    if (interval > 0 && lot % interval >= size)
        return;
    char folder[PATH_MAX];
    (void)snprintf(folder, sizeof folder, "%.*s", (int)(strrchr(slot->path, '/') + 1 - slot->path),
                   slot->path);
    standard_files_reserve();
    trim(folder, limit - limit / HEADROOM_DIVISOR);
    standard_files_release();
}
