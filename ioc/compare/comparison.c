/* Read two reports, pair their targets, kernels and loops, and set their figures side by side.
 * A report may be of any release, so nothing in it is taken for granted. */
#include "ioc/compare/comparison.h"

#include <libxml/parser.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef LIST(xmlNodePtr) nodes;

struct pair {
    xmlNodePtr of[2]; /* one may be NULL */
};

typedef LIST(struct pair) pairs;

static bool is_named(xmlNodePtr node, const char *name)
{
    return node && node->type == XML_ELEMENT_NODE && xmlStrEqual(node->name, BAD_CAST name);
}

/* Here and below, a node may be NULL. */
static nodes children(xmlNodePtr parent, const char *name, struct arena *arena)
{
    nodes found = {0};
    for (xmlNodePtr node = parent ? parent->children : NULL; node; node = node->next)
        if (is_named(node, name))
            LIST_PUSH(arena, found, node);
    return found;
}

static struct pair first_children(struct pair parents, const char *name, struct arena *arena)
{
    struct pair pair;
    for (unsigned i = 0; i < 2; i++) {
        nodes all = children(parents.of[i], name, arena);
        pair.of[i] = all.count ? all.items[0] : NULL;
    }
    return pair;
}

static const char *take(xmlChar *text, struct arena *arena)
{
    const char *copy = text ? arena_strdup(arena, (const char *)text) : NULL;
    xmlFree(text);
    return copy;
}

static const char *attribute(xmlNodePtr node, const char *name, struct arena *arena)
{
    return node ? take(xmlGetProp(node, BAD_CAST name), arena) : NULL;
}

static bool are_equal(const char *one, const char *other)
{
    return one && other ? strcmp(one, other) == 0 : one == other;
}

/* Pairs the children whose `key` is equal, and then the last one on each side. */
static pairs pair_children(struct pair parents, const char *name, const char *key,
                           struct arena *arena)
{
    nodes first = children(parents.of[0], name, arena),
          second = children(parents.of[1], name, arena);
    const char **keys = ARENA_NEW(arena, const char *, second.count);
    for (unsigned k = 0; k < second.count; k++)
        keys[k] = attribute(second.items[k], key, arena);
    pairs all = {0};
    unsigned left = first.count;
    for (unsigned i = 0; i < first.count; i++) {
        const char *own = attribute(first.items[i], key, arena);
        unsigned k = 0;
        while (k < second.count && !(second.items[k] && are_equal(own, keys[k])))
            k++;
        LIST_PUSH(arena, all,
                  (struct pair){{first.items[i], k < second.count ? second.items[k] : NULL}});
        if (k < second.count) {
            second.items[k] = NULL;
            left--;
        }
    }
    bool renames = first.count == second.count && left == 1;
    for (unsigned k = 0, i = 0; k < second.count; k++) {
        if (!second.items[k])
            continue;
        while (renames && all.items[i].of[1])
            i++;
        if (renames)
            all.items[i].of[1] = second.items[k];
        else
            LIST_PUSH(arena, all, (struct pair){{NULL, second.items[k]}});
    }
    return all;
}

/* An attribute that tells what the pair is, once if both agree on it. */
static const char *joint(struct pair pair, const char *name, struct arena *arena)
{
    const char *one = attribute(pair.of[0], name, arena),
               *other = attribute(pair.of[1], name, arena);
    if (one && other && !are_equal(one, other))
        return arena_format(arena, "%s -> %s", one, other);
    one = one ? one : other;
    return one ? one : "?";
}

static bool read_number(const char *text, double *number)
{
    char *end = NULL;
    *number = text ? strtod(text, &end) : 0;
    return end && end != text && !*end && isfinite(*number);
}

bool compared_figure_differs(const struct compared_figure *figure)
{
    return !are_equal(figure->values[0], figure->values[1]);
}

const char *compared_figure_change(const struct compared_figure *figure, struct arena *arena)
{
    double before, after;
    if (!read_number(figure->values[0], &before) || !read_number(figure->values[1], &after) ||
        before <= 0 || after <= 0 || before == after)
        return "";
    return after >= 2 * before ? arena_format(arena, "x%.1f", after / before)
                               : arena_format(arena, "%+.0f%%", 100 * (after / before - 1));
}

