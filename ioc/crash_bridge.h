/* The handlers for failed allocation, which have no C API. */
#ifndef IOC_IOC_CRASH_BRIDGE_H
#define IOC_IOC_CRASH_BRIDGE_H

#ifdef __cplusplus
extern "C" {
#endif

/* `handler` is called when C++ or LLVM runs out of memory, and must not return. */
void crash_bridge_on_exhaustion(void (*handler)(void));

#ifdef __cplusplus
}
#endif

#endif
