#include "runtime-loader/source/includes.h"

#include "support/option_word.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static const char *list_next(const struct bytes *list, const char *entry)
{
    entry = entry ? entry + strlen(entry) + 1 : list->data;
    return entry && entry < list->data + list->size ? entry : NULL;
}

static void list_add(struct bytes *list, const char *text, size_t length)
{
    for (const char *entry = NULL; (entry = list_next(list, entry));) {
        if (strlen(entry) == length && memcmp(entry, text, length) == 0)
            return;
    }
    bytes_append(list, text, length);
    bytes_append(list, "", 1);
}

bool includes_text_is_volatile(const struct bytes *text)
{
    static const char *const names[] = {"__DATE__", "__TIME__", "__TIMESTAMP__", "__has_include",
                                        "__has_embed"};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
        if (bytes_contain(text, names[i]))
            return true;
    }
    return false;
}

/* Reads one name with Make's escapes, and returns what follows it. */
static const char *read_make_word(const char *text, struct bytes *word)
{
    for (; *text && !isspace((unsigned char)*text); text++) {
        if (text[0] == '\\' && text[1] == '\n')
            break;
        if ((text[0] == '\\' && text[1] && strchr(" \t#:", text[1])) ||
            (text[0] == '$' && text[1] == '$'))
            text++;
        bytes_append(word, text, 1);
    }
    return text;
}

bool includes_read_depfile(const struct bytes *depfile, struct bytes *headers)
{
    struct bytes word = {0};
    bool past_target = false, whole = depfile->size > 0;
    for (const char *next = depfile->data; whole && *next && *next != '\n';) {
        word.size = 0;
        next = read_make_word(next, &word);
        if (word.size == 0)
            next += next[0] == '\\' ? 2 : 1;
        else if (!past_target)
            past_target = word.data[word.size - 1] == ':';
        else
            list_add(headers, word.data, word.size);
        whole = !word.failed && !headers->failed;
    }
    bytes_free(&word);
    return whole && past_target;
}

static void add_parent(struct bytes *folders, const char *path)
{
    const char *slash = strrchr(path, '/');
    if (slash)
        list_add(folders, path, slash - path);
}

/* Lists every folder that the preprocessor may have searched. Listing too many does no harm, so
 * any option's value counts as a folder, and as a file in one. */
static void list_folders(const struct bytes *headers, const char *options, struct bytes *folders)
{
    list_add(folders, ".", 1);
    for (const char *header = NULL; (header = list_next(headers, header));)
        add_parent(folders, header);
    char word[PATH_MAX + sizeof "-I"];
    while (option_word_next(&options, word, sizeof word)) {
        const char *value = strncmp(word, "-I", 2) == 0 ? word + 2 + strspn(word + 2, " \t") : word;
        if (*value && (value != word || *word != '-')) {
            list_add(folders, value, strlen(value));
            if (value == word)
                add_parent(folders, word);
        }
    }
}

static bool changed_after(const struct stat *status, struct timespec time)
{
    return status->st_ctim.tv_sec != time.tv_sec ? status->st_ctim.tv_sec > time.tv_sec
                                                 : status->st_ctim.tv_nsec > time.tv_nsec;
}

/* The depfile says where a header was found, not how #include spelled it. The spelling is some
 * tail of the path, so a file with any such name in any searched folder might shadow it. */
static bool record_rivals(const char *header, const struct bytes *folders, struct timespec since,
                          struct bytes *record)
{
    for (const char *tail = header; tail; tail = strchr(tail, '/')) {
        tail += *tail == '/';
        for (const char *folder = NULL; (folder = list_next(folders, folder));) {
            char path[2 * PATH_MAX];
            struct stat status;
            (void)snprintf(path, sizeof path, "%s/%s", folder, tail);
            bool exists = stat(path, &status) == 0;
            if (exists && changed_after(&status, since))
                return false;
            bytes_append(record, &exists, sizeof exists);
        }
    }
    return true;
}

static bool record_contents(const char *header, struct timespec since, struct bytes *record)
{
    struct bytes text = {0};
    struct stat status;
    bool is_stable = bytes_read_file(&text, header) && stat(header, &status) == 0 &&
                     !changed_after(&status, since) && !includes_text_is_volatile(&text);
    struct digest digest = sha256(text.data, text.size);
    bytes_append(record, &digest, sizeof digest);
    bytes_free(&text);
    return is_stable;
}

bool includes_digest(const struct bytes *headers, const char *options, struct timespec since,
                     struct digest *digest)
{
    struct bytes folders = {0}, record = {0};
    list_folders(headers, options, &folders);
    bool is_stable = !folders.failed;
    for (const char *header = NULL; is_stable && (header = list_next(headers, header));)
        is_stable = record_contents(header, since, &record) &&
                    record_rivals(header, &folders, since, &record) && !record.failed;
    *digest = sha256(record.data, record.size);
    bytes_free(&folders);
    bytes_free(&record);
    return is_stable;
}
