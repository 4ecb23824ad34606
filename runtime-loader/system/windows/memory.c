#include "runtime-loader/system/memory.h"

#include "runtime-loader/system/windows/win32.h"

void *pages_map(size_t size)
{
    return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

/* Windows promises no more than it has, so these count in full. */
void *pages_map_sparse(size_t size)
{
    return pages_map(size);
}

void pages_unmap(void *base, size_t size)
{
    (void)size;
    VirtualFree(base, 0, MEM_RELEASE);
}

void pages_offer(void *base, size_t size)
{
    VirtualAlloc(base, size, MEM_RESET, PAGE_READWRITE);
}

/* Large pages need a privilege that no account has by default. */
void pages_prefer_huge(void *start, size_t size)
{
    (void)start, (void)size;
}

void aligned_free(void *memory)
{
    _aligned_free(memory);
}

uint64_t physical_memory(void)
{
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    return GlobalMemoryStatusEx(&status) ? status.ullTotalPhys : 0;
}
