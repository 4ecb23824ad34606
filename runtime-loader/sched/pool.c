/* Most launches are followed at once by a wait, and many are over in a microsecond. Moving such
 * work to another core costs more than doing it. So workers take only what has been on offer for
 * a moment, and whoever starts a loop never waits for a worker that has not joined it. Small work
 * then stays on the application's thread with no guess about how long it will take.
 */
#include "runtime-loader/sched/pool.h"

#include "runtime-loader/sched/thread.h"

#include <sched.h>
#include <semaphore.h>
#include <stdalign.h>
#include <time.h>

enum {
    CACHE_LINE = 64,
    MAX_PARTS = 256,
    MAX_SEATS = 1024,

    TASK_GRACE_NS = 3000,
    LOOP_GRACE_NS = 700,
    /* A spinning worker gives way this often, in case it shares a core with a busy thread. */
    YIELD_NS = 25000,
    /* The stand-in gives the application this long to take the host seat, */
    STAND_IN_NAP_NS = 100000,
    /* and spins only long enough to bridge the gap between two commands. */
    STAND_IN_SPIN_NS = 15000,

    /* A chunk is this fraction of what is left of its part, */
    CHUNK_DIVISOR = 8,
    /* and at least this fraction of the whole part. */
    SMALLEST_CHUNK_DIVISOR = 128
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

static struct {
    /* What spinning workers read. One loop is shared at a time. */
    alignas(CACHE_LINE) _Atomic uint32_t sharing;
    _Atomic uint64_t first_ticket;
    struct job *job;
    _Atomic(const void *) job_owner;

    alignas(CACHE_LINE) pthread_mutex_t lock; /* for the list of tasks */
    struct task *first, *last;
    uint64_t tickets;

    alignas(CACHE_LINE) _Atomic uint32_t idle;
    atomic_bool host_seat_taken;
    atomic_bool stand_in_awake;

