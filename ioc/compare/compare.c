#include "ioc/compare/compare.h"

#include "ioc/compare/comparison.h"
#include "ioc/input.h"

bool compare_run(const struct request *request, struct log *log, struct result *result)
{
    struct comparison comparison = {.names = {request->inputs.items[0], request->inputs.items[1]}};
    struct text reports[2] = {0}, text = {0};
    bool ok = input_read_file(comparison.names[0], &reports[0], &log->diag) &&
              input_read_file(comparison.names[1], &reports[1], &log->diag) &&
              comparison_make(&comparison, reports, result->arena, &log->diag);
    if (ok && !log->quiet) {
        comparison_write_text(&comparison, result->arena, &text);
        diag_prose(&log->diag, text.bytes, text.length);
    }
    if (ok && request->paths[PRODUCT_HTML])
        comparison_write_page(&comparison, result->arena,
                              result_text(result, request, PRODUCT_HTML));
    text_free(&reports[0]);
    text_free(&reports[1]);
    text_free(&text);
    return ok;
}
