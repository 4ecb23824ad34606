/* Which code each vendor's GPU is handed. Oclgrind's driver poses as each, and takes as a binary
 * any that is source text. No machine code runs here. */
#include "tests/runtime/gpu_harness.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

struct disguise {
    const char *name, *extensions, *il_version;
    cl_uint vendor_id, major, minor, ip_version;
    const char *offered;  /* the slices that the driver sees, in order */
    const char *compiled; /* text in what ioc makes of source; NULL if the driver gets the source */
};

static const char nvidia[] = "cl_nv_device_attribute_query";
static const char intel[] = "cl_intel_device_attribute_query cl_khr_spir";

static const struct disguise disguises[] = {
    {"A40", nvidia, "", 0x10de, 8, 6, 0, "cubin:sm_86 cubin:sm_80 ptx:sm_86 ptx:sm_50 ", "sm_86"},
    {"A100", nvidia, "", 0x10de, 8, 0, 0, "cubin:sm_80 ptx:sm_50 ", "sm_80"},
    {"B200", nvidia, "", 0x10de, 10, 0, 0, "ptx:sm_90 ptx:sm_86 ptx:sm_50 ", "sm_100"},
    {"K80", nvidia, "", 0x10de, 3, 7, 0, "", NULL},
    {"gfx803", "", "", 0x1002, 0, 0, 0, "amd:gfx803 ", "gfx803"},
    {"gfx1030:xnack-", "cl_khr_spir", "", 0x1002, 0, 0, 0, "amd:gfx1030 spir:spir64 ", "gfx1030"},
    {"gfx9999", "", "", 0x1002, 0, 0, 0, "", NULL},
    {"HD 630", intel, "SPIR-V_1.2", 0x8086, 0, 0, 0x02404009,
     "intel:kbl intel:skl spirv:spirv64 intel:tgllp spir:spir64 ", "\177ELF"},
    {"HD 530", intel, "", 0x8086, 0, 0, 0x00090000, "intel:skl intel:kbl intel:tgllp spir:spir64 ",
     "\177ELF"},
    {"other", "", "SPIR-V_1.0", 0x13b5, 0, 0, 0, "spirv:spirv64 ", NULL},
};

static const struct {
    enum container_slice_kind kind;
    const char *label;
} slices[] = {
    {CONTAINER_SLICE_SPIR, "spir:spir64"},    {CONTAINER_SLICE_SPIR, "spir:spir32"},
    {CONTAINER_SLICE_SPIRV, "spirv:spirv64"}, {CONTAINER_SLICE_PTX, "ptx:sm_50"},
    {CONTAINER_SLICE_PTX, "ptx:sm_90"},       {CONTAINER_SLICE_PTX, "ptx:sm_86"},
    {CONTAINER_SLICE_CUBIN, "cubin:sm_50"},   {CONTAINER_SLICE_CUBIN, "cubin:sm_80"},
    {CONTAINER_SLICE_CUBIN, "cubin:sm_86"},   {CONTAINER_SLICE_CUBIN, "cubin:sm_90"},
    {CONTAINER_SLICE_AMD, "amd:gfx803"},      {CONTAINER_SLICE_AMD, "amd:gfx1030"},
    {CONTAINER_SLICE_INTEL, "intel:skl"},     {CONTAINER_SLICE_INTEL, "intel:kbl"},
    {CONTAINER_SLICE_INTEL, "intel:tgllp"},
};

static const char source[] = "kernel void k(global int *out) { *out = 42; }";
static const struct disguise *disguise;
static cl_icd_dispatch real;
static char offered[512];
static int offer_count;
static bool saw_compiled;

static cl_int get_device_info(cl_device_id own, cl_device_info name, size_t size, void *value,
                              size_t *size_ret)
{
    const struct {
        cl_device_info name;
        const char *text;
        cl_uint number;
    } answers[] = {
        {CL_DEVICE_NAME, disguise->name, 0},
        {CL_DEVICE_VERSION, "OpenCL 3.0", 0},
        {CL_DEVICE_EXTENSIONS, disguise->extensions, 0},
        {CL_DEVICE_IL_VERSION, disguise->il_version, 0},
        {CL_DEVICE_VENDOR_ID, NULL, disguise->vendor_id},
        {CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, NULL, disguise->major},
        {CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, NULL, disguise->minor},
        {CL_DEVICE_IP_VERSION_INTEL, NULL, disguise->ip_version},
    };
    for (size_t i = 0; i < COUNT(answers); i++) {
        if (answers[i].name != name)
            continue;
        const char *text = answers[i].text;
        size_t needed = text ? strlen(text) + 1 : sizeof(cl_uint);
        if (value)
            memcpy(value, text ? (const void *)text : &answers[i].number, needed);
        if (size_ret)
            *size_ret = needed;
        return CL_SUCCESS;
    }
    return real.clGetDeviceInfo(own, name, size, value, size_ret);
}

