#include "frontend/missing_features.h"

#include "support/arena.h"

#include <regex.h>

/* Each pattern matches a message, or a line of source that a message shows. */
static const struct {
    const char *name, *pattern;
} features[] = {
    {"pipes", "'pipe' type|(name|identifier) '(\\w*(read|write)_pipe|get_pipe_\\w+|reserve_id_t)'|"
              "[(, ]pipe +(\033[[0-9;]*m)*(u?(char|short|int|long)|half|float|double|struct)"},
    {"device-side enqueue",
     "(name|identifier) '(enqueue_(kernel|marker)|get_default_queue|get_kernel_work_group_size|"
     "ndrange_([123]D|t)|queue_t|clk_event_t|(retain|release|create_user)_event)'"},
    {"blocks", "blocks support disabled"},
};

void frontend_name_missing_features(struct diag *diag, size_t start)
{
    for (size_t i = 0; i < COUNT_OF(features) && diag->text.length > start; i++) {
        regex_t pattern;
        if (regcomp(&pattern, features[i].pattern, REG_EXTENDED | REG_NOSUB) != 0)
            continue;
        if (regexec(&pattern, diag->text.bytes + start, 0, NULL, 0) == 0)
            diag_error(diag, NOWHERE, "ioc does not support %s", features[i].name);
        regfree(&pattern);
    }
}
