/* Most launches are followed at once by a wait, and many are over in a microsecond. Moving such
 * work to another core costs more than doing it. So workers take only what has been on offer for
 * a moment, and whoever starts a loop never waits for a worker that has not joined it. Small work
 * then stays on the application's thread with no guess about how long it will take.
 */
#include "runtime-loader/sched/pool.h"

#include "runtime-loader/sched/places.h"
#include "runtime-loader/system/memory.h"

#include <semaphore.h>
#include <stdalign.h>
#include <stdlib.h>

enum {
    CACHE_LINE = 64,
    MAX_PARTS = 256,

    TASK_GRACE_NS = 3000,
    LOOP_GRACE_NS = 700,
    /* A spinning worker gives way this often, in case it shares a core with a busy thread. */
    YIELD_NS = 25000,
    /* A worker that has not come this long after its call is probably waiting for a processor. */
    LATE_NS = 150000,
    /* The stand-in gives the application this long to take the host seat, */
    STAND_IN_NAP_NS = 100000,
    /* and spins only long enough to bridge the gap between two commands. */
    STAND_IN_SPIN_NS = 15000,

    /* A chunk is this fraction of what is left of its part, */
    CHUNK_DIVISOR = 8,
    /* and at least this fraction of the whole part. */
    SMALLEST_CHUNK_DIVISOR = 128,
    /* With a head start, it is a whole part or this fraction of the loop. */
    BRIEF_CHUNK_DIVISOR = 4
};

/* The fields of `pool.sharing`. */
enum {
    HELPERS = 0xfff,
    TAKEN = 1 << 12,
    OPEN = 1 << 13, /* there may be chunks left */
    LEADER_SLEEPS = 1 << 14,
    GENERATION = 1 << 15 /* and all bits above: counts the loops */
};

/* The fields of `pool.idle`. */
enum {
    ONE_SPINNER = 1,
    ONE_SLEEPER = 1 << 16
};

/* A loop is cut into one part for each seat. A thread starts on its own, so that in repeated
 * launches it finds its data in its cache, and then helps with the others. */
struct part {
    alignas(CACHE_LINE) _Atomic uint64_t next; /* in grains */
    uint64_t end;
};

struct job {
    struct loop loop;
    uint64_t grains;
    uint64_t smallest_chunk;
    unsigned part_count;
    struct part parts[MAX_PARTS];
};

/* Remembers since when a worker has seen the same piece of work. */
struct sighting {
    uint64_t what;
    uint64_t since;
};

struct pool {
    /* What spinning workers read. One loop is shared at a time. */
    alignas(CACHE_LINE) _Atomic uint32_t sharing;
    _Atomic uint64_t first_ticket;
    struct job *job;
    _Atomic(const void *) job_owner;
    _Atomic uint64_t head_start_end; /* a time, or 0 */

    alignas(CACHE_LINE) pthread_mutex_t lock; /* for the list of tasks */
    struct task_list tasks;

    alignas(CACHE_LINE) _Atomic uint32_t idle;
    atomic_bool host_seat_taken;
    atomic_bool stand_in_awake;

    alignas(CACHE_LINE) struct places places;

    alignas(CACHE_LINE) sem_t worker_call;
    sem_t stand_in_call;
    unsigned seat_count;
    _Atomic unsigned seats_given;
    _Atomic unsigned users; /* its workers and its creator; the last one frees it */
    atomic_bool is_closing;
};

static struct pool main_pool;
static pthread_mutex_t starting = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool is_started;

static _Thread_local struct pool *own_pool = &main_pool;
static _Thread_local unsigned own_seat;

