#include "runtime-loader/source/listed.h"

#include "runtime-loader/source/cache.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define DEFAULT_NAME "program.cl"
#define SPACES " \t\n\v\f\r"

/* Returns what follows the last such word, or NULL. */
static const char *find_option(const char *options, const char *word)
{
    const char *found = NULL;
    size_t length = strlen(word);
    for (const char *at = options; (at = strstr(at, word)); at += length) {
        if ((at == options || isspace((unsigned char)at[-1])) && strchr(SPACES, at[length]))
            found = at + length;
    }
    return found;
}

/* Whether the value of -s is a plain name, below the working folder, of no file. */
static bool read_missing_name(const char *value, char name[PATH_MAX])
{
    value += strspn(value, SPACES);
    const char *ends = *value == '"' ? "\"" : SPACES;
    value += *value == '"';
    (void)snprintf(name, PATH_MAX, "%.*s", (int)strcspn(value, ends), value);
    return name[0] && name[0] != '/' && !strstr(name, "..") && !strpbrk(name, "'\"\\") &&
           access(name, F_OK) != 0;
}

bool listed_keep_source(const struct compilation *job, struct bytes *options, struct bytes *folder)
{
    if (!job->is_source || !find_option(job->options, "-g"))
        return false;
    const char *given = find_option(job->options, "-s");
    char name[PATH_MAX] = DEFAULT_NAME, path[PATH_MAX];
    if ((given && !read_missing_name(given, name)) ||
        !cache_keep_file(job->input->data, job->input->size, 0, name, path) || strchr(path, '"'))
        return false;

    /* The last -s counts. With no other, ours goes where a faulty option cannot swallow it. */
    const char *const pieces[] = {given ? job->options : "", " -s \"", path, "\" ",
                                  given ? "" : job->options};
    for (size_t i = 0; i < sizeof pieces / sizeof pieces[0]; i++)
        bytes_append_text(options, pieces[i]);
    bytes_append(folder, path, strlen(path) - strlen(name));
    return !options->failed && !folder->failed;
}
