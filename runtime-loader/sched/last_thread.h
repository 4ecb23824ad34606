/* A process ends with its last thread, and ours must not prevent that. */
#ifndef IOC_RUNTIME_SCHED_LAST_THREAD_H
#define IOC_RUNTIME_SCHED_LAST_THREAD_H

/* From the first call on, the process exits with status 0 once the application has no thread left
 * and all of ours are idle. That call is made by one of the application's. */
void last_thread_watch(void);

/* Each of our threads calls these round the wait in which it has nothing left to do. */
void last_thread_begin_idling(void);
void last_thread_end_idling(void);

#endif
