/* Code for a kernel that is built, while it runs, for the values that its arguments keep. */
#ifndef IOC_RUNTIME_CPU_TUNING_H
#define IOC_RUNTIME_CPU_TUNING_H

#include "runtime-loader/core/device.h"

/* How a program was built, and what came of it. */
struct recipe {
    struct compilation job;
    struct bytes binary;
    /* Loads another program where `usual` is. */
    cl_int (*load)(const struct module *usual, const struct container *container,
                   struct module **module);
    void (*unload)(struct module *module);
    struct bytes input, options, constants; /* the job's, once they are kept */
};

/* Copies what a job only borrows, unless `kept` has a recipe. Returns false if memory runs out. */
bool recipe_keep(struct recipe *kept, const struct recipe *given);
void recipe_free(struct recipe *recipe);

/* `arguments` has a bit for each that is worth knowing. Returns NULL if memory runs out. */
struct tuning *tuning_create(const struct recipe *recipe, struct kernel_code usual,
                             uint64_t arguments);
void tuning_destroy(struct tuning *tuning);

/* What to run for a launch. It lasts as long as the tuning does. */
struct tuning_choice {
    struct kernel_code code;
    bool is_tuned;
    bool is_timed; /* tuning_record() is to hear of it */
};
struct tuning_choice tuning_choose(struct tuning *tuning, const struct argument *arguments);
void tuning_record(struct tuning *tuning, bool is_tuned, uint64_t items, uint64_t nanoseconds);

#endif
