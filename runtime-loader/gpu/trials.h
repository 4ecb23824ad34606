/* Timing a kernel's forms on the application's own launches, to find the fastest. */
#ifndef IOC_RUNTIME_GPU_TRIALS_H
#define IOC_RUNTIME_GPU_TRIALS_H

#include "runtime-loader/base/opencl.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    TRIAL_MOST_RIVALS = 8
};

/* For launches of about one size. It starts as zeros. */
struct trial {
    unsigned launches;
    struct rival {
        unsigned turns;
        double best;      /* nanoseconds for each work-item */
        cl_event pending; /* the driver's, of a turn that has not been counted */
        double items;
    } rivals[TRIAL_MOST_RIVALS];
};

/* `possible` has a bit for each rival that can run, which `usual` must. Sets `is_timed` if the
 * launch is to be given to trial_watch(). */
unsigned trial_choose(struct trial *trial, unsigned possible, unsigned usual, bool *is_timed);
void trial_watch(struct trial *trial, unsigned rival, cl_event event, double items);
void trial_end(struct trial *trial);

#endif
