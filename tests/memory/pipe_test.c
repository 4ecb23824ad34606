/* Pipes: no packet is lost or repeated, however full they get and whoever runs at once. */
#include "tests/memory/memory.h"

enum {
    CAPACITY = 1000,
    GROUP = 64,
    ITEMS = 24 * GROUP, /* more than fit */
    ROUNDS = 5
};

/* A writer notes in `sent` each number that went in, and a reader in `seen` each that came out. */
static const char source[] =
    "typedef struct { int number; float3 twice; } packet;\n"
    "#define SEND(name) kernel void name(write_only pipe packet p, global int *sent)\n"
    "#define TAKE(name) kernel void name(read_only pipe packet p, global int *seen)\n"
    "#define OWN packet x = {get_global_id(0), (float3)(2 * get_global_id(0))}\n"
    "void note(global int *seen, packet *x) { atomic_add(&seen[x->number], 1 + (x->twice.z != 2 * "
    "x->number)); }\n"
    "SEND(send) { OWN; sent[x.number] += write_pipe(p, &x) == 0; }\n"
    "TAKE(take) { packet x; if (read_pipe(p, &x) == 0) note(seen, &x); }\n"
    "#define BOTH(name, prefix, count, index) \\\n"
    "SEND(send_##name) { OWN; reserve_id_t r = CLK_NULL_RESERVE_ID; \\\n"
    "    if (is_valid_reserve_id(r)) return; \\\n"
    "    r = prefix##reserve_write_pipe(p, count); \\\n"
    "    if (is_valid_reserve_id(r)) { \\\n"
    "        sent[x.number] += write_pipe(p, r, index, &x) == 0 && write_pipe(p, r, count, &x) != "
    "0; \\\n"
    "        prefix##commit_write_pipe(p, r); } } \\\n"
    "TAKE(take_##name) { packet x; reserve_id_t r = prefix##reserve_read_pipe(p, count); \\\n"
    "    if (is_valid_reserve_id(r)) { \\\n"
    "        read_pipe(p, r, index, &x); note(seen, &x); prefix##commit_read_pipe(p, r); } }\n"
    "BOTH(alone, , 1, 0)\n"
    "BOTH(in_groups, work_group_, get_local_size(0), get_local_id(0))\n"
    "BOTH(in_sub_groups, sub_group_, get_sub_group_size(), get_sub_group_local_id())\n"
    "kernel void count(read_only pipe packet p, global int *out)\n"
    "{ out[0] = get_pipe_num_packets(p); out[1] = get_pipe_max_packets(p); }\n";

static cl_program program;
static cl_mem pipe_;

static void run(cl_command_queue on, const char *name, cl_mem notes, size_t items)
{
    cl_kernel kernel = clCreateKernel(program, name, &error);
    OK(error);
    set_buffer(kernel, 0, pipe_);
    set_buffer(kernel, 1, notes);
    OK(clEnqueueNDRangeKernel(on, kernel, 1, NULL, &items, items > 1 ? &(size_t){GROUP} : NULL, 0,
                              NULL, NULL));
    OK(clReleaseKernel(kernel));
}

static int packets_held(void)
{
    cl_int counts[2];
    cl_mem out = create_buffer(sizeof counts, NULL);
    run(queue, "count", out, 1);
    read_buffer(out, sizeof counts, counts);
    OK(clReleaseMemObject(out));
    EXPECT(CAPACITY, counts[1]);
    return counts[0];
}

/* `fits` is the number of packets that the sender gets into an empty pipe. */
static void check_pair(const char *send, const char *take, int fits)
{
    cl_int sent[ITEMS] = {0}, seen[ITEMS] = {0}, total = 0;
    cl_mem notes[] = {create_buffer(sizeof sent, sent), create_buffer(sizeof seen, seen)};
    run(queue, send, notes[0], ITEMS);
    EXPECT(fits, packets_held());

    cl_command_queue other = create_queue(0);
    for (int round = 0; round < ROUNDS; round++) {
        run(other, take, notes[1], ITEMS);
        run(queue, send, notes[0], ITEMS);
    }
    OK(clFinish(other));
    run(queue, take, notes[1], ITEMS);
    EXPECT(0, packets_held());
    read_buffer(notes[0], sizeof sent, sent);
    read_buffer(notes[1], sizeof seen, seen);
    for (int i = 0; i < ITEMS; i++) {
        EXPECT(sent[i], seen[i]);
        total += sent[i];
    }
    CHECK(total >= fits);
    OK(clReleaseCommandQueue(other));
    OK(clReleaseMemObject(notes[0]));
    OK(clReleaseMemObject(notes[1]));
}

static void check_refusals(void)
{
    REFUSED(CL_INVALID_PIPE_SIZE, clCreatePipe(context, 0, 0, 1, NULL, &error));
    REFUSED(CL_INVALID_PIPE_SIZE, clCreatePipe(context, 0, 4, 0, NULL, &error));
    REFUSED(CL_INVALID_VALUE, clCreatePipe(context, CL_MEM_READ_ONLY, 4, 1, NULL, &error));
    cl_mem buffer = create_buffer(4, NULL);
    cl_kernel kernel = clCreateKernel(program, "send", &error);
    cl_uint value;
    EXPECT(CL_INVALID_MEM_OBJECT, clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&buffer));
    EXPECT(CL_INVALID_MEM_OBJECT, clSetKernelArg(kernel, 1, sizeof(cl_mem), (void *)&pipe_));
    EXPECT(CL_INVALID_MEM_OBJECT,
           clEnqueueReadBuffer(queue, pipe_, CL_TRUE, 0, 4, &value, 0, NULL, NULL));
    EXPECT(CL_INVALID_MEM_OBJECT,
           clGetPipeInfo(buffer, CL_PIPE_MAX_PACKETS, sizeof value, &value, NULL));
    OK(clGetPipeInfo(pipe_, CL_PIPE_MAX_PACKETS, sizeof value, &value, NULL));
    EXPECT(CAPACITY, value);
    OK(clReleaseKernel(kernel));
    OK(clReleaseMemObject(buffer));
}

void test_pipe(void)
{
    open_device();
    pipe_ = clCreatePipe(context, 0, 2 * sizeof(cl_float4), CAPACITY, NULL, &error);
    for (enum route route = 0; route < ROUTE_COUNT; route++) {
        program = build_by(route, source);
        check_refusals();
        check_pair("send", "take", CAPACITY);
        check_pair("send_alone", "take", CAPACITY);
        check_pair("send", "take_alone", CAPACITY);
        check_pair("send_in_groups", "take_in_groups", CAPACITY - CAPACITY % GROUP);
        check_pair("send_in_sub_groups", "take_in_sub_groups", CAPACITY - CAPACITY % 32);
        OK(clReleaseProgram(program));
    }
    OK(clReleaseMemObject(pipe_));
    close_device();
}
