/* SHA-256, as in FIPS 180-4. It is here so that the runtime needs no library but libc. */
#ifndef IOC_CONTAINER_SHA256_H
#define IOC_CONTAINER_SHA256_H

#include <stdbool.h>
#include <stddef.h>

struct digest {
    unsigned char bytes[32];
};

struct digest sha256(const void *data, size_t size);

/* Makes `digest` stand for what it did, followed by these bytes. */
void sha256_chain(struct digest *digest, const void *data, size_t size);

bool digests_are_equal(const struct digest *a, const struct digest *b);

#endif
