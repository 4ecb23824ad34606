/* The one that is behind keeps a small share of the time, so that a verdict from cold caches or
 * from unusual groups is put right. Its pieces start small and double, so a far slower form costs
 * little.
 */
#include "runtime-loader/cpu/contest.h"

enum {
    FIRST_PIECES = 3,
    FIRST_NANOSECONDS = 50000,
    LOSERS_SHARE = 32,  /* one part in so many */
    TIMED_LAUNCHES = 8, /* the first so many, and then one in so many */
    MOST_DOUBLINGS = 32
};

struct contest *contest_for(struct contest *contests, uint64_t items)
{
    unsigned number = (63 - (unsigned)__builtin_clzll(items | 1)) / 3;
    return &contests[number < CONTESTS_PER_KERNEL ? number : CONTESTS_PER_KERNEL - 1];
}

bool contest_enter(struct contest *contest)
{
    uint32_t number = atomic_fetch_add(&contest->launches, 1);
    return number < TIMED_LAUNCHES || number % TIMED_LAUNCHES == 0;
}

unsigned contest_leader(const struct contest *contest)
{
    const struct contender *first = &contest->contenders[0], *second = first + 1;
    return (double)second->nanoseconds * (double)first->items <
           (double)first->nanoseconds * (double)second->items;
}

/* A close rival is given more, since it costs less and is likelier to be the faster. */
static bool is_owed_a_piece(const struct contender *loser, const struct contender *leader)
{
    if (loser->pieces < FIRST_PIECES || loser->nanoseconds < FIRST_NANOSECONDS)
        return loser->nanoseconds <= leader->nanoseconds && loser->pieces <= leader->pieces;
    double at_leaders_rate =
        (double)loser->items * (double)leader->nanoseconds / (double)leader->items;
    double lost = (double)loser->nanoseconds - at_leaders_rate + (double)loser->nanoseconds / 4;
    return lost * LOSERS_SHARE < (double)leader->nanoseconds;
}

unsigned contest_start_piece(struct contest *contest, uint64_t *grains)
{
    unsigned chosen = contest_leader(contest);
    if (is_owed_a_piece(&contest->contenders[!chosen], &contest->contenders[chosen]))
        chosen = !chosen;
    uint32_t doublings = contest->contenders[chosen].pieces;
    if (doublings < MOST_DOUBLINGS)
        contest->contenders[chosen].pieces = doublings + 1;
    *grains = UINT64_C(1) << doublings;
    return chosen;
}

void contest_end_piece(struct contest *contest, unsigned contender, uint64_t items,
                       uint64_t nanoseconds)
{
    contest->contenders[contender].items += items;
    contest->contenders[contender].nanoseconds += nanoseconds;
}
