/* JSON-RPC messages on standard input and output. Neither direction waits for the other. */
#ifndef IOC_TOOLS_LSP_TRANSPORT_H
#define IOC_TOOLS_LSP_TRANSPORT_H

#include "support/text.h"

#include <jansson.h>

enum rpc_error {
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_METHOD_NOT_FOUND = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_NOT_INITIALIZED = -32002,
    RPC_CANCELLED = -32800,
    RPC_CONTENT_MODIFIED = -32801,
    RPC_REQUEST_FAILED = -32803
};

/* A zeroed one is ready for use. */
struct transport {
    struct text input, output;
    size_t taken, written; /* how much of each is done with */
    size_t body_size;      /* of the message whose header has been taken */
    bool in_body;
};

/* Each moves what it can without waiting, once poll allows, and returns false at the end. */
bool transport_read(struct transport *transport);
bool transport_write(struct transport *transport);

/* Returns the next whole message, which the caller owns, or NULL. It answers what is not JSON. */
json_t *transport_next(struct transport *transport);

/* These take over `result` and `params`. A NULL `id` is sent as null, or in a call, left out. */
void transport_reply(struct transport *transport, json_t *id, json_t *result);
void transport_fail(struct transport *transport, json_t *id, enum rpc_error code, const char *why);
void transport_call(struct transport *transport, json_t *id, const char *method, json_t *params);

#endif
