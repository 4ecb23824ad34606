#include "container/pack.h"

#include "container/format.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool pack_recognise(const void *bytes, size_t size)
{
    return size >= PACK_MAGIC_SIZE && memcmp(bytes, PACK_MAGIC, PACK_MAGIC_SIZE) == 0;
}

/* The file is not mapped, since one that shrank would then end the process. */
static bool read_into(const struct pack *pack, uint64_t offset, size_t size, char *to)
{
    if (pack->memory) {
        memcpy(to, (const char *)pack->memory + offset, size);
        return true;
    }
    for (size_t done = 0; done < size;) {
        ssize_t count = pread(pack->file, to + done, size - done, (off_t)(offset + done));
        if (count == 0 || (count < 0 && errno != EINTR))
            return false;
        done += count > 0 ? count : 0;
    }
    return true;
}

/* The last `unchecked` bytes are not in the checksum. A zero byte follows the result. */
static enum container_status read_part(const struct pack *pack, uint64_t offset, uint64_t size,
                                       uint32_t checksum, size_t unchecked, char **part)
{
    *part = NULL;
    if (offset > pack->size || size > pack->size - offset || size < unchecked)
        return CONTAINER_DAMAGED;
    char *bytes = malloc(size + 1);
    if (!bytes)
        return CONTAINER_NO_MEMORY;
    if (!read_into(pack, offset, size, bytes) ||
        container_checksum(bytes, size - unchecked) != checksum) {
        free(bytes);
        return CONTAINER_DAMAGED;
    }
    bytes[size] = '\0';
    *part = bytes;
    return CONTAINER_OK;
}

enum container_status pack_open(struct pack *pack)
{
    struct stat status;
    if (!pack->memory)
        pack->size = fstat(pack->file, &status) == 0 ? (uint64_t)status.st_size : 0;
    struct pack_start start = {0};
    size_t size = pack->size < sizeof start ? pack->size : sizeof start;
    if (!read_into(pack, 0, size, (char *)&start) || !pack_recognise(&start, size))
        return CONTAINER_NOT_OURS;
    if (start.own_checksum != container_checksum(&start, offsetof(struct pack_start, own_checksum)))
        return CONTAINER_DAMAGED;
    if (start.version > PACK_FORMAT_VERSION)
        return CONTAINER_TOO_NEW;
    if (start.version == 0 || start.size != pack->size)
        return CONTAINER_DAMAGED;
    char *rows;
    enum container_status result =
        read_part(pack, sizeof start, (uint64_t)start.row_count * sizeof *pack->rows,
                  start.rows_checksum, 0, &rows);
    pack->rows = (struct pack_row *)rows;
    pack->row_count = rows ? start.row_count : 0;
    return result;
}

void pack_close(struct pack *pack)
{
    free(pack->rows);
}

uint32_t pack_find(const struct pack *pack, const struct digest *key, size_t size)
{
    uint32_t low = 0, high = pack->row_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (memcmp(&pack->rows[middle].key, key, size) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool is_sound(const struct pack_record *record, uint32_t size)
{
    if (size < sizeof *record ||
        (uint64_t)record->header_count * sizeof(struct pack_header) +
                (uint64_t)record->target_count * sizeof(struct pack_target) >
            size - sizeof *record)
        return false;
    bool is = record->name < size && record->options < size;
    for (uint32_t i = 0; i < record->header_count; i++)
        is &= pack_headers(record)[i].name < size;
    for (uint32_t i = 0; i < record->target_count; i++)
        is &= pack_targets(record)[i].name < size && pack_targets(record)[i].log < size;
    return is;
}

enum container_status pack_read_record(const struct pack *pack, const struct pack_row *row,
                                       struct pack_record **record)
{
    char *bytes;
    enum container_status status =
        read_part(pack, row->offset, row->size, row->checksum, 0, &bytes);
    *record = (struct pack_record *)bytes;
    if (status != CONTAINER_OK || is_sound(*record, row->size))
        return status;
    free(bytes);
    *record = NULL;
    return CONTAINER_DAMAGED;
}

enum container_status pack_read_code(const struct pack *pack, const struct pack_target *target,
                                     char **code)
{
    return read_part(pack, target->offset, target->size, target->checksum, CONTAINER_CHECKSUM_SIZE,
                     code);
}

const char *pack_status_text(enum container_status status)
{
    return status == CONTAINER_NOT_OURS ? "it is not a pack" : container_status_text(status);
}
