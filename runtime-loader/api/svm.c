#include "runtime-loader/core/svm.h"
#include "container/cpu_abi.h"
#include "runtime-loader/api/memory.h"
#include "runtime-loader/gpu/svm.h"

enum {
    GRAIN_FLAGS = CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS
};

static bool are_valid_flags(cl_svm_mem_flags flags)
{
    return !(flags & ~(cl_svm_mem_flags)(KERNEL_ACCESS_FLAGS | GRAIN_FLAGS)) &&
           memory_flags_are_valid(flags & KERNEL_ACCESS_FLAGS) &&
           (flags & GRAIN_FLAGS) != CL_MEM_SVM_ATOMICS;
}

static bool allocate(cl_mem memory, cl_svm_mem_flags flags)
{
    if (memory->context->links && !(flags & GRAIN_FLAGS) && gpu_svm_allocate(memory))
        return true;
    return memory_cpu_of(memory->context) && memory_allocate(memory) == CL_SUCCESS;
}

void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    if (!object_is(context, OBJECT_CONTEXT) || !are_valid_flags(flags) || size == 0 ||
        size > memory_largest_svm(context) || (alignment && CPU_ALIGNMENT % alignment != 0))
        return NULL;
    cl_mem memory = memory_create(context, CL_MEM_OBJECT_BUFFER, flags & KERNEL_ACCESS_FLAGS, size);
    if (!memory)
        return NULL;
    memory->is_svm = true;
    if (allocate(memory, flags) && svm_add(memory))
        return memory->data;
    clReleaseMemObject(memory);
    return NULL;
}

void clSVMFree(cl_context context, void *svm_pointer)
{
    cl_mem memory = svm_remove(context, svm_pointer);
    if (memory)
        clReleaseMemObject(memory);
    else if (svm_pointer && object_is(context, OBJECT_CONTEXT))
        context_report(context, "clSVMFree was given a pointer that clSVMAlloc did not return");
}
