/* Who may use the server. Other users of the machine can reach its port, and so can any site that
 * the user's browser shows. Each path therefore starts with a token that only the user is told. */
#ifndef IOC_TOOLS_GUI_GUARD_H
#define IOC_TOOLS_GUI_GUARD_H

#include "tools/gui/reply.h"

#define GUARD_ADDRESS "127.0.0.1"

enum {
    TOKEN_LENGTH = 32,
    MOST_SOURCE_MIB = 64 /* as for ioc */
};

struct token {
    char digits[TOKEN_LENGTH + 1];
};

struct guard {
    struct token token;
    unsigned port;
};

/* 128 random bits. */
struct token token_create(void);

/* Judges a request by its headers. Returns a refusal, or a zeroed reply if it may go on. */
struct reply guard_check(const struct guard *guard, struct MHD_Connection *connection,
                         const char *method, const char *path);

/* What follows `/TOKEN/` in a path that has passed. */
const char *guard_route(const char *path);

#endif
