#include "tools/lsp/server.h"

#include "tools/lsp/position.h"
#include "tools/lsp/schedule.h"
#include "tools/lsp/unicode.h"
#include "tools/lsp/uri.h"

#include <string.h>
#include <unistd.h>

/* Our part of the editor's configuration. */
#define SECTION "ioc"

enum {
    MESSAGE_WARNING = 2,
    SYNC_INCREMENTAL = 2
};

struct server {
    struct transport transport;
    struct schedule schedule;
    struct settings *settings;
    json_t *capabilities;     /* the editor's; NULL before `initialize` */
    json_t *configuration_id; /* of our latest request for that */
    bool is_shut_down, has_ended;
};

/* Follows keys with dots between them. Returns NULL if one is missing. */
static json_t *get(const json_t *object, const char *keys)
{
    size_t length = strcspn(keys, ".");
    json_t *value = json_object_getn(object, keys, length);
    return keys[length] ? get(value, keys + length + 1) : value;
}

static bool is_string(const json_t *value, const char *text)
{
    return json_is_string(value) && strcmp(json_string_value(value), text) == 0;
}

static void warn(struct server *server, json_t *message)
{
    transport_call(&server->transport, NULL, "window/showMessage",
                   json_pack("{siso}", "type", MESSAGE_WARNING, "message", message));
}

static void configure(struct server *server, enum settings_layer layer, json_t *values)
{
    json_t *section = get(values, SECTION);
    const char *wrong = settings_set(server->settings, layer, section ? section : values);
    if (wrong)
        warn(server, unicode_format("ioc-lsp: the setting '%s' has the wrong type", wrong));
    schedule_all(&server->schedule);
}

/* Relative paths in build options start from the workspace. */
static void enter_workspace(struct server *server, const json_t *params)
{
    struct arena arena = {0};
    const json_t *uri = get(json_array_get(get(params, "workspaceFolders"), 0), "uri");
    uri = uri ? uri : get(params, "rootUri");
    const char *path = json_is_string(uri) ? uri_to_path(json_string_value(uri), &arena) : NULL;
    if (path && chdir(path) != 0)
        warn(server, unicode_format("ioc-lsp: cannot enter the workspace '%s'", path));
    arena_free(&arena);
}

static void initialize(struct server *server, json_t *id, json_t *params)
{
    json_t *capabilities = get(params, "capabilities");
    server->capabilities = capabilities ? json_incref(capabilities) : json_object();
    const json_t *formats = get(capabilities, "textDocument.hover.contentFormat");
    for (size_t i = 0; i < json_array_size(formats); i++)
        server->schedule.job.takes_markdown |= is_string(json_array_get(formats, i), "markdown");
    server->schedule.job.takes_label_offsets = json_is_true(
        get(capabilities, "textDocument.signatureHelp.signatureInformation.parameterInformation."
                          "labelOffsetSupport"));

    json_t *offer = json_pack("{sbsb}", "hoverProvider", true, "definitionProvider", true);
    json_object_set_new(
        offer, "textDocumentSync",
        json_pack("{sbsisb}", "openClose", true, "change", SYNC_INCREMENTAL, "save", true));
    json_object_set_new(offer, "completionProvider",
                        json_pack("{s[ss]}", "triggerCharacters", ".", ">"));
    json_object_set_new(offer, "signatureHelpProvider",
                        json_pack("{s[ss]}", "triggerCharacters", "(", ","));
    transport_reply(&server->transport, id,
                    json_pack("{sos{ssss}}", "capabilities", offer, "serverInfo", "name", "ioc-lsp",
                              "version", IOC_VERSION));
    enter_workspace(server, params);
    configure(server, LAYER_INITIALIZATION, get(params, "initializationOptions"));
}

static void shut_down(struct server *server, json_t *id)
{
    server->is_shut_down = true;
    schedule_none(&server->schedule);
    transport_reply(&server->transport, id, NULL);
}

static void change_configuration(struct server *server, const json_t *params)
{
    json_t *values = get(params, "settings");
    json_int_t count = json_integer_value(server->configuration_id);
    json_decref(server->configuration_id);
    server->configuration_id = json_integer(count + 1);
    if (get(values, SECTION) || !json_is_true(get(server->capabilities, "workspace.configuration")))
        configure(server, LAYER_WORKSPACE, values);
    else
        transport_call(&server->transport, server->configuration_id, "workspace/configuration",
                       json_pack("{s[{ss}]}", "items", "section", SECTION));
}

static struct document *document_of(const struct server *server, const json_t *params)
{
    return documents_find(server->schedule.documents,
                          json_string_value(get(params, "textDocument.uri")));
}

static void finish_change(struct server *server, struct document *document, const json_t *params)
{
    document->version = json_integer_value(get(params, "textDocument.version"));
    schedule_change(&server->schedule, document);
}

static void open_document(struct server *server, const json_t *params)
{
    const char *uri = json_string_value(get(params, "textDocument.uri"));
    if (!uri || !json_is_string(get(params, "textDocument.text")))
        return;
    struct document *document = document_of(server, params);
    if (!document)
        document = documents_add(&server->schedule.documents, uri);
    (void)document_change(document, get(params, "textDocument"));
    finish_change(server, document, params);
    /* A header that is not on disk yet may be one that others could not find. */
    if (access(document->path, F_OK) != 0)
        schedule_all(&server->schedule);
}

