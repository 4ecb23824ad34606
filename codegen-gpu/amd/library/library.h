/* The built-ins that are AMD's own. One that the portable library also has takes its place, and
 * so gives the elements of its vector overloads too. */
#ifndef IOC_CODEGEN_GPU_AMD_LIBRARY_LIBRARY_H
#define IOC_CODEGEN_GPU_AMD_LIBRARY_LIBRARY_H

#define BUILTIN __attribute__((overloadable))
#define HELPER static __attribute__((overloadable, always_inline))

/* 8 for gfx803, 10 for gfx1030, and so on. Both become constants once the library is linked. */
__attribute__((const)) int __amd_generation(void);
__attribute__((const)) int __amd_object_version(void);

/* Among what follows a kernel's own arguments (LLVM's "User Guide for AMDGPU Backend", Kernel
 * Argument Metadata). From version 5 on, the offsets are others. */
#define HIDDEN(T, before_5, since_5)                                                               \
    ((T)((constant char *)__builtin_amdgcn_implicitarg_ptr() +                                     \
         (__amd_object_version() < 5 ? before_5 : since_5)))
#define GLOBAL_OFFSET HIDDEN(constant ulong *, 0, 40)
#define PRINTF_BUFFER (*HIDDEN(global uint * constant *, 24, 72))

#endif
