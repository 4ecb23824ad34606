/* The program's own functions, under names that built-ins, the C library or LLVM have too. */
#include "check.h"

#define OVERLOAD __attribute__((overloadable))

typedef struct {
    int value;
} box;

int before_any_overload(int a)
{
    return max(a, 3);
}

OVERLOAD box max(box a, box b)
{
    return (box){max(a.value, b.value)};
}

static inline OVERLOAD float clz(float a);
OVERLOAD float atomic_add(volatile global float *p, float a);

int popcount(float a, float b)
{
    return -1;
}

/* These replace built-ins, the second after the name has been in use. */
static OVERLOAD int hadd(int a, int b)
{
    return hadd((uint)a, (uint)b) + 100;
}

static OVERLOAD long hadd(long a, long b)
{
    return 200;
}

TEST(overloads)
{
    START;
    CHECK(before_any_overload(id) == (id > 3 ? id : 3));
    CHECK(max((box){id}, (box){70}).value == 70 && max(id + 0.5f, 0.0f) == id + 0.5f);
    CHECK(clz(1) == 31 && clz(1.0f) == 7);
    CHECK(popcount(7) == 3 && popcount(1.0f, 2.0f) == -1);
    CHECK(hadd(2, 4) == 103 && hadd(2L, 4L) == 200 && hadd(2UL, 4UL) == 3);
    scratch[id] = 0;
    atomic_add((global int *)&scratch[id], id);
    CHECK(scratch[id] == id);
    for (int clz = 0; clz < 1; clz++) {
    }
    clz(id) == 0 ? failed[id] = __LINE__ : 0;
    {
        OVERLOAD int rotate(box a);
        CHECK(rotate((box){id}) == -id && rotate(1, 2) == 4);
    }
    CHECK(rotate(1, 3) == 8);
}

static inline OVERLOAD float clz(float a)
{
    return 7;
}

OVERLOAD int rotate(box a)
{
    return -a.value;
}

/* The library's own functions use these built-ins. */
OVERLOAD float sqrt(float a)
{
    return -1;
}

OVERLOAD size_t get_local_size(uint dimension)
{
    return 1000;
}

TEST(replaced_builtins)
{
    START;
    local ulong copy[GROUP_SIZE + 1];
    CHECK(sqrt(4.0f) == -1 && sqrt(id + 4.0f) == -1 && get_local_size(0) == 1000);
    CHECK(fabs(length((float2)(3, 4) * (id + 1)) - 5 * (id + 1)) < 0.01f);
    scratch[id] = id;
    barrier(CLK_GLOBAL_MEM_FENCE);
    event_t done = async_work_group_copy(copy, scratch + id - lid, GROUP_SIZE, 0);
    wait_group_events(1, &done);
    CHECK(copy[lid] == id);
}

float expf(float a)
{
    return a + 1;
}

float sqrtf(float a)
{
    return -a;
}

float fabsf(float a)
{
    return 9;
}

size_t strlen(constant char *text)
{
    return 77;
}

int isdigit(int c)
{
    return 5;
}

void free(global void *p)
{
    *(global ulong *)p = 3;
}

__attribute__((used)) void *memset(void *p, int value, size_t size)
{
    return 0;
}

long __divti3(long a, long b)
{
    return 1;
}

constant int memcpy[] = {1, 2}, floorf[] = {3, 4}, fmaf[] = {5, 6}, ioc_program[] = {7, 8};

int llvm(int i)
{
    return 9 + i;
}

TEST(c_library)
{
    START;
    CHECK(expf(4) == 5 && expf(id) == id + 1 && sqrtf(4) == -4 && fabsf(id) == 9);
    CHECK(strlen("abc") == 77 && isdigit('a') == 5 && __divti3(6, 2) == 1);
    free(scratch + id);
    CHECK(scratch[id] == 3);
    int odd = id & 1;
    CHECK(memcpy[odd] + floorf[odd] + fmaf[odd] + ioc_program[odd] + llvm(odd) == 25 + 5 * odd);
    CHECK(floor(id + 0.5f) == id && fma((float)id, 2.0f, 1.0f) == 2 * id + 1);
    struct {
        int words[300];
    } a = {0}, b;
    a.words[id] = 1;
    b = a;
    CHECK(b.words[scratch[id]] == (id == 3));
}

int nowhere(int a);
OVERLOAD int nowhere_overloaded(int a);
extern constant int never_defined;
extern constant struct incomplete opaque;

int spare(int a)
{
    return nowhere(a) + never_defined + (size_t)&opaque;
}

int guarded(int is_tracing, int a)
{
    return is_tracing ? nowhere(a) + nowhere_overloaded(a) : a;
}

TEST(undefined_but_unreached)
{
    START;
    CHECK(guarded(0, id) == id);
}
