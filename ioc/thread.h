/* Threads with room for a compiler's recursion. */
#ifndef IOC_IOC_THREAD_H
#define IOC_IOC_THREAD_H

/* Those that may be used, within the quota of the process's control group. */
unsigned threads_processor_count(void);

/* Runs `work` on up to `most` threads at once, but no more than there are processors, and waits for
 * them. Where the system allows no thread, it runs on the caller's. */
void threads_run(unsigned most, void *(*work)(void *), void *argument);

#endif
