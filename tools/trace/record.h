/* What the layer writes and the command reads.
 *
 * Each traced process has one file in a private folder: a header, then from LOG_START its records,
 * in the order in which they happened. A record is followed by its pieces, each a 32-bit size and
 * that many bytes. Both ends come from one build, so the format may change freely. */
#ifndef IOC_TOOLS_TRACE_RECORD_H
#define IOC_TOOLS_TRACE_RECORD_H

#include "tools/trace/api.h"

#include <stdatomic.h>
#include <time.h>

/* How the command instructs the layer. */
#define TRACE_FOLDER "IOC_TRACE_FOLDER"
#define TRACE_CONTENTS_EACH "IOC_TRACE_CONTENTS_EACH"
#define TRACE_CONTENTS_TOTAL "IOC_TRACE_CONTENTS_TOTAL"

#define LOG_MAGIC "ioc-trace " IOC_VERSION
#define LOG_PREFIX "process-"

enum {
    LOG_START = 1 << 16, /* a multiple of any page size */
    MOST_PIECES = API_MOST_PARAMETERS + 2
};

struct log_header {
    char magic[32];
    char name[64];
    uint64_t started;
    _Atomic uint64_t length; /* of the records that are whole */
    int32_t pid;
    int32_t error; /* the errno that ended the recording early, or 0 */
    bool exited;   /* through exit, so that it had the chance to release its objects */
    bool contents_cut;
};

enum record_type {
    /* A call begins. Pieces: the arguments as words, then what each API_IN parameter points to. */
    RECORD_ENTER,
    /* It returns. Pieces: struct outcome, then what each API_OUT parameter points to. */
    RECORD_LEAVE,
    /* The answer to a query of our own. Pieces: struct fact, the answer. */
    RECORD_FACT,
    /* A command has ended. Pieces: struct command_times. */
    RECORD_COMMAND,
    /* A memory object after a command. Pieces: struct contents_shape, the bytes. */
    RECORD_CONTENTS
};

struct record {
    uint8_t type, piece_count;
    uint16_t function;
    uint32_t thread;
    uint64_t call; /* calls are numbered from 0 in the order of their RECORD_ENTER */
    uint64_t time;
};

struct piece {
    const void *bytes;
    size_t size;
};

struct outcome {
    uint64_t result;
    int64_t status;
    uint64_t started; /* later than RECORD_ENTER, by the time that it took to write that */
};

struct fact {
    uint64_t handle;
    uint64_t query;
    uint64_t detail; /* the device of a build, or the index of a kernel's argument */
};

enum moment {
    QUEUED,
    SUBMITTED,
    STARTED,
    ENDED,
    MOMENT_COUNT
};

struct command_times {
    uint64_t at[MOMENT_COUNT]; /* on the device's clock */
    int32_t status;
    uint32_t timed;
};

struct contents_shape {
    uint64_t handle;
    uint64_t whole_size;
    uint64_t region[3]; /* the pixels that were kept; zero for a buffer */
    cl_image_format format;
};

static inline uint64_t trace_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

#endif
