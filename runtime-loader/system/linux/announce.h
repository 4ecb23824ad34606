/* Tells debuggers and the unwinder of code that the system's loader does not know. */
#ifndef IOC_RUNTIME_SYSTEM_LINUX_ANNOUNCE_H
#define IOC_RUNTIME_SYSTEM_LINUX_ANNOUNCE_H

#include "container/container.h"

/* The slice is loaded at `base`, and its .eh_frame_hdr is `frame_header` bytes in, unless that is
 * zero. Returns NULL if memory ran out, or the slice has no sound table of sections. */
struct announcement *announce(const struct container_slice *slice, const char *base,
                              uint64_t frame_header);
void announce_withdraw(struct announcement *announcement);

#endif
