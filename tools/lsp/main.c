/* ioc-lsp: a language server for OpenCL C. */
#include "ioc/serve.h"
#include "tools/common/options.h"
#include "tools/lsp/server.h"
#include "tools/lsp/unicode.h"

#include <signal.h>
#include <stdlib.h>

static const struct tool_option options[] = {
    [SETTING_DEVICE] = {"device", "LIST", "cpu (the default), gpu, or cpu,gpu"},
    [SETTING_ARCH] = {"arch", "LIST", "GPU architectures, from ioc -arch=list"},
    [SETTING_BUILD_OPTIONS] = {"bo", "OPTIONS",
                               "OpenCL build options, such as \"-DN=4 -Iinclude\""},
    [SETTING_COMMAND] = {"cmd", "COMMAND", "build (the default), or compile to run no back end"},
    [SETTING_SCHOLAR] = {"scholar", NULL, "show advice on performance too"},
    [SETTING_COUNT] = {"stdio", NULL, "ignored; some editors pass it"},
};

static const struct tool tool = {
    .name = "ioc-lsp",
    .summary = "Serve OpenCL C to an editor, by the Language Server Protocol on standard input.",
    .notes = "The options are ioc's, and the editor's settings override them. See ioc-lsp(1).\n",
    .options = options,
    .option_count = COUNT_OF(options),
};

/* As with ioc, build options add up. */
static json_t *value_of(const struct tool_line *line, enum setting setting)
{
    if (!tool_value(line, setting))
        return json_null();
    if (!options[setting].value)
        return json_true();
    if (setting != SETTING_BUILD_OPTIONS)
        return unicode_format("%s", tool_value(line, setting));
    struct text all = {0};
    for (unsigned i = 0; i < line->values[setting].count; i++)
        text_format(&all, "%s ", line->values[setting].items[i]);
    json_t *value = unicode_string(all.bytes, all.length);
    text_free(&all);
    return value;
}

static enum status run(char **words, struct arena *arena, struct diag *usage)
{
    (void)usage;
    struct tool_line line = tool_parse(&tool, words, arena);
    static struct settings settings;
    json_t *values = json_object();
    for (enum setting setting = SETTING_DEVICE; setting < SETTING_COUNT; setting++)
        json_object_set_new(values, setting_names[setting], value_of(&line, setting));
    (void)settings_set(&settings, LAYER_COMMAND_LINE, values);
    json_decref(values);
    /* If the editor ignores it, an ended worker's id could be another process's when we stop it. */
    (void)signal(SIGCHLD, SIG_DFL);
    return server_run(&settings) ? STATUS_OK : STATUS_ERROR;
}

int main(int argc, char **argv)
{
    (void)argc;
    return serve_main("ioc-lsp", argv, run);
}
