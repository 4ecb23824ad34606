/* Every float through each one-argument function.
 *
 * A quick reference clears nearly every result, and the rest are measured against the slow one.
 * Functions share references, -x takes that of x where it can, and each core has its own chunks.
 */
#include "tests/builtins/maths_errors.h"
#include "tests/builtins/maths_quick.h"

#include <float.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

enum {
    HALF = 1 << 14,
    CHUNK = 2 * HALF /* the second half is the first, negated */
};

/* SSE2 cannot compare 64-bit integers. */
#ifdef __x86_64__
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif

/* In ulps of a float: more than a quick reference can be wrong by. */
#define SLACK 1e-6

struct sweep {
    maths_list functions;
    struct harness harness;
    uint64_t stride, chunk_count;
    atomic_ulong next_chunk;
};

struct worker {
    pthread_t thread;
    struct sweep *sweep;
    struct host host;    /* with a queue of its own */
    cl_kernel *kernels;  /* for each function */
    struct worst *worst; /* likewise */
    cl_mem in, out;
    float x[CHUNK];
    double near[CHUNK], ulp[CHUNK]; /* the quick reference, and a float's spacing there */
};

static void make_arguments(struct worker *worker, uint64_t chunk)
{
    for (uint64_t i = 0; i < HALF; i++) {
        uint32_t bits = (uint32_t)((chunk * HALF + i) * worker->sweep->stride);
        memcpy(&worker->x[i], &bits, sizeof bits);
        /* A stride would miss these, where range reduction cancels the most bits. */
        if (chunk == worker->sweep->chunk_count)
            worker->x[i] = (float)((double)i * M_PI_2);
        worker->x[HALF + i] = -worker->x[i];
    }
    CHECK(clEnqueueWriteBuffer(worker->host.queue, worker->in, CL_TRUE, 0, sizeof worker->x,
                               worker->x, 0, NULL, NULL));
}

