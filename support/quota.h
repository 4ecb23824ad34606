/* The share of processor time that control groups leave to this process.
 * The runtime is built with this file too, so nothing here exits when memory runs out. */
#ifndef IOC_SUPPORT_QUOTA_H
#define IOC_SUPPORT_QUOTA_H

/* Lowers `count` to the processors' worth, rounded up, that the process's group and each of its
 * visible ancestors allow. `proc` is its folder in /proc. Returns 0 if that cannot be read. */
unsigned quota_limit(const char *proc, unsigned count);

/* The same for this process, but it returns `count` if nothing can be read. */
unsigned quota_own_limit(unsigned count);

#endif
