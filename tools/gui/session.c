#include "tools/gui/session.h"

#include "support/process.h"
#include "support/utf8.h"
#include "targets/cpu_isa.h"
#include "tools/common/options.h"
#include "tools/gui/run_ioc.h"

#include <errno.h>
#include <jansson.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const char *find_compiler(struct arena *arena)
{
    char self[PATH_MAX];
    if (!realpath("/proc/self/exe", self))
        tool_fail(EXIT_FAILURE, "cannot find this program's folder: %s", strerror(errno));
    return arena_format(arena, "%s/ioc", dirname(self));
}

/* JSON is Unicode, and a file's name need not be: ioc's reports replace such bytes too. */
static json_t *any_string(const char *bytes)
{
    struct text clean = {0};
    utf8_append_mended(&clean, bytes);
    json_t *string = json_string(clean.bytes);
    text_free(&clean);
    return string;
}

static void add_target(json_t *targets, const char *option, const char *group, const char *name,
                       const char *about)
{
    json_array_append_new(targets, json_pack("{ss ss ss ss}", "option", option, "group", group,
                                             "name", name, "about", about));
}

static void add_instruction_sets(json_t *targets)
{
    enum cpu_isa best;
    bool has_best = cpu_isa_of_host(&best);
    for (enum cpu_isa isa = 0; isa < CPU_ISA_COUNT; isa++)
        if (cpu_isa_is_x86(isa) && !cpu_isa_is_for_windows(isa))
            add_target(targets, "simd", "CPU", cpu_isa_name(isa),
                       has_best && isa == best ? "x86-64: this machine's best" : "x86-64");
}

/* `ioc -arch=list` has headings that end in a colon, each over indented lines of NAME ABOUT. */
static void add_architectures(json_t *targets, const char *compiler)
{
    struct process ioc = {.path = compiler, .args = (const char *[]){compiler, "-arch=list", NULL}};
    struct process_result result;
    struct diag diag = {0};
    if (!process_run(&ioc, &result, &diag) || result.status != 0) {
        const char *why = diag.errors ? diag_first_error(&diag)->text : result.errors.bytes;
        tool_fail(EXIT_FAILURE, "the compiler does not work: %.*s", (int)strcspn(why, "\n"), why);
    }
    const char *group = "";
    for (char *rest = result.output.bytes, *line; (line = strsep(&rest, "\n"));) {
        if (*line != ' ') {
            group = strsep(&line, ":");
            continue;
        }
        line += strspn(line, " ");
        const char *name = strsep(&line, " ");
        add_target(targets, "arch", group, name, line ? line + strspn(line, " ") : "");
    }
    process_result_free(&result);
}

/* Marks the targets that the list of -simd or -arch names. */
static void choose(json_t *targets, const char *option, const char *list, struct arena *arena)
{
    for (char *rest = list ? arena_strdup(arena, list) : NULL, *word;
         (word = strsep(&rest, ","));) {
        bool is_all = strcmp(option, "simd") == 0 && strcasecmp(word, "all") == 0, found = false;
        for (size_t i = 0; i < json_array_size(targets); i++) {
            json_t *target = json_array_get(targets, i);
            if (strcmp(json_string_value(json_object_get(target, "option")), option) == 0 &&
                (is_all ||
                 strcasecmp(json_string_value(json_object_get(target, "name")), word) == 0))
                found = json_object_set_new(target, "chosen", json_true()) == 0;
        }
        if (!found)
            tool_fail(EXIT_USAGE, "-%s has no target '%s'; see 'ioc -help' and 'ioc -arch=list'",
                      option, word);
    }
}

static json_t *describe_targets(const struct session *session, struct arena *arena)
{
    json_t *targets = json_array();
    add_instruction_sets(targets);
    add_architectures(targets, session->compiler);
    choose(targets, "simd", session->simd, arena);
    choose(targets, "arch", session->arch, arena);
    enum cpu_isa best;
    if (!session->simd && !session->arch && cpu_isa_of_host(&best))
        choose(targets, cpu_isa_is_x86(best) ? "simd" : "arch", cpu_isa_name(best), arena);
    return targets;
}

static json_t *describe_document(const struct session *session, unsigned number)
{
    const struct document *document = &session->documents.items[number];
    return json_pack("{si so so sb}", "number", (int)number, "folder", any_string(document->folder),
                     "name", any_string(document->name), "isWritable", document->is_writable);
}

static json_t *describe_documents(const struct session *session)
{
    json_t *list = json_array();
    for (unsigned i = 0; i < session->documents.count; i++)
        json_array_append_new(list, describe_document(session, i));
    return list;
}

static json_t *describe_products(void)
{
    json_t *list = json_array();
    for (const struct product *product = products; product->id; product++)
        json_array_append_new(list, json_pack("{ss ss s[ss*]}", "id", product->id, "title",
                                              product->title, "suffixes", product->suffix,
                                              product->second_suffix));
    return list;
}

/* Takes over `value`. */
static void write_json(json_t *value, struct text *out)
{
    char *json = json_dumps(value, JSON_COMPACT);
    if (!json)
        tool_fail(EXIT_FAILURE, "out of memory");
    text_append(out, json, strlen(json));
    free(json);
    json_decref(value);
}

unsigned session_add_document(struct session *session, struct document document)
{
    for (unsigned i = 0; i < session->documents.count; i++)
        if (strcmp(session->documents.items[i].target, document.target) == 0)
            return i;
    document.folder = arena_strdup(session->arena, document.folder);
    document.name = arena_strdup(session->arena, document.name);
    document.target = arena_strdup(session->arena, document.target);
    LIST_PUSH(session->arena, session->documents, document);
    return session->documents.count - 1;
}

void session_write_stamps(const struct session *session, struct text *json)
{
    json_t *list = json_array();
    for (unsigned i = 0; i < session->documents.count; i++)
        json_array_append_new(list, json_string(document_stamp(&session->documents.items[i]).text));
    write_json(list, json);
}

static const char *next_field(const struct text *list, const char **at)
{
    const char *field = *at;
    *at += strlen(field);
    *at += *at < list->bytes + list->length;
    return field;
}

const char *session_add_includes(struct session *session, const struct text *list,
                                 struct text *json)
{
    struct arena scratch = {0};
    json_t *includes = json_array();
    const char *at = list->bytes;
    for (const char *path; *(path = next_field(list, &at));) {
        const char *includer = next_field(list, &at), *line = next_field(list, &at);
        struct document document;
        if (!document_find_included(path, &scratch, &document))
            continue;
        json_t *about = describe_document(session, session_add_document(session, document));
        json_array_append_new(includes,
                              json_pack("{so so so so ss}", "about", about, "path",
                                        any_string(path), "includer", any_string(includer), "line",
                                        any_string(line), "stamp", document_stamp(&document).text));
    }
    write_json(includes, json);
    arena_free(&scratch);
    return at;
}

void session_prepare(struct session *session, struct arena *arena)
{
    char folder[PATH_MAX];
    session->folder = arena_strdup(arena, realpath(".", folder) ? folder : ".");
    session->compiler = find_compiler(arena);
    struct text json = {0};
    write_json(json_pack("{so so so so so}", "files", describe_documents(session), "targets",
                         describe_targets(session, arena), "products", describe_products(),
                         "options", any_string(session->options), "folder",
                         any_string(session->folder)),
               &json);
    session->description = arena_strdup(arena, json.bytes);
    text_free(&json);
}
