/* Loading program binaries. */
#include "container/format.h"
#include "targets/cpu_isa.h"
#include "tests/runtime/harness.h"

#include <sys/resource.h>

static cl_int tag_of(cl_program program)
{
    return kernel_result(take_kernel(program, NULL, "tag"));
}

static cl_program load_every_slice(void)
{
    struct container_slice slices[] = {
        probe_slice("avx2", CPU_ISA_AVX2), probe_slice("avx512", CPU_ISA_AVX512),
        probe_slice("sse42", CPU_ISA_SSE42), probe_slice("avx", CPU_ISA_AVX)};
    return load_slices(slices, COUNT(slices));
}

static void check_slice_choice(void)
{
    enum cpu_isa host;
    CHECK(cpu_isa_of_host(&host));
    EXPECT(host, tag_of(load_every_slice()));

    struct container_slice slices[] = {probe_slice("sse42", 1), probe_slice("sse42", 2),
                                       probe_slice("neon", 3), probe_slice("sse42", 4)};
    slices[0].kind = 99;
    slices[1].abi_version = 99;
    EXPECT(4, tag_of(load_slices(slices, COUNT(slices))));
}

static void check_bad_slices(void)
{
    REFUSED(CL_INVALID_BINARY, load_slices(NULL, 0));

    struct container_slice slice = probe_slice("sse42", 1);
    memset((void *)slice.code, 0, 4);
    REFUSED(CL_INVALID_BINARY, load_slices(&slice, 1));

    slice = probe_slice("sse42", 1);
    slice.abi_version = 1;
    REFUSED(CL_INVALID_BINARY, load_slices(&slice, 1));

    slice = probe_slice("sse42", 1);
    struct container_kernel missing = slice.kernels[0];
    missing.name = "missing";
    slice.kernels = &missing;
    slice.kernel_count = 1;
    REFUSED(CL_INVALID_BINARY, load_slices(&slice, 1));
}

static void check_damage(void)
{
    size_t size;
    cl_program program = probe_program(7);
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    unsigned char *binary = allocate(size);
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    OK(clReleaseProgram(program));
    EXPECT(7, tag_of(load_binary(binary, size)));

    uint64_t seed = 1;
    for (int i = 0; i < 300; i++) {
        size_t at = next_random(&seed) % size;
        binary[at] ^= 1 << i % 8;
        REFUSED(CL_INVALID_BINARY, load_binary(binary, size));
        binary[at] ^= 1 << i % 8;
        REFUSED(CL_INVALID_BINARY, load_binary(binary, at ? at : 1));
    }
    REFUSED(CL_INVALID_VALUE, load_binary(binary, 0));
    REFUSED(CL_INVALID_BINARY, load_binary("kernel void k() {}", 18));

    binary[CONTAINER_MAGIC_SIZE] = CONTAINER_FORMAT_VERSION + 1;
    uint32_t checksum = container_checksum(binary, size - sizeof checksum);
    memcpy(binary + size - sizeof checksum, &checksum, sizeof checksum);
    REFUSED(CL_INVALID_BINARY, load_binary(binary, size));
    free(binary);
}

/* More programs than descriptors, and each must run its own code. */
static void check_many_programs(void)
{
    CHECK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){100, 100}) == 0);
    int open_before = count_entries("/proc/self/fd");
    cl_program programs[600];
    for (size_t i = 0; i < COUNT(programs); i++)
        programs[i] = probe_program(i % 251);
    for (size_t i = 0; i < COUNT(programs); i++)
        EXPECT(i % 251, tag_of(programs[i]));
    EXPECT(open_before, count_entries("/proc/self/fd"));
}

void test_binary(void)
{
    open_device();
    check_slice_choice();
    check_bad_slices();
    check_damage();
    check_many_programs();
}

void test_slice_ceiling(void)
{
    setenv("IOC_CPU_SIMD", "sse42", 1);
    open_device();
    EXPECT(CPU_ISA_SSE42, tag_of(load_every_slice()));
    struct container_slice slice = probe_slice("avx", 1);
    REFUSED(CL_INVALID_BINARY, load_slices(&slice, 1));

    size_t size;
    cl_program program = source_program("kernel void k() {}");
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    void *binary = allocate(size);
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    struct container *built;
    CHECK(container_read(binary, size, &built) == CONTAINER_OK);
    CHECK(strcmp(built->slices[0].target, "sse42") == 0);
    container_destroy(built);
    free(binary);
    OK(clReleaseProgram(program));
}

