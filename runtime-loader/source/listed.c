#include "runtime-loader/source/listed.h"

#include "runtime-loader/source/cache.h"
#include "support/option_word.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define DEFAULT_NAME "program.cl"

/* Copies the value of the last -s, if there is one. */
static bool find_given_name(const char *options, char name[PATH_MAX])
{
    bool found = false;
    for (char word[sizeof "-s" + 1]; option_word_next(&options, word, sizeof word);) {
        if (strcmp(word, "-s") == 0) {
            found = true;
            (void)option_word_next(&options, name, PATH_MAX);
        }
    }
    return found;
}

/* Whether it is a plain name, below the working folder, of no file. */
static bool is_missing(const char *name)
{
    return name[0] && name[0] != '/' && !strstr(name, "..") && !strpbrk(name, "'\"\\") &&
           access(name, F_OK) != 0;
}

bool listed_keep_source(const struct compilation *job, struct bytes *options, struct bytes *folder)
{
    if (!job->is_source || !option_word_is_in(job->options, "-g"))
        return false;
    char name[PATH_MAX] = DEFAULT_NAME, path[PATH_MAX];
    bool given = find_given_name(job->options, name);
    if ((given && !is_missing(name)) ||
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
