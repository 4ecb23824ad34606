/* One context with the CPU and a GPU, against a model of its buffers in plain memory. */
#include "tests/runtime/gpu_harness.h"

#include <pthread.h>

enum {
    BLOCK = 1024, /* words; a multiple of every device's alignment */
    BLOCKS = 4,
    WORDS = BLOCK * BLOCKS,
    ROUNDS = 1500
};

/* A buffer or a sub-buffer, and its words in the model. */
struct view {
    cl_mem buffer;
    cl_uint *words;
    size_t count;
};

/* A command, which waits for the one before it wherever that ran. */
struct step {
    cl_command_queue on, other;
    struct view to, from; /* of different buffers */
    size_t first, count;  /* inside both */
    cl_event after, event;
};

static uint64_t seed = 1;
static cl_kernel mix;
static cl_uint models[2][WORDS], noise[2 * WORDS], actual[WORDS];

static size_t below(size_t limit)
{
    return next_random(&seed) % limit;
}

static size_t bytes(size_t words)
{
    return words * sizeof(cl_uint);
}

static void do_launch(struct step *s)
{
    cl_uint k = next_random(&seed);
    enqueue_mix(s->on, mix, s->to.buffer, s->from.buffer, k, s->count, s->after, &s->event);
    for (size_t i = 0; i < s->count; i++)
        s->to.words[i] = mixed(s->to.words[i], s->from.words[i], k);
}

static void do_write(struct step *s)
{
    const cl_uint *source = noise + below(WORDS);
    OK(clEnqueueWriteBuffer(s->on, s->to.buffer, CL_FALSE, bytes(s->first), bytes(s->count), source,
                            1, &s->after, &s->event));
    memcpy(s->to.words + s->first, source, bytes(s->count));
}

static void do_read(struct step *s)
{
    OK(clEnqueueReadBuffer(s->on, s->to.buffer, CL_TRUE, bytes(s->first), bytes(s->count), actual,
                           1, &s->after, &s->event));
    CHECK(memcmp(actual, s->to.words + s->first, bytes(s->count)) == 0);
}

static void do_copy(struct step *s)
{
    OK(clEnqueueCopyBuffer(s->on, s->from.buffer, s->to.buffer, 0, bytes(s->first), bytes(s->count),
                           1, &s->after, &s->event));
    memcpy(s->to.words + s->first, s->from.words, bytes(s->count));
}

static void do_fill(struct step *s)
{
    cl_uint word = next_random(&seed);
    OK(clEnqueueFillBuffer(s->on, s->to.buffer, &word, sizeof word, bytes(s->first),
                           bytes(s->count), 1, &s->after, &s->event));
    for (size_t i = 0; i < s->count; i++)
        s->to.words[s->first + i] = word;
}

/* Two slices of three rows of five words, at 2, 1, 1 with pitches of 12 and 60 words. */
static void do_rectangle(struct step *s)
{
    const size_t origin[] = {8, 1, 1}, zero[] = {0, 0, 0}, region[] = {20, 3, 2};
    size_t kind = below(3);
    if (kind == 0)
        OK(clEnqueueWriteBufferRect(s->on, s->to.buffer, CL_FALSE, origin, zero, region, 48, 240, 0,
                                    0, noise, 1, &s->after, &s->event));
    else if (kind == 1)
        OK(clEnqueueCopyBufferRect(s->on, s->from.buffer, s->to.buffer, zero, origin, region, 0, 0,
                                   48, 240, 1, &s->after, &s->event));
    else
        OK(clEnqueueReadBufferRect(s->on, s->to.buffer, CL_TRUE, origin, zero, region, 48, 240, 0,
                                   0, actual, 1, &s->after, &s->event));
    for (size_t n = 0; n < 30; n++) {
        cl_uint *word = &s->to.words[74 + n % 5 + n / 5 % 3 * 12 + n / 15 * 60];
        if (kind == 2)
            EXPECT(*word, actual[n]);
        else
            *word = kind == 0 ? noise[n] : s->from.words[n];
    }
}

/* Maps on one device and unmaps on the other. */
static void do_map(struct step *s)
{
    static const cl_map_flags choices[] = {CL_MAP_READ, CL_MAP_WRITE, CL_MAP_READ | CL_MAP_WRITE,
                                           CL_MAP_WRITE_INVALIDATE_REGION};
    cl_map_flags flags = choices[below(COUNT(choices))];
    cl_uint *model = s->to.words + s->first;
    cl_uint *mapped = clEnqueueMapBuffer(s->on, s->to.buffer, CL_TRUE, flags, bytes(s->first),
                                         bytes(s->count), 1, &s->after, NULL, &error);
    OK(error);
    bool keeps_contents = flags != CL_MAP_WRITE_INVALIDATE_REGION;
    CHECK(!keeps_contents || memcmp(mapped, model, bytes(s->count)) == 0);
    for (size_t i = 0; i < s->count && flags != CL_MAP_READ; i += keeps_contents ? 3 : 1)
        mapped[i] = model[i] = next_random(&seed);
    OK(clEnqueueUnmapMemObject(s->other, s->to.buffer, mapped, 0, NULL, &s->event));
}

