/* Long rows of whole vectors run fastest, and many groups balance best. A rough cost model weighs
 * the two for each divisor of the global size.
 */
#include "runtime-loader/cpu/group_size.h"

#include <stdbool.h>
#include <string.h>

enum {
    /* The cost of starting a group, in work-items. */
    GROUP_OVERHEAD = 16,
    FUSED_GROUP_OVERHEAD = 1,
    /* A short row is joined by others up to this many work-items, */
    STACKED_ITEMS = 256,
    /* while each thread still has this many groups. */
    GROUPS_PER_THREAD = 16,
    CUTS_PER_THREAD = 128,
    LARGEST_FACTOR = 17
};

static uint64_t item_count(const struct group_problem *problem)
{
    return problem->global[0] * problem->global[1] * problem->global[2];
}

static double launch_cost(const struct group_problem *problem, uint64_t length)
{
    /* What is left after the whole steps runs in single vectors, which do less for their time. */
    uint64_t left = length % problem->step;
    uint64_t tail = (left + problem->width - 1) / problem->width * problem->width;
    bool is_one_row = problem->global[1] * problem->global[2] == 1;
    uint64_t overhead = problem->fuses && is_one_row ? FUSED_GROUP_OVERHEAD : GROUP_OVERHEAD;
    double group = (double)(length - left + overhead) + 1.5 * (double)tail;

    /* At the end, the other threads wait for up to one group. */
    double groups = (double)item_count(problem) / (double)length;
    return group * (groups / (double)problem->threads + (problem->threads > 1));
}

static uint64_t choose_row_length(const struct group_problem *problem)
{
    uint64_t global = problem->global[0], best = 1;
    for (uint64_t small = 1; small <= problem->limit && small * small <= global; small++) {
        if (global % small != 0)
            continue;
        uint64_t large = global / small;
        if (launch_cost(problem, small) < launch_cost(problem, best))
            best = small;
        if (large <= problem->limit && launch_cost(problem, large) < launch_cost(problem, best))
            best = large;
    }
    return best;
}

static uint64_t largest_divisor(uint64_t value, uint64_t limit)
{
    for (uint64_t divisor = limit < value ? limit : value; divisor > 1; divisor--) {
        if (value % divisor == 0)
            return divisor;
    }
    return 1;
}

static void choose(const struct group_problem *problem, uint64_t local[3])
{
    uint64_t room = item_count(problem) / (problem->threads * GROUPS_PER_THREAD);
    if (room > STACKED_ITEMS)
        room = STACKED_ITEMS;
    if (room > problem->limit)
        room = problem->limit;
    local[0] = choose_row_length(problem);
    local[1] = largest_divisor(problem->global[1], room / local[0]);
    local[2] = largest_divisor(problem->global[2], room / local[0] / local[1]);
}

void cpu_choose_group_size(const struct group_problem *problem, uint64_t local[3])
{
    /* The search takes microseconds, and programs repeat a few launches many times. */
    enum {
        REMEMBERED = 4 /* past 512 bytes of thread-local data, glibc allocates it, and may abort */
    };
    static _Thread_local struct {
        struct group_problem problem;
        uint64_t local[3];
    } recent[REMEMBERED];
    static _Thread_local unsigned oldest;

    unsigned i = 0;
    while (i < REMEMBERED && memcmp(&recent[i].problem, problem, sizeof *problem) != 0)
        i++;
    if (i == REMEMBERED) {
        i = oldest++ % REMEMBERED;
        recent[i].problem = *problem;
        choose(problem, recent[i].local);
    }
    memcpy(local, recent[i].local, sizeof recent[i].local);
}

/* Rows are kept a step long, while each thread can have one. */
void cpu_cut_groups(const uint64_t global[3], uint64_t local[3], uint64_t step, uint64_t threads)
{
    uint64_t groups = 1;
    for (int d = 0; d < 3; d++)
        groups *= (global[d] + local[d] - 1) / local[d];
    for (int d = 2; d >= 0 && threads > 1; d--) {
        for (uint64_t factor = 2; factor <= local[d] && factor <= LARGEST_FACTOR;) {
            bool keeps_steps = d > 0 || local[d] / factor % step == 0;
            if (local[d] % factor ||
                groups >= (keeps_steps ? threads * CUTS_PER_THREAD : threads)) {
                factor++;
                continue;
            }
            local[d] /= factor;
            groups *= factor;
        }
    }
}