static uint64_t min(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* Waking */

static void call_stand_in(struct pool *pool)
{
    if (!atomic_load(&pool->stand_in_awake) && !atomic_exchange(&pool->stand_in_awake, true)) {
        if (!atomic_load(&is_started)) /* in the child of a fork */
            pool_start();
        sem_post(&pool->stand_in_call);
    }
}

/* Wakes sleepers until `wanted` workers spin, and returns whether any does. A woken worker counts
 * as spinning from now on, so that the calls made while it gets up cost nothing. */
static bool call_workers(struct pool *pool, unsigned wanted)
{
    uint32_t idle = atomic_load(&pool->idle);
    while (idle % ONE_SLEEPER < wanted && idle >= ONE_SLEEPER) {
        uint32_t woken = idle - ONE_SLEEPER + ONE_SPINNER;
        if (atomic_compare_exchange_weak(&pool->idle, &idle, woken)) {
            sem_post(&pool->worker_call);
            idle = woken;
        }
    }
    return idle % ONE_SLEEPER > 0;
}

static bool host_seat_is_needed(struct pool *pool)
{
    return (atomic_load(&pool->sharing) & OPEN) && !atomic_load(&pool->host_seat_taken);
}

/* Makes sure that some thread will see the work on offer. Whoever adds work calls this, and so
 * does whoever stops looking for it. */
static void call_for_work(struct pool *pool)
{
    bool has_task = atomic_load(&pool->first_ticket) != 0;
    if (!has_task && !(atomic_load(&pool->sharing) & OPEN))
        return;
    bool has_worker = call_workers(pool, 1);
    if ((has_task && !has_worker) || host_seat_is_needed(pool))
        call_stand_in(pool);
}

bool pool_take_host_seat(void)
{
    return !atomic_exchange(&main_pool.host_seat_taken, true);
}

void pool_leave_host_seat(void)
{
    atomic_store(&main_pool.host_seat_taken, false);
    if (host_seat_is_needed(&main_pool))
        call_stand_in(&main_pool);
}

/* Tasks */

void pool_offer(struct pool *pool, struct task *task)
{
    if (!pool)
        pool = &main_pool;
    pthread_mutex_lock(&pool->lock);
    task_append(&pool->tasks, task);
    if (pool->tasks.first == task)
        atomic_store(&pool->first_ticket, pool->tasks.tickets);
    pthread_mutex_unlock(&pool->lock);
    call_for_work(pool);
}

/* Needs the pool's lock. */
static bool remove_task(struct pool *pool, struct task *task)
{
    bool was_on_offer = task_remove(&pool->tasks, task);
    const struct task *first = pool->tasks.first;
    atomic_store_explicit(&pool->first_ticket, first ? first->ticket : 0, memory_order_release);
    return was_on_offer;
}

/* Returns NULL if the task with this ticket is no longer the first. */
static struct task *take_first(struct pool *pool, uint64_t ticket)
{
    pthread_mutex_lock(&pool->lock);
    struct task *task = pool->tasks.first;
    bool is_taken = task && task->ticket == ticket && remove_task(pool, task);
    pthread_mutex_unlock(&pool->lock);
    return is_taken ? task : NULL;
}

bool pool_withdraw(struct task *task)
{
    if (atomic_load(&task->ticket) == 0)
        return false;
    pthread_mutex_lock(&main_pool.lock);
    bool was_on_offer = remove_task(&main_pool, task);
    pthread_mutex_unlock(&main_pool.lock);
    return was_on_offer;
}

/* Loops */

static void plan_job(struct job *job, const struct loop *loop, uint64_t grains, unsigned seats)
{
    job->loop = *loop;
    job->grains = grains;
    job->part_count = (unsigned)min(min(seats, MAX_PARTS), grains);
    uint64_t each = grains / job->part_count, extra = grains % job->part_count, start = 0;
    job->smallest_chunk = loop->head_start ? (grains - 1) / BRIEF_CHUNK_DIVISOR + 1
                                           : each / SMALLEST_CHUNK_DIVISOR + 1;
    for (unsigned i = 0; i < job->part_count; i++) {
        atomic_init(&job->parts[i].next, start);
        start += each + (i < extra);
        job->parts[i].end = start;
    }
}

/* Returns false if the part is used up. */
static bool run_chunk(const struct job *job, struct part *part)
{
    uint64_t first = atomic_load_explicit(&part->next, memory_order_relaxed), end;
    do {
        if (first == part->end)
            return false;
        uint64_t left = part->end - first, size = left / CHUNK_DIVISOR;
        end = first + min(size > job->smallest_chunk ? size : job->smallest_chunk, left);
    } while (!atomic_compare_exchange_weak(&part->next, &first, end));

    const struct loop *loop = &job->loop;
    loop->run(loop->data, first * loop->grain,
              end == job->grains ? loop->count : end * loop->grain);
    return true;
}

static struct part *nth_part(struct job *job, unsigned n)
{
    return &job->parts[(own_seat + n) % job->part_count];
}

/* Then gives way to any worker that was woken on this processor, so that it can move. */
static void run_first_chunk(struct pool *pool, struct job *job)
{
    uint64_t start = clock_now();
    run_chunk(job, nth_part(job, 0));
    if (clock_now() - start > LATE_NS && atomic_load(&pool->idle) % ONE_SLEEPER > 0)
        thread_yield();
}

static bool share_job(struct pool *pool, struct job *job)
{
    uint32_t state = atomic_load(&pool->sharing);
    if ((state & TAKEN) ||
        !atomic_compare_exchange_strong(&pool->sharing, &state, (state + GENERATION) | TAKEN))
        return false;
    pool->job = job;
    places_note(&pool->places, own_seat);
    atomic_store_explicit(&pool->job_owner, job->loop.owner, memory_order_relaxed);
    atomic_store_explicit(&pool->head_start_end,
                          job->loop.head_start ? clock_now() + job->loop.head_start : 0,
                          memory_order_relaxed);
    atomic_fetch_or(&pool->sharing, OPEN);
    call_for_work(pool);
    return true;
}

/* Waits for the helpers to finish their last chunks. */
static void end_sharing(struct pool *pool)
{
    uint32_t state = atomic_fetch_and(&pool->sharing, ~(uint32_t)OPEN);
    uint64_t give_up = state & HELPERS ? clock_now() + POOL_SPIN_NS : 0;
    for (; state & HELPERS; state = atomic_load(&pool->sharing)) {
        if (clock_now() < give_up)
            spin_pause();
        else if (state & LEADER_SLEEPS)
            futex_wait(&pool->sharing, state);
        else
            atomic_fetch_or(&pool->sharing, LEADER_SLEEPS);
    }
    atomic_store_explicit(&pool->sharing, state & ~(uint32_t)(GENERATION - 1),
                          memory_order_release);
}

static void finish_part(const struct loop *loop)
{
    if (loop->finish)
        loop->finish(loop->data);
}

static void lead_job(struct pool *pool, const struct loop *loop, uint64_t grains)
{
    struct job job;
    plan_job(&job, loop, grains, pool->seat_count);
    bool shared = share_job(pool, &job);
    run_first_chunk(pool, &job);
    for (unsigned i = 0; i < job.part_count; i++) {
        /* While another loop has the workers, work alone and keep asking. */
        do
            shared = shared || share_job(pool, &job);
        while (run_chunk(&job, nth_part(&job, i)));
    }
    finish_part(loop);
    if (shared)
        end_sharing(pool);
}

bool pool_run_loop(const struct loop *loop)
{
    if (loop->prepare && !loop->prepare(loop->data))
        return false;
    if (loop->count <= loop->grain || own_pool->seat_count <= 1) {
        loop->run(loop->data, 0, loop->count);
        finish_part(loop);
    } else {
        lead_job(own_pool, loop, (loop->count - 1) / loop->grain + 1);
    }
    return true;
}

/* The job stays in place until the caller leaves it. */
static struct job *join_job(struct pool *pool)
{
    uint32_t state = atomic_load(&pool->sharing);
    while (state & OPEN) {
        if (atomic_compare_exchange_weak(&pool->sharing, &state, state + 1))
            return pool->job;
    }
    return NULL;
}

static void leave_job(struct pool *pool)
{
    uint32_t state = atomic_fetch_sub(&pool->sharing, 1);
    if ((state & HELPERS) == 1 && (state & LEADER_SLEEPS))
        futex_wake(&pool->sharing);
}

static void work_on_job(struct pool *pool, struct job *job)
{
    /* The job has proved long enough to be worth the sleepers' while. */
    unsigned working = (atomic_load(&pool->sharing) & HELPERS) + 1;
    if (job->grains > working)
        call_workers(pool, (unsigned)min(job->grains - working, MAX_SEATS));

    if (!job->loop.prepare || job->loop.prepare(job->loop.data)) {
        run_first_chunk(pool, job);
        for (unsigned i = 0; i < job->part_count; i++) {
            while (run_chunk(job, nth_part(job, i)))
                continue;
        }
        finish_part(&job->loop);
    }
    atomic_fetch_and(&pool->sharing, ~(uint32_t)OPEN);
}

static bool is_in_head_start(struct pool *pool, uint64_t now)
{
    return now < atomic_load_explicit(&pool->head_start_end, memory_order_relaxed);
}

bool pool_help(const void *owner, const _Atomic int32_t *wanted)
{
    struct pool *pool = &main_pool;
    if (atomic_load_explicit(&pool->job_owner, memory_order_relaxed) != owner ||
        is_in_head_start(pool, clock_now()))
        return false;
    struct job *job = join_job(pool);
    if (!job)
        return false;
    bool helps = job->loop.owner == owner && atomic_load(wanted) > 0;
    if (helps)
        work_on_job(pool, job);
    leave_job(pool);
    return helps;
}

/* The threads */

static void help_any_job(struct pool *pool)
{
    struct job *job = join_job(pool);
    if (job) {
        work_on_job(pool, job);
        leave_job(pool);
    }
}

static void run_task(struct pool *pool, uint64_t ticket)
{
    struct task *task = take_first(pool, ticket);
    call_for_work(pool);
    if (task)
        task->run(task->data);
}

static bool has_lasted(struct sighting *seen, uint64_t what, uint64_t now, uint64_t grace)
{
    if (seen->what != what)
        *seen = (struct sighting){what, now};
    return what != 0 && now - seen->since >= grace;
}

/* Spins until there is work or the time is up. `ticket` is then a task's, or zero for a loop. */
static bool spin_for_work(struct pool *pool, uint64_t patience, bool wants_loop, uint64_t *ticket)
{
    struct sighting task = {0}, loop = {0};
    uint64_t start = clock_now(), next_yield = start + YIELD_NS;
    for (uint64_t now = start; now - start < patience; now = clock_now()) {
        *ticket = atomic_load(&pool->first_ticket);
        if (has_lasted(&task, *ticket, now, TASK_GRACE_NS))
            return true;
        *ticket = 0;
        uint32_t state = atomic_load(&pool->sharing);
        uint32_t which = wants_loop && (state & OPEN) ? state | (GENERATION - 1) : 0;
        if (has_lasted(&loop, which, now, LOOP_GRACE_NS) && !is_in_head_start(pool, now))
            return true;

        if (now >= next_yield) {
            thread_yield();
            next_yield = now + YIELD_NS;
        }
        /* Each look takes the cache line from the thread that is about to write it. */
        for (int i = 0; i < 6; i++)
            spin_pause();
    }
    return false;
}

static void await_call(sem_t *call)
{
    thread_begin_idling();
    while (sem_wait(call) != 0)
        continue;
    thread_end_idling();
}

static void leave_pool(struct pool *pool)
{
    if (atomic_fetch_sub(&pool->users, 1) > 1)
        return;
    pthread_mutex_destroy(&pool->lock);
    sem_destroy(&pool->worker_call);
    sem_destroy(&pool->stand_in_call);
    aligned_free(pool);
}

static void *run_worker(void *data)
{
    struct pool *pool = data;
    own_pool = pool;
    own_seat = atomic_fetch_add(&pool->seats_given, 1) + 1;
    atomic_fetch_add(&pool->idle, ONE_SPINNER);
    while (!atomic_load(&pool->is_closing)) {
        uint64_t ticket;
        if (!spin_for_work(pool, POOL_SPIN_NS, true, &ticket)) {
            places_leave(&pool->places, own_seat);
            atomic_fetch_add(&pool->idle, ONE_SLEEPER - ONE_SPINNER);
            call_for_work(pool);
            await_call(&pool->worker_call);
            places_settle(&pool->places, own_seat, pool->seat_count + 1);
            continue;
        }
        atomic_fetch_sub(&pool->idle, ONE_SPINNER);
        if (ticket) {
            run_task(pool, ticket);
        } else {
            if (atomic_load(&pool->first_ticket))
                call_for_work(pool);
            places_settle(&pool->places, own_seat, pool->seat_count + 1);
            help_any_job(pool);
        }
        atomic_fetch_add(&pool->idle, ONE_SPINNER);
    }
    leave_pool(pool);
    return NULL;
}

/* Returns false if some could not be started. */
static bool start_workers(struct pool *pool, struct processors where, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        atomic_fetch_add(&pool->users, 1);
        if (!thread_start("ioc-worker", where, run_worker, pool)) {
            atomic_fetch_sub(&pool->users, 1);
            return false;
        }
    }
    return true;
}

