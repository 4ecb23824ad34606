#include "ioc/for_runtime.h"

#include "codegen-cpu/cpu.h"
#include "container/compiler_call.h"
#include "ioc/pack/record.h"
#include "support/outputs.h"
#include "support/process.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum {
    AMPLE_ROOM = 64 << 20,
    WATCHER_STACK_SIZE = 256 << 10
};

static void *await_death_of_host(void *unused)
{
    struct flock whole = {.l_type = F_WRLCK};
    if (fcntl(CALL_VERDICT, F_SETLKW, &whole) == 0)
        kill(-getpid(), SIGKILL);
    return unused;
}

/* The tools that we start, and theirs, stay in our process group and end with it. */
static void end_with_host(void)
{
    (void)setpgid(0, 0);
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, WATCHER_STACK_SIZE);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_t watcher;
    (void)pthread_create(&watcher, &attributes, await_death_of_host, NULL);
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static bool has_room(const char *path)
{
    struct statvfs disk;
    return access(path, W_OK | X_OK) == 0 && statvfs(path, &disk) == 0 &&
           (disk.f_blocks == 0 || disk.f_bavail * disk.f_frsize >= AMPLE_ROOM);
}

/* One full disk need not stop a build. */
static void choose_temporary_folder(void)
{
    const char *const folders[] = {getenv("TMPDIR"), "/tmp", "/dev/shm"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        if (folders[i] && has_room(folders[i])) {
            setenv("TMPDIR", folders[i], true);
            return;
        }
    }
}

/* Returns 0 or an errno. Of two inputs with one name, the first counts. */
static int write_input(const char *name, const struct text *contents)
{
    output_make_folders(CALL_INPUTS, name, S_IRWXU);
    int file =
        openat(CALL_INPUTS, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0)
        return errno == EEXIST ? 0 : errno;
    int error = output_write_all(file, contents);
    return close(file) != 0 && !error ? errno : error;
}

/* The parts point into `inputs`. */
static record_parts read_parts(struct text *inputs, struct arena *arena, struct diag *usage)
{
    record_parts parts = {0};
    if (!process_channel_read(CALL_INPUTS, inputs))
        diag_error(usage, NOWHERE, "cannot read the runtime's files: %s", strerror(errno));
    for (char *at = inputs->bytes, *end = at + inputs->length; at < end && !usage->errors;) {
        char *name = at, *after_name = name + strlen(name) + 1;
        uint64_t size;
        memcpy(&size, after_name, sizeof size);
        LIST_PUSH(arena, parts,
                  (struct record_part){name, {.bytes = after_name + sizeof size, .length = size}});
        at = after_name + sizeof size + size;
    }
    return parts;
}

static void write_inputs(record_parts parts, struct arena *arena, struct diag *usage)
{
    for (unsigned i = 0; i < parts.count && !usage->errors; i++) {
        int error = write_input(arena_strdup(arena, parts.items[i].name), &parts.items[i].contents);
        if (error)
            diag_error(usage, NOWHERE, "cannot write '" CALL_INPUTS_PATH "/%s': %s",
                       parts.items[i].name, strerror(error));
    }
}

static enum call_verdict record(const char *folder, struct arena *arena, struct diag *usage)
{
    struct text inputs = {0};
    record_parts parts = read_parts(&inputs, arena, usage);
    const char *name = usage->errors ? NULL : record_step(folder, parts, arena, usage);
    text_free(&inputs);
    return name && write(CALL_BINARY, name, strlen(name)) > 0 ? CALL_SUCCEEDED : CALL_FAILED;
}

static bool unpack_inputs(struct process_folder *folder, struct arena *arena, struct diag *usage)
{
    struct text inputs = {0};
    record_parts parts = read_parts(&inputs, arena, usage);
    if (parts.count && process_folder_create(folder, arena, usage)) {
        int opened = open(folder->path, O_PATH | O_CLOEXEC);
        if (opened < 0 || dup3(opened, CALL_INPUTS, O_CLOEXEC) < 0)
            diag_error(usage, NOWHERE, "cannot open '%s': %s", folder->path, strerror(errno));
        if (opened >= 0)
            close(opened);
        write_inputs(parts, arena, usage);
    }
    text_free(&inputs);
    return !usage->errors;
}

ir_knowns for_runtime_read_known(char ***words, struct arena *arena)
{
    ir_knowns all = {0};
    if (!**words || strncmp(**words, CALL_KNOWN, strlen(CALL_KNOWN)) != 0)
        return all;
    for (char *rest = *(*words)++ + strlen(CALL_KNOWN), *text; (text = strsep(&rest, ";"));) {
        struct ir_known known = {.kernel = strsep(&text, ",")};
        while (text) {
            char *value = NULL;
            unsigned long index = strtoul(strsep(&text, ","), &value, 10);
            if (index < COUNT_OF(known.values) && *value == '=')
                known.values[index] = (uint8_t)strtoul(value + 1, NULL, 10);
        }
        LIST_PUSH(arena, all, known);
    }
    return all;
}

static enum call_verdict build(char **words, struct arena *arena, struct diag *usage)
{
    ir_knowns known = for_runtime_read_known(&words, arena);
    struct command_line line;
    struct request request;
    if (!command_line_parse_exact(words, arena, &line, usage))
        return CALL_FAILED;
    if (!request_from_command_line(&line, arena, &request, usage))
        return line.values[OPTION_ARCH] && diag_first_error(usage)->stage == DIAG_IN_TARGETS
                   ? CALL_UNKNOWN_TARGET
                   : CALL_FAILED;
    request.is_for_runtime = true;
    request.known = known;
    request.is_known_sure = true;
    enum diag_stage cause;
    if (serve_with_cause(&request, arena, usage, &cause) == STATUS_OK)
        return CALL_SUCCEEDED;
    return cause == DIAG_IN_BUILD_OPTIONS ? CALL_BAD_OPTIONS : CALL_FAILED;
}

enum status for_runtime_serve(char **words, struct arena *arena, struct diag *usage)
{
    for (int file = CALL_BINARY; file < CALL_FILE_COUNT; file++) {
        if (fcntl(file, F_SETFD, FD_CLOEXEC) != 0) {
            diag_error(usage, NOWHERE, "only the runtime can use " CALL_OPTION);
            return STATUS_ERROR;
        }
    }
    choose_temporary_folder();
    end_with_host();
    struct process_folder folder = {0};
    unsigned char verdict = CALL_FAILED;
    if (words[0] && strncmp(words[0], CALL_RECORD, strlen(CALL_RECORD)) == 0)
        verdict = record(words[0] + strlen(CALL_RECORD), arena, usage);
    else if (unpack_inputs(&folder, arena, usage))
        verdict = build(words, arena, usage);
    process_folder_remove(&folder);
    bool is_told = write(CALL_VERDICT, &verdict, sizeof verdict) == sizeof verdict;
    return is_told && verdict == CALL_SUCCEEDED ? STATUS_OK : STATUS_ERROR;
}
