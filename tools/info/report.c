/* A probe writes to a file in memory. Each node is a letter for its kind, its name and its text,
 * the last two ending in NULs; then its children; then CLOSE. */
#include "tools/info/report.h"

#include "support/text.h"
#include "tools/common/child.h"
#include "tools/common/options.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    FIRST_KIND = 'a',
    CLOSE = '.'
};

static int channel;

void report_adopt(struct report *report, struct node *parent, struct node *child)
{
    child->parent = parent;
    child->index = 0;
    for (unsigned i = 0; i < parent->children.count; i++)
        child->index += parent->children.items[i]->kind == child->kind;
    LIST_PUSH(report->arena, parent->children, child);
}

struct node *report_add(struct report *report, struct node *parent, enum node_kind kind,
                        const char *name, const char *text)
{
    struct node *node = ARENA_NEW(report->arena, struct node, 1);
    *node = (struct node){.kind = kind, .name = name, .text = text};
    if (parent)
        report_adopt(report, parent, node);
    return node;
}

struct node *report_next(const struct node *node, const struct node *previous, enum node_kind kind)
{
    for (unsigned i = 0; i < node->children.count; i++) {
        struct node *child = node->children.items[i];
        if (!previous && child->kind == kind)
            return child;
        if (child == previous)
            previous = NULL;
    }
    return NULL;
}

const char *report_property(const struct node *node, const char *name)
{
    EACH_CHILD (property, node, NODE_PROPERTY)
        if (strcmp(property->name, name) == 0)
            return property->text;
    return "";
}

void report_problem(struct report *report, enum node_kind kind, const char *name,
                    const char *advice, const char *format, ...)
{
    struct text message = {0};
    va_list args;
    va_start(args, format);
    text_vformat(&message, format, args);
    va_end(args);
    struct node *problem = report_add(report, report->problems, kind, name, "");
    report_add(report, problem, NODE_MESSAGE, "", arena_strdup(report->arena, message.bytes));
    report_add(report, problem, NODE_ADVICE, "", advice);
    text_free(&message);
}

void report_open(enum node_kind kind, const char *name, const char *text)
{
    (void)dprintf(channel, "%c%s%c%s%c", FIRST_KIND + kind, name, 0, text, 0);
}

void report_close(void)
{
    (void)dprintf(channel, "%c", CLOSE);
}

void report_send(enum node_kind kind, const char *name, const char *format, ...)
{
    struct text text = {0};
    va_list args;
    va_start(args, format);
    text_vformat(&text, format, args);
    va_end(args);
    report_open(kind, name, text.bytes);
    report_close();
    text_free(&text);
}

static void receive(struct report *report, struct node *top, const char *at, const char *end)
{
    for (struct node *node = top; at < end;) {
        if (*at == CLOSE && node != top) {
            node = node->parent;
            at++;
            continue;
        }
        const char *text = strchr(at, '\0') + 1;
        if (text >= end || *at < FIRST_KIND || *at > FIRST_KIND + NODE_ADVICE)
            return;
        node = report_add(report, node, *at - FIRST_KIND, at + 1, text);
        at = strchr(text, '\0') + 1;
    }
}

struct job {
    void (*probe)(const char *);
    const char *argument;
};

static int run_job(void *data)
{
    const struct job *job = data;
    /* What a driver prints must not get into the report. */
    dup2(STDERR_FILENO, STDOUT_FILENO);
    job->probe(job->argument);
    return EXIT_SUCCESS;
}

const char *report_probe(struct report *report, struct node *parent, void (*probe)(const char *),
                         const char *argument)
{
    channel = memfd_create("ioc-info", MFD_CLOEXEC);
    if (channel < 0)
        tool_fail(EXIT_FAILURE, "cannot create a file in memory: %s", strerror(errno));
    struct job job = {probe, argument};
    const char *failure = child_run(run_job, &job, report->seconds, report->arena).failure;

    off_t size = lseek(channel, 0, SEEK_END);
    char *sent = ARENA_NEW(report->arena, char, (size_t)size + 1);
    if (pread(channel, sent, (size_t)size, 0) == size)
        receive(report, parent, sent, sent + size);
    close(channel);
    return failure;
}