static void stand_in_while_needed(struct pool *pool)
{
    uint64_t ticket;
    if (!atomic_load(&pool->first_ticket) && atomic_load(&pool->host_seat_taken))
        return;
    while (spin_for_work(pool, STAND_IN_SPIN_NS, !atomic_load(&pool->host_seat_taken), &ticket)) {
        bool seated = pool_take_host_seat();
        if (ticket)
            run_task(pool, ticket);
        else if (seated)
            help_any_job(pool);
        if (seated)
            pool_leave_host_seat();
    }
}

static void *run_stand_in(void *data)
{
    struct pool *pool = data;
    /* Starting the others from here keeps it off the application's time. */
    start_workers(pool, process_processors(), pool->seat_count - 1);
    for (;;) {
        await_call(&pool->stand_in_call);
        thread_nap(STAND_IN_NAP_NS);
        stand_in_while_needed(pool);
        atomic_store(&pool->stand_in_awake, false);
        call_for_work(pool);
    }
    return NULL;
}

/* Beginnings and ends */

static void init_pool(struct pool *pool, unsigned processors)
{
    *pool = (struct pool){.seat_count = (unsigned)min(processors, MAX_SEATS - 1), .users = 1};
    brief_mutex_init(&pool->lock);
    sem_init(&pool->worker_call, 0, 0);
    sem_init(&pool->stand_in_call, 0, 0);
}

