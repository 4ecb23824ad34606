/* The formats are those of cgroups(7) and proc_pid_mountinfo(5). */
#include "support/quota.h"

#include "support/standard_files.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The process's group in the hierarchy of each version that can set a quota, or NULL. */
struct groups {
    const char *v1, *v2;
};

static bool lists_cpu(char *list)
{
    for (const char *word; (word = strsep(&list, ","));) {
        if (strcmp(word, "cpu") == 0)
            return true;
    }
    return false;
}

/* Each line is ID:CONTROLLERS:PATH. */
static struct groups find_groups(char *text)
{
    struct groups groups = {0};
    for (char *line; (line = strsep(&text, "\n"));) {
        strsep(&line, ":");
        char *controllers = strsep(&line, ":");
        if (line && !controllers[0])
            groups.v2 = line;
        else if (line && lists_cpu(controllers))
            groups.v1 = line;
    }
    return groups;
}

/* A blank or a backslash in a path is written as a backslash and three octal digits. */
static char *unescape(char *path)
{
    char *to = path;
    for (const char *from = path; *from; to++) {
        if (from[0] == '\\' && strspn(from + 1, "01234567") >= 3) {
            *to = (char)((from[1] - '0') << 6 | (from[2] - '0') << 3 | (from[3] - '0'));
            from += 4;
        } else {
            *to = *from++;
        }
    }
    *to = '\0';
    return path;
}

/* The caller frees the text. Returns NULL if there is none. */
static char *read_in(const char *folder, const char *name)
{
    char path[PATH_MAX], *text = NULL;
    if (snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path)
        return NULL;
    standard_files_reserve();
    FILE *file = fopen(path, "re");
    standard_files_release();
    if (!file)
        return NULL;
    size_t capacity = 0;
    if (getdelim(&text, &capacity, '\0', file) < 0) {
        free(text);
        text = NULL;
    }
    (void)fclose(file);
    return text;
}

/* Version 2 has the period after the quota. With no quota, that is "max" or -1. */
static unsigned apply_quota(const char *folder, bool is_v2, unsigned count)
{
    char *text = read_in(folder, is_v2 ? "cpu.max" : "cpu.cfs_quota_us"), *rest = NULL;
    long long quota = text ? strtoll(text, &rest, 10) : 0;
    if (quota > 0 && !is_v2) {
        free(text);
        rest = text = read_in(folder, "cpu.cfs_period_us");
    }
    long long period = rest ? strtoll(rest, NULL, 10) : 0;
    if (quota > 0 && period > 0 && (quota - 1) / period < count)
        count = (unsigned)((quota - 1) / period) + 1;
    free(text);
    return count;
}

/* A mount at `point` shows the groups from `root` down, which in a container are not all. */
static unsigned apply_ancestors(const char *group, const char *root, const char *point, bool is_v2,
                                unsigned count)
{
    size_t hidden = strcmp(root, "/") == 0 ? 0 : strlen(root);
    char folder[PATH_MAX];
    if (strncmp(group, root, hidden) != 0 || (group[hidden] && group[hidden] != '/') ||
        snprintf(folder, sizeof folder, "%s%s", point, group + hidden) >= (int)sizeof folder)
        return count;
    /* A group outside the process's namespace starts with "/..", and is not below this mount. */
    if (strncmp(group + hidden, "/..", 3) == 0 && strchr("/", group[hidden + 3]))
        return count;
    for (char *below = folder + strlen(point), *slash;; *slash = '\0') {
        count = apply_quota(folder, is_v2, count);
        slash = strrchr(below, '/');
        if (!slash)
            return count;
    }
}

/* The line is ID PARENT DEVICE ROOT POINT OPTIONS... - TYPE SOURCE OPTIONS. */
static unsigned apply_mount(char *line, struct groups groups, unsigned count)
{
    char *rest = strstr(line, " - cgroup");
    if (!rest)
        return count;
    *rest = '\0';
    rest += strlen(" - ");
    bool is_v2 = strcmp(strsep(&rest, " "), "cgroup2") == 0;
    strsep(&rest, " ");
    const char *group = is_v2 ? groups.v2 : groups.v1;
    for (int i = 0; i < 3; i++)
        strsep(&line, " ");
    char *root = strsep(&line, " "), *point = strsep(&line, " ");
    if (!group || !point || !(is_v2 || lists_cpu(rest)))
        return count;
    return apply_ancestors(group, unescape(root), unescape(point), is_v2, count);
}

unsigned quota_limit(const char *proc, unsigned count)
{
    char *membership = read_in(proc, "cgroup"), *mounts = read_in(proc, "mountinfo");
    bool is_readable = membership && mounts;
    struct groups groups = find_groups(membership);
    for (char *rest = mounts, *line; is_readable && (line = strsep(&rest, "\n"));)
        count = apply_mount(line, groups, count);
    free(membership);
    free(mounts);
    return is_readable ? count : 0;
}

unsigned quota_own_limit(unsigned count)
{
    /* The process's own folder is of no use once its first thread has ended. */
    unsigned limit = quota_limit("/proc/self", count);
    if (!limit)
        limit = quota_limit("/proc/thread-self", count);
    return limit ? limit : count;
}
