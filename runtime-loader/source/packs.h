/* The packs that a process has: those in IOC_PACK, then those that it has registered. */
#ifndef IOC_RUNTIME_SOURCE_PACKS_H
#define IOC_RUNTIME_SOURCE_PACKS_H

#include "container/container.h"
#include "runtime-loader/source/compiler.h"

#define PACKS_REGISTER_NAME "clRegisterPackIOC"

/* The function of that name. The bytes must last as long as the process. */
cl_int packs_register(const void *bytes, size_t size);

/* True even if none of them can be read, so that a build can say why. */
bool packs_are_given(void);

/* `rank` says how well a slice suits `device`: higher is better, and zero is not at all. It sees
 * only the slice's kind and target. */
struct pack_taker {
    unsigned (*rank)(void *device, const struct container_slice *slice);
    void *device;
};

/* Gives the job its binary, log and identity. Or else returns false, and appends to `why`. */
bool packs_serve(struct compilation *job, struct pack_taker taker, struct bytes *why);

/* Prints a line for a hit or a miss, if IOC_PACK_LOG asks for that. */
void packs_log(const char *outcome, const char *subject, const char *detail);

#endif