static void do_migrate(struct step *s)
{
    OK(clEnqueueMigrateMemObjects(s->on, 1, &s->to.buffer,
                                  below(2) ? CL_MIGRATE_MEM_OBJECT_HOST : 0, 1, &s->after,
                                  &s->event));
}

static struct view choose_view(cl_mem root, cl_uint *model)
{
    if (below(4) == 0) {
        OK(clRetainMemObject(root));
        return (struct view){root, model, WORDS};
    }
    size_t first = below(BLOCKS) * BLOCK, count = 200 + below(WORDS - first - 199);
    return (struct view){create_part(root, bytes(first), bytes(count)), model + first, count};
}

static void check_random_commands(void)
{
    static void (*const actions[])(struct step *) = {do_launch, do_launch, do_write, do_read,
                                                     do_read,   do_copy,   do_fill,  do_rectangle,
                                                     do_map,    do_migrate};
    _Alignas(128) static cl_uint host[WORDS];
    for (size_t i = 0; i < COUNT(noise); i++)
        noise[i] = next_random(&seed);
    memcpy(models, noise, sizeof models);
    memcpy(host, models[1], sizeof host);
    cl_mem roots[] = {create_buffer(sizeof models[0], models[0]),
                      clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof host, host, &error)};

    struct step s = {.event = create_user_event()};
    OK(clSetUserEventStatus(s.event, CL_COMPLETE));
    for (int round = 0; round < ROUNDS; round++) {
        size_t where = below(2), which = below(2);
        s = (struct step){.on = queues[where], .other = queues[1 - where], .after = s.event};
        s.to = choose_view(roots[which], models[which]);
        s.from = choose_view(roots[1 - which], models[1 - which]);
        size_t common = s.to.count < s.from.count ? s.to.count : s.from.count;
        s.first = below(common);
        s.count = 1 + below(common - s.first);
        actions[below(COUNT(actions))](&s);
        OK(clReleaseEvent(s.after));
        OK(clReleaseMemObject(s.to.buffer));
        OK(clReleaseMemObject(s.from.buffer));
    }
    OK(clWaitForEvents(1, &s.event));
    OK(clReleaseEvent(s.event));
    for (int i = 0; i < 2; i++) {
        read_buffer(roots[i], sizeof actual, actual);
        CHECK(memcmp(actual, models[i], sizeof actual) == 0);
        OK(clReleaseMemObject(roots[i]));
    }
}

/* With nothing to order them, the devices write the two parts of a buffer, cut anew each round. */
static void check_disjoint_writes(void)
{
    cl_mem out = create_buffer(sizeof models[0], models[0]),
           in = create_buffer(sizeof noise, noise);
    for (cl_uint round = 0; round < 20; round++) {
        size_t cut = (1 + below(BLOCKS - 1)) * BLOCK;
        const size_t firsts[] = {0, cut}, counts[] = {cut, WORDS - cut};
        cl_event gate = create_user_event();
        for (int side = 0; side < 2; side++) {
            cl_mem part = create_part(out, bytes(firsts[side]), bytes(counts[side]));
            enqueue_mix(queues[(side + round) % 2], mix, part, in, round, counts[side], gate, NULL);
            OK(clReleaseMemObject(part));
            for (size_t i = 0; i < counts[side]; i++)
                models[0][firsts[side] + i] = mixed(models[0][firsts[side] + i], noise[i], round);
        }
        OK(clSetUserEventStatus(gate, CL_COMPLETE));
        OK(clFinish(queues[CPU]));
        OK(clFinish(queues[GPU]));
        OK(clReleaseEvent(gate));
    }
    read_buffer(out, sizeof actual, actual);
    CHECK(memcmp(actual, models[0], sizeof actual) == 0);
    OK(clReleaseMemObject(out));
    OK(clReleaseMemObject(in));
}

/* Sub-buffers of one buffer may have different pitches in one copy. */
static void check_copy_between_parts(void)
{
    cl_mem root = create_buffer(sizeof noise, noise);
    cl_mem from = create_part(root, 0, 64), to = create_part(root, bytes(BLOCK), 64);
    const size_t zero[] = {0, 0, 0}, region[] = {4, 2, 1};
    OK(clEnqueueCopyBufferRect(queue, from, to, zero, zero, region, 8, 0, 12, 0, 0, NULL, NULL));
    read_buffer(to, 16, actual);
    CHECK(actual[0] == noise[0] && actual[1] == noise[BLOCK + 1] && actual[3] == noise[2]);
    OK(clReleaseMemObject(from));
    OK(clReleaseMemObject(to));
    OK(clReleaseMemObject(root));
}

