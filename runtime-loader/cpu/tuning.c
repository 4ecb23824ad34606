/* A short loop whose length is an argument is often several times as fast once it is unrolled. So
 * when a kernel has run for a while with the same small values, the compiler is started beside it.
 * The two codes then take turns until the faster is known. They give the same bits.
 *
 * It all happens as launches are enqueued, since a thread of ours could not safely read the
 * environment. The new code is taken from the cache, and only while that also has the usual code.
 * So it cannot come of a header that has changed since.
 */
#include "runtime-loader/cpu/tuning.h"

#include "container/compiler_call.h"
#include "container/cpu_abi.h"
#include "runtime-loader/system/thread.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    RECALL_NS = 10000000, /* of running, before the cache is asked */
    BUILD_NS = 200000000, /* and before the compiler is started */
    POLL_NS = 5000000,
    /* Each code has enough turns for its own contest to end, or fewer if they are long. */
    MOST_TURNS = 12,
    FEWEST_TURNS = 2,
    LONG_TRIAL_NS = 100000000
};

enum stage {
    WARMING,
    WARM, /* the cache had nothing */
    BUILDING,
    ON_TRIAL,
    TUNED,
    GIVEN_UP
};

struct score {
    unsigned turns;
    uint64_t nanoseconds;
    double best; /* for each work-item */
};

struct tuning {
    pthread_mutex_t lock;
    _Atomic enum stage stage;
    const struct recipe *recipe;
    uint64_t steady; /* the arguments that have had one small value so far */
    uint8_t values[CPU_MOST_MARKED];
    uint64_t launches, last_poll;
    struct score scores[2];      /* by whether it is tuned, */
    struct kernel_code codes[2]; /* as these are */

    struct bytes option, binary;
    struct background_build *build;
    struct container *container;
    struct module *module;
};

bool recipe_keep(struct recipe *kept, const struct recipe *given)
{
    if (!kept->load) {
        struct compilation *job = &kept->job;
        *kept = *given;
        bytes_append(&kept->input, job->input->data, job->input->size);
        bytes_append_text(&kept->options, job->options);
        if (job->constants)
            bytes_append_text(&kept->constants, job->constants);
        job->input = &kept->input;
        job->options = kept->options.data;
        job->constants = kept->constants.data;
        job->binary = job->log = (struct bytes){0};
    }
    return !kept->input.failed && !kept->options.failed && !kept->constants.failed;
}

void recipe_free(struct recipe *recipe)
{
    bytes_free(&recipe->input);
    bytes_free(&recipe->options);
    bytes_free(&recipe->constants);
}

struct tuning *tuning_create(const struct recipe *recipe, struct kernel_code usual,
                             uint64_t arguments)
{
    struct tuning *tuning = calloc(1, sizeof *tuning);
    if (!tuning)
        return NULL;
    pthread_mutex_init(&tuning->lock, NULL);
    tuning->recipe = recipe;
    tuning->codes[false] = usual;
    tuning->steady = arguments;
    return tuning;
}

void tuning_destroy(struct tuning *tuning)
{
    if (!tuning)
        return;
    if (tuning->build)
        compiler_abandon(tuning->build);
    if (tuning->module)
        tuning->recipe->unload(tuning->module);
    container_destroy(tuning->container);
    bytes_free(&tuning->binary);
    bytes_free(&tuning->option);
    pthread_mutex_destroy(&tuning->lock);
    free(tuning);
}

/* Returns 0 for a value that is not worth knowing. */
static uint8_t small_value(const struct argument *argument)
{
    uint64_t value = 0;
    if (argument->kind == CONTAINER_ARG_VALUE && argument->size <= sizeof value)
        memcpy(&value, argument->value, argument->size);
    return value <= CALL_LARGEST_KNOWN ? (uint8_t)value : 0;
}

static uint64_t find_matches(const struct tuning *tuning, const struct argument *arguments)
{
    uint64_t matches = 0;
    for (uint64_t rest = tuning->steady; rest; rest &= rest - 1) {
        int i = __builtin_ctzll(rest);
        if (tuning->values[i] && tuning->values[i] == small_value(&arguments[i]))
            matches |= UINT64_C(1) << i;
    }
    return matches;
}

static void watch(struct tuning *tuning, const struct argument *arguments)
{
    for (uint64_t rest = tuning->launches++ ? 0 : tuning->steady; rest; rest &= rest - 1)
        tuning->values[__builtin_ctzll(rest)] = small_value(&arguments[__builtin_ctzll(rest)]);
    tuning->steady = find_matches(tuning, arguments);
    if (!tuning->steady)
        tuning->stage = GIVEN_UP;
}

