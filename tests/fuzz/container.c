/* Whatever the reader accepts can be written, and that reads back to the same bytes. */
#include "container/container.h"
#include "container/format.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

/* Returns NULL if the bytes are refused. */
static void *rewrite(const void *bytes, size_t *size)
{
    struct container *container = NULL;
    if (container_read(bytes, *size, &container) != CONTAINER_OK)
        return NULL;
    void *written = container_write(container, size);
    container_destroy(container);
    return written;
}

static void check(const void *bytes, size_t size)
{
    void *first = rewrite(bytes, &size);
    if (!first)
        return;
    size_t second_size = size;
    void *second = rewrite(first, &second_size);
    assert(second && second_size == size && memcmp(first, second, size) == 0);
    free(first);
    free(second);
}

static void store(uint8_t *at, uint64_t value, size_t size)
{
    for (size_t i = 0; i < size; i++)
        at[i] = (uint8_t)(value >> 8 * i);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    check(data, size);
    if (size < CONTAINER_HEADER_SIZE + CONTAINER_CHECKSUM_SIZE)
        return 0;

    /* A mutation all but never leaves these two fields right. */
    uint8_t *mended = malloc(size);
    assert(mended);
    memcpy(mended, data, size);
    size_t covered = size - CONTAINER_CHECKSUM_SIZE;
    store(mended + CONTAINER_SIZE_OFFSET, size, CONTAINER_LENGTH_SIZE);
    store(mended + covered, container_checksum(mended, covered), CONTAINER_CHECKSUM_SIZE);
    check(mended, size);
    free(mended);
    return 0;
}
