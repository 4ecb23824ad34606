/* Tells the user of one launch's accesses out of bounds, in a bounded number of lines. */
#ifndef IOC_RUNTIME_CPU_FAULTS_H
#define IOC_RUNTIME_CPU_FAULTS_H

#include "container/cpu_abi.h"
#include "runtime-loader/base/opencl.h"

#include <stdbool.h>

enum {
    MAX_FAULTS_SHOWN = 20
};

/* Set the first two and leave the rest zero. */
struct faults {
    cl_context context;
    const char *kernel;
    uint64_t count;
    unsigned shown_count;
    struct {
        const char *position, *name;
    } shown[MAX_FAULTS_SHOWN];
};

/* Any thread may call it. Returns true once there are so many that work-items should end. */
bool faults_add(struct faults *faults, const struct cpu_fault *fault);

/* Gives their number, if there were any. Returns the launch's status. */
cl_int faults_conclude(const struct faults *faults);

#endif
