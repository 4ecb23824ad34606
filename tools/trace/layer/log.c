/* This process's log. It is a shared mapping of a file, so that a record costs no system call and
 * is still there after any crash. */
#include "support/standard_files.h"
#include "tools/trace/layer/layer.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    WINDOW_SIZE = 1 << 18
};

static char *log_folder;
static _Thread_local uint32_t thread_id;

static struct log {
    pthread_mutex_t lock;
    bool opened;
    char path[PATH_MAX];
    struct log_header *header; /* NULL if the file could not be made */
    char *window;              /* the part of the file where the next byte goes */
    uint64_t length, calls;
} this_log = {.lock = BRIEF_LOCK};

/* Claims the space first: a full disk or a file size limit would otherwise send a signal. Returns
 * an errno. */
static int reserve(int file, off_t offset, off_t size)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && (rlim_t)(offset + size) > limit.rlim_cur)
        return EFBIG;
    return posix_fallocate(file, offset, size);
}

/* Closes `file`, since the program may close or count its descriptors. Sets errno on failure. */
static void *map_part(int file, off_t offset, off_t size)
{
    if (file < 0)
        return NULL;
    void *part = MAP_FAILED;
    int error = reserve(file, offset, size);
    if (!error) {
        part = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, offset);
        error = errno;
    }
    close(file);
    errno = error;
    return part == MAP_FAILED ? NULL : part;
}

static void open_log(void)
{
    this_log.opened = true;
    snprintf(this_log.path, sizeof this_log.path, "%s/" LOG_PREFIX "XXXXXX", log_folder);
    standard_files_reserve();
    int file = mkostemp(this_log.path, O_CLOEXEC);
    standard_files_release();
    struct log_header *header = map_part(file, 0, LOG_START);
    if (!header)
        return;
    snprintf(header->name, sizeof header->name, "%s", program_invocation_short_name);
    header->started = trace_now();
    header->pid = getpid();
    memcpy(header->magic, LOG_MAGIC, sizeof LOG_MAGIC);
    this_log.header = header;
}

static void move_window(void)
{
    if (this_log.window)
        munmap(this_log.window, WINDOW_SIZE);
    standard_files_reserve();
    int file = open(this_log.path, O_RDWR | O_CLOEXEC);
    standard_files_release();
    this_log.window = map_part(file, (off_t)(LOG_START + this_log.length), WINDOW_SIZE);
    if (this_log.window)
        madvise(this_log.window, WINDOW_SIZE, MADV_POPULATE_WRITE); /* cheaper than page faults */
    else
        this_log.header->error = errno;
}

static void append(const void *bytes, size_t size)
{
    while (size) {
        size_t offset = this_log.length % WINDOW_SIZE;
        if (offset == 0 && !this_log.header->error)
            move_window();
        if (!this_log.window)
            return;
        size_t part = smaller(size, WINDOW_SIZE - offset);
        memcpy(this_log.window + offset, bytes, part);
        this_log.length += part;
        bytes = (const char *)bytes + part;
        size -= part;
    }
}

bool log_start(const char *folder)
{
    log_folder = strdup(folder);
    if (log_folder)
        open_log();
    return this_log.header;
}

uint64_t log_write(struct record record, const struct piece *pieces, unsigned count)
{
    if (!thread_id)
        thread_id = gettid();
    record.thread = thread_id;
    record.piece_count = count;

    pthread_mutex_lock(&this_log.lock);
    if (!this_log.opened)
        open_log();
    if (record.type == RECORD_ENTER)
        record.call = this_log.calls++;
    if (this_log.header) {
        append(&record, sizeof record);
        for (unsigned i = 0; i < count; i++) {
            uint32_t size = pieces[i].size;
            append(&size, sizeof size);
            append(pieces[i].bytes, size);
        }
        if (!this_log.header->error)
            atomic_store_explicit(&this_log.header->length, this_log.length, memory_order_release);
    }
    pthread_mutex_unlock(&this_log.lock);
    return record.call;
}

void log_note_contents_cut(void)
{
    if (this_log.header)
        this_log.header->contents_cut = true;
}

/* The child gets a log of its own, if it makes a call. */
void log_after_fork(void)
{
    this_log = (struct log){.lock = BRIEF_LOCK};
    thread_id = 0;
}

__attribute__((destructor)) static void note_exit(void)
{
    if (this_log.header)
        this_log.header->exited = true;
}
