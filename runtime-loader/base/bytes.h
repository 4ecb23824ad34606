/* A growing run of bytes, and whole files. Nothing here exits when memory runs out. */
#ifndef IOC_RUNTIME_BASE_BYTES_H
#define IOC_RUNTIME_BASE_BYTES_H

#include <stdbool.h>
#include <stddef.h>

/* Starts as zeros. After any append, `data` has a zero byte after its end, unless `failed`. */
struct bytes {
    char *data;
    size_t size;
    size_t capacity;
    bool failed; /* memory ran out, and every append since has done nothing */
};

void bytes_append(struct bytes *bytes, const void *data, size_t size);
void bytes_append_text(struct bytes *bytes, const char *text);
bool bytes_contain(const struct bytes *bytes, const char *text);
void bytes_free(struct bytes *bytes);

/* Both append the whole of a regular file. */
bool bytes_read_descriptor(struct bytes *bytes, int file);
bool bytes_read_file(struct bytes *bytes, const char *path);

/* The same for a file of /proc or /sys, which does not state its size. */
bool bytes_read_system_file(struct bytes *bytes, const char *path);

#endif