    alignas(CACHE_LINE) sem_t worker_call;
    sem_t stand_in_call;
    _Atomic unsigned seats_given;
} pool;

static _Thread_local unsigned own_seat;

static uint64_t min(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* Waking */

static void call_stand_in(void)
{
    if (!atomic_load(&pool.stand_in_awake) && !atomic_exchange(&pool.stand_in_awake, true))
        sem_post(&pool.stand_in_call);
}

/* Wakes sleepers until `wanted` workers spin, and returns whether any does. A woken worker counts
 * as spinning from now on, so that the calls made while it gets up cost nothing. */
static bool call_workers(unsigned wanted)
{
    uint32_t idle = atomic_load(&pool.idle);
    while (idle % ONE_SLEEPER < wanted && idle >= ONE_SLEEPER) {
        uint32_t woken = idle - ONE_SLEEPER + ONE_SPINNER;
        if (atomic_compare_exchange_weak(&pool.idle, &idle, woken)) {
            sem_post(&pool.worker_call);
            idle = woken;
        }
    }
    return idle % ONE_SLEEPER > 0;
}

static bool host_seat_is_needed(void)
{
    return (atomic_load(&pool.sharing) & OPEN) && !atomic_load(&pool.host_seat_taken);
}

/* Makes sure that some thread will see the work on offer. Whoever adds work calls this, and so
 * does whoever stops looking for it. */
static void call_for_work(void)
{
    bool has_task = atomic_load(&pool.first_ticket) != 0;
    if (!has_task && !(atomic_load(&pool.sharing) & OPEN))
        return;
    bool has_worker = call_workers(1);
    if ((has_task && !has_worker) || host_seat_is_needed())
        call_stand_in();
}

bool pool_take_host_seat(void)
{
    return !atomic_exchange(&pool.host_seat_taken, true);
}

void pool_leave_host_seat(void)
{
    atomic_store(&pool.host_seat_taken, false);
    if (host_seat_is_needed())
        call_stand_in();
}

/* Tasks */

void pool_offer(struct task *task)
{
    pthread_mutex_lock(&pool.lock);
    task->next = NULL;
    atomic_store_explicit(&task->ticket, ++pool.tickets, memory_order_relaxed);
    if (pool.last) {
        pool.last->next = task;
    } else {
        pool.first = task;
        atomic_store(&pool.first_ticket, pool.tickets);
    }
    pool.last = task;
    pthread_mutex_unlock(&pool.lock);
    call_for_work();
}

/* Takes the task with this ticket off the list. Returns NULL if another thread was first. */
static struct task *take_task(uint64_t ticket)
{
    pthread_mutex_lock(&pool.lock);
    struct task *before = NULL, *task = pool.first;
    for (; task && task->ticket != ticket; task = task->next)
        before = task;
    if (task) {
        *(before ? &before->next : &pool.first) = task->next;
        if (pool.last == task)
            pool.last = before;
        atomic_store_explicit(&task->ticket, 0, memory_order_relaxed);
        atomic_store_explicit(&pool.first_ticket, pool.first ? pool.first->ticket : 0,
                              memory_order_release);
    }
    pthread_mutex_unlock(&pool.lock);
    return task;
}

bool pool_withdraw(struct task *task)
{
    uint64_t ticket = atomic_load(&task->ticket);
    return ticket != 0 && take_task(ticket);
}

/* Loops */

static void plan_job(struct job *job, const struct loop *loop, uint64_t grains)
{
    job->loop = *loop;
    job->grains = grains;
    job->part_count = (unsigned)min(min(processor_count(), MAX_PARTS), grains);
    uint64_t each = grains / job->part_count, extra = grains % job->part_count, start = 0;
    job->smallest_chunk = each / SMALLEST_CHUNK_DIVISOR + 1;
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

static bool share_job(struct job *job)
{
    uint32_t state = atomic_load(&pool.sharing);
    if ((state & TAKEN) ||
        !atomic_compare_exchange_strong(&pool.sharing, &state, (state + GENERATION) | TAKEN))
        return false;
    pool.job = job;
    atomic_store_explicit(&pool.job_owner, job->loop.owner, memory_order_relaxed);
    atomic_fetch_or(&pool.sharing, OPEN);
    call_for_work();
    return true;
}

/* Waits for the helpers to finish their last chunks. */
static void end_sharing(void)
{
    uint32_t state = atomic_fetch_and(&pool.sharing, ~(uint32_t)OPEN);
    uint64_t give_up = state & HELPERS ? clock_now() + POOL_SPIN_NS : 0;
    for (; state & HELPERS; state = atomic_load(&pool.sharing)) {
        if (clock_now() < give_up)
            spin_pause();
        else if (state & LEADER_SLEEPS)
            futex_wait(&pool.sharing, state);
        else
            atomic_fetch_or(&pool.sharing, LEADER_SLEEPS);
    }
    atomic_store_explicit(&pool.sharing, state & ~(uint32_t)(GENERATION - 1), memory_order_release);
}

static void lead_job(const struct loop *loop, uint64_t grains)
{
    struct job job;
    plan_job(&job, loop, grains);
    bool shared = false;
    for (unsigned i = 0; i < job.part_count; i++) {
        /* While another loop has the workers, work alone and keep asking. */
        do
            shared = shared || share_job(&job);
        while (run_chunk(&job, nth_part(&job, i)));
    }
    if (shared)
        end_sharing();
}

bool pool_run_loop(const struct loop *loop)
{
    if (loop->prepare && !loop->prepare(loop->data))
        return false;
    if (loop->count <= loop->grain || processor_count() == 1)
        loop->run(loop->data, 0, loop->count);
    else
        lead_job(loop, (loop->count - 1) / loop->grain + 1);
    return true;
}

/* The job stays in place until the caller leaves it. */
static struct job *join_job(void)
{
    uint32_t state = atomic_load(&pool.sharing);
    while (state & OPEN) {
        if (atomic_compare_exchange_weak(&pool.sharing, &state, state + 1))
            return pool.job;
    }
    return NULL;
}

static void leave_job(void)
{
    uint32_t state = atomic_fetch_sub(&pool.sharing, 1);
    if ((state & HELPERS) == 1 && (state & LEADER_SLEEPS))
        futex_wake(&pool.sharing);
}

static void work_on_job(struct job *job)
{
    /* The job has proved long enough to be worth the sleepers' while. */
    unsigned working = (atomic_load(&pool.sharing) & HELPERS) + 1;
    if (job->grains > working)
        call_workers((unsigned)min(job->grains - working, MAX_SEATS));

    if (!job->loop.prepare || job->loop.prepare(job->loop.data)) {
        for (unsigned i = 0; i < job->part_count; i++) {
            while (run_chunk(job, nth_part(job, i)))
                continue;
        }
    }
    atomic_fetch_and(&pool.sharing, ~(uint32_t)OPEN);
}

bool pool_help(const void *owner, const _Atomic int32_t *wanted)
{
    if (atomic_load_explicit(&pool.job_owner, memory_order_relaxed) != owner)
        return false;
    struct job *job = join_job();
    if (!job)
        return false;
    bool helps = job->loop.owner == owner && atomic_load(wanted) > 0;
    if (helps)
        work_on_job(job);
    leave_job();
    return helps;
}

/* The threads */

static void help_any_job(void)
{
    struct job *job = join_job();
    if (job) {
        work_on_job(job);
        leave_job();
    }
}

static void run_task(uint64_t ticket)
{
    struct task *task = take_task(ticket);
    call_for_work();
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
static bool spin_for_work(uint64_t patience, bool wants_loop, uint64_t *ticket)
{
    struct sighting task = {0}, loop = {0};
    uint64_t start = clock_now(), next_yield = start + YIELD_NS;
    for (uint64_t now = start; now - start < patience; now = clock_now()) {
        *ticket = atomic_load(&pool.first_ticket);
        if (has_lasted(&task, *ticket, now, TASK_GRACE_NS))
            return true;
        *ticket = 0;
        uint32_t state = atomic_load(&pool.sharing);
        uint32_t which = wants_loop && (state & OPEN) ? state | (GENERATION - 1) : 0;
        if (has_lasted(&loop, which, now, LOOP_GRACE_NS))
            return true;

        if (now >= next_yield) {
            sched_yield();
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
    while (sem_wait(call) != 0)
        continue;
}

static void *run_worker(void *unused)
{
    own_seat = atomic_fetch_add(&pool.seats_given, 1) + 1;
    atomic_fetch_add(&pool.idle, ONE_SPINNER);
    for (;;) {
        uint64_t ticket;
        if (!spin_for_work(POOL_SPIN_NS, true, &ticket)) {
            atomic_fetch_add(&pool.idle, ONE_SLEEPER - ONE_SPINNER);
            call_for_work();
            await_call(&pool.worker_call);
            continue;
        }
        atomic_fetch_sub(&pool.idle, ONE_SPINNER);
        if (ticket) {
            run_task(ticket);
        } else {
            if (atomic_load(&pool.first_ticket))
                call_for_work();
            help_any_job();
        }
        atomic_fetch_add(&pool.idle, ONE_SPINNER);
    }
    return unused;
}

static void stand_in_while_needed(void)
{
    uint64_t ticket;
    if (!atomic_load(&pool.first_ticket) && atomic_load(&pool.host_seat_taken))
        return;
    while (spin_for_work(STAND_IN_SPIN_NS, !atomic_load(&pool.host_seat_taken), &ticket)) {
        bool seated = pool_take_host_seat();
        if (ticket)
            run_task(ticket);
        else if (seated)
            help_any_job();
        if (seated)
            pool_leave_host_seat();
    }
}

static void *run_stand_in(void *unused)
{
    /* Starting the others from here keeps it off the application's time. */
    for (unsigned seat = 1; seat < min(processor_count(), MAX_SEATS); seat++) {
        if (!thread_start("ioc-worker", run_worker, NULL))
            break;
    }
    for (;;) {
        await_call(&pool.stand_in_call);
        nanosleep(&(struct timespec){.tv_nsec = STAND_IN_NAP_NS}, NULL);
        stand_in_while_needed();
        atomic_store(&pool.stand_in_awake, false);
        call_for_work();
    }
    return unused;
}

bool pool_start(void)
{
    static pthread_mutex_t starting = PTHREAD_MUTEX_INITIALIZER;
    static bool started;

    pthread_mutex_lock(&starting);
    if (!started) {
        brief_mutex_init(&pool.lock);
        sem_init(&pool.worker_call, 0, 0);
        sem_init(&pool.stand_in_call, 0, 0);
        started = thread_start("ioc-stand-in", run_stand_in, NULL);
    }
    bool result = started;
    pthread_mutex_unlock(&starting);
    return result;
}
