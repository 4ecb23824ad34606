/* Completion, signature help, hover and definition, in the protocol's form. */
#include "frontend/limits.h"
#include "ioc/thread.h"
#include "support/budget.h"
#include "tools/lsp/cursor.h"
#include "tools/lsp/glossary.h"
#include "tools/lsp/job.h"
#include "tools/lsp/position.h"
#include "tools/lsp/query.h"
#include "tools/lsp/unicode.h"

#include <ctype.h>
#include <llvm-c/Core.h>
#include <string.h>

struct answer {
    const struct job *job;
    struct compilation compilation;
    size_t offset; /* of the cursor */
    struct word word;
    json_t *items; /* an array, with what each symbol gave */
    json_t *seen;  /* an object whose keys are their labels */
};

/* Returns false if the settings are wrong, which the diagnostics say. */
static bool begin(struct answer *answer, const struct job *job)
{
    struct diag ignored = {0};
    *answer = (struct answer){.job = job, .items = json_array(), .seen = json_object()};
    if (!job_prepare(job, STAGE_CHECK, &answer->compilation, &ignored))
        return false;
    const struct text *text = &answer->compilation.text;
    answer->offset = position_offset(text, json_object_get(job->params, "position"));
    answer->word = cursor_word(text, answer->offset);
    return true;
}

static const struct target_device *device_of(const struct compilation *compilation)
{
    return compilation->request.targets.list.items[0].device;
}

static void *run_front_end(void *argument)
{
    struct compilation *compilation = argument;
    struct build_options options;
    struct frontend_files files = {0};
    struct diag ignored = {0};
    (void)budget_begin(LIMIT_FRONT_END_MIB, LIMIT_FRONT_END_SECONDS);
    if (frontend_parse_options(compilation->request.build_options, &compilation->arena, &options,
                               &ignored))
        frontend_compile(&compilation->input.source, &options, device_of(compilation),
                         LLVMContextCreate(), &compilation->arena, &files, &ignored);
    return NULL;
}

static const char *spelling_of(struct answer *answer, struct word word)
{
    return arena_strndup(&answer->compilation.arena, answer->compilation.text.bytes + word.start,
                         word.end - word.start);
}

static void ask(struct answer *answer, void (*question)(void *, void *), size_t offset,
                struct word name, void (*on_symbol)(void *, const struct symbol *))
{
    struct compilation *compilation = &answer->compilation;
    struct query query = {
        .program = compilation->input.name,
        .file = answer->job->document->path,
        .line = 1,
        .column = 1,
        .name = spelling_of(answer, name),
        .has_images = device_of(compilation)->has_images,
        .user = answer,
        .on_symbol = on_symbol,
    };
    for (size_t i = 0; i < offset; i++) {
        bool ends_line = compilation->text.bytes[i] == '\n';
        query.line += ends_line;
        query.column = ends_line ? 1 : query.column + 1;
    }
    compilation->editor.user = &query;
    compilation->editor.examine = question;
    threads_run(1, run_front_end, compilation);
    compilation->editor.user = NULL;
}

static bool is_new(struct answer *answer, const char *label)
{
    return !json_object_get(answer->seen, label) &&
           json_object_set_new_nocheck(answer->seen, label, json_true()) == 0;
}

static const struct term *term_of(const struct symbol *symbol)
{
    return symbol->is_builtin && symbol->kind != SYMBOL_FIELD ? glossary_find(symbol->name) : NULL;
}

static const char *summary_of(const struct symbol *symbol)
{
    const struct term *term = term_of(symbol);
    return term ? term->summary : symbol->comment;
}

/* A parameter in a signature: its text, or where that is in the signature's. */
static json_t *parameter_at(const struct answer *answer, const struct text *text, size_t start)
{
    if (!answer->job->takes_label_offsets)
        return json_pack("{so}", "label", unicode_format("%s", text->bytes + start));
    return json_pack("{s[II]}", "label", position_units(text->bytes, start),
                     position_units(text->bytes, text->length));
}

