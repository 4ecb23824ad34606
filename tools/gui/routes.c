#include "tools/gui/routes.h"

#include "support/decode.h"
#include "support/utf8.h"
#include "tools/common/options.h"
#include "tools/gui/assets.h"

#include <jansson.h>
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

static void get_stamps(struct request *request)
{
    struct text json = {0};
    session_write_stamps(request->session, &json);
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

/* The full path for {"file": NUMBER}, or for {"name": NAME} beside the source. NULL if it has none.
 */
static const char *path_of(const json_t *other, const struct session *session, const char *folder,
                           struct arena *arena)
{
    const json_t *file = json_object_get(other, "file");
    const char *name = json_string_value(json_object_get(other, "name"));
    if (json_is_integer(file) && (size_t)json_integer_value(file) < session->documents.count)
        return session->documents.items[json_integer_value(file)].target;
    return name && *name && !strchr(name, '/') ? arena_format(arena, "%s/%s", folder, name) : NULL;
}

/* The body is the other open files, as the JSON array `others` lists them with their `size`, and
 * then the source. Returns false if the two do not agree. */
static bool split_body(const struct request *request, struct build *build, struct arena *arena)
{
    const char *list = argument(request, "others");
    json_t *others = json_loads(*list ? list : "[]", 0, NULL);
    bool ok = json_is_array(others);
    build->source = request->body;
    for (size_t i = 0; ok && i < json_array_size(others); i++) {
        const json_t *other = json_array_get(others, i);
        struct stand_in text = {path_of(other, request->session, build->folder, arena),
                                build->source.bytes,
                                (size_t)json_integer_value(json_object_get(other, "size"))};
        ok = text.path && text.size <= build->source.length;
        if (ok && text.size) {
            build->source.bytes += text.size;
            build->source.length -= text.size;
        }
        LIST_PUSH(arena, build->others, text);
    }
    json_decref(others);
    return ok;
}

static void start_build(struct request *request)
{
    /* Text from the browser's file picker has a name, but no number. */
    struct document picked = {.folder = request->session->folder,
                              .name = argument(request, "name")};
    const struct document *document = *picked.name ? &picked : find_document(request);
    if (!document)
        return;
    struct build build = {
        .compiler = request->session->compiler,
        .name = document->name,
        .folder = document->folder,
        .simd = argument(request, "simd"),
        .arch = argument(request, "arch"),
        .options = argument(request, "options"),
        .product = products,
    };
    while (build.product->id && strcmp(build.product->id, argument(request, "product")) != 0)
        build.product++;

    struct arena arena = {0};
    if (!build.product->id)
        request->reply = reply_message(MHD_HTTP_BAD_REQUEST, "There is no such product.");
    else if (strchr(build.name, '/'))
        request->reply = reply_message(MHD_HTTP_BAD_REQUEST, "A name cannot have a folder.");
    else if (!split_body(request, &build, &arena))
        request->reply = reply_message(MHD_HTTP_BAD_REQUEST, "The list of open files is wrong.");
    else
        job_start(request->job, &build, request->session->build_seconds, request->connection,
                  &request->reply);
    arena_free(&arena);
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
    {"GET", "session", get_session},     {"GET", "stamps", get_stamps},
    {"GET", "file", get_file},           /* ?file=NUMBER */
    {"PUT", "file", put_file},           /* ?file=NUMBER, with If-Match */
    {"POST", "encoding", name_encoding}, /* ?name=NAME */
    {"POST", "build", start_build}, /* ?file=NUMBER or name, others, product, simd, arch, options */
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
