/* The built-ins that are AMD's own. One that the portable library also has takes its place, and
 * so gives the elements of its vector overloads too. */
#ifndef IOC_CODEGEN_GPU_AMD_LIBRARY_LIBRARY_H
#define IOC_CODEGEN_GPU_AMD_LIBRARY_LIBRARY_H

#define BUILTIN __attribute__((overloadable))
#define HELPER static __attribute__((overloadable, always_inline))

/* 8 for gfx803, 10 for gfx1030, and so on. Becomes a constant once the library is linked. */
__attribute__((const)) int __amd_generation(void);

/* What follows a kernel's own arguments in a code object of version 4 (LLVM's "User Guide for
 * AMDGPU Backend", Kernel Argument Metadata). */
struct hidden_arguments {
    ulong global_offset[3];
    global uint *printf_buffer;
};

#define HIDDEN_ARGUMENTS ((constant struct hidden_arguments *)__builtin_amdgcn_implicitarg_ptr())

#endif