/* The child of a fork has none of the threads. It starts its own when it has work for them. */
static void forget_threads(void)
{
    init_pool(&main_pool, main_pool.seat_count);
    pthread_mutex_init(&starting, NULL);
    atomic_store(&is_started, false);
}

bool pool_start(void)
{
    pthread_mutex_lock(&starting);
    if (main_pool.seat_count == 0 && pthread_atfork(NULL, NULL, forget_threads) == 0)
        init_pool(&main_pool, processor_count());
    if (main_pool.seat_count > 0 && !is_started)
        is_started = thread_start("ioc-stand-in", process_processors(), run_stand_in, &main_pool);
    pthread_mutex_unlock(&starting);
    return is_started;
}

struct pool *pool_create(struct processors where)
{
    struct pool *pool = aligned_alloc(alignof(struct pool), sizeof *pool);
    if (!pool)
        return NULL;
    init_pool(pool, where.count);
    /* There is no stand-in, and with these it is never called. */
    pool->host_seat_taken = true;
    pool->stand_in_awake = true;
    if (start_workers(pool, where, pool->seat_count))
        return pool;
    pool_destroy(pool);
    return NULL;
}

void pool_destroy(struct pool *pool)
{
    atomic_store(&pool->is_closing, true);
    for (unsigned i = 0; i < pool->seat_count; i++)
        sem_post(&pool->worker_call);
    leave_pool(pool);
}
