/* Separate compilation, and programs from SPIR and SPIR-V, on the CPU and on a GPU. */
#include "tests/runtime/gpu_harness.h"

static const char caller[] = "int twice(int);\n"
                             "kernel void k(global int *out) { *out = twice(21); }\n";
static const char callee[] = "int twice(int x) { return 2 * x; }\n";

static cl_program kept[64];
static size_t kept_count;

/* Takes over the reference, until the end of the suite. */
static cl_program keep(cl_program program)
{
    CHECK(program && kept_count < COUNT(kept));
    return kept[kept_count++] = program;
}

static void release_kept(void)
{
    while (kept_count)
        OK(clReleaseProgram(kept[--kept_count]));
}

static cl_program from_text(const char *source)
{
    return keep(source_program(source));
}

static cl_program_binary_type type_of(cl_program program)
{
    cl_program_binary_type type;
    OK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BINARY_TYPE, sizeof type, &type, NULL));
    return type;
}

static cl_program compile(cl_program program, const char *options)
{
    OK(clCompileProgram(program, 1, &device, options, 0, NULL, NULL, NULL, NULL));
    EXPECT(CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT, type_of(program));
    return program;
}

static cl_program link_two(cl_program a, cl_program b, const char *options)
{
    cl_program linked = clLinkProgram(context, 1, &device, options, b ? 2 : 1, (cl_program[]){a, b},
                                      NULL, NULL, &error);
    return linked ? keep(linked) : NULL;
}

static cl_int result_of(cl_program executable)
{
    CHECK(executable);
    EXPECT(CL_PROGRAM_BINARY_TYPE_EXECUTABLE, type_of(executable));
    cl_kernel kernel = clCreateKernel(executable, "k", &error);
    OK(error);
    return kernel_result(kernel);
}

