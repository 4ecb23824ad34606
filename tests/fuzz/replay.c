/* Gives a target each file that is named. */
#include "support/read_file.h"
#include "tests/fuzz/fuzz.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    bool ok = argc > 1;
    for (int i = 1; ok && i < argc; i++) {
        struct arena arena = {0};
        struct text file = {0};
        const char *problem = read_file(argv[i], 1, &arena, &file);
        (void)fprintf(stderr, "%s: %s\n", argv[i], problem ? problem : "replaying");
        ok = !problem && LLVMFuzzerTestOneInput((const uint8_t *)file.bytes, file.length) == 0;
        text_free(&file);
        arena_free(&arena);
    }
    return !ok;
}
