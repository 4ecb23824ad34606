#include "ioc/depfile.h"

#include <string.h>

static void append_name(struct text *rule, const char *before, const char *name, struct diag *diag)
{
    if (strchr(name, '\n'))
        diag_error(diag, NOWHERE, "a depfile cannot name '%s', which holds a line break", name);
    text_format(rule, "%s", before);
    size_t backslashes = 0;
    for (; *name; name++) {
        /* Backslashes are literal, unless they come before a character that needs one. */
        if (strchr(" \t#:", *name))
            for (size_t i = 0; i <= backslashes; i++)
                text_append(rule, "\\", 1);
        if (*name == '$')
            text_append(rule, "$", 1);
        text_append(rule, name, 1);
        backslashes = *name == '\\' ? backslashes + 1 : 0;
    }
}

bool depfile_format(const struct request *request, const struct frontend_files *files,
                    struct text *rule, struct diag *diag)
{
    unsigned errors = diag->errors;
    for (size_t i = 0; i < PRODUCT_COUNT; i++)
        if (request->paths[i] && (i != PRODUCT_DEPFILE || !rule->length))
            append_name(rule, rule->length ? " " : "", request->paths[i], diag);
    text_format(rule, ":");
    if (strcmp(request->input, "-") != 0)
        append_name(rule, " ", request->input, diag);
    for (unsigned i = 0; i < files->includes.count; i++)
        append_name(rule, " \\\n  ", files->includes.items[i], diag);
    text_format(rule, "\n");
    return diag->errors == errors;
}