/* Writes all of a declaration but its tail. `parameters` may be NULL. */
static void declare(struct answer *answer, const struct symbol *symbol, struct text *text,
                    json_t *parameters)
{
    text_format(text, "%s%s", symbol->head, symbol->has_brackets ? "(" : "");
    const struct term *term = symbol->kind == SYMBOL_FUNCTION ? term_of(symbol) : NULL;
    for (unsigned i = 0; i < symbol->parameter_count; i++) {
        text_format(text, "%s", i ? ", " : "");
        size_t start = text->length;
        text_format(text, "%s", symbol->parameters[i]);
        if (term)
            glossary_name_parameter(term, i, symbol->parameter_count, text);
        if (parameters)
            json_array_append_new(parameters, parameter_at(answer, text, start));
    }
    text_format(text, "%s", symbol->has_brackets ? ")" : "");
}

static json_t *string_or_nothing(const char *text)
{
    return *text ? unicode_format("%s", text) : NULL;
}

/* The user's own names come first, and the implementation's last. */
static int rank_of(const struct symbol *symbol)
{
    if (symbol->is_builtin && symbol->kind != SYMBOL_FIELD)
        return symbol->name[0] == '_' ? 4 : 2 + (symbol->kind == SYMBOL_MACRO);
    return !symbol->is_local;
}

static void on_completion(void *user, const struct symbol *symbol)
{
    struct answer *answer = user;
    if (!is_new(answer, symbol->name))
        return;
    struct text detail = {0};
    declare(answer, symbol, &detail, NULL);
    if (symbol->kind != SYMBOL_TYPE)
        text_format(&detail, "%s", symbol->tail);
    json_array_append_new(answer->items,
                          json_pack("{sosisoso*so*}", "label", unicode_format("%s", symbol->name),
                                    "kind", symbol->kind, "sortText",
                                    unicode_format("%d%s", rank_of(symbol), symbol->name), "detail",
                                    string_or_nothing(detail.bytes), "documentation",
                                    string_or_nothing(summary_of(symbol))));
    text_free(&detail);
}

/* Editors ask after every `.` and `>`, even in 1.5 and a > b. */
static bool is_false_alarm(const struct answer *answer)
{
    const struct text *text = &answer->compilation.text;
    size_t start = answer->word.start;
    if (start && text->bytes[start - 1] == '.') {
        size_t before = cursor_word(text, start - 1).start;
        return isdigit((unsigned char)text->bytes[before]);
    }
    const json_t *context = json_object_get(answer->job->params, "context");
    return json_is_string(json_object_get(context, "triggerCharacter")) &&
           (start < 2 || strncmp(text->bytes + start - 2, "->", 2) != 0);
}

json_t *job_completion(const void *job)
{
    struct answer answer;
    if (begin(&answer, job) && !is_false_alarm(&answer))
        ask(&answer, query_completions, answer.word.start, answer.word, on_completion);
    return json_pack("{sbso}", "isIncomplete", false, "items", answer.items);
}

static void on_signature(void *user, const struct symbol *symbol)
{
    struct answer *answer = user;
    struct text label = {0};
    json_t *parameters = json_array();
    declare(answer, symbol, &label, parameters);
    if (symbol->has_brackets && is_new(answer, label.bytes))
        json_array_append_new(answer->items,
                              json_pack("{sosOso*}", "label", unicode_format("%s", label.bytes),
                                        "parameters", parameters, "documentation",
                                        string_or_nothing(summary_of(symbol))));
    json_decref(parameters);
    text_free(&label);
}

static size_t parameter_count(const json_t *signature)
{
    return json_array_size(json_object_get(signature, "parameters"));
}

json_t *job_signature_help(const void *job)
{
    struct answer answer;
    struct call call;
    if (!begin(&answer, job) || !cursor_call(&answer.compilation.text, answer.offset, &call))
        return json_null();
    ask(&answer, query_signatures, answer.offset, call.callee, on_signature);
    size_t count = json_array_size(answer.items), active = 0;
    if (!count)
        return json_null();
    while (active < count && parameter_count(json_array_get(answer.items, active)) <= call.argument)
        active++;
    active %= count;

    const json_t *signature = json_array_get(answer.items, active);
    if (strstr(json_string_value(json_object_get(signature, "label")), "...)") &&
        call.argument >= parameter_count(signature))
        call.argument = (unsigned)parameter_count(signature) - 1;
    return json_pack("{sosisi}", "signatures", answer.items, "activeSignature", (int)active,
                     "activeParameter", (int)call.argument);
}

