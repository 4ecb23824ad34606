/* Joining built programs or packs, and taking slices out of a program. */
#ifndef IOC_IOC_MERGE_H
#define IOC_IOC_MERGE_H

#include "ioc/input.h"
#include "ioc/result.h"

/* `inputs` are as many as the request names. Each returns false after reporting. */
bool merge_run(const struct request *request, const struct input *inputs, struct result *result,
               struct diag *diag);
bool merge_extract(const struct request *request, const struct input *input, struct result *result,
                   struct diag *diag);

#endif
