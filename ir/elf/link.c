#include "ir/elf/link.h"

#include "ir/elf/lld_bridge.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef LIST(const char *) elf_args;

struct linker {
    const char *start[3]; /* of the command line */
    const char *output;   /* the option, which the path is joined to */
};

/* LLD opens its files by name. Returns the descriptor, or -1 after reporting. */
static int open_memory_file(struct elf_input input, struct diag *diag)
{
    int fd = memfd_create("ioc", MFD_CLOEXEC);
    bool ok = fd >= 0;
    for (size_t done = 0; ok && done < input.size;) {
        ssize_t count = write(fd, input.bytes + done, input.size - done);
        ok = count > 0;
        done += (size_t)count;
    }
    if (ok)
        return fd;
    diag_error(diag, NOWHERE, "cannot pass a file to the linker: %s", strerror(errno));
    if (fd >= 0)
        close(fd);
    return -1;
}

struct reader {
    int fd;
    struct text *result;
};

static void *read_to_end(void *argument)
{
    struct reader *reader = argument;
    char block[1 << 16];
    for (;;) {
        ssize_t count = read(reader->fd, block, sizeof block);
        if (count > 0)
            text_append(reader->result, block, (size_t)count);
        else if (count == 0 || errno != EINTR)
            return NULL;
    }
}

static void report_link_error(void *diag, const char *message)
{
    diag_error(diag, NOWHERE, "cannot link the program: %s", message);
}

static bool link_to_pipe(struct arena *arena, elf_args args, const char *output, int fd,
                         struct diag *diag)
{
    LIST_PUSH(arena, args, arena_format(arena, "%s/proc/self/fd/%d", output, fd));
    return lld_bridge_link(args.items, args.count, report_link_error, diag);
}

/* The output comes through a pipe, since LLD would try to replace any regular file with a new
 * one. */
static bool run_linker(struct arena *arena, elf_args args, const char *output, struct text *result,
                       struct diag *diag)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        report_link_error(diag, strerror(errno));
        return false;
    }
    struct reader reader = {ends[0], result};
    pthread_t thread;
    int error = pthread_create(&thread, NULL, read_to_end, &reader);
    bool ok = !error && link_to_pipe(arena, args, output, ends[1], diag);
    close(ends[1]);
    if (error)
        report_link_error(diag, strerror(error));
    else
        pthread_join(thread, NULL);
    close(ends[0]);
    return ok;
}

static bool link_shared(const struct linker *linker, const char *const *options,
                        const struct elf_input *inputs, unsigned count, struct text *result,
                        struct diag *diag)
{
    struct arena arena = {0};
    elf_args args = {0};
    for (size_t i = 0; i < COUNT_OF(linker->start); i++)
        LIST_PUSH(&arena, args, linker->start[i]);
    for (; *options; options++)
        LIST_PUSH(&arena, args, *options);
    /* LLD wants at least one file, and takes an empty one for a script. */
    if (!count)
        LIST_PUSH(&arena, args, "/dev/null");

    int *fds = ARENA_NEW(&arena, int, count);
    unsigned opened = 0;
    for (; opened < count; opened++) {
        fds[opened] = open_memory_file(inputs[opened], diag);
        if (fds[opened] < 0)
            break;
        LIST_PUSH(&arena, args, arena_format(&arena, "/proc/self/fd/%d", fds[opened]));
    }
    bool ok = opened == count && run_linker(&arena, args, linker->output, result, diag);
    while (opened)
        close(fds[--opened]);
    arena_free(&arena);
    return ok;
}

bool elf_link_shared(const char *const *options, const struct elf_input *inputs, unsigned count,
                     struct text *result, struct diag *diag)
{
    static const struct linker linker = {{"ld.lld", "-shared", "--threads=1"}, "--output="};
    return link_shared(&linker, options, inputs, count, result, diag);
}

bool coff_link_shared(const char *const *options, const struct elf_input *inputs, unsigned count,
                      struct text *result, struct diag *diag)
{
    static const struct linker linker = {{"lld-link", "-dll", "-threads:1"}, "-out:"};
    return link_shared(&linker, options, inputs, count, result, diag);
}
