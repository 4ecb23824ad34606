#include "tools/lsp/transport.h"

#include "tools/lsp/unicode.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LENGTH_FIELD "Content-Length:"

enum {
    LARGEST_MESSAGE = 256 << 20,
    LONGEST_HEADER = 4096
};

static void drop_front(struct text *text, size_t *done)
{
    if (!*done)
        return;
    memmove(text->bytes, text->bytes + *done, text->length - *done);
    text_truncate(text, text->length - *done);
    *done = 0;
}

bool transport_read(struct transport *transport)
{
    char block[1 << 16];
    ssize_t count = read(STDIN_FILENO, block, sizeof block);
    if (count <= 0)
        return count < 0 && (errno == EINTR || errno == EAGAIN);
    drop_front(&transport->input, &transport->taken);
    text_append(&transport->input, block, (size_t)count);
    return true;
}

bool transport_write(struct transport *transport)
{
    size_t rest = transport->output.length - transport->written;
    /* A pipe that has room has this much. */
    ssize_t count = write(STDOUT_FILENO, transport->output.bytes + transport->written,
                          rest < PIPE_BUF ? rest : PIPE_BUF);
    if (count < 0)
        return errno == EINTR || errno == EAGAIN;
    transport->written += (size_t)count;
    if (transport->written == transport->output.length)
        drop_front(&transport->output, &transport->written);
    return true;
}

static void send_message(struct transport *transport, json_t *message)
{
    json_object_set_new(message, "jsonrpc", json_string("2.0"));
    char *body = json_dumps(message, JSON_COMPACT);
    if (body)
        text_format(&transport->output, LENGTH_FIELD " %zu\r\n\r\n%s", strlen(body), body);
    free(body);
    json_decref(message);
}

void transport_reply(struct transport *transport, json_t *id, json_t *result)
{
    send_message(transport, json_pack("{sO?so?}", "id", id, "result", result));
}

void transport_fail(struct transport *transport, json_t *id, enum rpc_error code, const char *why)
{
    send_message(transport, json_pack("{sO?s{siso}}", "id", id, "error", "code", code, "message",
                                      unicode_format("%s", why)));
}

void transport_call(struct transport *transport, json_t *id, const char *method, json_t *params)
{
    send_message(transport, json_pack("{sO*ssso}", "id", id, "method", method, "params", params));
}

/* Whatever comes before the length is passed over, so a damaged message costs only itself. */
static bool take_header(struct transport *transport)
{
    char *start = transport->input.bytes + transport->taken;
    size_t size = transport->input.length - transport->taken;
    char *end = memmem(start, size, "\r\n\r\n", 4);
    if (!end) {
        transport->taken += size > LONGEST_HEADER ? size - LONGEST_HEADER : 0;
        return false;
    }
    transport->taken += (size_t)(end + 4 - start);

    long long length = -1;
    for (const char *at = start; at < end; at++)
        if (strncasecmp(at, LENGTH_FIELD, strlen(LENGTH_FIELD)) == 0)
            length = strtoll(at + strlen(LENGTH_FIELD), NULL, 10);
    transport->in_body = length > 0 && length <= LARGEST_MESSAGE;
    transport->body_size = (size_t)length;
    if (!transport->in_body)
        transport_fail(transport, NULL, RPC_PARSE_ERROR,
                       "a message needs a Content-Length of 1 byte to 256 MiB");
    return true;
}

static json_t *take_body(struct transport *transport)
{
    char *body = transport->input.bytes + transport->taken;
    transport->taken += transport->body_size;
    transport->in_body = false;
    unicode_mend_json(body, transport->body_size);
    json_error_t error;
    json_t *message =
        json_loadb(body, transport->body_size, JSON_ALLOW_NUL | JSON_DECODE_ANY, &error);
    if (!message)
        transport_fail(transport, NULL, RPC_PARSE_ERROR, error.text);
    return message;
}

json_t *transport_next(struct transport *transport)
{
    json_t *message = NULL;
    while (!message && transport->taken < transport->input.length) {
        if (transport->in_body &&
            transport->input.length - transport->taken >= transport->body_size)
            message = take_body(transport);
        else if (transport->in_body || !take_header(transport))
            break;
    }
    return message;
}
