/* Clang's opencl-c-base.h, built in so that ioc needs none of Clang's files when it runs. */
#ifndef IOC_FRONTEND_BASE_HEADER_H
#define IOC_FRONTEND_BASE_HEADER_H

extern const char frontend_base_header[];

#endif
