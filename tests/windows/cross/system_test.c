#include "tests/windows/cross/system_test.h"

#include "system_ir.h"
#include "tests/runtime/harness.h"

#include <windows.h>

enum {
    LEAVING_STATUS = 42
};

static cl_kernel open_kernel(const char *name)
{
    open_device();
    return take_kernel(load_binary(ioc_system_ir, ioc_system_ir_size), NULL, name);
}

void test_device_enqueue(void)
{
    cl_kernel kernel = open_kernel("parent");
    const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES,
                                              CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT |
                                                  CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
                                              0};
    CHECK(clCreateCommandQueueWithProperties(context, device, properties, NULL));
    EXPECT(7, kernel_result(kernel));
}

/* Outside DLLs. */
static unsigned count_regions(DWORD protection)
{
    unsigned count = 0;
    MEMORY_BASIC_INFORMATION region;
    for (char *at = NULL; VirtualQuery(at, &region, sizeof region); at += region.RegionSize)
        count += region.Type == MEM_PRIVATE && region.Protect == protection;
    return count;
}

void test_pages(void)
{
    unsigned code = count_regions(PAGE_EXECUTE_READ), both = count_regions(PAGE_EXECUTE_READWRITE);
    cl_kernel kernel = open_kernel("stray");
    EXPECT(code + 1, count_regions(PAGE_EXECUTE_READ));
    EXPECT(both, count_regions(PAGE_EXECUTE_READWRITE));
    OK(clReleaseKernel(kernel));
    EXPECT(code, count_regions(PAGE_EXECUTE_READ));
}

/* Passes if the unwind tables lead from the kernel back into the runtime. */
static LONG unwind(EXCEPTION_POINTERS *fault)
{
    CONTEXT state = *fault->ContextRecord;
    DWORD64 runtime = (DWORD64)GetModuleHandleA("ioc-runtime.dll"), base = 0, frame;
    unsigned steps = 0;
    for (;; steps++) {
        RUNTIME_FUNCTION *function = RtlLookupFunctionEntry(state.Rip, &base, NULL);
        CHECK(function && steps < 8);
        if (base == runtime)
            ExitProcess(steps == 0);
        RtlVirtualUnwind(0, base, state.Rip, function, &state, &(void *){0}, &frame, NULL);
    }
}

void test_unwinding(void)
{
    cl_kernel kernel = open_kernel("stray");
    AddVectoredExceptionHandler(TRUE, unwind);
    kernel_result(kernel);
    CHECK(!"the kernel did not fault");
}

static void start_endless_kernel(void)
{
    cl_kernel kernel = open_kernel("endless");
    atomic_int *flag = clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER, sizeof *flag, 0);
    CHECK(flag);
    *flag = 0;
    OK(clSetKernelArgSVMPointer(kernel, 0, flag));
    OK(launch(kernel, 64, 1));
    OK(clFlush(queue));
    await_value(flag, 1);
}

void test_leaving(void)
{
    start_endless_kernel();
    CHECK(FreeLibrary(GetModuleHandleA("ioc-runtime.dll")));
    Sleep(50);
    exit(LEAVING_STATUS);
}

void test_leaving_with_waiter(void)
{
    start_endless_kernel();
    *(cl_command_queue *)GetProcAddress(LoadLibraryA("waiter.dll"), "awaited") = queue;
    exit(LEAVING_STATUS);
}