/* No line of the code can close a fence that is longer than any run of backquotes in it. */
static void append_code(struct text *markdown, const char *code)
{
    struct text fence = {0};
    text_format(&fence, "```");
    for (const char *at = code; (at = strchr(at, '`')); at += strspn(at, "`"))
        while (fence.length <= strspn(at, "`"))
            text_format(&fence, "`");
    text_format(markdown, "%sopencl\n%s\n%s\n", fence.bytes, code, fence.bytes);
    text_free(&fence);
}

/* Every character that may start markup is escaped, and indents would start code. */
static void append_prose(struct text *markdown, const char *prose)
{
    for (const char *at = prose + strspn(prose, " \t"); *at; at++) {
        bool is_markup = strchr("\\`*_[]<>#|~&!+-=$@", *at) ||
                         (strchr(".):", *at) && at[1] && !isspace((unsigned char)at[1])) ||
                         (strchr(".)", *at) && at > prose && isdigit((unsigned char)at[-1]));
        text_format(markdown, "%s%c", is_markup ? "\\" : "", *at);
        if (*at == '\n')
            at += strspn(at + 1, " \t");
    }
}

static json_t *hover_contents(const struct answer *answer, const char *code, const char *prose)
{
    struct text text = {0};
    if (answer->job->takes_markdown) {
        append_code(&text, code);
        append_prose(&text, prose);
    } else {
        text_format(&text, "%s%s%s", code, *prose ? "\n\n" : "", prose);
    }
    json_t *contents =
        json_pack("{ssso}", "kind", answer->job->takes_markdown ? "markdown" : "plaintext", "value",
                  unicode_string(text.bytes, text.length));
    text_free(&text);
    return contents;
}

static void on_hover(void *user, const struct symbol *symbol)
{
    struct answer *answer = user;
    struct text code = {0};
    declare(answer, symbol, &code, NULL);
    text_format(&code, "%s", symbol->tail);
    json_array_append_new(answer->items, hover_contents(answer, code.bytes, summary_of(symbol)));
    text_free(&code);
}

static json_t *range_of_word(const struct answer *answer)
{
    const char *text = answer->compilation.text.bytes;
    unsigned line = 0;
    size_t start = 0;
    for (size_t i = 0; i < answer->word.start; i++) {
        line += text[i] == '\n';
        start = text[i] == '\n' ? i + 1 : start;
    }
    return position_range(line, text + start, answer->word.start - start, answer->word.end - start);
}

static bool find_meaning(struct answer *answer, const struct job *job,
                         void (*on_symbol)(void *, const struct symbol *))
{
    if (!begin(answer, job))
        return false;
    bool is_name = !cursor_is_in_prose(&answer->compilation.text, answer->word.start);
    ask(answer, query_meaning, answer->word.start, is_name ? answer->word : (struct word){0},
        on_symbol);
    return true;
}

json_t *job_hover(const void *job)
{
    struct answer answer;
    if (!find_meaning(&answer, job, on_hover) || !json_array_size(answer.items))
        return json_null();
    return json_pack("{sOso}", "contents", json_array_get(answer.items, 0), "range",
                     range_of_word(&answer));
}

static void on_definition(void *user, const struct symbol *symbol)
{
    struct answer *answer = user;
    const char *file = symbol->kind == SYMBOL_FILE ? symbol->name : symbol->file;
    if (file)
        json_array_append_new(
            answer->items,
            json_pack("{ssso}", "uri", job_uri_of(answer->job, file, &answer->compilation.arena),
                      "range",
                      position_range(symbol->line, symbol->line_text, symbol->start, symbol->end)));
}

json_t *job_definition(const void *job)
{
    struct answer answer;
    (void)find_meaning(&answer, job, on_definition);
    return answer.items;
}
