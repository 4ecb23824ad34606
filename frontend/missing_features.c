#include "frontend/missing_features.h"

#include "support/arena.h"

#include <regex.h>
#include <string.h>

/* A feature shows in an error's code, in a keyword that is refused, in a name that is unknown, or
 * in the line of source. */
static const struct feature {
    const char *name, *macro, *code, *keyword, *unknown_names, *line;
} features[] = {
    {"pipes", "__opencl_c_pipes", NULL, "^pipe$",
     "^(\\w*(read|write)_pipe|get_pipe_\\w+|reserve_id_t|is_valid_reserve_id)$",
     "(^|[(, ])pipe +(u?(char|short|int|long)|half|float|double|struct)"},
    {"device-side enqueue", "__opencl_c_device_enqueue", NULL, NULL,
     "^(enqueue_(kernel|marker)|get_default_queue|get_kernel_work_group_size|"
     "ndrange_([123]D|t)|queue_t|clk_event_t|(retain|release|create_user|is_valid)_event)$",
     NULL},
    {"blocks", "__opencl_c_device_enqueue", "err_blocks_disable", NULL, NULL, NULL},
};

static bool matches(const char *pattern, const char *text)
{
    regex_t compiled;
    if (!pattern || !text || regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        return false;
    bool found = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    return found;
}

/* Clang has a second code for each error that comes with a suggestion. */
static bool is_kind(const struct diag_record *error, const char *code)
{
    return code && strncmp(error->code, code, strlen(code)) == 0;
}

static bool is_about(const struct diag_record *error, const struct feature *feature,
                     const struct sources *sources)
{
    if ((is_kind(error, "err_unknown_typename") || is_kind(error, "err_undeclared_var_use")) &&
        matches(feature->unknown_names, error->subject))
        return true;
    if (is_kind(error, "err_opencl_unknown_type_specifier") &&
        matches(feature->keyword, error->subject))
        return true;
    return is_kind(error, feature->code) ||
           matches(feature->line, sources_line(sources, error->where.file, error->where.line));
}

void frontend_name_missing_features(struct diag *diag, unsigned first,
                                    const struct sources *sources, const char *const *extensions,
                                    bool is_opencl_c_2)
{
    unsigned end = diag->records.count;
    for (size_t i = 0; i < COUNT_OF(features); i++) {
        bool is_used = false;
        for (unsigned k = first; k < end && !is_used; k++) {
            const struct diag_record *record = &diag->records.items[k];
            is_used = (record->severity == DIAG_ERROR || record->severity == DIAG_NOTE) &&
                      is_about(record, &features[i], sources);
        }
        const char *const *own = extensions;
        while (*own && strcmp(*own, features[i].macro) != 0)
            own++;
        if (is_used && !*own)
            diag_error(diag, NOWHERE, "this target does not support %s", features[i].name);
        else if (is_used && !is_opencl_c_2)
            diag_error(diag, NOWHERE, "the source uses %s: that needs -cl-std=CL2.0 or CL3.0",
                       features[i].name);
    }
}
