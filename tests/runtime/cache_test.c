/* The build cache. The runtime is given a compiler that counts its runs and then runs ioc. */
#include "container/sha256.h"
#include "tests/runtime/harness.h"

#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define COUNTING_COMPILER "#!/bin/sh\necho >> \"$RUN_COUNT\"\nexec \"$REAL_IOC\" \"$@\"\n"
#define HIT(value, source, options) EXPECT(0, runs_to_build(value, source, options))
#define MISS(value, source, options) EXPECT(1, runs_to_build(value, source, options))

static const char plain[] = "kernel void k(global int *out) { *out = VALUE; }";
static const char including[] = "#include \"sub/a.h\"\n"
                                "kernel void k(global int *out) { *out = VALUE; }";
static char count_path[4096];

static void install_compiler(const char *script)
{
    (void)remove("bin/ioc");
    write_text("bin/ioc", script);
    CHECK(chmod("bin/ioc", 0700) == 0);
}

static long runs_to_build(cl_int value, const char *source, const char *options)
{
    struct stat status;
    write_text(count_path, "");
    EXPECT(value, kernel_result(take_kernel(source_program(source), options, "k")));
    CHECK(stat(count_path, &status) == 0);
    return status.st_size;
}

static void check_digest(size_t length, const char *expected)
{
    char *text = allocate(length), hex[65];
    memset(text, 'a', length);
    struct digest digest = sha256(text, length);
    for (size_t i = 0; i < sizeof digest.bytes; i++)
        (void)snprintf(hex + 2 * i, 3, "%02x", digest.bytes[i]);
    CHECK(strcmp(hex, expected) == 0);
    free(text);
}

static void check_damaged_entries(void)
{
    MISS(1, plain, "-DVALUE=1");
    HIT(1, plain, "-DVALUE=1");
    glob_t found;
    CHECK(glob("ioc/*", 0, NULL, &found) == 0 && found.gl_pathc == 1);
    for (int round = 0; round < 3; round++) {
        size_t size;
        char *entry = read_file(found.gl_pathv[0], &size);
        entry[size / 2] ^= 1;
        write_file(found.gl_pathv[0], entry, size * round / 2);
        free(entry);
        MISS(1, plain, "-DVALUE=1");
        HIT(1, plain, "-DVALUE=1");
    }
    globfree(&found);
}

static void check_key(void)
{
    MISS(2, plain, "-DVALUE=2");
    HIT(1, plain, "-DVALUE=1");
    setenv("CL_CONFIG_USE_VECTORIZER", "False", 1);
    MISS(1, plain, "-DVALUE=1");
    unsetenv("CL_CONFIG_USE_VECTORIZER");
    setenv("IOC_CACHE", "0", 1);
    MISS(1, plain, "-DVALUE=1");
    unsetenv("IOC_CACHE");
    HIT(1, plain, "-DVALUE=1");
    install_compiler(COUNTING_COMPILER "# a new release\n");
    MISS(1, plain, "-DVALUE=1");

    MISS(9, plain, "-DVALUE=sizeof(__TIME__)");
    MISS(9, plain, "-DVALUE=sizeof(__TIME__)");
}

static void check_headers(void)
{
    const char *options = "-I \"early dir\" -I\"late #$ dir\"";
    CHECK(mkdir("late #$ dir", 0700) == 0 && mkdir("late #$ dir/sub", 0700) == 0);
    write_text("late #$ dir/sub/a.h", "#include \"b.h\"\n");
    write_text("late #$ dir/b.h", "#define VALUE 3\n");
    MISS(3, including, options);
    HIT(3, including, options);

    write_text("late #$ dir/b.h", "#define VALUE 4\n");
    MISS(4, including, options);

    /* Each new header is found before the one that was used so far. */
    CHECK(mkdir("early dir", 0700) == 0 && mkdir("early dir/sub", 0700) == 0);
    HIT(4, including, options);
    write_text("early dir/b.h", "#define VALUE 5\n");
    MISS(5, including, options);
    write_text("late #$ dir/sub/b.h", "#define VALUE 6\n");
    MISS(6, including, options);
    write_text("early dir/sub/a.h", "#define VALUE 7\n");
    MISS(7, including, options);
    HIT(7, including, options);
    CHECK(remove("early dir/sub/a.h") == 0);
    MISS(6, including, options);

    write_text("late #$ dir/sub/b.h", "#define VALUE sizeof(__DATE__)\n");
    MISS(12, including, options);
    MISS(12, including, options);
}