static uint64_t bits_of(double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Zero where only one result will do: NaN, an infinity or a zero. */
static double spacing_at(double value)
{
    uint64_t bits = bits_of(value) & UINT64_C(0x7ff) << 52;
    double power = 0;
    memcpy(&power, &bits, sizeof power);
    float size = fabsf((float)value);
    return size > 0 && size <= FLT_MAX ? FLT_EPSILON * (power < FLT_MIN ? FLT_MIN : power) : 0;
}

VECTORISED static void make_references(struct worker *worker, const struct maths_function *function)
{
    const struct quick_reference *quick = maths_quick_reference(function->name);
    for (unsigned i = 0; i < CHUNK; i++) {
        double x = worker->x[i];
        if (!quick)
            worker->near[i] =
                (double)maths_reference(function, &float_format, (struct arguments){.x = x});
        else if (i >= HALF && quick->mirror)
            worker->near[i] = quick->mirror * worker->near[i - HALF];
        else
            worker->near[i] = quick->function(x);
    }
    for (unsigned i = 0; i < CHUNK; i++)
        worker->ulp[i] = spacing_at(worker->near[i]);
}

/* It may say no when the answer is yes. Having no branch, it can be vectorised. */
__attribute__((always_inline)) static inline bool is_within(const struct worker *worker, unsigned i,
                                                            double ulps, double result)
{
    double near = worker->near[i];
    bool is_same =
        (bits_of(result) == bits_of((float)near)) | ((near != near) & (result != result));
    bool is_close = fabs(result - near) <= (ulps + SLACK) * worker->ulp[i];
    bool is_special = worker->ulp[i] == 0;
    return (is_special & is_same) | (!is_special & is_close);
}

VECTORISED static bool are_within(const struct worker *worker, double ulps, const double *results)
{
    uint64_t doubts = 0;
    for (unsigned i = 0; i < CHUNK; i++)
        doubts |= !is_within(worker, i, ulps, results[i]);
    return !doubts;
}

static void check_results(struct worker *worker, unsigned f, const double *results)
{
    const struct maths_function *function = worker->sweep->functions.items[f];
    struct worst *worst = &worker->worst[f];
    /* The first may be 0 or an infinity, whose results must be exact. */
    if (worker->x[0] != 0 && !isinf(worker->x[0]) && are_within(worker, worst->error, results))
        return;
    for (unsigned i = 0; i < CHUNK; i++) {
        struct arguments a = {.x = worker->x[i]};
        if (maths_is_judged(function, a) &&
            (i % HALF == 0 || !is_within(worker, i, worst->error, results[i])))
            maths_measure(function, &float_format, a, maths_reference(function, &float_format, a),
                          results[i], worst);
    }
}

static void check_function(struct worker *worker, unsigned f)
{
    cl_command_queue queue = worker->host.queue;
    cl_int status = CL_SUCCESS;
    CHECK(clEnqueueNDRangeKernel(queue, worker->kernels[f], 1, NULL, &(size_t){CHUNK}, NULL, 0,
                                 NULL, NULL));
    double *results = clEnqueueMapBuffer(queue, worker->out, CL_TRUE, CL_MAP_READ, 0,
                                         sizeof worker->near, 0, NULL, NULL, &status);
    host_check(status, "clEnqueueMapBuffer");
    check_results(worker, f, results);
    CHECK(clEnqueueUnmapMemObject(queue, worker->out, results, 0, NULL, NULL));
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

static void open_worker(struct worker *worker)
{
    const struct sweep *sweep = worker->sweep;
    struct host *host = &worker->host;
    cl_int status = CL_SUCCESS;
    *host = sweep->harness.host;
    host->queue = clCreateCommandQueue(host->context, host->device, 0, &status);
    host_check(status, "clCreateCommandQueue");
    worker->in = host_create_buffer(host, sizeof worker->x, NULL);
    worker->out = host_create_buffer(host, sizeof worker->near, NULL);
    for (unsigned f = 0; f < sweep->functions.count; f++) {
        char name[32];
        (void)snprintf(name, sizeof name, "test%u", f);
        worker->kernels[f] = host_create_kernel(sweep->harness.program, name);
        CHECK(clSetKernelArg(worker->kernels[f], 0, sizeof(cl_mem), (const void *)&worker->in));
        CHECK(clSetKernelArg(worker->kernels[f], 1, sizeof(cl_mem), (const void *)&worker->out));
    }
}

static void close_worker(const struct worker *worker)
{
    CHECK(clFinish(worker->host.queue));
    for (unsigned f = 0; f < worker->sweep->functions.count; f++)
        CHECK(clReleaseKernel(worker->kernels[f]));
    CHECK(clReleaseMemObject(worker->in));
    CHECK(clReleaseMemObject(worker->out));
    CHECK(clReleaseCommandQueue(worker->host.queue));
}

static void *work(void *argument)
{
    struct worker *worker = argument;
    struct sweep *sweep = worker->sweep;
    open_worker(worker);
    for (uint64_t chunk; (chunk = sweep->next_chunk++) <= sweep->chunk_count;) {
        make_arguments(worker, chunk);
        check_chunk(worker);
    }
    close_worker(worker);
    return NULL;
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
        .functions = functions, .stride = stride, .chunk_count = INT32_MAX / stride / HALF + 1};
    struct text source = maths_source(functions, &float_format,
                                      "(global const float *in, global double *out) {\n"
                                      "    size_t i = get_global_id(0);\n"
                                      "    real x = in[i];\n");
    sweep.harness = harness_open(&source);

    unsigned count = count_cores();
    struct worker *workers = ARENA_NEW(&arena, struct worker, count);
    for (unsigned i = 0; i < count; i++) {
        workers[i].sweep = &sweep;
        workers[i].worst = ARENA_NEW(&arena, struct worst, functions.count);
        workers[i].kernels = ARENA_NEW(&arena, cl_kernel, functions.count);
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
    harness_close(&sweep.harness);
    arena_free(&arena);
    return passed;
}
