/* A ceiling on the memory and processor time of this process, for work that nothing else bounds.
 * Past it, allocation fails or SIGXCPU arrives. */
#ifndef IOC_SUPPORT_BUDGET_H
#define IOC_SUPPORT_BUDGET_H

#include <sys/resource.h>

/* The limits to go back to. */
struct budget {
    struct rlimit memory, time;
};

/* Allows this much more than has been used so far, unless the user allows less. */
struct budget budget_begin(unsigned mebibytes, unsigned seconds);
void budget_end(const struct budget *budget);

#endif
