/* SHA-256, as in FIPS 180-4. It is here so that the runtime needs no library but libc. */
#ifndef IOC_RUNTIME_SOURCE_SHA256_H
#define IOC_RUNTIME_SOURCE_SHA256_H

#include <stddef.h>

struct digest {
    unsigned char bytes[32];
};

struct digest sha256(const void *data, size_t size);

#endif
