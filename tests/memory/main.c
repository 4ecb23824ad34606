#include "tests/memory/memory.h"

static const struct suite suites[] = {
    {"block", test_block},
    {"buffer", test_buffer_3_0},
    {"colour", test_colour},
    {"command-buffer", test_command_buffer},
    {"command-buffer-gpu", test_command_buffer_among_gpus},
    {"enqueue", test_enqueue},
    {"gpu", test_gpu},
    {"image", test_image},
    {"image-errors", test_image_errors},
    {"kernel", test_kernel},
    {"mapping", test_mapping},
    {"no-memory", test_no_memory},
    {"pipe", test_pipe},
    {"sampler", test_sampler},
    {"svm", test_svm},
    {"threads", test_threads},
    {"usm", test_usm},
};

int main(int argc, char **argv)
{
    return run_suite(argc, argv, suites, COUNT(suites));
}
