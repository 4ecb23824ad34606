/* A pack: the built programs of an application, each under the key of what it was built from.
 * docs/binary-format.md gives the bytes. These structs are those bytes, on a little-endian machine.
 */
#ifndef IOC_CONTAINER_PACK_H
#define IOC_CONTAINER_PACK_H

#include "container/container.h"
#include "container/sha256.h"

#define PACK_MAGIC "\x89IOP\r\n\x1a\n"

enum {
    PACK_FORMAT_VERSION = 1,
    PACK_MAGIC_SIZE = 8,
    PACK_ABSOLUTE = 0xffff /* the root of a header that is included by its whole path */
};

struct pack_start {
    char magic[PACK_MAGIC_SIZE];
    uint32_t version, row_count;
    uint64_t size;
    uint32_t rows_checksum, own_checksum;
};

/* The rows follow the start, in the order of their keys. Programs that differ only in their headers
 * share a key. */
struct pack_row {
    struct digest key;
    uint64_t offset;
    uint32_t size, checksum;
};

/* Its headers follow, then its targets, then its strings. A string is given as its offset in the
 * record. */
struct pack_record {
    struct digest identity; /* of the key and the headers together */
    uint32_t name, options;
    uint32_t header_count, target_count;
};

struct pack_header {
    struct digest contents;
    uint32_t root; /* 0 for the working folder, or the number of a -I from 1 */
    uint32_t name;
};

struct pack_target {
    struct digest stamp;   /* of all that the code was built from */
    uint64_t offset, size; /* of a container, in the file */
    uint32_t checksum;     /* the container's own */
    uint32_t kinds;        /* a bit for each enum container_slice_kind that the target takes */
    uint32_t name, log;
};

/* Set `memory` and `size`, or else `file`, and call pack_open(). */
struct pack {
    int file;
    const void *memory;
    uint64_t size;
    struct pack_row *rows;
    uint32_t row_count;
};

bool pack_recognise(const void *bytes, size_t size);

/* Reads only the rows. pack_close() frees those, and leaves the file open. */
enum container_status pack_open(struct pack *pack);
void pack_close(struct pack *pack);

/* The number of the first row whose key does not come before the first `size` bytes of `key`. */
uint32_t pack_find(const struct pack *pack, const struct digest *key, size_t size);

/* Each gives memory that the caller frees, after checking all of it. */
enum container_status pack_read_record(const struct pack *pack, const struct pack_row *row,
                                       struct pack_record **record);
enum container_status pack_read_code(const struct pack *pack, const struct pack_target *target,
                                     char **code);

const char *pack_status_text(enum container_status status);

static inline const struct pack_header *pack_headers(const struct pack_record *record)
{
    return (const struct pack_header *)(record + 1);
}

static inline const struct pack_target *pack_targets(const struct pack_record *record)
{
    return (const struct pack_target *)(pack_headers(record) + record->header_count);
}

static inline const char *pack_string(const struct pack_record *record, uint32_t offset)
{
    return (const char *)record + offset;
}

#endif