static struct compilation tuned_job(struct tuning *tuning)
{
    bytes_free(&tuning->option);
    bytes_append_text(&tuning->option, CALL_KNOWN);
    bytes_append_text(&tuning->option, tuning->codes[false].info->name);
    for (uint64_t rest = tuning->steady; rest; rest &= rest - 1) {
        char pair[16];
        int i = __builtin_ctzll(rest);
        (void)snprintf(pair, sizeof pair, ",%d=%d", i, tuning->values[i]);
        bytes_append_text(&tuning->option, pair);
    }
    struct compilation job = tuning->recipe->job;
    job.known = tuning->option.failed ? NULL : tuning->option.data;
    return job;
}

static bool cache_has_usual_code(const struct recipe *recipe)
{
    struct bytes binary = {0};
    bool is_same = compiler_recall(&recipe->job, &binary) && binary.size == recipe->binary.size &&
                   memcmp(binary.data, recipe->binary.data, binary.size) == 0;
    bytes_free(&binary);
    return is_same;
}

static enum stage load(struct tuning *tuning)
{
    if (!cache_has_usual_code(tuning->recipe) ||
        container_read(tuning->binary.data, tuning->binary.size, &tuning->container) !=
            CONTAINER_OK ||
        tuning->recipe->load(tuning->codes[false].module, tuning->container, &tuning->module) !=
            CL_SUCCESS)
        return GIVEN_UP;
    const struct container_slice *slice = tuning->module->slice;
    for (uint32_t i = 0; i < slice->kernel_count; i++)
        if (strcmp(slice->kernels[i].name, tuning->codes[false].info->name) == 0)
            tuning->codes[true] = (struct kernel_code){tuning->module, &slice->kernels[i]};
    tuning->scores[false] = (struct score){0};
    return tuning->codes[true].info ? ON_TRIAL : GIVEN_UP;
}

static enum stage recall(struct tuning *tuning, enum stage otherwise)
{
    struct compilation job = tuned_job(tuning);
    return job.known && compiler_recall(&job, &tuning->binary) ? load(tuning) : otherwise;
}

static enum stage start(struct tuning *tuning)
{
    struct compilation job = tuned_job(tuning);
    if (job.known && cache_has_usual_code(tuning->recipe))
        tuning->build = compiler_start(&job);
    return tuning->build ? BUILDING : GIVEN_UP;
}

static enum stage await_build(struct tuning *tuning)
{
    uint64_t now = clock_now();
    if (now - tuning->last_poll < POLL_NS)
        return BUILDING;
    tuning->last_poll = now;
    if (!compiler_collect(tuning->build))
        return BUILDING;
    tuning->build = NULL;
    return recall(tuning, GIVEN_UP);
}

static bool has_had_turns(const struct score *score)
{
    return score->turns >= (score->nanoseconds < LONG_TRIAL_NS ? MOST_TURNS : FEWEST_TURNS);
}

static enum stage next_stage(struct tuning *tuning)
{
    const struct score *scores = tuning->scores;
    switch (tuning->stage) {
    case WARMING:
        return scores[false].nanoseconds < RECALL_NS ? WARMING : recall(tuning, WARM);
    case WARM:
        return scores[false].nanoseconds < BUILD_NS ? WARM : start(tuning);
    case BUILDING:
        return await_build(tuning);
    case ON_TRIAL:
        if (!has_had_turns(&scores[false]) || !has_had_turns(&scores[true]))
            return ON_TRIAL;
        return scores[true].best < scores[false].best ? TUNED : GIVEN_UP;
    default:
        return tuning->stage;
    }
}

struct tuning_choice tuning_choose(struct tuning *tuning, const struct argument *arguments)
{
    struct tuning_choice choice = {tuning->codes[false], false, false};
    /* In the child of a fork, the lock may be held for ever. */
    if (tuning->stage < TUNED && pthread_mutex_trylock(&tuning->lock) == 0) {
        if (tuning->stage < BUILDING)
            watch(tuning, arguments);
        tuning->stage = next_stage(tuning);
        choice.is_timed =
            tuning->stage < TUNED && find_matches(tuning, arguments) == tuning->steady;
        choice.is_tuned = choice.is_timed && tuning->stage == ON_TRIAL && tuning->launches++ % 2;
        pthread_mutex_unlock(&tuning->lock);
    }
    if (tuning->stage == TUNED)
        choice.is_tuned = find_matches(tuning, arguments) == tuning->steady;
    choice.code = tuning->codes[choice.is_tuned];
    return choice;
}

void tuning_record(struct tuning *tuning, bool is_tuned, uint64_t items, uint64_t nanoseconds)
{
    if (!items || pthread_mutex_trylock(&tuning->lock) != 0)
        return;
    struct score *score = &tuning->scores[is_tuned];
    double each = (double)nanoseconds / (double)items;
    score->best = score->turns++ && score->best < each ? score->best : each;
    score->nanoseconds += nanoseconds;
    pthread_mutex_unlock(&tuning->lock);
}
