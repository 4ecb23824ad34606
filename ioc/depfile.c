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

bool depfile_format(const struct request *request, struct result *result, struct diag *diag)
{
    unsigned errors = diag->errors, targets = result->files.count;
    struct text *rule = result_text(result, request, PRODUCT_DEPFILE);
    /* With no other output, the depfile stands for the build. */
    for (unsigned i = 0; i < (targets ? targets : 1); i++)
        append_name(rule, i ? " " : "", result->files.items[i]->path, diag);
    text_format(rule, ":");
    for (unsigned i = 0; i < request->inputs.count; i++)
        if (strcmp(request->inputs.items[i], "-") != 0)
            append_name(rule, " ", request->inputs.items[i], diag);
    const struct frontend_files *files = &result->read;
    for (unsigned i = 0; i < files->includes.count; i++)
        append_name(rule, " \\\n  ", files->includes.items[i], diag);
    text_format(rule, "\n");
    return diag->errors == errors;
}