static cl_program create_with_il(cl_context own, const void *code, size_t size, cl_int *errcode)
{
    const char *text = code;
    if (strncmp(text, "kernel", 6) == 0)
        return real.clCreateProgramWithSource(own, 1, &text, &size, errcode);
    size_t used = strlen(offered);
    (void)snprintf(offered + used, sizeof offered - used, "%.20s ", text);
    offer_count++;
    const char *wanted = disguise->compiled;
    saw_compiled |= wanted && memmem(code, size, wanted, strlen(wanted));
    *errcode = CL_INVALID_BINARY;
    return NULL;
}

static cl_program create_with_binary(cl_context own, cl_uint count, const cl_device_id *list,
                                     const size_t *sizes, const unsigned char **binaries,
                                     cl_int *status, // NOLINT(readability-non-const-parameter)
                                     cl_int *errcode)
{
    (void)count, (void)list, (void)status;
    return create_with_il(own, binaries[0], sizes[0], errcode);
}

/* Here a SPIR slice holds source too. */
static cl_int build_program(cl_program program, cl_uint count, const cl_device_id *list,
                            const char *options, void (*notify)(cl_program, void *),
                            void *user_data)
{
    if (strcmp(options, "-x spir -spir-std=1.2") == 0)
        options = "";
    return real.clBuildProgram(program, count, list, options, notify, user_data);
}

/* Only the slice `good` holds a program. */
static cl_program load_all(const char *good)
{
    struct container_slice all[COUNT(slices)];
    for (size_t i = 0; i < COUNT(slices); i++) {
        const char *label = slices[i].label, *code = strcmp(label, good) == 0 ? source : label;
        all[i] = (struct container_slice){.kind = slices[i].kind,
                                          .target = strchr(label, ':') + 1,
                                          .code = strdup(code),
                                          .code_size = strlen(code)};
    }
    return load_slices(all, COUNT(all));
}

static void check_slices(void)
{
    REFUSED(CL_INVALID_BINARY, load_all("none"));
    (void)fprintf(stderr, "%s was offered: %s\n", disguise->name, offered);
    CHECK(strcmp(offered, disguise->offered) == 0);

    for (size_t i = 0; i < COUNT(slices); i++) {
        if (strstr(disguise->offered, slices[i].label))
            EXPECT(42, kernel_result(take_kernel(load_all(slices[i].label), "", "k")));
    }
}

/* The driver refuses what ioc made, and then builds the source itself. */
static void check_source(void)
{
    offer_count = 0;
    saw_compiled = false;
    cl_program program = source_program(source);
    cl_int status = clBuildProgram(program, 1, &device, "", NULL, NULL);
    (void)fputs(build_log(program), stdout);
    if (strstr(build_log(program), "needs ocloc, which is not on PATH"))
        skip("ocloc is not installed");
    OK(status);
    EXPECT(disguise->compiled != NULL, offer_count > 0);
    EXPECT(disguise->compiled != NULL, saw_compiled);
    EXPECT(disguise->compiled != NULL, strstr(build_log(program), "driver builds") != NULL);
    EXPECT(42, kernel_result(clCreateKernel(program, "k", &error)));
}

/* The runtime asks a GPU what it is only once, so each disguise needs a process. */
static void run_disguised(void (*check)(void))
{
    cl_icd_dispatch *driver = intercept_oclgrind();
    real = *driver;
    driver->clGetDeviceInfo = get_device_info;
    driver->clCreateProgramWithBinary = create_with_binary;
    driver->clBuildProgram = build_program;
    driver->clCreateProgramWithIL = create_with_il;
    for (size_t i = 0; i < COUNT(disguises); i++) {
        disguise = &disguises[i];
        pid_t child = fork();
        if (child == 0) {
            open_both();
            check();
            _exit(fflush(stdout));
        }
        int status = -1;
        CHECK(waitpid(child, &status, 0) == child);
        if (WIFEXITED(status) && WEXITSTATUS(status) == SKIPPED)
            _exit(SKIPPED); /* the child has removed the folder */
        OK(status);
    }
}

void test_gpu_slices(void)
{
    run_disguised(check_slices);
}

void test_gpu_source(void)
{
    run_disguised(check_source);
}