static void add_figure(struct compared_kernel *kernel, struct compared_figure figure,
                       struct arena *arena)
{
    if (figure.values[0] || figure.values[1])
        LIST_PUSH(arena, kernel->figures, figure);
}

static void add_attribute(struct compared_kernel *kernel, const char *prefix, struct pair pair,
                          const char *name, struct arena *arena)
{
    add_figure(kernel,
               (struct compared_figure){
                   arena_format(arena, "%s%s", prefix, name),
                   {attribute(pair.of[0], name, arena), attribute(pair.of[1], name, arena)}},
               arena);
}

static void add_resources(struct compared_kernel *kernel, struct pair pair, struct arena *arena)
{
    for (unsigned i = 0; i < 2; i++)
        for (xmlAttrPtr each = pair.of[i] ? pair.of[i]->properties : NULL; each; each = each->next)
            if (i == 0 || !xmlHasProp(pair.of[0], each->name))
                add_attribute(kernel, "", pair, (const char *)each->name, arena);
}

static void add_cycles_per_item(struct compared_kernel *kernel, const char *prefix,
                                struct pair loop, struct arena *arena)
{
    struct compared_figure figure = {.name = arena_format(arena, "%scycles per work-item", prefix)};
    for (unsigned i = 0; i < 2; i++) {
        double cycles, items;
        if (read_number(attribute(loop.of[i], "cycles", arena), &cycles) &&
            read_number(attribute(loop.of[i], "work-items", arena), &items) && items > 0)
            figure.values[i] = arena_format(arena, "%.3f", cycles / items);
    }
    add_figure(kernel, figure, arena);
}

static void add_hot_loop(struct compared_kernel *kernel, struct pair loop, struct arena *arena)
{
    static const char *const names[] = {"over", "line", "work-items", "instructions", "cycles"};
    for (unsigned i = 0; i < COUNT_OF(names); i++)
        add_attribute(kernel, "hot loop: ", loop, names[i], arena);
    add_cycles_per_item(kernel, "hot loop: ", loop, arena);
    const char *code[2];
    for (unsigned i = 0; i < 2; i++)
        code[i] = loop.of[i] ? take(xmlNodeGetContent(loop.of[i]), arena) : NULL;
    if (code[0] && code[1])
        compare_instructions(kernel, code, arena);
}

static long line_of(xmlNodePtr loop, struct arena *arena)
{
    const char *line = attribute(loop, "line", arena);
    return line ? strtol(line, NULL, 10) : 0;
}

static nodes loops_by_line(xmlNodePtr kernel, struct arena *arena)
{
    nodes loops = children(kernel, "loop", arena);
    for (unsigned i = 1; i < loops.count; i++) {
        xmlNodePtr loop = loops.items[i];
        unsigned at = i;
        for (; at && line_of(loops.items[at - 1], arena) > line_of(loop, arena); at--)
            loops.items[at] = loops.items[at - 1];
        loops.items[at] = loop;
    }
    return loops;
}

/* An edit moves all the lines below it, so while there are as many loops, their order pairs them.
 */
static pairs pair_loops(struct pair kernels, struct arena *arena)
{
    nodes first = loops_by_line(kernels.of[0], arena), second = loops_by_line(kernels.of[1], arena);
    if (first.count != second.count)
        return pair_children(kernels, "loop", "line", arena);
    pairs all = {0};
    for (unsigned i = 0; i < first.count; i++)
        LIST_PUSH(arena, all, (struct pair){{first.items[i], second.items[i]}});
    return all;
}

static bool is_hot(struct pair loop, struct pair hot, struct arena *arena)
{
    for (unsigned i = 0; i < 2; i++)
        if (loop.of[i] &&
            !are_equal(attribute(loop.of[i], "line", arena), attribute(hot.of[i], "line", arena)))
            return false;
    return true;
}

