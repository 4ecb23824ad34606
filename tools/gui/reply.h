/* Answers to HTTP requests. */
#ifndef IOC_TOOLS_GUI_REPLY_H
#define IOC_TOOLS_GUI_REPLY_H

#include "support/text.h"

#include <microhttpd.h>

/* A zeroed reply means that there is none yet. */
struct reply {
    unsigned status;
    struct MHD_Response *response; /* NULL if memory ran out */
    const char *policy;            /* a content security policy; NULL allows nothing */
};

/* Takes over `body`. */
struct reply reply_bytes(unsigned status, const char *type, struct text *body);

/* A sentence for the user, as plain text. */
struct reply reply_message(unsigned status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

void reply_add_header(const struct reply *reply, const char *name, const char *value);

/* Adds the headers that every reply has, and leaves `reply` zeroed. */
enum MHD_Result reply_send(struct reply *reply, struct MHD_Connection *connection);

void reply_free(struct reply *reply);

#endif
