/* -cmd=pack: building all the programs of a recording into one file. */
#ifndef IOC_IOC_PACK_PACK_H
#define IOC_IOC_PACK_PACK_H

#include "ioc/log.h"
#include "ioc/result.h"

/* The first word of a command line that builds one program as the runtime would have it. */
#define PACK_STEP_OPTION "-for-pack"

/* Returns false after reporting to the log. */
bool pack_run(const struct request *request, struct log *log, struct result *result);

#endif
