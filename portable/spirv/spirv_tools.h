/* The C API of SPIRV-Tools. */
#ifndef IOC_PORTABLE_SPIRV_SPIRV_TOOLS_H
#define IOC_PORTABLE_SPIRV_SPIRV_TOOLS_H

/* Its header defines this constant, which in C would clash between the files that include it. */
#pragma weak kDefaultMaxIdBound
#include <spirv-tools/libspirv.h>

#endif
