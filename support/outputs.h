/* Writing files whole or not at all. The path "-" is standard output. */
#ifndef IOC_SUPPORT_OUTPUTS_H
#define IOC_SUPPORT_OUTPUTS_H

#include "support/arena.h"
#include "support/diag.h"

struct output {
    const char *path; /* NULL if it is not wanted */
    const struct text *contents;
};

/* Replaces no file until all have been written. Returns false after reporting to `diag`. */
bool outputs_write(const struct output *outputs, size_t count, struct diag *diag);

/* Removes the temporary files of a write that is under way. Safe in a signal handler. */
void outputs_abandon(void);

bool output_is_stdout(const char *path);

/* Whether it is written in place, as a device or a pipe is. */
bool output_is_stream(const char *path);

/* Whether both paths lead to one regular file, which need not exist yet. */
bool output_collides(const char *path, const char *other);

/* Makes the folders that lead to `path`, which is relative to the descriptor `base`. Using the path
 * shows any failure. */
void output_make_folders(int base, const char *path, unsigned mode);

/* Returns 0 or an errno value. */
int output_write_all(int fd, const struct text *contents);

#endif
