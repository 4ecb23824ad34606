/* glibc's twalk_r, for the C libraries that lack it. */
#ifndef IOC_RUNTIME_SYSTEM_TWALK_R_H
#define IOC_RUNTIME_SYSTEM_TWALK_R_H

/* The runtime has a `struct entry` of its own. */
#define entry search_entry
#include <search.h>
#undef entry

static _Thread_local struct {
    void (*visit)(const void *node, VISIT order, void *data);
    void *data;
} tree_walk;

static inline void tree_visit(const void *node, VISIT order, int depth)
{
    (void)depth;
    tree_walk.visit(node, order, tree_walk.data);
}

static inline void twalk_r(const void *root, void (*visit)(const void *, VISIT, void *), void *data)
{
    tree_walk.visit = visit;
    tree_walk.data = data;
    twalk(root, tree_visit);
}

#endif