static void add_figures(struct compared_kernel *kernel, struct pair pair, struct arena *arena)
{
    struct pair hot = first_children(pair, "hot-loop", arena);
    add_resources(kernel, first_children(pair, "resources", arena), arena);
    add_hot_loop(kernel, hot, arena);
    pairs loops = pair_loops(pair, arena);
    for (unsigned i = 0; i < loops.count; i++)
        if (!is_hot(loops.items[i], hot, arena))
            add_cycles_per_item(
                kernel,
                arena_format(arena, "loop at line %s: ", joint(loops.items[i], "line", arena)),
                loops.items[i], arena);
}

/* That a line has moved is no difference. */
static bool differs(const struct compared_kernel *kernel)
{
    for (unsigned i = 0; i < kernel->figures.count; i++)
        if (compared_figure_differs(&kernel->figures.items[i]) &&
            strcmp(kernel->figures.items[i].name, "hot loop: line") != 0)
            return true;
    return kernel->lines.count > 0;
}

static void compare_kernel(struct comparison *comparison, struct pair target, struct pair pair,
                           struct arena *arena)
{
    struct compared_kernel kernel = {.title =
                                         arena_format(arena, "%s on %s", joint(pair, "name", arena),
                                                      joint(target, "name", arena))};
    if (pair.of[0] && pair.of[1])
        add_figures(&kernel, pair, arena);
    if (!pair.of[0] || !pair.of[1])
        kernel.remark = arena_format(arena, "only in %s", comparison->names[!pair.of[0]]);
    else if (!kernel.figures.count)
        kernel.remark = "no figures, since no machine code was made";
    else if (!differs(&kernel))
        kernel.remark = "no difference in the figures";
    LIST_PUSH(arena, comparison->kernels, kernel);
}

static const char *describe_build(xmlNodePtr root, struct arena *arena)
{
    struct text text = {0};
    nodes inputs = children(root, "input", arena);
    for (unsigned i = 0; i < inputs.count; i++)
        text_format(&text, "%s%s", i ? ", " : "",
                    joint((struct pair){{inputs.items[i]}}, "file", arena));
    const char *options = attribute(root, "options", arena);
    text_format(&text, "%s%s", options ? " with " : "", options ? options : "");
    const char *copy = arena_strndup(arena, text.bytes, text.length);
    text_free(&text);
    return copy;
}

/* Returns NULL after reporting. A report has no document type, which could define entities. */
static xmlDocPtr read_report(const struct text *file, const char *name, struct arena *arena,
                             struct diag *diag)
{
    xmlDocPtr document = xmlReadMemory(file->bytes, (int)file->length, NULL, NULL,
                                       XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
    xmlNodePtr root = xmlDocGetRootElement(document);
    if (!is_named(root, "report") || document->intSubset)
        diag_error(diag, NOWHERE, "'%s' is not a whole report, as -report writes", name);
    else if (!are_equal(attribute(root, "version", arena), "1"))
        diag_error(diag, NOWHERE, "'%s' is a report of a version that this ioc cannot read", name);
    else if (!are_equal(attribute(root, "result", arena), "succeeded"))
        diag_error(diag, NOWHERE, "'%s' is the report of a build that failed", name);
    else
        return document;
    xmlFreeDoc(document);
    return NULL;
}

bool comparison_make(struct comparison *comparison, const struct text reports[2],
                     struct arena *arena, struct diag *diag)
{
    xmlDocPtr documents[2];
    struct pair roots;
    for (unsigned i = 0; i < 2; i++) {
        documents[i] = read_report(&reports[i], comparison->names[i], arena, diag);
        roots.of[i] = xmlDocGetRootElement(documents[i]);
        comparison->builds[i] = describe_build(roots.of[i], arena);
    }
    pairs targets = pair_children(roots, "target", "name", arena);
    for (unsigned t = 0; t < targets.count; t++) {
        pairs kernels = pair_children(targets.items[t], "kernel", "name", arena);
        for (unsigned k = 0; k < kernels.count; k++)
            compare_kernel(comparison, targets.items[t], kernels.items[k], arena);
    }
    xmlFreeDoc(documents[0]);
    xmlFreeDoc(documents[1]);
    return roots.of[0] && roots.of[1];
}
