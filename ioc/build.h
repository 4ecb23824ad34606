/* The pipeline from source to the contents of each output. */
#ifndef IOC_IOC_BUILD_H
#define IOC_IOC_BUILD_H

#include "frontend/frontend.h"
#include "ioc/log.h"
#include "ioc/request.h"

struct build_result {
    struct text products[PRODUCT_COUNT];
    struct frontend_files files;
};

/* Fills a zeroed `result`, whose `files` live in `arena`. Returns false after saying why in `log`.
 */
bool build_run(const struct request *request, const struct frontend_input *input,
               struct arena *arena, struct log *log, struct build_result *result);
void build_result_free(struct build_result *result);

#endif
