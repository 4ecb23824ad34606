/* The pipeline from the inputs to the contents of each output. */
#ifndef IOC_IOC_PIPELINE_H
#define IOC_IOC_PIPELINE_H

#include "ioc/input.h"
#include "ioc/log.h"
#include "ioc/result.h"

/* Takes the request's inputs, and fills an empty `result`. Returns false after saying why in `log`.
 * A process builds once, so this spends no time on freeing what it made. */
bool build_run(const struct request *request, const struct input *inputs, struct log *log,
               struct result *result);

#endif