/* The cache must split the options into the same folders as the compiler does. */
static void check_spellings_of_folders(void)
{
    static const char source[] = "#include <c.h>\nkernel void k(global int *out) { *out = VALUE; }";
    static const char *const cases[][2] = {{"-I o'brien -I last", "o'brien/c.h"},
                                           {"\"-I whole\" -I last", "whole/c.h"}};
    CHECK(mkdir("o'brien", 0700) == 0 && mkdir("whole", 0700) == 0 && mkdir("last", 0700) == 0);
    write_text("last/c.h", "#define VALUE 1\n");
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        MISS(1, source, cases[i][0]);
        HIT(1, source, cases[i][0]);
        write_text(cases[i][1], "#define VALUE 2\n");
        MISS(2, source, cases[i][0]);
    }
}

static void check_unusable_cache(void)
{
    setenv("XDG_CACHE_HOME", count_path, 1); /* not a folder */
    MISS(8, plain, "-DVALUE=8");
    MISS(8, plain, "-DVALUE=8");
}

static void check_compiler_that_dies(void)
{
    char log[256];
    install_compiler("#!/bin/sh\nkill -KILL $$\n");
    cl_program program = source_program(plain);
    EXPECT(CL_BUILD_PROGRAM_FAILURE, clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    OK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL));
    CHECK(strstr(log, "stopped by a signal"));
    OK(clReleaseProgram(program));
}

static void open_counted(void)
{
    write_text("runs", "");
    CHECK(realpath("runs", count_path));
    setenv("RUN_COUNT", count_path, 1);
    setenv("REAL_IOC", IOC_PATH, 1);
    unsetenv("CL_CONFIG_USE_VECTORIZER");
    use_copy_of_runtime();
    install_compiler(COUNTING_COMPILER);
    open_device();
}

void test_cache(void)
{
    check_digest(0, "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
    check_digest(55, "9f4390f8d30c2dd92ec9f095b65e2b9ae9b0a925a5258e241c9f1e910f734318");
    check_digest(56, "b35439a4ac6f0948b6d6f9e3c6af0f5f590ce20f1bde7090ef7970686ec6738a");
    check_digest(64, "ffe054fe7ae0cb6dc65c3af9b61d5209f439851db43d0ba5997337df154668eb");
    check_digest(1000, "41edece42d63e8d9bf515a9ba6932e1c20cbc9f5a5d134645adb5db1b9737ea3");

    open_counted();
    check_damaged_entries();
    check_key();
    check_headers();
    check_spellings_of_folders();
    check_unusable_cache();
    check_compiler_that_dies();
}

/* Makes every entry a minute older, so that no two uses fall in one tick of the clock. Returns the
 * size of the last. */
static size_t age_entries(void)
{
    glob_t found;
    struct stat status = {0};
    CHECK(glob("ioc/[0-9a-f]*", 0, NULL, &found) == 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        CHECK(stat(found.gl_pathv[i], &status) == 0);
        status.st_mtim.tv_sec -= 60;
        const struct timespec times[] = {status.st_atim, status.st_mtim};
        CHECK(utimensat(AT_FDCWD, found.gl_pathv[i], times, 0) == 0);
    }
    globfree(&found);
    return status.st_size;
}

void test_cache_limit(void)
{
    char limit[32];
    open_counted();
    MISS(1, plain, "-DVALUE=1");
    (void)snprintf(limit, sizeof limit, "%zuK", age_entries() * 3 / 1024);
    setenv("IOC_CACHE_SIZE", limit, 1);
    write_text("ioc/notes", "not an entry");
    MISS(2, plain, "-DVALUE=2");
    age_entries();
    HIT(1, plain, "-DVALUE=1");
    age_entries();
    MISS(3, plain, "-DVALUE=3");
    HIT(1, plain, "-DVALUE=1");
    HIT(3, plain, "-DVALUE=3");
    MISS(2, plain, "-DVALUE=2");

    setenv("IOC_CACHE_SIZE", "0", 1);
    MISS(4, plain, "-DVALUE=4");
    EXPECT(1, count_entries("ioc"));
}

static void build_in_turn(int first)
{
    open_device();
    for (int i = first; i < first + 4; i++) {
        char options[32];
        (void)snprintf(options, sizeof options, "-DVALUE=%d", i % 2);
        EXPECT(i % 2, kernel_result(take_kernel(source_program(plain), options, "k")));
    }
}

/* The last process keeps emptying the cache that the others fill and read. */
void test_cache_sharing(void)
{
    pid_t children[5];
    for (size_t i = 0; i < COUNT(children); i++) {
        if (i == COUNT(children) - 1)
            setenv("IOC_CACHE_SIZE", "0", 1);
        children[i] = start_child(build_in_turn, (int)i);
    }
    for (size_t i = 0; i < COUNT(children); i++)
        await_child(children[i]);
    CHECK(count_entries("ioc") <= 2 && count_entries("tmp") == 0);
}
