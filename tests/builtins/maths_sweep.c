/* Every float through each one-argument function, in its vector and its one-lane form.
 *
 * The time goes into the references, so they are in double where the C library has them, functions
 * share them, and each core takes its own chunks.
 */
#include "tests/builtins/maths_errors.h"

#include <float.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    CHUNK = 1 << 18,
    FORMS = 2
};

static const struct {
    long double (*slow)(long double);
    double (*quick)(double);
} in_double[] = {
    {acosl, acos},   {acoshl, acosh},   {asinl, asin},     {asinhl, asinh}, {atanl, atan},
    {atanhl, atanh}, {cbrtl, cbrt},     {ceill, ceil},     {cosl, cos},     {coshl, cosh},
    {erfl, erf},     {erfcl, erfc},     {expl, exp},       {exp2l, exp2},   {exp10l, exp10},
    {expm1l, expm1}, {fabsl, fabs},     {floorl, floor},   {logl, log},     {log2l, log2},
    {log10l, log10}, {log1pl, log1p},   {logbl, logb},     {rintl, rint},   {roundl, round},
    {sinl, sin},     {sinhl, sinh},     {sqrtl, sqrt},     {tanl, tan},     {tanhl, tanh},
    {truncl, trunc}, {lgammal, lgamma}, {tgammal, tgamma},
};

struct sweep {
    maths_list functions;
    struct harness forms[FORMS];
    uint64_t stride, chunk_count;
    atomic_ulong next_chunk;
};

struct worker {
    pthread_t thread;
    struct sweep *sweep;
    struct harness forms[FORMS]; /* with queues of its own */
    struct worst *worst;         /* for each function */
    float x[CHUNK];
    double exact[CHUNK], results[CHUNK];
};

static void make_arguments(struct worker *worker, uint64_t chunk)
{
    for (uint64_t i = 0; i < CHUNK; i++) {
        uint32_t bits = (uint32_t)((chunk * CHUNK + i) * worker->sweep->stride);
        memcpy(&worker->x[i], &bits, sizeof bits);
        /* A stride would miss these, where range reduction cancels the most bits. */
        if (chunk == worker->sweep->chunk_count)
            worker->x[i] = (float)((double)i * M_PI_2);
    }
}

static void make_references(struct worker *worker, const struct maths_function *function)
{
    double (*quick)(double) = NULL;
    for (size_t i = 0; i < COUNT_OF(in_double); i++)
        if (in_double[i].slow == function->unary)
            quick = in_double[i].quick;
    for (unsigned i = 0; i < CHUNK; i++) {
        struct arguments a = {.x = worker->x[i]};
        worker->exact[i] = quick ? quick(a.x) : (double)maths_reference(function, &float_format, a);
    }
}

/* A quick test that clears nearly every result. It may say no when the answer is yes. */
static bool is_within(double ulps, double exact, double result)
{
    if (isnan(exact) || (float)exact == 0 || isinf((float)exact))
        return isnan(exact) ? isnan(result)
                            : result == (float)exact && !signbit(result) == !signbit(exact);
    uint64_t bits = 0;
    double power = 0;
    memcpy(&bits, &exact, sizeof bits);
    bits &= UINT64_C(0x7ff) << 52;
    memcpy(&power, &bits, sizeof power);
    return fabs(result - exact) <= ulps * FLT_EPSILON * (power < FLT_MIN ? FLT_MIN : power);
}

static void check_function(struct worker *worker, unsigned f)
{
    for (unsigned form = 0; form < FORMS; form++) {
        maths_run(&worker->forms[form], f, CHUNK, (struct array){worker->x, sizeof worker->x},
                  (struct array){worker->results, sizeof worker->results});
        for (unsigned i = 0; i < CHUNK; i++) {
            float x = worker->x[i];
            if (x == 0 || isinf(x) ||
                !is_within(worker->worst[f].error, worker->exact[i], worker->results[i]))
                maths_measure(worker->sweep->functions.items[f], &float_format,
                              (struct arguments){.x = x}, worker->exact[i], worker->results[i],
                              &worker->worst[f]);
        }
    }
}

static bool share_reference(const struct maths_function *a, const struct maths_function *b)
{
    return a->unary == b->unary && a->general == b->general;
}

static void check_chunk(struct worker *worker)
{
    maths_list functions = worker->sweep->functions;
    for (unsigned f = 0; f < functions.count; f++) {
        unsigned first = 0;
        while (!share_reference(functions.items[first], functions.items[f]))
            first++;
        if (first < f)
            continue;
        make_references(worker, functions.items[f]);
        for (unsigned other = f; other < functions.count; other++)
            if (share_reference(functions.items[other], functions.items[f]))
                check_function(worker, other);
    }
}

static void *work(void *argument)
{
    struct worker *worker = argument;
    struct sweep *sweep = worker->sweep;
    for (unsigned form = 0; form < FORMS; form++) {
        cl_int status = CL_SUCCESS;
        worker->forms[form] = sweep->forms[form];
        struct host *host = &worker->forms[form].host;
        host->queue = clCreateCommandQueue(host->context, host->device, 0, &status);
        host_check(status, "clCreateCommandQueue");
    }
    for (uint64_t chunk; (chunk = sweep->next_chunk++) <= sweep->chunk_count;) {
        make_arguments(worker, chunk);
        check_chunk(worker);
    }
    for (unsigned form = 0; form < FORMS; form++)
        CHECK(clReleaseCommandQueue(worker->forms[form].host.queue));
    return NULL;
}

static struct harness open_form(maths_list functions, const char *vectorise)
{
    setenv("CL_CONFIG_USE_VECTORIZER", vectorise, true);
    struct text source = maths_source(functions, &float_format,
                                      "(global const float *in, global double *out) {\n"
                                      "    size_t i = get_global_id(0);\n"
                                      "    real x = in[i];\n");
    return harness_open(&source);
}

static unsigned count_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 1;
}

bool maths_sweep(maths_list functions, uint64_t stride)
{
    struct arena arena = {0};
    struct sweep sweep = {
        .functions = functions, .stride = stride, .chunk_count = UINT32_MAX / stride / CHUNK + 1};
    sweep.forms[0] = open_form(functions, "True");
    sweep.forms[1] = open_form(functions, "False");

    unsigned count = count_cores();
    struct worker *workers = ARENA_NEW(&arena, struct worker, count);
    for (unsigned i = 0; i < count; i++) {
        workers[i].sweep = &sweep;
        workers[i].worst = ARENA_NEW(&arena, struct worst, functions.count);
        if (pthread_create(&workers[i].thread, NULL, work, &workers[i]) != 0)
            host_fail("cannot start a thread");
    }
    struct worst *worst = ARENA_NEW(&arena, struct worst, functions.count);
    for (unsigned i = 0; i < count; i++) {
        pthread_join(workers[i].thread, NULL);
        for (unsigned f = 0; f < functions.count; f++)
            if (workers[i].worst[f].error > worst[f].error)
                worst[f] = workers[i].worst[f];
    }

    bool passed = maths_report(functions, &float_format, worst);
    for (unsigned form = 0; form < FORMS; form++)
        harness_close(&sweep.forms[form]);
    arena_free(&arena);
    return passed;
}
