#include "container/container.h"

#include "container/format.h"

uint32_t container_checksum(const void *bytes, size_t size)
{
    /* Filling the table takes microseconds, and spares the library any shared state. */
    uint32_t table[256];
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t entry = byte;
        for (int bit = 0; bit < 8; bit++)
            entry = (entry >> 1) ^ (entry & 1 ? 0xedb88320 : 0);
        table[byte] = entry;
    }

    const unsigned char *data = bytes;
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < size; i++)
        crc = (crc >> 8) ^ table[(crc ^ data[i]) & 0xff];
    return ~crc;
}

const char *container_status_text(enum container_status status)
{
    switch (status) {
    case CONTAINER_OK:
        return "no error";
    case CONTAINER_NOT_OURS:
        return "not an ioc program binary";
    case CONTAINER_TOO_NEW:
        return "written by a newer release of ioc";
    case CONTAINER_DAMAGED:
        return "damaged or cut short";
    case CONTAINER_NO_MEMORY:
        return "out of memory";
    }
    return "unknown status";
}
