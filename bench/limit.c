#include "bench/limit.h"

#include "bench/probes.h"
#include "bench/timing.h"
#include "samples/host.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    HUGE_PAGE = 2 << 20,
    STAGGER = 1024 + 80, /* floats between the arrays' starts, so that they use different sets */
    FMA_CHUNKS = 200     /* for each core: a few milliseconds, like a launch */
};

struct instruction_set {
    const char *name; /* as in `ioc -simd` */
    const struct probe *probes;
    bool runs;
};

/* A core's own chunks. Others take from them at the end, so that a slow core holds nobody up. */
struct share {
    alignas(128) atomic_size_t next;
    size_t end;
    double started, finished, count;
};

/* The threads wait for work until the process ends. */
static struct {
    const struct probe *probe;
    float *arrays[3];
    size_t chunks;
    int cores;
    pthread_barrier_t barrier;
    atomic_int awake;
    struct share shares[CPU_SETSIZE];
} team;

/* Returns a set with no name after the last. */
static struct instruction_set instruction_set(int index)
{
    const struct instruction_set sets[] = {
#ifdef __x86_64__
        {"sse42", baseline_probes, true},
        {"avx", avx_probes, __builtin_cpu_supports("avx")},
        {"avx2", avx2_probes, __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")},
        {"avx512", avx512_probes, __builtin_cpu_supports("avx512f")},
#else
        {"baseline", baseline_probes, true},
#endif
        {0},
    };
    return sets[index];
}

void limit_list(void)
{
    for (int i = 0; instruction_set(i).runs; i++) {
        fputs(instruction_set(i).name, stdout);
        for (const struct probe *probe = instruction_set(i).probes; probe->name; probe++)
            printf(" %s", probe->name);
        putchar('\n');
    }
}

static const struct probe *find_probe(const char *simd, const char *name)
{
    for (int i = 0; instruction_set(i).runs; i++)
        for (const struct probe *probe = instruction_set(i).probes; probe->name; probe++)
            if (strcmp(instruction_set(i).name, simd) == 0 && strcmp(probe->name, name) == 0)
                return probe;
    host_fail("this machine has no probe named %s for %s", name, simd);
}

/* On huge pages where the system allows, as are the runtime's large buffers. */
static float *create_array(size_t offset, float value)
{
    size_t count = offset + team.chunks * CHUNK;
    size_t size = (count * sizeof(float) / HUGE_PAGE + 1) * HUGE_PAGE;
    float *array = aligned_alloc(HUGE_PAGE, size);
    if (!array)
        host_fail("out of memory for %zu bytes", size);
    madvise(array, size, MADV_HUGEPAGE);
    for (size_t i = 0; i < count; i++)
        array[i] = value;
    return array + offset;
}

static float run_chunk(size_t chunk)
{
    float *at[3] = {0};
    for (int i = 0; i < team.probe->arrays; i++)
        at[i] = team.arrays[i] + chunk * CHUNK;
    return team.probe->run(at[0], at[1], at[2], 1);
}

static void run_share(struct share *own)
{
    /* Waking the threads is not timed. */
    atomic_fetch_add(&team.awake, 1);
    while (atomic_load(&team.awake) < team.cores)
        sched_yield();

    double count = 0;
    own->started = wall_milliseconds();
    for (int i = 0; i < team.cores; i++) {
        struct share *share = &team.shares[(own - team.shares + i) % team.cores];
        for (size_t chunk = share->next++; chunk < share->end; chunk = share->next++)
            count += run_chunk(chunk);
    }
    own->finished = wall_milliseconds();
    own->count = count;
}

static void *serve(void *share)
{
    for (;;) {
        pthread_barrier_wait(&team.barrier);
        run_share(share);
        pthread_barrier_wait(&team.barrier);
    }
    return NULL;
}

static void start_thread(int cpu, struct share *share)
{
    pthread_t thread;
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET(cpu, &only);
    if (pthread_create(&thread, NULL, serve, share) != 0 ||
        pthread_setaffinity_np(thread, sizeof only, &only) != 0)
        host_fail("cannot start a thread on core %d", cpu);
}

static void start_threads(void)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        host_fail("cannot tell which cores are allowed");
    team.cores = CPU_COUNT(&allowed);
    pthread_barrier_init(&team.barrier, NULL, (unsigned)team.cores + 1);
    for (int cpu = 0, started = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &allowed))
            start_thread(cpu, &team.shares[started++]);
}

static double measure(void *context)
{
    (void)context;
    team.awake = 0;
    for (int i = 0; i < team.cores; i++) {
        team.shares[i].next = team.chunks * i / team.cores;
        team.shares[i].end = team.chunks * (i + 1) / team.cores;
    }
    pthread_barrier_wait(&team.barrier);
    pthread_barrier_wait(&team.barrier);

    double started = INFINITY, finished = 0;
    for (int i = 0; i < team.cores; i++) {
        started = fmin(started, team.shares[i].started);
        finished = fmax(finished, team.shares[i].finished);
    }
    double work = team.probe->arrays ? 4.0 * CHUNK * team.probe->arrays : 2.0 * CHUNK_FMAS;
    return (finished - started) * 1e9 / (work * (double)team.chunks);
}

static bool did_all_work(void)
{
    if (team.probe->stored != 0) {
        for (size_t i = 0; i < team.chunks * CHUNK; i++)
            if (team.arrays[0][i] != team.probe->stored)
                return false;
        return true;
    }
    double count = 0;
    for (int i = 0; i < team.cores; i++)
        count += team.shares[i].count;
    return count == (double)team.chunks * (team.probe->arrays ? CHUNK : CHUNK_FMAS);
}

void limit_on_request(const char *simd, const char *name, size_t footprint)
{
    team.probe = find_probe(simd, name);
    start_threads();
    size_t arrays = team.probe->arrays;
    team.chunks =
        arrays ? footprint / (arrays * CHUNK * sizeof(float)) + 1 : (size_t)FMA_CHUNKS * team.cores;
    for (size_t i = 0; i < arrays; i++)
        team.arrays[i] = create_array(i * STAGGER, i == 0 && team.probe->stored != 0 ? 0 : 1);

    measure(NULL);
    if (!did_all_work())
        host_fail("the probe %s gave a wrong result", name);
    measure_on_request(measure, NULL);
}
