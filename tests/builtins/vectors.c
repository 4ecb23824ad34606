/* Runs each kernel of the self-checking file that the argument names: see vectors.cl. */
#include "tests/builtins/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    GROUP_SIZE = 37, /* fills some vectors and leaves a tail */
    BUFFER_LENGTH = 1024
};

static bool check_kernel(const struct harness *harness, const char *path, const char *name)
{
    int in[BUFFER_LENGTH], out[BUFFER_LENGTH] = {0};
    for (int i = 0; i < BUFFER_LENGTH; i++)
        in[i] = i;
    harness_run(harness, name, GROUP_SIZE, GROUP_SIZE, (struct array){in, sizeof(in)},
                (struct array){out, sizeof(out)});
    if (out[0])
        printf("FAIL %s:%d: in %s\n", path, out[0], name);
    return out[0] == 0;
}

int main(int argc, char **argv)
{
    if (argc != 2)
        host_fail("usage: builtins-vectors FILE.cl");
    size_t size = 0;
    void *file = host_read_file(argv[1], &size);
    struct text source = {0};
    text_append(&source, file, size);
    free(file);
    struct harness harness = harness_open(&source);

    char names[1024] = "";
    CHECK(clGetProgramInfo(harness.program, CL_PROGRAM_KERNEL_NAMES, sizeof(names), names, NULL));
    bool passed = true;
    for (char *rest = names; rest;)
        passed &= check_kernel(&harness, argv[1], strsep(&rest, ";"));
    harness_close(&harness);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
