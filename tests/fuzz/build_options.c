/* Options are refused with a message, or give Clang nothing but options that we know. */
#include "frontend/build_options.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    struct diag diag = {0};
    struct build_options options;
    char *text = strndup((const char *)data, size);
    assert(text);
    bool ok = frontend_parse_options(text, &arena, &options, &diag);
    assert(ok == !diag.errors && (ok || diag_first_error(&diag)));
    for (unsigned i = 0; ok && i < options.clang_args.count; i++) {
        const char *arg = options.clang_args.items[i];
        if (strcmp(arg, "-D") == 0 || strcmp(arg, "-U") == 0)
            i++;
        else
            assert(strcmp(arg, "-w") == 0 || strncmp(arg, "-W", strlen("-W")) == 0 ||
                   strncmp(arg, "-cl-", strlen("-cl-")) == 0);
        assert(i < options.clang_args.count);
    }
    free(text);
    diag_free(&diag);
    arena_free(&arena);
    return 0;
}
