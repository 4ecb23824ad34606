/* The share of processor time that control groups leave to this process. */
#ifndef IOC_RUNTIME_SCHED_QUOTA_H
#define IOC_RUNTIME_SCHED_QUOTA_H

/* Lowers `count` to the processors' worth, rounded up, that the process's group and each of its
 * visible ancestors allow. `proc` is its folder in /proc. Returns 0 if that cannot be read. */
unsigned quota_limit(const char *proc, unsigned count);

#endif
