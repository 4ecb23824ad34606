/* LLVM's bitcode reader trusts its input: on a damaged file it may crash, or ask for any amount of
 * memory. So it runs in a process that can be lost. */
#include "portable/input/reader.h"
#include "support/budget.h"

#include <errno.h>
#include <fcntl.h>
#include <llvm-c/ErrorHandling.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    EXTRA_MEBIBYTES = 2048,
    CPU_SECONDS = 60
};

/* What the child sends, followed by the result and then the records. */
struct reply {
    size_t result_size, records_size;
};

/* Followed by its file, text and lines in the log, each ended by a NUL and empty if it has none. */
struct sent_record {
    unsigned severity, line, column;
};

/* For the handler of fatal errors, which has no argument. Only a child sets these. */
static int reply_pipe;
static const char *input_name;

static void send_bytes(const void *bytes, size_t size)
{
    for (size_t sent = 0; sent < size;) {
        ssize_t count = write(reply_pipe, (const char *)bytes + sent, size - sent);
        if (count < 0 && errno != EINTR)
            _exit(EXIT_FAILURE);
        sent += count > 0 ? (size_t)count : 0;
    }
}

static void pack_record(const struct diag_record *record, struct text *packed)
{
    struct sent_record sent = {record->severity, record->where.line, record->where.column};
    const char *const strings[] = {record->where.file, record->text, record->in_log};
    text_append(packed, &sent, sizeof sent);
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        text_format(packed, "%s%c", strings[i] ? strings[i] : "", '\0');
}

static _Noreturn void finish(const struct text *result, const struct diag *diag)
{
    struct text records = {0};
    for (unsigned i = 0; i < diag->records.count; i++)
        pack_record(&diag->records.items[i], &records);
    struct reply reply = {result->length, records.length};
    send_bytes(&reply, sizeof reply);
    send_bytes(result->bytes, result->length);
    send_bytes(records.bytes, records.length);
    _exit(EXIT_SUCCESS);
}

static void on_fatal_error(const char *reason)
{
    struct diag diag = {0};
    diag_error(&diag, NOWHERE, "'%s' is damaged: %s", input_name, reason);
    finish(&(struct text){0}, &diag);
}

static void become_child(int pipe_end, const char *name)
{
    reply_pipe = pipe_end;
    input_name = name;
    LLVMInstallFatalErrorHandler(on_fatal_error);
    (void)setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    (void)budget_begin(EXTRA_MEBIBYTES, CPU_SECONDS);
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere >= 0 && pipe_end != STDERR_FILENO)
        dup2(nowhere, STDERR_FILENO);
}

static void receive(int pipe_end, struct text *received)
{
    char buffer[1 << 14];
    for (;;) {
        ssize_t count = read(pipe_end, buffer, sizeof buffer);
        if (count > 0)
            text_append(received, buffer, (size_t)count);
        else if (count == 0 || errno != EINTR)
            return;
    }
}

/* A child with damaged memory may send anything. There is a NUL at `end`. */
static void unpack_records(const char *at, const char *end, struct diag *diag)
{
    for (struct sent_record sent; (size_t)(end - at) > sizeof sent;) {
        memcpy(&sent, at, sizeof sent);
        at += sizeof sent;
        struct diag_record record = {sent.severity < DIAG_ADVICE ? sent.severity : DIAG_ERROR,
                                     .where = {NULL, sent.line, sent.column}, .text = ""};
        const char **strings[] = {&record.where.file, &record.text, &record.in_log};
        for (size_t i = 0; i < COUNT_OF(strings) && at < end; i++) {
            *strings[i] = *at ? at : *strings[i];
            at += strnlen(at, (size_t)(end - at) - 1) + 1;
        }
        diag_add(diag, record);
    }
}

static bool unpack(const struct text *received, const char *name, struct text *result,
                   struct diag *diag)
{
    struct reply reply = {0};
    if (received->length >= sizeof reply)
        memcpy(&reply, received->bytes, sizeof reply);
    if (received->length != sizeof reply + reply.result_size + reply.records_size) {
        diag_error(diag, NOWHERE, "'%s' is damaged: LLVM could not finish reading it", name);
        return false;
    }
    const char *texts = received->bytes + sizeof reply;
    text_append(result, texts, reply.result_size);
    unsigned errors = diag->errors;
    unpack_records(texts + reply.result_size, received->bytes + received->length, diag);
    return diag->errors == errors;
}

bool input_isolate(void (*work)(const void *argument, struct text *result, struct diag *diag),
                   const void *argument, const char *name, struct text *result, struct diag *diag)
{
    int ends[2] = {-1, -1};
    pid_t child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (child == 0) {
        close(ends[0]);
        become_child(ends[1], name);
        struct text own_result = {0};
        struct diag own_diag = {0};
        work(argument, &own_result, &own_diag);
        finish(&own_result, &own_diag);
    }
    if (child < 0)
        diag_error(diag, NOWHERE, "cannot start a process to read '%s': %s", name, strerror(errno));
    if (ends[0] < 0)
        return false;

    struct text received = {0};
    close(ends[1]);
    receive(ends[0], &received);
    close(ends[0]);
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    bool ok = child > 0 && unpack(&received, name, result, diag);
    text_free(&received);
    return ok;
}
