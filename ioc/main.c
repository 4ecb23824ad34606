/* The ioc command. */
#include "container/compiler_call.h"
#include "ioc/batch.h"
#include "ioc/for_editor.h"
#include "ioc/for_runtime.h"
#include "ioc/new.h"
#include "ioc/pack/pack.h"
#include "support/editor_call.h"

#include <llvm-c/Core.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Returns false unless the command line asks about ioc itself. */
static bool describe_self(const struct command_line *line, struct text *text)
{
    unsigned major, minor, patch;
    LLVMGetVersion(&major, &minor, &patch);
    if (line->values[OPTION_HELP])
        command_line_help(text);
    else if (line->values[OPTION_VERSION])
        text_format(text, "ioc %s (LLVM %u.%u.%u)\n", IOC_VERSION, major, minor, patch);
    else if (line->values[OPTION_ARCH] && strcasecmp(line->values[OPTION_ARCH], "list") == 0)
        targets_describe_all(text);
    return text->length > 0;
}

/* `words` follow EDITOR_OPTION. */
static enum status serve_editor(char **words, struct arena *arena, struct diag *usage)
{
    struct command_line line;
    struct request request;
    if (!command_line_parse(words + 2, arena, &line, usage) ||
        !request_from_command_line(&line, arena, &request, usage))
        return STATUS_ERROR;
    request.editor = for_editor_open(words[0], arena, usage);
    request.edited_name = words[1];
    return request.editor ? serve(&request, arena, usage) : STATUS_ERROR;
}

static enum status run(char **words, struct arena *arena, struct diag *usage)
{
    if (words[0] && strcmp(words[0], CALL_OPTION) == 0)
        return for_runtime_serve(words + 1, arena, usage);
    if (words[0] && strcmp(words[0], EDITOR_OPTION) == 0 && words[1] && words[2])
        return serve_editor(words + 1, arena, usage);

    struct command_line line;
    bool is_for_pack = words[0] && strcmp(words[0], PACK_STEP_OPTION) == 0;
    words += is_for_pack;
    ir_knowns known = is_for_pack ? for_runtime_read_known(&words, arena) : (ir_knowns){0};
    if (!(is_for_pack ? command_line_parse_exact : command_line_parse)(words, arena, &line, usage))
        return STATUS_ERROR;

    struct text text = {0};
    if (describe_self(&line, &text)) {
        enum status status = serve_text(&text, usage);
        text_free(&text);
        return status;
    }
    if (new_is_asked(&line))
        return new_project(&line, arena, usage);
    if (request_is_batch(&line))
        return batch_serve(&line, arena, usage);
    struct request request;
    if (!request_from_command_line(&line, arena, &request, usage))
        return STATUS_ERROR;
    request.is_for_runtime = is_for_pack;
    request.known = known;
    return serve(&request, arena, usage);
}

int main(int argc, char **argv)
{
    (void)argc;
    int status = serve_main("ioc", argv, run);
    (void)fflush(NULL);
    quick_exit(status); /* LLVM's destructors take a hundredth of a small build */
}
