#include "tools/gui/routes.h"

#include "support/decode.h"
#include "support/utf8.h"
#include "tools/common/options.h"
#include "tools/gui/assets.h"

#include <string.h>

static const char *value_of(const struct request *request, enum MHD_ValueKind kind,
                            const char *name)
{
    const char *value = MHD_lookup_connection_value(request->connection, kind, name);
    return value ? value : "";
}

static const char *argument(const struct request *request, const char *name)
{
    return value_of(request, MHD_GET_ARGUMENT_KIND, name);
}

/* Returns NULL after refusing the request. */
static const struct document *find_document(struct request *request)
{
    unsigned long long number;
    if (tool_read_number(argument(request, "file"), &number) &&
        number < request->session->documents.count)
        return &request->session->documents.items[number];
    request->reply = reply_message(MHD_HTTP_NOT_FOUND, "ioc-gui was not given that file.");
    return NULL;
}

static void get_session(struct request *request)
{
    struct text json = {0};
    text_format(&json, "%s", request->session->description);
    request->reply = reply_bytes(MHD_HTTP_OK, "application/json", &json);
}

static void get_file(struct request *request)
{
    const struct document *document = find_document(request);
    if (document)
        request->reply = document_read(document);
}

static void put_file(struct request *request)
{
    const struct document *document = find_document(request);
    const char *version = value_of(request, MHD_HEADER_KIND, MHD_HTTP_HEADER_IF_MATCH);
    if (document)
        request->reply = document_write(document, version, &request->body);
}

/* The page asks, so that it reads a file as ioc does. Any bytes survive being shown as Latin-1. */
static void name_encoding(struct request *request)
{
    const struct text *body = &request->body;
    struct text text = {0};
    const char *problem = decode_text(body->bytes, body->length, &text);
    const char *wide = decode_wide_encoding(body->bytes, body->length);
    const char *narrow = utf8_is_valid(body->bytes, body->length) ? "UTF-8" : "Latin-1";
    text_free(&text);
    request->reply = problem ? reply_message(MHD_HTTP_UNSUPPORTED_MEDIA_TYPE, "Cannot open %s: %s.",
                                             argument(request, "name"), problem)
                             : reply_message(MHD_HTTP_OK, "%s", wide ? wide : narrow);
}

static void start_build(struct request *request)
{
    /* Text from the browser's file picker has a name, but no number and no folder. */
    struct document picked = {.name = argument(request, "name")};
    const struct document *document = *picked.name ? &picked : find_document(request);
    if (!document)
        return;
    struct build build = {
        .compiler = request->session->compiler,
        .source = &request->body,
        .name = document->name,
        .folder = document->folder,
        .simd = argument(request, "simd"),
        .arch = argument(request, "arch"),
        .options = argument(request, "options"),
        .product = products,
    };
    while (build.product->id && strcmp(build.product->id, argument(request, "product")) != 0)
        build.product++;

    if (!build.product->id)
        request->reply = reply_message(MHD_HTTP_BAD_REQUEST, "There is no such product.");
    else if (strchr(build.name, '/'))
        request->reply = reply_message(MHD_HTTP_BAD_REQUEST, "A name cannot have a folder.");
    else
        job_start(request->job, &build, request->session->build_seconds, request->connection,
                  &request->reply);
}

static void cancel_build(struct request *request)
{
    job_cancel(request->job);
    request->reply = reply_message(MHD_HTTP_OK, "No build is running.");
}

static void quit(struct request *request)
{
    request->is_last = true;
    request->reply = reply_message(MHD_HTTP_OK, "ioc-gui has ended. This tab can be closed.");
}

static const struct {
    const char *method, *route;
    void (*answer)(struct request *request);
} routes[] = {
    {"GET", "session", get_session},     {"GET", "file", get_file}, /* ?file=NUMBER */
    {"PUT", "file", put_file},           /* ?file=NUMBER, with If-Match */
    {"POST", "encoding", name_encoding}, /* ?name=NAME */
    {"POST", "build", start_build},      /* ?file=NUMBER or name, product, simd, arch, options */
    {"POST", "cancel", cancel_build},    {"POST", "quit", quit},
};

void routes_answer(struct request *request, const char *method, const char *route)
{
    for (size_t i = 0; i < COUNT_OF(routes); i++) {
        if (strcmp(method, routes[i].method) == 0 && strcmp(route, routes[i].route) == 0) {
            routes[i].answer(request);
            return;
        }
    }
    request->reply = strcmp(method, "GET") == 0
                         ? assets_get(route)
                         : reply_message(MHD_HTTP_NOT_FOUND, "There is no such action.");
}
