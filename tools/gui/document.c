#include "tools/gui/document.h"

#include "support/outputs.h"
#include "tools/common/files.h"
#include "tools/common/options.h"
#include "tools/gui/guard.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct version {
    char tag[48];
};

/* What is on disk now. */
struct snapshot {
    const char *problem; /* NULL if the rest is known */
    bool exists;
    struct stat status;
    struct text bytes;
    struct version version;
};

/* A hash (FNV-1a), since two changes can fall within one tick of a file's clock. */
static struct version version_of(const struct text *bytes)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < bytes->length; i++)
        hash = (hash ^ (unsigned char)bytes->bytes[i]) * 0x100000001b3;
    struct version version;
    (void)snprintf(version.tag, sizeof version.tag, "\"%zu-%" PRIx64 "\"", bytes->length, hash);
    return version;
}

/* A link that has appeared since the start could lead to a file that the user never gave us. */
static const char *check_folder(const char *target)
{
    char copy[PATH_MAX], real[PATH_MAX];
    (void)snprintf(copy, sizeof copy, "%s", target);
    const char *folder = dirname(copy);
    if (!realpath(folder, real))
        return strerror(errno);
    return strcmp(real, folder) == 0 ? NULL : "its folder has become a symbolic link";
}

static const char *read_bytes(const char *target, struct snapshot *disk)
{
    if (lstat(target, &disk->status) != 0)
        return errno == ENOENT ? NULL : strerror(errno);
    if (S_ISLNK(disk->status.st_mode))
        return "it is a symbolic link that led to no file at the start";
    if (!S_ISREG(disk->status.st_mode))
        return "it is not a regular file";
    int error = append_file(target, (size_t)MOST_SOURCE_MIB << 20, &disk->bytes);
    disk->exists = true;
    disk->version = version_of(&disk->bytes);
    return error ? strerror(error) : NULL;
}

/* The caller frees the bytes in any case. */
static struct snapshot look_at(const char *target)
{
    struct snapshot disk = {.problem = check_folder(target), .version = {"\"missing\""}};
    if (!disk.problem)
        disk.problem = read_bytes(target, &disk);
    return disk;
}

static bool locate(const char *path, struct arena *arena, struct document *document)
{
    char real[PATH_MAX];
    if (!realpath(dirname(arena_strdup(arena, path)), real))
        return false;
    document->folder = arena_strdup(arena, real);
    document->name = basename(arena_strdup(arena, path));
    const char *named = arena_format(arena, "%s/%s", real, document->name);
    document->target = realpath(named, real) ? arena_strdup(arena, real) : named;
    return true;
}

bool document_find_included(const char *path, struct arena *arena, struct document *document)
{
    static const char *const suffixes[] = {".h", ".hpp", ".clh", ".inc", ".inl", ".cl", ".clcpp"};
    if (!locate(path, arena, document))
        return false;
    const char *suffix = strrchr(document->target, '.');
    document->is_writable = false;
    for (size_t i = 0; suffix && i < COUNT_OF(suffixes); i++)
        document->is_writable |= strcasecmp(suffix, suffixes[i]) == 0;
    return true;
}

struct stamp document_stamp(const struct document *document)
{
    struct stamp stamp = {"missing"};
    struct stat status;
    if (lstat(document->target, &status) == 0)
        (void)snprintf(stamp.text, sizeof stamp.text, "%jx-%jx-%jx.%lx", (uintmax_t)status.st_ino,
                       (uintmax_t)status.st_size, (uintmax_t)status.st_ctim.tv_sec,
                       status.st_ctim.tv_nsec);
    return stamp;
}

struct document document_find(const char *path, struct arena *arena)
{
    struct document document = {.is_writable = true};
    if (!locate(path, arena, &document))
        tool_fail(EXIT_FAILURE, "cannot open '%s': %s", path, strerror(errno));
    struct snapshot disk = look_at(document.target);
    text_free(&disk.bytes);
    if (disk.problem)
        tool_fail(EXIT_FAILURE, "cannot open '%s': %s", path, disk.problem);
    return document;
}

static struct reply with_version(struct reply reply, struct version version)
{
    reply_add_header(&reply, MHD_HTTP_HEADER_ETAG, version.tag);
    return reply;
}

static struct reply failure(const char *verb, const struct document *document, const char *why)
{
    return reply_message(MHD_HTTP_CONFLICT, "Cannot %s %s: %s.", verb, document->name, why);
}

struct reply document_read(const struct document *document)
{
    struct snapshot disk = look_at(document->target);
    if (disk.problem) {
        text_free(&disk.bytes);
        return failure("read", document, disk.problem);
    }
    unsigned status = disk.exists ? MHD_HTTP_OK : MHD_HTTP_NO_CONTENT;
    return with_version(reply_bytes(status, "application/octet-stream", &disk.bytes), disk.version);
}

/* Only root may give a file away, but its owner may keep its group. */
static void copy_permissions(int fd, const struct stat *old)
{
    bool has_group = fchown(fd, old->st_uid, old->st_gid) == 0 || fchown(fd, -1, old->st_gid) == 0;
    (void)fchmod(fd, old->st_mode & (has_group ? ALLPERMS : ACCESSPERMS & ~S_IRWXG));
}

/* Returns 0 or an errno value. A new file is left to the umask, and an old one's text is private
 * until it has its permissions. */
static int write_copy(const char *path, const struct snapshot *old, const struct text *bytes)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                  old->exists ? S_IRUSR | S_IWUSR : DEFFILEMODE);
    if (fd < 0)
        return errno;
    int error = output_write_all(fd, bytes);
    if (old->exists)
        copy_permissions(fd, &old->status);
    if (!error && fsync(fd) != 0)
        error = errno;
    return close(fd) != 0 && !error ? errno : error;
}

/* Returns a zeroed reply if the file is as the page last saw it. */
static struct reply check_version(const struct document *document, const char *version,
                                  struct snapshot *disk)
{
    *disk = look_at(document->target);
    text_free(&disk->bytes);
    if (disk->problem)
        return failure("save", document, disk->problem);
    if (disk->exists && access(document->target, W_OK) != 0)
        return failure("save", document, strerror(errno));
    if (strcmp(version, disk->version.tag) == 0)
        return (struct reply){0};
    return with_version(reply_message(MHD_HTTP_PRECONDITION_FAILED, "%s has %s.", document->name,
                                      disk->exists ? "changed on disk" : "been deleted"),
                        disk->version);
}

struct reply document_write(const struct document *document, const char *version,
                            const struct text *bytes)
{
    if (!document->is_writable)
        return failure("save", document, "it was not given to ioc-gui, nor is it named as source");
    struct snapshot disk;
    struct reply refusal = check_version(document, version, &disk);
    if (refusal.status)
        return refusal;

    struct text copy = {0};
    text_append(&copy, document->target, strrchr(document->target, '/') - document->target);
    text_format(&copy, "/.ioc-%s", token_create().digits);
    int error = write_copy(copy.bytes, &disk, bytes);
    /* Waiting for the disk may have taken long enough for another change. */
    if (!error)
        refusal = check_version(document, version, &disk);
    if (!error && !refusal.status && rename(copy.bytes, document->target) != 0)
        error = errno;
    (void)unlink(copy.bytes);
    text_free(&copy);

    if (error)
        return failure("save", document, strerror(error));
    if (refusal.status)
        return refusal;
    return with_version(reply_message(MHD_HTTP_OK, "Saved %s.", document->name), version_of(bytes));
}
