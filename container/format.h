/* What the writer and the reader of the container share. docs/binary-format.md gives the bytes. */
#ifndef IOC_CONTAINER_FORMAT_H
#define IOC_CONTAINER_FORMAT_H

#include <stddef.h>
#include <stdint.h>

/* As in PNG, the first and last four bytes expose a transfer in text mode. */
#define CONTAINER_MAGIC "\x89IOC\r\n\x1a\n"

enum {
    /* Raised only for a change that older readers would misread. Appending a field to a record
     * or adding a kind of slice is not one. */
    CONTAINER_FORMAT_VERSION = 1,
    CONTAINER_MAGIC_SIZE = 8,
    CONTAINER_SIZE_OFFSET = 12,
    CONTAINER_HEADER_SIZE = 20,
    CONTAINER_CHECKSUM_SIZE = 4,
    CONTAINER_LENGTH_SIZE = 8
};

/* The CRC-32 of zlib and PNG. */
uint32_t container_checksum(const void *bytes, size_t size);

#endif
