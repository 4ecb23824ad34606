/* The integer types of the headers here that are both C and OpenCL C. */
#ifndef IOC_CONTAINER_CPU_TYPES_H
#define IOC_CONTAINER_CPU_TYPES_H

#ifdef __OPENCL_C_VERSION__
typedef uchar uint8_t;
typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;
#define CPU_IMAGE_MEMORY global
#else
#include <stdint.h>
#define CPU_IMAGE_MEMORY
#endif

#endif
