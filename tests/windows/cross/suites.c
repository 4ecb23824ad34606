/* Runs one suite of the runtime's tests. A pack serves the programs that it builds from source. */
#include "tests/memory/memory.h"
#include "tests/windows/cross/system_test.h"

#include "tests/runtime/launch_test.c"

#include <windows.h>

#include <tlhelp32.h>

/* The Python side has done so. */
void enter_test_folder(void)
{
}

/* The suites count only their threads. */
int count_entries(const char *folder)
{
    CHECK(strcmp(folder, "/proc/self/task") == 0);
    HANDLE all = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
    THREADENTRY32 thread = {.dwSize = sizeof thread};
    int count = 0;
    for (BOOL more = Thread32First(all, &thread); more; more = Thread32Next(all, &thread))
        count += thread.th32OwnerProcessID == GetCurrentProcessId();
    CloseHandle(all);
    return count;
}

int sched_getaffinity(int process, size_t size, cpu_set_t *set)
{
    return !GetProcessAffinityMask(GetCurrentProcess(), set, &(DWORD_PTR){0});
}

int sched_setaffinity(int process, size_t size, const cpu_set_t *set)
{
    return !SetProcessAffinityMask(GetCurrentProcess(), *set);
}

void *memmem(const void *data, size_t size, const void *wanted, size_t wanted_size)
{
    for (const char *at = data; at + wanted_size <= (const char *)data + size; at++) {
        if (memcmp(at, wanted, wanted_size) == 0)
            return (void *)at;
    }
    return NULL;
}

void run_ioc(const char *const *arguments)
{
    fail(__FILE__, __LINE__, "this suite needs the compiler");
}

pid_t start_child(void (*run)(int value), int value)
{
    fail(__FILE__, __LINE__, "this suite needs fork");
}

void await_child(pid_t child)
{
    fail(__FILE__, __LINE__, "this suite needs fork");
}

static const struct suite suites[] = {
    {"api", test_api},
    {"buffer", test_buffer},
    {"chain", test_chain},
    {"event", test_event},
    {"launch", test_launches},
    {"stress", test_stress},
    {"sub-device", test_sub_device},
    {"unordered", test_unordered},
    {"enqueue", test_device_enqueue},
    {"mapping", test_mapping},

    {"svm", test_svm},
    {"pages", test_pages},
    {"unwinding", test_unwinding},
    {"leaving", test_leaving},
    {"leaving-with-waiter", test_leaving_with_waiter},
};

int main(int argc, char **argv)
{
    return run_suite(argc, argv, suites, COUNT(suites));
}
