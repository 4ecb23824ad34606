/* Running an outside tool. No shell is involved, and all of this is safe on several threads. */
#ifndef IOC_SUPPORT_PROCESS_H
#define IOC_SUPPORT_PROCESS_H

#include "support/arena.h"
#include "support/diag.h"

#include <sys/types.h>

/* Returns the full path of the program `name` on PATH, or NULL. */
const char *process_find(struct arena *arena, const char *name);

struct process {
    const char *path;
    const char *const *args;        /* ends with NULL; the first names the tool, in messages too */
    const char *folder;             /* its working folder and TMPDIR; NULL to share ours */
    const struct text *input;       /* its standard input; NULL for none */
    const char *const *environment; /* "NAME=value", ending with NULL; NULL to pass on ours */
    unsigned cpu_seconds;           /* if not 0, it is stopped after this much processor time */
};

/* The texts are never NULL after process_run, and are freed by process_result_free. */
struct process_result {
    struct text output, errors;
    int status;
};

/* Runs the tool to its end. Returns true if it exited, with any status. Returns false after
 * reporting if it could not start or was killed. */
bool process_run(const struct process *process, struct process_result *result, struct diag *diag);
void process_result_free(struct process_result *result);

/* A file in memory for a child to write to. Returns -1 on failure. */
int process_channel_open(void);
/* Appends all that was written to it. */
bool process_channel_read(int fd, struct text *result);

/* A private folder for a tool's files. It is removed even if this process is killed. */
struct process_folder {
    const char *path;
    pid_t cleaner;
    int lifeline;
};

/* Each returns false after reporting. `name` is relative to the folder. */
bool process_folder_create(struct process_folder *folder, struct arena *arena, struct diag *diag);
bool process_folder_write(const struct process_folder *folder, const char *name, const void *bytes,
                          size_t size, struct diag *diag);
/* Appends to `result`. `diag` may be NULL for a file that need not exist. */
bool process_folder_read(const struct process_folder *folder, const char *name, struct text *result,
                         struct diag *diag);
/* Does nothing to a zeroed folder, or one that could not be created. */
void process_folder_remove(struct process_folder *folder);

#endif
