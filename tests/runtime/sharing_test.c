/* How work is shared out. These call the runtime's code directly, to try any number of threads. */
#include "runtime-loader/cpu/brevity.h"
#include "runtime-loader/cpu/deal.h"
#include "runtime-loader/sched/places.h"
#include "tests/runtime/harness.h"

#include <sched.h>

enum {
    STEP = 32,
    IN_PATCHES = CPU_KERNEL_FUSES_GROUPS | CPU_KERNEL_PREFERS_PATCHES
};

static const struct cpu_kernel tiled = {.step = STEP};
/* By the dimension of their steps. */
static const struct cpu_kernel banded[] = {
    {.step = STEP, .flags = IN_PATCHES},
    {.step = STEP, .flags = IN_PATCHES | CPU_KERNEL_STEPS_ALONG_Y},
    {.step = STEP, .flags = IN_PATCHES | CPU_KERNEL_STEPS_ALONG_Z},
};

static void check_patches_cover(const struct deal *deal, const struct cpu_launch *block)
{
    const uint64_t *count = block->group_count;
    uint64_t total = count[0] * count[1] * count[2], covered = 0;
    bool *seen = allocate(total);
    memset(seen, 0, total);
    for (uint64_t n = 0; n < deal->count; n++) {
        struct patch patch = cpu_nth_patch(deal, block, n);
        const uint64_t *size = patch.size;
        for (int d = 0; d < 3; d++)
            CHECK(size[d] > 0 && patch.first[d] + size[d] <= count[d]);
        for (uint64_t i = 0; i < size[0] * size[1] * size[2]; i++, covered++) {
            uint64_t x = patch.first[0] + (i % size[0]);
            uint64_t y = patch.first[1] + (i / size[0] % size[1]);
            uint64_t z = patch.first[2] + (i / size[0] / size[1]);
            bool *group = &seen[x + (count[0] * (y + (count[1] * z)))];
            CHECK(!*group);
            *group = true;
        }
    }
    CHECK(covered == total);
    free(seen);
}

static void check_random_deals(void)
{
    uint64_t seed = 6;
    int with_patches = 0;
    for (int round = 0; round < 2000; round++) {
        struct cpu_launch block = {0};
        for (int i = 0; i < 3; i++) {
            block.local_size[i] = 1 + (next_random(&seed) % (i < 2 ? 20 : 2));
            block.group_count[i] = 1 + (next_random(&seed) % (i < 2 ? 70 : 9));
        }
        unsigned along = round % 4;
        bool is_tiled = along == 3;
        uint64_t threads = 1 + (next_random(&seed) % 64);
        struct deal deal =
            cpu_plan_deal(is_tiled ? &tiled : &banded[along], &block, is_tiled, threads);
        const uint64_t *size = deal.patch_size;
        if (size[0] == 0) {
            CHECK(deal.count == block.group_count[0] * block.group_count[1] * block.group_count[2]);
            continue;
        }
        with_patches++;
        check_patches_cover(&deal, &block);
        CHECK(deal.count >= threads);
        if (is_tiled)
            CHECK(size[1] == 1 && size[2] == 1);
        else
            CHECK(size[along] * block.local_size[along] % STEP == 0 &&
                  size[along != 1] * block.local_size[along != 1] % 4 == 0);
    }
    CHECK(with_patches > 1000);
}

/* With few rows for each thread, patches get narrow sooner than low. */
static void check_patches_stay_high(void)
{
    struct cpu_launch block = {.local_size = {8, 1, 1}, .group_count = {115, 920, 1}};
    struct deal deal = cpu_plan_deal(&banded[0], &block, false, 16);
    EXPECT(32, (long)deal.patch_size[1]);
    CHECK(deal.count >= 500);
}

static void check_patches_stay_long(void)
{
    struct cpu_kernel kernel = banded[1];
    kernel.flags |= CPU_KERNEL_PREFERS_LONG_RUNS;
    struct cpu_launch block = {.local_size = {1, 1, 1}, .group_count = {1000, 3000, 1}};
    struct deal deal = cpu_plan_deal(&kernel, &block, false, 4);
    CHECK(deal.patch_size[1] >= 3000 && deal.count >= 128);
    check_patches_cover(&deal, &block);

    block.group_count[0] = 4;
    deal = cpu_plan_deal(&kernel, &block, false, 4);
    CHECK(deal.count >= 64);
    check_patches_cover(&deal, &block);
}

static void check_runs_are_long_and_even(void)
{
    struct cpu_kernel kernel = {.step = STEP,
                                .flags = CPU_KERNEL_FUSES_GROUPS | CPU_KERNEL_PREFERS_LONG_RUNS};
    struct cpu_launch block = {.local_size = {32, 1, 1}, .group_count = {1024, 1, 1}};
    EXPECT(CPU_LONG_RUN / 32, (long)cpu_plan_deal(&kernel, &block, false, 2).grain);
    block.group_count[0] = 40;
    EXPECT(10, (long)cpu_plan_deal(&kernel, &block, false, 2).grain);
    EXPECT(1, (long)cpu_plan_deal(&kernel, &block, false, 64).grain);
}

/* Returns how many of the launches had a head start. */
static int launch_with(struct brevity *brevity, int count, uint64_t alone, uint64_t shared)
{
    int head_starts = 0;
    for (int i = 0; i < count; i++) {
        uint32_t head_start = brevity_head_start(brevity, 1000);
        brevity_record(brevity, 1000, head_start, head_start ? alone : shared);
        head_starts += head_start != 0;
    }
    return head_starts;
}

static void check_head_starts(void)
{
    struct brevity brevity = {0};
    EXPECT(0, launch_with(&brevity, 100, 2000000, 1000000));
    EXPECT(99, launch_with(&brevity, 100, 1000, 4000));
    CHECK(brevity_head_start(&brevity, 500) && !brevity_head_start(&brevity, 100000));
    CHECK(launch_with(&brevity, 1000, 2000000, 1000000) <= 3);
    CHECK(launch_with(&brevity, 1000, 16000, 9000) <= 30);
    CHECK(launch_with(&brevity, 1000, 1000, 4000) >= 890);
}

void test_deal(void)
{
    check_head_starts();
    check_patches_stay_long();
    check_runs_are_long_and_even();
    check_random_deals();
    check_patches_stay_high();
}

/* This thread plays every seat, so each finds another on its processor. */
void test_places(void)
{
    static struct places places;
    cpu_set_t before, after;
    CHECK(sched_getaffinity(0, sizeof before, &before) == 0);
    if (CPU_COUNT(&before) < 2)
        skip("there is only one processor");

    places_note(&places, 0);
    places_settle(&places, 1, 2);
    CHECK(places.of_seat[0] != 0 && places.of_seat[1] != 0);
    CHECK(places.of_seat[1] != places.of_seat[0] && CPU_ISSET(places.of_seat[1] - 1, &before));
    CHECK(sched_getaffinity(0, sizeof after, &after) == 0 && CPU_EQUAL(&before, &after));

    places_leave(&places, 1);
    EXPECT(0, places.of_seat[1]);

    /* It never leaves the processors that it is allowed. */
    CPU_ZERO(&before);
    CPU_SET(sched_getcpu(), &before);
    CHECK(sched_setaffinity(0, sizeof before, &before) == 0);
    places_note(&places, 0);
    places_settle(&places, 1, 2);
    EXPECT(places.of_seat[0], places.of_seat[1]);
    CHECK(sched_getaffinity(0, sizeof after, &after) == 0 && CPU_EQUAL(&before, &after));
}
