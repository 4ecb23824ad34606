/* The harness's folders and processes. tests/windows has its own. */
#include "tests/runtime/harness.h"

#include <dirent.h>
#include <ftw.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

const char *runtime_path(void)
{
    const char *chosen = getenv("IOC_TEST_RUNTIME");
    return chosen ? chosen : RUNTIME_PATH;
}

static char folder[] = "/tmp/ioc-runtime-test-XXXXXX";
static pid_t folder_owner;

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status;
    (void)type;
    (void)place;
    return remove(path);
}

static void remove_folder(void)
{
    if (getpid() == folder_owner)
        nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

void enter_test_folder(void)
{
    folder_owner = getpid();
    CHECK(mkdtemp(folder) && chdir(folder) == 0 && atexit(remove_folder) == 0);
    CHECK(mkdir("tmp", 0700) == 0);
    char temporary[sizeof folder + 4];
    (void)snprintf(temporary, sizeof temporary, "%s/tmp", folder);
    setenv("TMPDIR", temporary, 1);
    setenv("XDG_CACHE_HOME", folder, 1);
    setenv("OCL_ICD_VENDORS", getenv("IOC_TEST_RUNTIME") ? runtime_path() : VENDORS_PATH, 1);
    setenv("IOC_GPU_VENDORS", "", 1);
    unsetenv("IOC_CACHE");
    unsetenv("IOC_CACHE_SIZE");
    unsetenv("IOC_CPU_SIMD");
}

void use_copy_of_runtime(void)
{
    size_t size;
    void *library = read_file(runtime_path(), &size);
    CHECK(mkdir("bin", 0700) == 0 && mkdir("lib", 0700) == 0 && mkdir("vendors", 0700) == 0);
    write_file("lib/runtime.so", library, size);
    free(library);

    char path[PATH_MAX];
    CHECK(realpath("lib/runtime.so", path));
    write_text("vendors/ioc.icd", path);
    CHECK(realpath("vendors", path));
    setenv("OCL_ICD_VENDORS", path, 1);
}

void run_ioc(const char *const *arguments)
{
    const char *argv[16] = {IOC_PATH, "-q"};
    for (size_t i = 0; arguments[i]; i++) {
        CHECK(i + 3 < COUNT(argv));
        argv[i + 2] = arguments[i];
    }
    pid_t child;
    OK(posix_spawn(&child, argv[0], NULL, NULL, (char *const *)argv, environ));
    await_child(child);
}

pid_t start_child(void (*run)(int value), int value)
{
    (void)fflush(NULL);
    pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0) {
        run(value);
        _exit(0);
    }
    return child;
}

void await_child(pid_t child)
{
    int status = -1;
    CHECK(waitpid(child, &status, 0) == child);
    OK(status);
}

int count_entries(const char *folder)
{
    DIR *entries = opendir(folder);
    CHECK(entries);
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(entries));)
        count += entry->d_name[0] != '.';
    closedir(entries);
    return count;
}
