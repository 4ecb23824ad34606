/* ioc-info: lists the OpenCL platforms and devices, and diagnoses the set-up. */
#include "tools/common/files.h"
#include "tools/common/match.h"
#include "tools/common/options.h"
#include "tools/info/diagnose.h"
#include "tools/info/print.h"
#include "tools/info/properties.h"

#include <stdlib.h>
#include <string.h>

enum option {
    OPTION_PLATFORM,
    OPTION_DEVICE,
    OPTION_LIST,
    OPTION_CHECK,
    OPTION_XML,
    OPTION_OUTPUT,
    OPTION_TIMEOUT,
    OPTION_COUNT
};

static const struct tool_option options[OPTION_COUNT] = {
    [OPTION_PLATFORM] = {"platform", "NAME", "show only these platforms"},
    [OPTION_DEVICE] = {"device", "NAME", "show only these devices; also cpu, gpu or accelerator"},
    [OPTION_LIST] = {"list", NULL, "show only the names of platforms and devices, and problems"},
    [OPTION_CHECK] = {"check", NULL, "show only the loader, the drivers and problems"},
    [OPTION_XML] = {"xml", NULL, "write XML"},
    [OPTION_OUTPUT] = {"output", "FILE", "write to FILE instead of standard output"},
    [OPTION_TIMEOUT] = {"timeout", "SECONDS", "how long a driver may take over one call (10)"},
};

static const struct tool tool = {
    .name = "ioc-info",
    .summary = "List OpenCL platforms, devices and capabilities, and diagnose the set-up.",
    .notes = "A NAME is part of a name, or an index. The exit status is 1 if a fault is found.\n",
    .options = options,
    .option_count = OPTION_COUNT,
};

static cl_device_type type_of(const struct node *device)
{
    cl_device_type type = 0;
    EACH_CHILD (property, device, NODE_PROPERTY)
        EACH_CHILD (item, property, NODE_ITEM)
            for (const struct constant *known = device_types; known->name; known++)
                if (strcmp(item->text, known->name) == 0)
                    type |= known->value;
    return type;
}

static bool is_wanted(const struct tool_line *line, const struct node *node)
{
    const char *device = tool_value(line, OPTION_DEVICE);
    if (node->kind == NODE_DEVICE)
        return match_name(device, node->name, node->index, type_of(node)) != MATCH_NONE;
    if (node->kind != NODE_PLATFORM)
        return !tool_value(line, OPTION_LIST);
    return match_name(tool_value(line, OPTION_PLATFORM), node->name, node->index, 0) &&
           (!device || report_next(node, NULL, NODE_DEVICE)) && !tool_value(line, OPTION_CHECK);
}

static void drop_unwanted(const struct tool_line *line, struct node *node)
{
    unsigned kept = 0;
    for (unsigned i = 0; i < node->children.count; i++) {
        struct node *child = node->children.items[i];
        /* A device is judged by its properties, and a platform by the devices that are left. */
        if (child->kind == NODE_DEVICE && !is_wanted(line, child))
            continue;
        drop_unwanted(line, child);
        if (child->kind == NODE_DEVICE || is_wanted(line, child))
            node->children.items[kept++] = child;
    }
    node->children.count = kept;
}

int main(int argc, char **argv)
{
    struct arena arena = {0};
    struct tool_line line = tool_parse(&tool, argv + (argc > 0), &arena);
    struct report report = {&arena, tool_number(&line, OPTION_TIMEOUT, 1, 86400, 10), NULL, NULL};
    report.root = report_add(&report, NULL, NODE_ROOT, "", "");
    report.problems = report_add(&report, NULL, NODE_ROOT, "", "");

    diagnose(&report);
    drop_unwanted(&line, report.root);
    if ((tool_value(&line, OPTION_PLATFORM) || tool_value(&line, OPTION_DEVICE)) &&
        !tool_value(&line, OPTION_CHECK) && !report_next(report.root, NULL, NODE_PLATFORM))
        tool_fail(EXIT_USAGE, "no platform or device has that name; -list shows them");

    struct text out = {0};
    (tool_value(&line, OPTION_XML) ? print_xml : print_text)(&report, &out);
    const char *path = tool_value(&line, OPTION_OUTPUT);
    write_files(&(struct output){path ? path : "-", &out}, 1, EXIT_USAGE);

    int status = report_next(report.problems, NULL, NODE_FAULT) ? EXIT_FAILURE : EXIT_SUCCESS;
    text_free(&out);
    arena_free(&arena);
    return status;
}
