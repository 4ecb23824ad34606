/* A run of a program, as the command rebuilds it from the logs and then writes it out. Times are
 * nanoseconds since the first traced process began to use OpenCL. */
#ifndef IOC_TOOLS_TRACE_TRACE_H
#define IOC_TOOLS_TRACE_TRACE_H

#include "support/map.h"
#include "support/text.h"
#include "tools/trace/record.h"

#include <stdio.h>

enum {
    NONE = -1 /* for an index or a time */
};

/* Each distinct text is kept once. */
struct string {
    const char *text;
    const char *json; /* in quotes, valid UTF-8, and safe inside a script element */
    unsigned index;
};

struct process {
    const struct string *name;
    int pid;
};

struct thread {
    unsigned process, id;
};

struct property {
    const struct string *name, *value;
};

struct kernel_argument {
    const char *name, *type; /* NULL if the driver does not tell */
    const struct string *value;
    struct object *object;
};

/* A kernel's argument that a memory object was passed as. */
struct use {
    const struct object *kernel; /* NULL if there is none */
    unsigned argument;
};

struct object {
    enum kind kind;
    unsigned index, process;
    const struct string *label; /* such as buffer#3 */
    const struct string *name;  /* of a platform, device or kernel; may be NULL */
    uint64_t address;
    struct object *parent;
    int created, released; /* calls */
    int references;        /* the program's */
    bool lent;             /* the driver has handed it out again since its release */
    bool called_back;      /* a callback may use it after its release */
    LIST(struct property) properties;
    LIST(struct kernel_argument) arguments;
    struct use use;            /* of a memory object, by the last launch */
    int last_snapshot;         /* of a memory object */
    struct timeline *timeline; /* of a queue */
    unsigned unfinished;       /* a queue's commands */
};

struct traced_call {
    enum api_id function;
    unsigned thread;
    int64_t start, duration; /* the duration is NONE if it never returned */
    const struct string *result;
    const struct string **values;    /* one for each parameter */
    const char *words;               /* the raw arguments */
    struct object *subject, *second; /* the object that is the first of them, and the next one */
    int command;
    bool failed;
    bool dropped; /* a reference to its subject */
};

enum command_state {
    COMMAND_UNFINISHED,
    COMMAND_REFUSED,
    COMMAND_FAILED,
    COMMAND_UNTIMED,
    COMMAND_TIMED
};

struct command {
    unsigned call;
    struct object *queue;
    const struct string *name;
    const struct string *arguments; /* of a kernel; NULL for any other command */
    enum command_state state;
    int64_t at[MOMENT_COUNT];
    unsigned lane;
};

/* A row of the timeline. A queue has as many as it has commands that run at once. */
struct lane {
    const struct object *queue;
    const struct string *name;
    int64_t busy_until;
};

enum problem_kind {
    PROBLEM_FAILED_CALL,
    PROBLEM_FAILED_COMMAND,
    PROBLEM_USE_AFTER_RELEASE,
    PROBLEM_LEAK,
    PROBLEM_UNFINISHED,
    PROBLEM_KIND_COUNT
};

struct problem {
    enum problem_kind kind;
    unsigned call;
    const struct string *message;
};

struct snapshot {
    unsigned call;
    const struct object *object;
    struct contents_shape shape;
    const struct string *format;
    struct use use;
    unsigned blob;
};

struct kernel_total {
    const struct string *name;
    unsigned runs;
    int64_t total, least, most;
};

/* Set `strings.arena` to `&arena` and leave the rest zero to make an empty one. */
struct trace {
    struct arena arena;
    struct map strings;
    LIST(const struct string *) string_list;
    const struct string *title, *ending;
    uint64_t origin;
    const char *untraced; /* the first extension function that the program looked up */
    LIST(const struct string *) warnings;
    LIST(struct process) processes;
    LIST(struct thread) threads;
    LIST(struct traced_call) calls;
    LIST(struct object *) objects;
    unsigned kind_counts[KIND_COUNT];
    LIST(struct command) commands;
    LIST(struct lane) lanes;
    LIST(struct problem) problems;
    LIST(struct snapshot) snapshots;
    LIST(struct piece) blobs;
    LIST(struct kernel_total) kernels; /* the slowest first */
};

extern const char *const kind_names[KIND_COUNT];
extern const char *const problem_names[PROBLEM_KIND_COUNT];
extern const char *const command_state_names[];

/* strings.c */
const struct string *intern(struct trace *trace, const char *text);
const struct string *intern_format(struct trace *trace, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* logs.c. Reading ends the process if the folder cannot be listed. */
void logs_read(struct trace *trace, const char *folder);
void logs_remove(const char *folder);

/* timeline.c: puts commands on the host's clock and into lanes. */
void timeline_arrange(struct trace *trace);

/* summary.c */
void summary_add_up(struct trace *trace);
void summary_write(const struct trace *trace, FILE *file);

void chrome_write(const struct trace *trace, FILE *file);
void page_write(const struct trace *trace, FILE *file);

#endif
