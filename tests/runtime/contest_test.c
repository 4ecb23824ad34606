/* The choice between two forms, with made-up times; and launches that are shared between both. */
#include "runtime-loader/cpu/contest.h"
#include "tests/runtime/harness.h"

enum {
    GRAINS = 4096,
    ITEMS_IN_GRAIN = 64,
    LAUNCHES = 200
};

/* Returns the time that the launches took, where an item costs each contender so many nanoseconds.
 */
static uint64_t play(struct contest *contest, const uint64_t cost[2], int launches)
{
    uint64_t total = 0;
    for (int i = 0; i < launches; i++) {
        if (!contest_enter(contest)) {
            total += (uint64_t)GRAINS * ITEMS_IN_GRAIN * cost[contest_leader(contest)];
            continue;
        }
        for (uint64_t left = GRAINS, grains; left; left -= grains) {
            unsigned contender = contest_start_piece(contest, &grains);
            CHECK(contender < 2 && grains > 0);
            grains = grains < left ? grains : left;
            uint64_t items = grains * ITEMS_IN_GRAIN;
            contest_end_piece(contest, contender, items, items * cost[contender]);
            total += items * cost[contender];
        }
    }
    return total;
}

static void check_faster_wins_cheaply(void)
{
    static const uint64_t costs[][2] = {{10, 12}, {12, 10}, {10, 200}, {200, 10}};
    for (size_t i = 0; i < COUNT(costs); i++) {
        struct contest contest = {0};
        uint64_t least = (uint64_t)GRAINS * ITEMS_IN_GRAIN * 10;
        CHECK(play(&contest, costs[i], 1) < least + least / 8);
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
    check_sizes_are_judged_apart();
    check_each_item_runs_once();
}