static cl_program reload(cl_program program)
{
    size_t size;
    void *binary = last_binary(program, &size);
    cl_program loaded = keep(load_binary(binary, size));
    OK(error);
    /* A driver's own executable may be SPIR. */
    CHECK(type_of(loaded) == type_of(program) ||
          type_of(program) == CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    free(binary);
    return loaded;
}

static void check_linking(void)
{
    cl_program first = compile(from_text(caller), ""), second = from_text(callee);
    REFUSED(CL_INVALID_PROGRAM_EXECUTABLE, clCreateKernel(first, "k", &error));
    REFUSED(CL_INVALID_OPERATION, link_two(first, second, ""));
    compile(second, "");
    EXPECT(42, result_of(link_two(first, second, NULL)));

    cl_program library = link_two(second, NULL, "-create-library");
    EXPECT(CL_PROGRAM_BINARY_TYPE_LIBRARY, type_of(library));
    EXPECT(CL_INVALID_OPERATION, clBuildProgram(library, 0, NULL, "", NULL, NULL));
    EXPECT(42, result_of(link_two(reload(first), reload(library), "")));

    cl_program failed = link_two(first, NULL, "");
    EXPECT(CL_LINK_PROGRAM_FAILURE, error);
    CHECK(strstr(build_log(failed), "twice"));
    failed = link_two(second, library, "-create-library");
    EXPECT(CL_LINK_PROGRAM_FAILURE, error);
    CHECK(strstr(build_log(failed), "twice") && !strstr(build_log(failed), "/tmp"));
    REFUSED(CL_INVALID_LINKER_OPTIONS, link_two(first, second, "-nonsense"));
    EXPECT(CL_INVALID_COMPILER_OPTIONS,
           clCompileProgram(first, 1, &device, "-nonsense", 0, NULL, NULL, NULL, NULL));
}

static void check_embedded_headers(void)
{
    write_text("a.h", "#error the embedded header comes first\n");
    write_text("disk.h", "#define DISK 4000\n");
    const char *names[] = {"a.h", "sub/b.h", "../../c.h", "a.h"};
    const cl_program headers[] = {from_text("#define A 1\n"), from_text("#define B 20\n"),
                                  from_text("#define C 300\n"),
                                  from_text("#error the first of a name counts\n")};
    cl_program program =
        from_text("#include \"a.h\"\n#include <sub/b.h>\n#include \"../../c.h\"\n"
                  "#include \"disk.h\"\n"
                  "kernel void k(global int *out) { *out = A + B + C + DISK + D; }\n");
    OK(clCompileProgram(program, 1, &device, "-DD=50000", 4, headers, names, NULL, NULL));
    EXPECT(54321, result_of(link_two(program, NULL, "")));

    EXPECT(CL_COMPILE_PROGRAM_FAILURE,
           clCompileProgram(program, 1, &device, "", 1, &headers[3], names, NULL, NULL));
    CHECK(strstr(build_log(program), "\na.h:1:2: error: the first"));
    EXPECT(CL_COMPILE_PROGRAM_FAILURE, clCompileProgram(program, 1, &device, "", 1, headers,
                                                        (const char *[]){"/a.h"}, NULL, NULL));
    CHECK(strstr(build_log(program), "absolute"));
    EXPECT(0, count_entries("tmp"));
}

void test_link(void)
{
    open_device();
    check_linking();
    check_embedded_headers();
    release_kept();
}

static void *translate(const char *source, const char *output_option, size_t *size)
{
    write_text("k.cl", source);
    run_ioc((const char *[]){"-cmd=compile", "-input=k.cl", output_option, NULL});
    return read_file("k.out", size);
}

static cl_int build_and_run(cl_program program, const char *options)
{
    OK(clRetainProgram(program));
    return kernel_result(take_kernel(program, options, "k"));
}

static void check_spir(void)
{
    static const char options[] = "-x spir -spir-std=1.2";
    size_t size;
    void *spir = translate("kernel void k(global int *o) { *o = 7; }", "-spir64=k.out", &size);
    cl_program program = keep(load_binary(spir, size));
    EXPECT(CL_PROGRAM_BINARY_TYPE_INTERMEDIATE, type_of(program));
    OK(clBuildProgram(program, 0, NULL, options, NULL, NULL));
    EXPECT(7, build_and_run(reload(program), ""));
    EXPECT(7, build_and_run(program, options));
    free(spir);

    spir = translate(callee, "-spir64=k.out", &size);
    program = compile(keep(load_binary(spir, size)), options);
    EXPECT(42, result_of(link_two(compile(from_text(caller), ""), program, "")));
    free(spir);
}

/* kernel void k(global int *out) { *out = flag ? number : 0; }, where specialisation constant 5 is
 * `number`, 11 by default, and 6 is `flag`, true by default. */
static const cl_uint specialisable[] = {
    /* clang-format off */
    0x07230203, 0x10000, 0, 14, 0,
    0x20011, 4, 0x20011, 6,       /* Capability Addresses, Kernel */
    0x3000e, 2, 2,                /* MemoryModel Physical64 OpenCL */
    0x4000f, 6, 1, 'k',           /* EntryPoint Kernel %1 "k" */
    0x40047, 2, 1, 5,             /* Decorate %2 SpecId 5 */
    0x40047, 3, 1, 6,             /* Decorate %3 SpecId 6 */
    0x20013, 4, 0x20014, 5,       /* %4 = TypeVoid, %5 = TypeBool */
    0x40015, 6, 32, 0,            /* %6 = TypeInt 32 */
    0x40020, 7, 5, 6,             /* %7 = TypePointer CrossWorkgroup %6 */
    0x40021, 8, 4, 7,             /* %8 = TypeFunction %4 %7 */
    0x40032, 6, 2, 11,            /* %2 = SpecConstant %6 11 */
    0x30030, 5, 3,                /* %3 = SpecConstantTrue %5 */
    0x4002b, 6, 9, 0,             /* %9 = Constant %6 0 */
    0x50036, 4, 1, 0, 8,          /* %1 = Function %4 None %8 */
    0x30037, 7, 10, 0x200f8, 11,  /* %10 = FunctionParameter %7, %11 = Label */
    0x600a9, 6, 12, 3, 2, 9,      /* %12 = Select %6 %3 %2 %9 */
    0x3003e, 10, 12,              /* Store %10 %12 */
    0x100fd, 0x10038,             /* Return, FunctionEnd */
    /* clang-format on */
};

static void check_spirv(void)
{
    cl_api_clCreateProgramWithIL create =
        clGetExtensionFunctionAddressForPlatform(platform, "clCreateProgramWithILKHR");
    CHECK(create);
    REFUSED(CL_INVALID_VALUE, create(context, callee, sizeof callee, &error));
    REFUSED(CL_INVALID_VALUE, create(context, specialisable, 24, &error));
    cl_program program = keep(create(context, specialisable, sizeof specialisable, &error));
    size_t size;
    OK(clGetProgramInfo(program, CL_PROGRAM_IL, 0, NULL, &size));
    EXPECT(sizeof specialisable, size);
    if (clBuildProgram(program, 1, &device, "", NULL, NULL) != CL_SUCCESS &&
        strstr(build_log(program), "llvm-spirv, which was not found"))
        skip("llvm-spirv is not installed");
    EXPECT(11, build_and_run(program, ""));

    EXPECT(CL_INVALID_SPEC_ID, clSetProgramSpecializationConstant(program, 7, 4, &(cl_int){0}));
    EXPECT(CL_INVALID_VALUE, clSetProgramSpecializationConstant(program, 5, 8, &(cl_long){0}));
    OK(clSetProgramSpecializationConstant(program, 5, 4, &(cl_int){1}));
    OK(clSetProgramSpecializationConstant(program, 5, 4, &(cl_int){-3}));
    EXPECT(-3, build_and_run(program, ""));
    OK(clSetProgramSpecializationConstant(program, 6, 1, &(cl_uchar){0}));
    EXPECT(0, result_of(link_two(compile(program, ""), NULL, "")));
}

static void check_portable_forms(void)
{
    char extensions[4096];
    OK(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof extensions, extensions, NULL));
    CHECK(strstr(extensions, "cl_khr_spir") && strstr(extensions, "cl_khr_il_program"));
    check_spir();
    check_spirv();
    release_kept();
}

void test_portable(void)
{
    open_device();
    check_portable_forms();
}

void test_gpu_link(void)
{
    open_both();
    check_linking();
    check_portable_forms();
}
