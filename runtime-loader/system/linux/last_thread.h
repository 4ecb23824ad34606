/* A process ends with its last thread, and ours must not prevent that. */
#ifndef IOC_RUNTIME_SYSTEM_LINUX_LAST_THREAD_H
#define IOC_RUNTIME_SYSTEM_LINUX_LAST_THREAD_H

/* From the first call on, the process exits with status 0 once the application has no thread left
 * and all of ours are idle. That call is made by one of the application's. */
void last_thread_watch(void);

#endif
