/* The program binary as a C array, for linking into an application. */
#ifndef IOC_IOC_EMBED_H
#define IOC_IOC_EMBED_H

#include "ioc/result.h"

/* Adds the C file and its header to `result`, if they are wanted. */
void embed_format(const struct request *request, const struct text *binary, struct result *result);

#endif
