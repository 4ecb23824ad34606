/* An entry is one file, named after the digest of all that is known before the build. Which headers
 * matter is known only after it, so the entry lists them, with a digest to check them against.
 */
#include "runtime-loader/source/cache.h"

#include "runtime-loader/source/cache_limit.h"
#include "runtime-loader/source/includes.h"
#include "runtime-loader/system/linux/files.h"
#include "support/standard_files.h"

#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Part of the key, so a release that changes an entry's layout never meets an older one. */
static const char layout[] = "ioc cache 1";

enum part {
    PART_HEADERS,
    PART_LOG,
    PART_BINARY,
    PART_COUNT
};

/* The parts follow this, and the digest of everything before it ends the file. */
struct entry {
    struct digest key;
    struct digest headers;
    uint64_t sizes[PART_COUNT];
};

static void add_text(struct bytes *key, const char *text)
{
    bytes_append(key, text, strlen(text) + 1);
}

static bool add_compiler(struct bytes *key, const char *compiler)
{
    struct stat status;
    if (stat(compiler, &status) != 0)
        return false;
    const int64_t identity[] = {(int64_t)status.st_ino, status.st_size,
                                status.st_mtim.tv_sec,  status.st_mtim.tv_nsec,
                                status.st_ctim.tv_sec,  status.st_ctim.tv_nsec};
    add_text(key, compiler);
    bytes_append(key, identity, sizeof identity);
    return true;
}

static void add_environment(struct bytes *key)
{
    static const char *const starts[] = {"CL_CONFIG_", "IOC_SCHEDULE=", "IOC_GPU_FORMS="};
    for (char **variable = environ; variable && *variable; variable++)
        for (size_t i = 0; i < sizeof starts / sizeof starts[0]; i++)
            if (strncmp(*variable, starts[i], strlen(starts[i])) == 0)
                add_text(key, *variable);
    add_text(key, "");
}

/* Headers are looked for in the working folder, and debug information names it. */
static bool add_working_folder(struct bytes *key, const struct compilation *job)
{
    char folder[PATH_MAX] = "";
    bool matters = bytes_contain(job->input, "include") || strstr(job->options, "-include") ||
                   strstr(job->options, "-g");
    if (matters && !getcwd(folder, sizeof folder))
        return false;
    add_text(key, folder);
    return true;
}

static bool compute_key(const struct compilation *job, const char *compiler, struct digest *digest)
{
    struct bytes key = {0};
    add_text(&key, layout);
    for (int i = 0; i < TARGET_OPTION_COUNT; i++)
        add_text(&key, job->target[i] ? job->target[i] : "");
    add_text(&key, job->step == STEP_BUILD ? "build" : "compile");
    add_text(&key, job->constants ? job->constants : "");
    add_text(&key, job->known ? job->known : "");
    add_text(&key, job->options);
    add_environment(&key);
    bool is_known = add_compiler(&key, compiler) && add_working_folder(&key, job);
    bytes_append(&key, job->input->data, job->input->size);

    is_known = is_known && !key.failed && !includes_text_is_volatile(&key);
    *digest = sha256(key.data, key.size);
    bytes_free(&key);
    return is_known;
}

/* Sets the slot's path from its key, with a name of `digits` digits. */
static bool locate(struct cache_slot *slot, int digits)
{
    const char *root = secure_getenv("XDG_CACHE_HOME"), *below = "ioc";
    if (!root || root[0] != '/') {
        root = secure_getenv("HOME");
        below = ".cache/ioc";
    }
    if (!root || root[0] != '/')
        return false;

    char name[2 * sizeof slot->key.bytes + 1];
    for (size_t i = 0; i < sizeof slot->key.bytes; i++)
        (void)snprintf(name + 2 * i, 3, "%02x", slot->key.bytes[i]);
    int length = snprintf(slot->path, sizeof slot->path, "%s/%s/%.*s", root, below, digits, name);
    return length < (int)sizeof slot->path;
}

bool cache_find_slot(const struct compilation *job, const char *compiler, struct cache_slot *slot)
{
    const char *setting = getenv("IOC_CACHE");
    if ((setting && strcmp(setting, "0") == 0) || job->file_count > 0)
        return false;
    clock_gettime(CLOCK_REALTIME, &slot->opened);
    return compute_key(job, compiler, &slot->key) && locate(slot, CACHE_ENTRY_DIGITS);
}

