/* The contents of the output files, held until all of them are complete. */
#ifndef IOC_IOC_RESULT_H
#define IOC_IOC_RESULT_H

#include "frontend/frontend.h"
#include "ioc/request.h"

struct result_file {
    enum product product;
    const char *path;
    struct text contents;
};

/* Set `arena` and leave the rest zero to make an empty one. */
struct result {
    struct arena *arena;
    LIST(struct result_file *) files;
    struct frontend_files read;
};

/* Returns the text of a product, adding its file on first use; NULL if it is not wanted. */
struct text *result_text(struct result *result, const struct request *request,
                         enum product product);

/* Makes `binary`, which it empties, the file of -ir and the array of -embed. */
void result_take_binary(struct result *result, const struct request *request, struct text *binary);

/* Each adds a section to a listing, if that is wanted. */
void result_add_cpu_listing(struct result *result, const struct request *request, const char *isa,
                            const struct text *listing);
void result_add_gpu_listings(struct result *result, const struct request *request, const char *arch,
                             const struct gpu_result *code);
void result_add_llvm(struct result *result, const struct request *request, const char *heading,
                     const char *target, const struct text *ir);

void result_free(struct result *result);

#endif
