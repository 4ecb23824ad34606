#include "tools/gui/guard.h"

#include "tools/common/options.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct token token_create(void)
{
    unsigned char random[TOKEN_LENGTH];
    if (getentropy(random, sizeof random) != 0)
        tool_fail(EXIT_FAILURE, "cannot get random numbers: %s", strerror(errno));
    struct token token = {0};
    for (size_t i = 0; i < TOKEN_LENGTH; i++)
        token.digits[i] = "0123456789abcdef"[random[i] % 16];
    return token;
}

/* Takes the same time wherever the first wrong digit is. */
static bool has_token(const struct token *token, const char *path)
{
    if (strlen(path) < TOKEN_LENGTH + 2 || path[0] != '/' || path[TOKEN_LENGTH + 1] != '/')
        return false;
    volatile unsigned difference = 0;
    for (size_t i = 0; i < TOKEN_LENGTH; i++)
        difference |= (unsigned char)path[i + 1] ^ (unsigned char)token->digits[i];
    return !difference;
}

/* A site can point its own name at the loopback address, but the browser then sends that name. */
static bool is_our_host(const struct guard *guard, const char *host)
{
    static const char *const names[] = {GUARD_ADDRESS, "localhost"};
    for (size_t i = 0; host && i < COUNT_OF(names); i++) {
        char ours[32];
        (void)snprintf(ours, sizeof ours, "%s:%u", names[i], guard->port);
        if (strcasecmp(host, ours) == 0 || (guard->port == 80 && strcasecmp(host, names[i]) == 0))
            return true;
    }
    return false;
}

/* Browsers name the page behind every request but a plain GET. */
static bool is_our_origin(const char *origin, const char *host, const char *method)
{
    static const char scheme[] = "http://";
    if (!origin)
        return strcmp(method, MHD_HTTP_METHOD_GET) == 0;
    return strncmp(origin, scheme, strlen(scheme)) == 0 &&
           strcasecmp(origin + strlen(scheme), host) == 0;
}

static const char *header(struct MHD_Connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

struct reply guard_check(const struct guard *guard, struct MHD_Connection *connection,
                         const char *method, const char *path)
{
    const char *host = header(connection, MHD_HTTP_HEADER_HOST);
    if (!is_our_host(guard, host))
        return reply_message(MHD_HTTP_FORBIDDEN, "The Host header does not name this server.");
    if (!is_our_origin(header(connection, MHD_HTTP_HEADER_ORIGIN), host, method))
        return reply_message(MHD_HTTP_FORBIDDEN, "The Origin header does not name this server.");
    if (!has_token(&guard->token, path))
        return reply_message(MHD_HTTP_FORBIDDEN,
                             "The token is wrong. Open the whole address that ioc-gui printed.");

    if (header(connection, MHD_HTTP_HEADER_TRANSFER_ENCODING))
        return reply_message(MHD_HTTP_LENGTH_REQUIRED, "A request must state its length.");
    const char *length = header(connection, MHD_HTTP_HEADER_CONTENT_LENGTH);
    if (length && strtoull(length, NULL, 10) > (unsigned long long)MOST_SOURCE_MIB << 20)
        return reply_message(MHD_HTTP_CONTENT_TOO_LARGE, "The text is over the limit of %d MiB.",
                             MOST_SOURCE_MIB);
    return (struct reply){0};
}

const char *guard_route(const char *path)
{
    return path + TOKEN_LENGTH + 2;
}