static void CL_CALLBACK count_call(cl_event event, cl_int status, void *counter)
{
    (void)event;
    *(atomic_int *)counter += status == CL_COMPLETE;
}

/* A chain across the devices runs with no thread waiting for it, and its times are in order. */
static void check_events(void)
{
    cl_mem buffer = create_buffer(sizeof noise, noise);
    cl_event chain[7] = {create_user_event()};
    for (size_t i = 1; i < COUNT(chain); i++)
        enqueue_mix(queues[i % 2], mix, buffer, buffer, 0, BLOCK, chain[i - 1], &chain[i]);
    atomic_int calls = 0;
    OK(clSetEventCallback(chain[6], CL_COMPLETE, count_call, &calls));
    EXPECT(CL_QUEUED, status_of(chain[1]));
    OK(clSetUserEventStatus(chain[0], CL_COMPLETE));
    await_value(&calls, 1);

    cl_ulong before = 1, time;
    for (size_t i = 1; i < COUNT(chain); i++) {
        for (cl_uint name = CL_PROFILING_COMMAND_SUBMIT; name <= CL_PROFILING_COMMAND_END; name++) {
            OK(clGetEventProfilingInfo(chain[i], name, sizeof time, &time, NULL));
            CHECK(time >= before);
            before = time;
        }
    }
    for (size_t i = 0; i < COUNT(chain); i++)
        OK(clReleaseEvent(chain[i]));
    OK(clReleaseMemObject(buffer));
}

/* Launches with no events pile up in the driver, and their objects are released meanwhile. */
static void check_run_of_launches(void)
{
    cl_uint expected = 1;
    cl_mem out = create_buffer(sizeof expected, &expected);
    cl_event gate = create_user_event(), done;
    for (cl_uint i = 0; i < 200; i++) {
        cl_mem in = create_buffer(sizeof noise[i], &noise[i]);
        for (cl_uint k = 0; k < 3; k++) {
            enqueue_mix(queues[GPU], mix, out, in, k, 1, gate, NULL);
            expected = mixed(expected, noise[i], k);
        }
        OK(clReleaseMemObject(in));
    }
    OK(clEnqueueMarker(queues[GPU], &done));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clEnqueueReadBuffer(queues[CPU], out, CL_TRUE, 0, sizeof expected, actual, 1, &done, NULL));
    EXPECT(expected, actual[0]);
    OK(clReleaseEvent(gate));
    OK(clReleaseEvent(done));
    OK(clReleaseMemObject(out));
}

static void *mix_alone(void *data)
{
    cl_program program;
    OK(clGetKernelInfo(mix, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL));
    cl_kernel own = clCreateKernel(program, "mix_in", &error);
    cl_command_queue on = create_queue(data == noise ? 0 : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_uint k = *(cl_uint *)data, word = k, expected = k;
    cl_mem buffer = create_buffer(sizeof word, &word);
    for (int i = 0; i < 50; i++) {
        enqueue_mix(on, own, buffer, buffer, k, 1, NULL, NULL);
        OK(clEnqueueBarrier(on));
        OK(clEnqueueReadBuffer(on, buffer, CL_TRUE, 0, sizeof word, &word, 0, NULL, NULL));
        expected = mixed(expected, expected, k);
        EXPECT(expected, word);
    }
    OK(clReleaseMemObject(buffer));
    OK(clReleaseKernel(own));
    OK(clReleaseCommandQueue(on));
    return NULL;
}

static void check_threads(void)
{
    pthread_t threads[3];
    for (size_t i = 0; i < COUNT(threads); i++)
        OK(pthread_create(&threads[i], NULL, mix_alone, &noise[i]));
    for (size_t i = 0; i < COUNT(threads); i++)
        OK(pthread_join(threads[i], NULL));
}

void test_gpu_shared(void)
{
    open_both();
    mix = take_kernel(source_program(mix_source), "", "mix_in");
    check_random_commands();
    check_disjoint_writes();
    check_copy_between_parts();
    check_events();
    check_run_of_launches();
    check_threads();
    OK(clReleaseKernel(mix));
    OK(clReleaseCommandQueue(queues[CPU]));
    OK(clReleaseCommandQueue(queues[GPU]));
    OK(clReleaseContext(context));
}

void test_gpu_pair(void)
{
    open_two_gpus();
    mix = take_kernel(source_program(mix_source), "", "mix_in");
    check_random_commands();
}
