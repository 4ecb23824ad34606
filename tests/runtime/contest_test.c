/* The choice between two forms, with made-up times; and launches that are shared between both. */
#include "runtime-loader/cpu/contest.h"
#include "tests/runtime/harness.h"

enum {
    GRAINS = 4096,
    ITEMS_IN_GRAIN = 64,
    LAUNCHES = 200
};

struct track {
    const uint64_t *cost; /* nanoseconds for an item, by contender */
    bool slopes;          /* the first grains are far heavier than the last */
    uint64_t next, total;
};

static struct lap run_made_up(const void *data, unsigned contender, uint64_t first, uint64_t end)
{
    struct track *track = (struct track *)data;
    CHECK(contender < 2 && first == track->next && end > first);
    uint64_t items = (end - first) * ITEMS_IN_GRAIN;
    uint64_t time =
        items * track->cost[contender] * (track->slopes ? 2UL * GRAINS - first - end : 1);
    track->next = end;
    track->total += time;
    return (struct lap){items, time};
}

/* Returns the time that the launches took. */
static uint64_t play_on(struct contest *contest, struct track track, uint64_t grains, int launches)
{
    struct course course = {run_made_up, &track, 1, grains * ITEMS_IN_GRAIN};
    for (int i = 0; i < launches; i++) {
        track.next = 0;
        if (!contest_enter(contest))
            run_made_up(&track, contest_leader(contest), 0, grains);
        for (uint64_t first = track.next; first < grains; first = track.next)
            contest_run(contest, &course, first, first + (grains - first + 7) / 8);
        EXPECT(grains, track.next);
    }
    return track.total;
}

static uint64_t play(struct contest *contest, const uint64_t cost[2], int launches)
{
    return play_on(contest, (struct track){.cost = cost}, GRAINS, launches);
}

static void check_faster_wins_cheaply(void)
{
    static const uint64_t costs[][2] = {{10, 12}, {12, 10}, {10, 200}, {200, 10}};
    for (size_t i = 0; i < COUNT(costs); i++) {
        struct contest contest = {0};
        uint64_t least = (uint64_t)GRAINS * ITEMS_IN_GRAIN * 10;
        CHECK(play(&contest, costs[i], 1) < least + least / 4);
        CHECK(play(&contest, costs[i], LAUNCHES) < (least + least / 32) * LAUNCHES);
        EXPECT(costs[i][1] < costs[i][0], contest_leader(&contest));
    }
}

static void check_cold_start_is_forgiven(void)
{
    struct contest contest = {0};
    play(&contest, (const uint64_t[]){20, 60}, 1);
    EXPECT(0, contest_leader(&contest));
    play(&contest, (const uint64_t[]){20, 10}, LAUNCHES);
    EXPECT(1, contest_leader(&contest));
}

static void check_slope_does_not_mislead(void)
{
    struct contest contest = {0};
    uint64_t least = (uint64_t)GRAINS * GRAINS * ITEMS_IN_GRAIN * 10;
    struct track track = {(const uint64_t[]){10, 15}, .slopes = true};
    CHECK(play_on(&contest, track, GRAINS, 1) < least + least / 16);
    CHECK(contest.trials > 0);
}

static void check_few_heavy_groups_risk_nothing(void)
{
    struct contest contest = {0};
    struct track track = {.cost = (const uint64_t[]){1000000, 250000}};
    play_on(&contest, track, 8, 1);
    EXPECT(0, contest.trials);
    play_on(&contest, track, 8, 32);
    EXPECT(1, contest_leader(&contest));
}

static void check_sizes_are_judged_apart(void)
{
    struct contest contests[CONTESTS_PER_KERNEL];
    CHECK(contest_for(contests, 0) == contests);
    CHECK(contest_for(contests, 1000) == contest_for(contests, 1001));
    CHECK(contest_for(contests, 1000) != contest_for(contests, 100000));
    CHECK(contest_for(contests, UINT64_MAX) == contests + CONTESTS_PER_KERNEL - 1);
}

/* The loop diverges, so the kernel has a rival. */
static void check_each_item_runs_once(void)
{
    enum {
        WIDTH = 200,
        HEIGHT = 36,
        ROUNDS = 20
    };
    static const char source[] = "kernel void count(global int *p) {\n"
                                 "    int i = get_global_id(1) * 200 + get_global_id(0), sum = 0;\n"
                                 "    for (int rest = i; rest; rest /= 3) sum += rest % 3;\n"
                                 "    p[i] += sum + 1;\n"
                                 "}\n";
    static cl_int sums[WIDTH * HEIGHT];
    open_device();
    cl_mem buffer = create_buffer(sizeof sums, sums);
    cl_kernel kernel = take_kernel(source_program(source), NULL, "count");
    set_buffer(kernel, 0, buffer);
    for (int i = 0; i < ROUNDS; i++)
        OK(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, (size_t[]){WIDTH, HEIGHT},
                                  i % 2 ? (size_t[]){10, 3} : NULL, 0, NULL, NULL));
    read_buffer(buffer, sizeof sums, sums);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        long digits = 1;
        for (int rest = i; rest; rest /= 3)
            digits += rest % 3;
        EXPECT(ROUNDS * digits, sums[i]);
    }
    OK(clReleaseKernel(kernel));
    OK(clReleaseMemObject(buffer));
    close_device();
}

void test_contest(void)
{
    check_faster_wins_cheaply();
    check_cold_start_is_forgiven();
    check_slope_does_not_mislead();
    check_few_heavy_groups_risk_nothing();
    check_sizes_are_judged_apart();
    check_each_item_runs_once();
}