static void change_document(struct server *server, const json_t *params)
{
    struct document *document = document_of(server, params);
    const json_t *changes = get(params, "contentChanges");
    if (!document)
        return;
    for (size_t i = 0; i < json_array_size(changes); i++)
        if (!document_change(document, json_array_get(changes, i)))
            warn(server, unicode_format("ioc-lsp: a change to %s was malformed", document->uri));
    finish_change(server, document, params);
}

static void close_document(struct server *server, const json_t *params)
{
    struct document *document = document_of(server, params);
    if (document)
        schedule_close(&server->schedule, document);
}

static void notice_files(struct server *server, const json_t *params)
{
    (void)params;
    schedule_all(&server->schedule);
}

static const struct {
    const char *method;
    void (*handle)(struct server *server, const json_t *params);
} notifications[] = {
    {"initialized", change_configuration},
    {"workspace/didChangeConfiguration", change_configuration},
    {"workspace/didChangeWatchedFiles", notice_files},
    {"textDocument/didSave", notice_files},
    {"textDocument/didOpen", open_document},
    {"textDocument/didChange", change_document},
    {"textDocument/didClose", close_document},
};

static const struct {
    const char *method;
    json_t *(*work)(const void *job);
} questions[] = {
    {"textDocument/completion", job_completion},
    {"textDocument/signatureHelp", job_signature_help},
    {"textDocument/hover", job_hover},
    {"textDocument/definition", job_definition},
};

static void take_notification(struct server *server, const json_t *method, const json_t *params)
{
    server->has_ended = is_string(method, "exit");
    if (is_string(method, "$/cancelRequest"))
        schedule_cancel(&server->schedule, get(params, "id"));
    for (size_t i = 0; server->capabilities && !server->is_shut_down && i < COUNT_OF(notifications);
         i++)
        if (is_string(method, notifications[i].method))
            notifications[i].handle(server, params);
}

static void take_question(struct server *server, json_t *id, const json_t *method, json_t *params)
{
    struct question question = {
        .id = id, .params = params, .document = document_of(server, params)};
    for (size_t i = 0; i < COUNT_OF(questions); i++)
        if (is_string(method, questions[i].method))
            question.work = questions[i].work;
    if (!question.work)
        transport_fail(&server->transport, id, RPC_METHOD_NOT_FOUND, "there is no such method");
    else if (!question.document)
        transport_fail(&server->transport, id, RPC_INVALID_PARAMS, "that document is not open");
    else if (!position_is_valid(get(params, "position")))
        transport_fail(&server->transport, id, RPC_INVALID_PARAMS, "the position is malformed");
    else
        schedule_ask(&server->schedule, question);
}

static void take_request(struct server *server, json_t *id, const json_t *method, json_t *params)
{
    bool initializes = is_string(method, "initialize");
    if (server->is_shut_down)
        transport_fail(&server->transport, id, RPC_INVALID_REQUEST, "the server has shut down");
    else if (initializes && server->capabilities)
        transport_fail(&server->transport, id, RPC_INVALID_REQUEST, "initialize was sent before");
    else if (initializes)
        initialize(server, id, params);
    else if (!server->capabilities)
        transport_fail(&server->transport, id, RPC_NOT_INITIALIZED, "initialize must come first");
    else if (is_string(method, "shutdown"))
        shut_down(server, id);
    else
        take_question(server, id, method, params);
}

static void take_message(struct server *server, const json_t *message)
{
    json_t *id = get(message, "id"), *method = get(message, "method");
    bool has_id = json_is_integer(id) || json_is_string(id);
    if (json_is_string(method) && has_id)
        take_request(server, id, method, get(message, "params"));
    else if (json_is_string(method) && !id)
        take_notification(server, method, get(message, "params"));
    else if (method || (!get(message, "result") && !get(message, "error")))
        transport_fail(&server->transport, has_id ? id : NULL, RPC_INVALID_REQUEST,
                       "this is not a request, a response or a notification");
    else if (json_equal(id, server->configuration_id) && !server->is_shut_down)
        configure(server, LAYER_WORKSPACE, json_array_get(get(message, "result"), 0));
}

static void take_input(struct server *server)
{
    server->has_ended = !transport_read(&server->transport);
    for (json_t *message; !server->has_ended && (message = transport_next(&server->transport));) {
        take_message(server, message);
        json_decref(message);
    }
}

bool server_run(struct settings *settings)
{
    static struct server server;
    server.settings = settings;
    server.schedule = (struct schedule){.transport = &server.transport, .job.settings = settings};
    /* A request that was accepted is answered, even after the last message. */
    while (!server.has_ended || server.schedule.questions || server.transport.output.length) {
        struct pollfd waits[2 + MOST_WORKERS] = {
            {.fd = server.has_ended ? -1 : STDIN_FILENO, .events = POLLIN},
            {.fd = server.transport.output.length ? STDOUT_FILENO : -1, .events = POLLOUT},
        };
        (void)poll(waits, COUNT_OF(waits), schedule_waits(&server.schedule, waits + 2));
        if (waits[1].revents && !transport_write(&server.transport))
            break;
        if (waits[0].revents)
            take_input(&server);
        schedule_advance(&server.schedule);
    }
    return server.is_shut_down;
}
