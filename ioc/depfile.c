/* make and Ninja agree on the first four escapes. Ninja has no way to read the others, and then
 * builds every time, which is safe; so each is used only where make needs it. */
#include "ioc/depfile.h"

#include "support/outputs.h"

#include <string.h>

#define SPECIAL " \t#:;"
#define SPECIAL_IN_TARGET SPECIAL "=%"
#define SPECIAL_IN_PREREQUISITE SPECIAL "|"
/* Before any blank, `=` would make the rule an assignment. */
#define SPECIAL_IN_FIRST_PREREQUISITE SPECIAL_IN_PREREQUISITE "="

static void append_name(struct text *rule, const char *before, const char *name,
                        const char *special)
{
    text_format(rule, "%s", before);
    size_t backslashes = 0;
    for (; *name; name++) {
        if (*name == '=' && strchr(special, '=')) {
            text_format(rule, "$(strip =)");
            backslashes = 0;
            continue;
        }
        /* Backslashes are literal, unless they come before a character that needs one. make looks
         * for `;` twice. */
        if (strchr(special, *name))
            for (size_t i = 0; i <= (*name == ';' ? 3 * backslashes + 2 : backslashes); i++)
                text_append(rule, "\\", 1);
        if (*name == '$')
            text_append(rule, "$", 1);
        text_append(rule, name, 1);
        backslashes = *name == '\\' ? backslashes + 1 : 0;
    }
}

static bool can_name(option_words names, struct diag *diag)
{
    for (unsigned i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (strpbrk(name, "\r\n") || name[strlen(name) - 1] == '\\') {
            diag_error(
                diag, NOWHERE,
                "a depfile cannot name '%s', which holds a line break or ends in a backslash",
                name);
            return false;
        }
    }
    return true;
}

static void add_files(struct arena *arena, option_words *list, option_words more)
{
    for (unsigned i = 0; i < more.count; i++)
        if (strcmp(more.items[i], "-") != 0)
            LIST_PUSH(arena, *list, more.items[i]);
}

bool depfile_format(const struct request *request, struct result *result, struct diag *diag)
{
    option_words targets = {0}, needs = {0};
    for (unsigned i = 0; i < result->files.count; i++)
        if (!output_is_stream(result->files.items[i]->path))
            LIST_PUSH(result->arena, targets, result->files.items[i]->path);
    /* With no other output, the depfile stands for the build. */
    if (!targets.count)
        LIST_PUSH(result->arena, targets, request->paths[PRODUCT_DEPFILE]);
    add_files(result->arena, &needs, request->inputs);
    unsigned input_count = needs.count;
    add_files(result->arena, &needs, request->response_files);
    add_files(result->arena, &needs, result->read.includes);
    if (!can_name(targets, diag) || !can_name(needs, diag))
        return false;

    struct text *rule = result_text(result, request, PRODUCT_DEPFILE);
    for (unsigned i = 0; i < targets.count; i++)
        append_name(rule, i ? " " : "", targets.items[i], SPECIAL_IN_TARGET);
    text_format(rule, ":");
    for (unsigned i = 0; i < needs.count; i++)
        append_name(rule, i < input_count ? " " : " \\\n  ", needs.items[i],
                    i ? SPECIAL_IN_PREREQUISITE : SPECIAL_IN_FIRST_PREREQUISITE);
    text_format(rule, "\n");

    /* An empty rule lets make go on when a header has been deleted. Ninja refuses one whose name it
     * cannot match with a prerequisite. */
    for (unsigned i = input_count; i < needs.count; i++) {
        if (strpbrk(needs.items[i], "=%;|"))
            continue;
        append_name(rule, "\n", needs.items[i], SPECIAL_IN_TARGET);
        text_format(rule, ":\n");
    }
    return true;
}
