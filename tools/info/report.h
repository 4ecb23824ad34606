/* What was found, as a tree that can be printed as text or XML.
 *
 * Code of a loader or driver runs only in a probe: a child process that sends nodes as it goes,
 * so that what it found before a crash is kept. */
#ifndef IOC_TOOLS_INFO_REPORT_H
#define IOC_TOOLS_INFO_REPORT_H

#include "support/arena.h"

#include <stdbool.h>

enum node_kind {
    NODE_ROOT,
    NODE_LOADER,
    NODE_DRIVER,
    NODE_PLATFORM,
    NODE_DEVICE,
    NODE_PROPERTY,
    NODE_ITEM, /* of a property that is a list */
    NODE_IMAGE_FORMATS,
    NODE_FORMAT,
    NODE_FAULT,
    NODE_NOTE, /* worth knowing, but it may be intended */
    NODE_MESSAGE,
    NODE_ADVICE
};

struct node {
    enum node_kind kind;
    const char *name, *text; /* never NULL */
    unsigned index;          /* of a platform or device, among its like */
    struct node *parent;
    LIST(struct node *) children;
};

/* Runs the statement that follows for each child of one kind. */
#define EACH_CHILD(child, parent, wanted)                                                          \
    for (struct node *child = report_next(parent, NULL, wanted); child;                            \
         child = report_next(parent, child, wanted))

struct report {
    struct arena *arena;
    unsigned seconds;  /* that a probe may spend on one call */
    struct node *root; /* holds the loader, the drivers and the platforms */
    struct node *problems;
};

/* `parent` may be NULL. The strings are borrowed. */
struct node *report_add(struct report *report, struct node *parent, enum node_kind kind,
                        const char *name, const char *text);
void report_adopt(struct report *report, struct node *parent, struct node *child);

/* The first child of that kind after `previous`, which may be NULL. */
struct node *report_next(const struct node *node, const struct node *previous, enum node_kind kind);

/* The text of the property `name`, or "". */
const char *report_property(const struct node *node, const char *name);

/* Adds a NODE_FAULT or NODE_NOTE. `name` is for scripts, and `advice` says what to do. */
void report_problem(struct report *report, enum node_kind kind, const char *name,
                    const char *advice, const char *format, ...)
    __attribute__((format(printf, 5, 6)));

/* Runs `probe`, and adds what it sends to `parent`. Returns NULL if it finished, and otherwise
 * what happened, such as "crashed (Aborted) while calling clGetDeviceIDs". */
const char *report_probe(struct report *report, struct node *parent, void (*probe)(const char *),
                         const char *argument);

/* For a probe. What is sent between report_open and report_close is inside the opened node. */
void report_open(enum node_kind kind, const char *name, const char *text);
void report_close(void);
void report_send(enum node_kind kind, const char *name, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
