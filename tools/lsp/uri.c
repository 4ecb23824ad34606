#include "tools/lsp/uri.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool skip(const char **at, const char *prefix)
{
    bool found = strncasecmp(*at, prefix, strlen(prefix)) == 0;
    *at += found ? strlen(prefix) : 0;
    return found;
}

const char *uri_to_path(const char *uri, struct arena *arena)
{
    /* Eclipse writes file:/path. */
    if (!(skip(&uri, "file://localhost") || skip(&uri, "file://") || skip(&uri, "file:")) ||
        *uri != '/' || strstr(uri, "%00"))
        return NULL;
    char *path = ARENA_NEW(arena, char, strlen(uri) + 1);
    for (char *to = path; *uri; to++, uri++) {
        *to = *uri;
        if (*uri == '%' && isxdigit((unsigned char)uri[1]) && isxdigit((unsigned char)uri[2])) {
            *to = (char)strtol((char[]){uri[1], uri[2], '\0'}, NULL, 16);
            uri += 2;
        }
    }
    return path;
}

const char *uri_from_path(const char *path, struct arena *arena)
{
    char *uri = ARENA_NEW(arena, char, sizeof "file://" + 3 * strlen(path));
    char *to = stpcpy(uri, "file://");
    for (; *path; path++) {
        unsigned char byte = (unsigned char)*path;
        to += sprintf(to, isalnum(byte) || strchr("/-._~", byte) ? "%c" : "%%%02X", byte);
    }
    return uri;
}

const char *uri_canonical(const char *path, struct arena *arena)
{
    char *real = realpath(path, NULL);
    const char *uri = uri_from_path(real ? real : path, arena);
    free(real);
    return uri;
}
