#include "tools/gui/reply.h"

#include "support/arena.h"

static const struct {
    const char *name, *value;
} fixed_headers[] = {
    {"Cache-Control", "no-store"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Referrer-Policy", "same-origin"}, /* the address holds the token */
    {"X-Content-Type-Options", "nosniff"},
};

struct reply reply_bytes(unsigned status, const char *type, struct text *body)
{
    struct reply reply = {
        .status = status,
        .response =
            MHD_create_response_from_buffer(body->length, body->bytes, MHD_RESPMEM_MUST_FREE),
    };
    if (!reply.response)
        text_free(body);
    *body = (struct text){0};
    reply_add_header(&reply, MHD_HTTP_HEADER_CONTENT_TYPE, type);
    return reply;
}

struct reply reply_message(unsigned status, const char *format, ...)
{
    struct text message = {0};
    va_list args;
    va_start(args, format);
    text_vformat(&message, format, args);
    va_end(args);
    return reply_bytes(status, "text/plain; charset=utf-8", &message);
}

void reply_add_header(const struct reply *reply, const char *name, const char *value)
{
    if (reply->response)
        (void)MHD_add_response_header(reply->response, name, value);
}

enum MHD_Result reply_send(struct reply *reply, struct MHD_Connection *connection)
{
    for (size_t i = 0; i < COUNT_OF(fixed_headers); i++)
        reply_add_header(reply, fixed_headers[i].name, fixed_headers[i].value);
    reply_add_header(reply, "Content-Security-Policy",
                     reply->policy ? reply->policy
                                   : "default-src 'none'; frame-ancestors 'none'; sandbox");
    enum MHD_Result result =
        reply->response ? MHD_queue_response(connection, reply->status, reply->response) : MHD_NO;
    reply_free(reply);
    return result;
}

void reply_free(struct reply *reply)
{
    if (reply->response)
        MHD_destroy_response(reply->response);
    *reply = (struct reply){0};
}