static bool are_equal(struct digest a, const void *b)
{
    return memcmp(a.bytes, b, sizeof a.bytes) == 0;
}

static bool parse_entry(const struct bytes *file, struct entry *entry,
                        struct bytes *const parts[PART_COUNT])
{
    if (file->size < sizeof *entry + sizeof(struct digest))
        return false;
    size_t end = file->size - sizeof(struct digest), next = sizeof *entry;
    if (!are_equal(sha256(file->data, end), file->data + end))
        return false;
    memcpy(entry, file->data, sizeof *entry);
    for (int i = 0; i < PART_COUNT; i++) {
        if (entry->sizes[i] > end - next)
            return false;
        bytes_append(parts[i], file->data + next, entry->sizes[i]);
        if (parts[i]->failed)
            return false;
        next += entry->sizes[i];
    }
    return true;
}

bool cache_load(const struct cache_slot *slot, struct compilation *job)
{
    struct bytes file = {0}, headers = {0};
    struct bytes *const parts[PART_COUNT] = {&headers, &job->log, &job->binary};
    struct entry entry;
    struct digest now;
    bool is_hit = bytes_read_file(&file, slot->path) && parse_entry(&file, &entry, parts) &&
                  are_equal(entry.key, &slot->key) &&
                  includes_digest(&headers, job->options, slot->opened, &now) &&
                  are_equal(entry.headers, &now);
    bytes_free(&file);
    bytes_free(&headers);
    if (is_hit) {
        cache_note_use(slot);
    } else {
        bytes_free(&job->log);
        bytes_free(&job->binary);
    }
    return is_hit;
}

/* Other processes see the old entry or the new one, never a part. */
static bool replace_file(const char *path, const void *data, size_t size)
{
    char temporary[PATH_MAX + 8];
    (void)snprintf(temporary, sizeof temporary, "%s.XXXXXX", path);
    file_create_parents(temporary);
    standard_files_reserve();
    int file = mkostemp(temporary, O_CLOEXEC);
    standard_files_release();
    if (file < 0)
        return false;
    bool is_written = file_write_all(file, data, size);
    if (close(file) == 0 && is_written && rename(temporary, path) == 0)
        return true;
    unlink(temporary);
    return false;
}

void cache_store(const struct cache_slot *slot, const struct compilation *job,
                 const struct bytes *depfile)
{
    struct bytes file = {0}, headers = {0};
    const struct bytes *const parts[PART_COUNT] = {&headers, &job->log, &job->binary};
    struct entry entry = {.key = slot->key};
    if (includes_read_depfile(depfile, &headers) &&
        includes_digest(&headers, job->options, slot->opened, &entry.headers)) {
        for (int i = 0; i < PART_COUNT; i++)
            entry.sizes[i] = parts[i]->size;
        bytes_append(&file, &entry, sizeof entry);
        for (int i = 0; i < PART_COUNT; i++)
            bytes_append(&file, parts[i]->data, parts[i]->size);
        struct digest seal = sha256(file.data, file.size);
        bytes_append(&file, &seal, sizeof seal);
        if (!file.failed)
            replace_file(slot->path, file.data, file.size);
        cache_note_growth(slot, file.size);
    }
    bytes_free(&file);
    bytes_free(&headers);
}

static bool file_holds(const char *path, const void *data, size_t size)
{
    struct bytes file = {0};
    bool holds = bytes_read_file(&file, path) && file.size == size &&
                 (!size || memcmp(file.data, data, size) == 0);
    bytes_free(&file);
    return holds;
}

bool cache_keep_file(const void *data, size_t size, unsigned copy, const char *name,
                     char path[PATH_MAX])
{
    struct cache_slot slot = {.key = sha256(data, size)};
    slot.key.bytes[0] ^= (unsigned char)copy;
    if (!locate(&slot, CACHE_FOLDER_DIGITS) ||
        snprintf(path, PATH_MAX, "%s/%s", slot.path, name) >= PATH_MAX)
        return false;
    if (file_holds(path, data, size)) {
        cache_note_use(&slot);
        return true;
    }
    /* First, so that a small limit does not remove what is about to be used. */
    cache_note_growth(&slot, size);
    return replace_file(path, data, size);
}
