#include "runtime-loader/gpu/trials.h"

#include "runtime-loader/gpu/query.h"

enum {
    UNTIMED_LAUNCHES = 3, /* a kernel that runs only a few times has nothing to gain */
    TURNS = 2,
    /* In per cent of the best time: one turn at more ends a rival's trial, and one of less is
     * needed to replace the usual form. */
    HOPELESS = 125,
    BETTER = 97
};

static void collect(struct rival *rival)
{
    const cl_icd_dispatch *driver = driver_of(rival->pending);
    cl_int status = -1;
    cl_ulong start = 0, end = 0;
    driver->clGetEventInfo(rival->pending, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status,
                           &status, NULL);
    if (status > CL_COMPLETE)
        return;
    driver->clGetEventProfilingInfo(rival->pending, CL_PROFILING_COMMAND_START, sizeof start,
                                    &start, NULL);
    driver->clGetEventProfilingInfo(rival->pending, CL_PROFILING_COMMAND_END, sizeof end, &end,
                                    NULL);
    driver->clReleaseEvent(rival->pending);
    rival->pending = NULL;
    double each = end > start ? (double)(end - start) / rival->items : 0;
    rival->best = rival->turns++ && rival->best < each ? rival->best : each;
}

static bool beats(const struct rival *one, const struct rival *other, unsigned percent)
{
    return one->best > 0 && one->best * 100 < other->best * percent;
}

unsigned trial_choose(struct trial *trial, unsigned possible, unsigned usual, bool *is_timed)
{
    struct rival *rivals = trial->rivals;
    unsigned leader = usual;
    for (unsigned i = 0; i < TRIAL_MOST_RIVALS; i++)
        if (rivals[i].pending)
            collect(&rivals[i]);
    for (unsigned i = 0; i < TRIAL_MOST_RIVALS; i++)
        if (possible >> i & 1 && beats(&rivals[i], &rivals[leader], leader == usual ? BETTER : 100))
            leader = i;

    *is_timed = false;
    if (trial->launches < UNTIMED_LAUNCHES || possible == 1U << usual) {
        trial->launches++;
        return usual;
    }
    /* The usual form goes first. If that cannot be timed, neither can any other. */
    for (unsigned turns = 0; turns < TURNS; turns++) {
        for (unsigned n = 0; n < TRIAL_MOST_RIVALS; n++) {
            unsigned i = (usual + n) % TRIAL_MOST_RIVALS;
            *is_timed = possible >> i & 1 && rivals[i].turns == turns && !rivals[i].pending &&
                        (i == usual || rivals[usual].best > 0) &&
                        (!turns || beats(&rivals[i], &rivals[leader], HOPELESS));
            if (*is_timed)
                return i;
        }
    }
    return leader;
}

void trial_watch(struct trial *trial, unsigned rival, cl_event event, double items)
{
    driver_of(event)->clRetainEvent(event);
    trial->rivals[rival].pending = event;
    trial->rivals[rival].items = items;
}

void trial_end(struct trial *trial)
{
    for (struct rival *rival = trial->rivals; rival < trial->rivals + TRIAL_MOST_RIVALS; rival++)
        if (rival->pending)
            driver_of(rival->pending)->clReleaseEvent(rival->pending);
}
