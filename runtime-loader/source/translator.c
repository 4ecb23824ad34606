#include "runtime-loader/source/translator.h"

#include "support/spirv_translator.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_installed;

static bool is_on_path(const char *name)
{
    const char *folders = getenv("PATH");
    if (!folders)
        folders = "/usr/local/bin:/usr/bin:/bin";
    char *copy = strdup(folders), *rest = copy, path[PATH_MAX];
    bool found = false;
    for (const char *folder; !found && (folder = strsep(&rest, ":"));)
        found = *folder && snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path &&
                access(path, X_OK) == 0;
    free(copy);
    return found;
}

/* Any will do, so this starts with the oldest, which distributions have. */
static void search(void)
{
    const char *chosen = getenv(TRANSLATOR_SETTING);
    if (chosen && *chosen) {
        is_installed = strchr(chosen, '/') ? access(chosen, X_OK) == 0 : is_on_path(chosen);
        return;
    }
    is_installed = is_on_path(TRANSLATOR_COMMAND);
    for (int version = TRANSLATOR_OLDEST; !is_installed && version <= TRANSLATOR_NEWEST;
         version++) {
        char name[sizeof TRANSLATOR_COMMAND + 12];
        (void)snprintf(name, sizeof name, TRANSLATOR_COMMAND "-%d", version);
        is_installed = is_on_path(name);
    }
}

bool translator_is_installed(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, search);
    return is_installed;
}
