/* What the runtime learns of the machine: its quota, from files made here, and its caches. */
#include "runtime-loader/system/linux/files.h"
#include "support/quota.h"
#include "tests/runtime/harness.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <unistd.h>

static void put(const char *name, const char *text)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s", name);
    file_create_parents(path);
    write_text(path, text);
}

static unsigned limit_in(const char *groups)
{
    put("proc/cgroup", groups);
    return quota_limit("proc", 64);
}

static void check_version_2(void)
{
    put("proc/mountinfo", "1 0 8:1 / / rw - ext4 /dev/sda1 rw\n"
                          "2 1 0:9 / v\\0402 rw shared:4 - cgroup2 cgroup2 rw\n");
    put("v 2/a/cpu.max", "250000 100000\n");
    put("v 2/a/free/cpu.max", "max 100000\n");
    put("v 2/a/loose/cpu.max", "900000 100000\n");
    put("v 2/a/b:c/cpu.max", "1000 100000\n");
    put("v 2/huge/cpu.max", "17592186044415 1000\n");
    put("v 2/exact/cpu.max", "100000 50000\n");
    put("cpu.max", "1000 100000\n"); /* above the mount */
    EXPECT(64, limit_in("0::/\n"));
    EXPECT(3, limit_in("0::/a\n"));
    EXPECT(3, limit_in("0::/a/free\n"));
    EXPECT(3, limit_in("0::/a/loose/no-controller\n"));
    EXPECT(1, limit_in("0::/a/b:c\n"));
    EXPECT(64, limit_in("0::/huge\n"));
    EXPECT(2, limit_in("0::/exact\n"));
    EXPECT(64, limit_in("0::/../other\n"));
    put("v 2/cpu.max", "400000 100000\n"); /* a container's own */
    EXPECT(4, limit_in("0::/\n"));
}

static void check_version_1(void)
{
    put("proc/mountinfo", "3 1 0:7 /docker/x sets rw - cgroup cgroup rw,cpuset\n"
                          "4 1 0:8 /docker/x v1 rw - cgroup cgroup rw,cpu,cpuacct\n"
                          "5 1 0:9 / unified rw - cgroup2 cgroup2 rw\n");
    put("sets/cpu.cfs_quota_us", "1000\n");
    put("sets/cpu.cfs_period_us", "100000\n");
    put("v1/cpu.cfs_quota_us", "450000\n");
    put("v1/cpu.cfs_period_us", "100000\n");
    put("v1/job/cpu.cfs_quota_us", "-1\n");
    put("v1/job/cpu.cfs_period_us", "100000\n");
    EXPECT(5, limit_in("3:cpuset:/docker/x\n2:cpu,cpuacct:/docker/x/job\n0::/\n"));
    EXPECT(64, limit_in("2:cpu,cpuacct:/docker/xy\n"));
    EXPECT(64, limit_in("nonsense\n:\n"));
    EXPECT(0, quota_limit("absent", 64));
}

static void check_cache_size(void)
{
    cpu_set_t only;
    CPU_ZERO(&only);
    int processor = sched_getcpu();
    CPU_SET(processor, &only);
    OK(sched_setaffinity(0, sizeof only, &only));
    cl_ulong largest = 0, reported;
    for (int cache = 0; cache < 8; cache++) {
        char path[128], text[32];
        (void)snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu%d/cache/index%d/size",
                       processor, cache);
        FILE *file = fopen(path, "r");
        if (file && fgets(text, sizeof text, file) && strtoul(text, NULL, 10) * 1024 > largest)
            largest = strtoul(text, NULL, 10) * 1024;
        CHECK(!file || fclose(file) == 0);
    }
    if (!largest)
        skip("sysfs lists no caches");
    open_device();
    OK(clGetDeviceInfo(device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, sizeof reported, &reported, NULL));
    EXPECT((long)largest, (long)reported);
}

void test_machine(void)
{
    check_version_2();
    check_version_1();
    check_cache_size();
}
