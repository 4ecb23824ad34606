/* The ocl-icd loader counts every platform's GPUs as it starts, only to sort the platforms. If we
 * answered, every program would pay for opening the GPUs' drivers, and our platform, having all
 * their devices and one more, would displace the user's default. So that count sees the CPU alone.
 *
 * The count is told from an application's by where it comes from: the loader's code, in the very
 * stack frame that has just asked for our platform. A loader that counts in another way gets the
 * full answer.
 */
#ifndef IOC_RUNTIME_API_CENSUS_H
#define IOC_RUNTIME_API_CENSUS_H

#include "runtime-loader/base/opencl.h"

#include <stdbool.h>

/* Who called an entry point. */
struct caller {
    const void *code, *frame;
};

#define CALLER ((struct caller){__builtin_return_address(0), __builtin_frame_address(0)})

void census_expect(struct caller asker_of_platforms);
bool census_is_counting(struct caller counter, cl_device_type type);

#endif