void test_no_compiler(void)
{
    use_copy_of_runtime();
    open_device();
    cl_bool available = CL_TRUE;
    OK(clGetDeviceInfo(device, CL_DEVICE_COMPILER_AVAILABLE, sizeof available, &available, NULL));
    CHECK(!available);
    cl_program program = source_program("kernel void k() {}");
    EXPECT(CL_COMPILER_NOT_AVAILABLE, clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    OK(clReleaseProgram(program));
    EXPECT(5, tag_of(probe_program(5)));
}

/* fixtures/convention-2.cl says what this binary is. */
static cl_program load_fixture(void)
{
    size_t size;
    void *binary = read_file(FIXTURES_PATH "/convention-2.bin", &size);
    /* It does not say which buffers its kernels write, and nothing may be assumed. */
    struct container *stored;
    CHECK(container_read(binary, size, &stored) == CONTAINER_OK);
    const struct container_arg *input = &stored->slices[0].kernels[2].args[2];
    CHECK(input->qualifiers == CONTAINER_QUALIFIER_CONST && input->use == 0);
    container_destroy(stored);
    cl_program program = load_binary(binary, size);
    free(binary);
    return program;
}

static void check_stored_barrier(void)
{
    enum {
        GROUP = 24,
        ITEMS = 5 * GROUP
    };
    cl_int in[ITEMS], out[ITEMS], scale = 3;
    for (int i = 0; i < ITEMS; i++)
        in[i] = i * i;

    cl_kernel kernel = take_kernel(load_fixture(), NULL, "reverse");
    cl_mem input = create_buffer(sizeof in, in), output = create_buffer(sizeof out, NULL);
    set_buffer(kernel, 0, output);
    OK(clSetKernelArg(kernel, 1, sizeof scale, &scale));
    set_buffer(kernel, 2, input);
    OK(clSetKernelArg(kernel, 3, GROUP * sizeof(cl_int), NULL));
    OK(clSetKernelArg(kernel, 4, sizeof(cl_int4), &(cl_int4){{10, 20, 30, 40}}));
    OK(launch(kernel, ITEMS, GROUP));
    read_buffer(output, sizeof out, out);
    for (int i = 0; i < ITEMS; i++) {
        int group = i / GROUP, mirror = group * GROUP + GROUP - 1 - i % GROUP;
        EXPECT(in[mirror] * scale + in[i] + group + 40, out[i]);
    }
    OK(clReleaseKernel(kernel));
}

/* An image, a sampler, a program-scope variable, sub-groups and a short last group. */
static void check_stored_features(void)
{
    enum {
        GROUP = 40,
        ITEMS = 50
    };
    cl_program program = load_fixture();
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel count = clCreateKernel(program, "count", NULL),
              sums = clCreateKernel(program, "sums", NULL);
    OK(launch(count, 1, 1));

    cl_uchar4 pixels[] = {{{1, 2, 3, 4}}, {{5, 6, 7, 8}}};
    cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 2, .image_height = 1};
    cl_mem image = clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &shape, pixels, NULL);
    cl_sampler sampler =
        clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, NULL);
    cl_int out[ITEMS][4];
    cl_mem output = create_buffer(sizeof out, NULL);
    set_buffer(sums, 0, output);
    set_buffer(sums, 1, image);
    OK(clSetKernelArg(sums, 2, sizeof(cl_sampler), (const void *)&sampler));
    OK(launch(sums, ITEMS, GROUP));
    read_buffer(output, sizeof out, out);
    for (int i = 0; i < ITEMS; i++) {
        EXPECT(i < GROUP ? 2 + 6 * (GROUP - 1) : 6 * (ITEMS - GROUP), out[i][0]);
        EXPECT(i < 32 ? 32 : i < GROUP ? GROUP - 32 : ITEMS - GROUP, out[i][1]);
        EXPECT(i / GROUP, out[i][2]);
        EXPECT(1, out[i][3]);
    }
    OK(clReleaseSampler(sampler));
    OK(clReleaseKernel(count));
    OK(clReleaseKernel(sums));
    OK(clReleaseProgram(program));
}

void test_stored_binary(void)
{
    open_device();
    check_stored_barrier();
    check_stored_features();
}
