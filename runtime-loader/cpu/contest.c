/* The leader runs nearly everything. Now and then the other gets a short piece, and is judged
 * against the piece just before it, since one end of a launch may be far heavier than the other.
 *
 * Such trials are paid for from a small share of the leader's time, so a launch of a few heavy
 * groups has none. Each casts a vote of bounded weight, so a cold cache does not decide for long.
 */
#include "runtime-loader/cpu/contest.h"

enum {
    SHORTEST_PIECE = 20000, /* nanoseconds */
    WARM_PIECE = 1000000,   /* so long that its cold start does not count */
    FEARED_LOSS = 8,
    FIRST_TRIALS = 6,
    SHARE = 16,         /* one part in so many */
    LATER_PRICE = 8,    /* what later trials pay, as a multiple of what they lose */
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
    return number < TIMED_LAUNCHES || number % TIMED_LAUNCHES == 0 ||
           (contest->trials < FIRST_TRIALS && number < TIMED_LAUNCHES * TIMED_LAUNCHES);
}

unsigned contest_leader(const struct contest *contest)
{
    return contest->verdict > 0;
}

static float pace_of(struct lap lap)
{
    return (float)(lap.nanoseconds + 1) / (float)lap.items;
}

/* The first time that can be trusted also earns the share of the rest of its launch. */
static void note_leader(struct contest *contest, const struct course *course, struct lap lap)
{
    uint32_t samples = contest->samples;
    bool is_first = samples < 2 && (samples == 1 || lap.nanoseconds >= WARM_PIECE);
    float time = is_first ? pace_of(lap) * (float)course->items : (float)lap.nanoseconds;
    if (samples < 2)
        contest->samples = is_first ? 2 : 1;
    contest->credit += (int64_t)time / SHARE;
    contest->pace = pace_of(lap);
}

/* A close rival loses little, and so is tried more often. */
static void note_trial(struct contest *contest, unsigned rival, struct lap lap, float leaders_pace)
{
    float pace = pace_of(lap), lost = (pace - leaders_pace) * (float)lap.items;
    float vote = (leaders_pace - pace) / (leaders_pace + pace) * (rival ? 1.0F : -1.0F);
    int64_t price = (lost > 0 ? (int64_t)lost : 0) + (int64_t)lap.nanoseconds / 8;
    contest->credit -= contest->trials < FIRST_TRIALS ? price : LATER_PRICE * price;
    contest->verdict = (2 * contest->verdict + vote) / 3;
    contest->trials++;
    if (contest_leader(contest) == rival) {
        contest->credit = (int64_t)((float)contest->credit * pace / leaders_pace);
        contest->pace = pace;
    }
}

/* Until a trial has shown otherwise, the rival may take many times as long as the leader. */
static bool can_afford(const struct contest *contest, uint64_t nanoseconds)
{
    return contest->samples == 2 &&
           contest->credit >
               (int64_t)(contest->trials ? nanoseconds / 4 : FEARED_LOSS * nanoseconds);
}

static uint64_t end_of_piece(const struct contest *contest, const struct course *course,
                             uint64_t first, uint64_t end)
{
    uint64_t grains = UINT64_C(1) << contest->doublings % MOST_DOUBLINGS;
    return (end - first) / course->grain > grains ? first + grains * course->grain : end;
}

void contest_run(struct contest *contest, const struct course *course, uint64_t first, uint64_t end)
{
    unsigned leader = contest_leader(contest);
    uint64_t stop = end_of_piece(contest, course, first, end);
    float pace = contest->pace;
    /* A chunk of one piece has nothing nearer to be judged against than the last chunk. */
    if (stop == end && contest->is_due && atomic_exchange(&contest->is_due, false)) {
        note_trial(contest, !leader, course->run(course->data, !leader, first, end), pace);
        return;
    }
    for (; first < end; first = stop, stop = end_of_piece(contest, course, first, end)) {
        leader = contest_leader(contest);
        struct lap lap = course->run(course->data, leader, first, stop);
        note_leader(contest, course, lap);
        if (lap.nanoseconds < SHORTEST_PIECE && stop < end) {
            contest->doublings++;
        } else if (stop == end) {
            contest->is_due = can_afford(contest, lap.nanoseconds);
        } else if (can_afford(contest, lap.nanoseconds)) {
            first = stop;
            stop = end_of_piece(contest, course, first, end);
            note_trial(contest, !leader, course->run(course->data, !leader, first, stop),
                       pace_of(lap));
        } else if (contest->samples == 2) {
            note_leader(contest, course, course->run(course->data, leader, stop, end));
            return;
        }
    }
}
