/* Clang's opencl-c-base.h, built in so that ioc needs none of Clang's files when it runs. */
#ifndef IOC_FRONTEND_BASE_HEADER_H
#define IOC_FRONTEND_BASE_HEADER_H

#include "targets/device.h"

extern const char frontend_base_header[];

/* What follows it for a vendor's GPU. */
const char *frontend_dialect_header(enum target_dialect dialect);

#endif
