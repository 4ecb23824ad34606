/* The names of OpenCL's error codes. */
#ifndef IOC_TOOLS_COMMON_ERROR_NAMES_H
#define IOC_TOOLS_COMMON_ERROR_NAMES_H

/* Returns a name such as "CL_INVALID_VALUE", or NULL for an unknown code. */
const char *error_name(int code);

/* The same, but "OpenCL error N" for an unknown code, which lasts until the thread's next call. */
const char *error_text(int code);

#endif
