/* A library that waits for a queue as the process ends, as a C++ destructor might. */
#include "runtime-loader/base/opencl.h"

#include <stdio.h>

cl_command_queue awaited;

__attribute__((destructor)) static void finish(void)
{
    puts("waiting");
    fflush(stdout);
    clFinish(awaited);
}
