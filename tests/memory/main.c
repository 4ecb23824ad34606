#include "tests/memory/memory.h"

#include <stdio.h>

static const struct {
    const char *name;
    void (*run)(void);
} suites[] = {
    {"buffer", test_buffer_3_0},
    {"colour", test_colour},
    {"gpu", test_gpu},
    {"image", test_image},
    {"image-errors", test_image_errors},
    {"kernel", test_kernel},
    {"mapping", test_mapping},
    {"no-memory", test_no_memory},
    {"sampler", test_sampler},
    {"svm", test_svm},
    {"threads", test_threads},
};

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 2 && i < COUNT(suites); i++) {
        if (strcmp(argv[1], suites[i].name) == 0) {
            enter_test_folder();
            suites[i].run();
            return 0;
        }
    }
    (void)fputs("usage: memory-test SUITE\n", stderr);
    return 2;
}
