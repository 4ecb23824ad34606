/* Looking inside compiled programs: -cmd=info, and -asm on a binary. */
#ifndef IOC_IOC_INSPECT_H
#define IOC_IOC_INSPECT_H

#include "ioc/input.h"
#include "ioc/log.h"
#include "ioc/result.h"

/* Describes the request's inputs in `log` and puts their listings in an empty `result`, as far as
 * each was asked for. Returns false after saying why in `log`. */
bool inspect_run(const struct request *request, const struct input *inputs, struct log *log,
                 struct result *result);

#endif
