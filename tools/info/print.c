#include "tools/info/print.h"

#include "support/utf8.h"
#include "tools/common/options.h"

#include <dlfcn.h>
#include <libxml/chvalid.h>
#include <libxml/xmlwriter.h>
#include <string.h>

static const struct {
    const char *element, *heading;
} kinds[] = {
    [NODE_ROOT] = {"opencl", NULL},       [NODE_LOADER] = {"loader", "Loader"},
    [NODE_DRIVER] = {"driver", "Driver"}, [NODE_PLATFORM] = {"platform", "Platform"},
    [NODE_DEVICE] = {"device", "Device"}, [NODE_PROPERTY] = {"property", NULL},
    [NODE_ITEM] = {"item", NULL},         [NODE_IMAGE_FORMATS] = {"image-formats", "Image formats"},
    [NODE_FORMAT] = {"format", NULL},     [NODE_FAULT] = {"fault", NULL},
    [NODE_NOTE] = {"note", NULL},         [NODE_MESSAGE] = {"message", NULL},
    [NODE_ADVICE] = {"advice", NULL},
};

static bool is_numbered(const struct node *node)
{
    return node->kind == NODE_PLATFORM || node->kind == NODE_DEVICE;
}

/* Returns the length of the printable character that starts `text`, or 0. */
static int printable_length(const char *text)
{
    struct utf8_character first = utf8_first(text, strnlen(text, 4));
    bool is_control = first.code < ' ' || (first.code >= 0x7f && first.code < 0xa0);
    return !is_control && xmlIsCharQ(first.code) ? (int)first.length : 0;
}

/* `kept` lists the control characters that need no escape. */
static const char *printable(struct arena *arena, const char *text, const char *kept)
{
    struct text out = {0};
    while (*text) {
        int length = strchr(kept, *text) ? 1 : printable_length(text);
        if (length)
            text_append(&out, text, (size_t)length);
        else
            text_format(&out, "\\x%02x", (unsigned char)*text);
        text += length ? length : 1;
    }
    const char *copy = arena_strndup(arena, out.bytes, out.length);
    text_free(&out);
    return copy;
}

/* The items of a list go one to a line, but numbers stay together. */
static void print_value(struct arena *arena, const struct node *node, int indent, struct text *out)
{
    const int value_column = 56;
    text_format(out, "%*s%-*s %s", indent, "", value_column - indent - 1,
                printable(arena, node->name, ""), printable(arena, node->text, ""));
    EACH_CHILD (item, node, NODE_ITEM) {
        if (item->index && strspn(item->text, "0123456789") == strlen(item->text))
            text_format(out, " ");
        else if (item->index)
            text_format(out, "\n%*s", value_column, "");
        text_format(out, "%s", printable(arena, item->text, ""));
    }
    text_format(out, "%s\n", *node->text || node->children.count ? "" : "(none)");
}

static void print_node(struct arena *arena, const struct node *node, int indent, struct text *out)
{
    if (!kinds[node->kind].heading) {
        print_value(arena, node, indent, out);
        return;
    }
    text_format(out, "%*s%s", indent, "", kinds[node->kind].heading);
    if (is_numbered(node))
        text_format(out, " %u", node->index);
    text_format(out, "%s%s\n", *node->name ? ": " : "", printable(arena, node->name, ""));
    for (unsigned i = 0; i < node->children.count; i++)
        print_node(arena, node->children.items[i], indent + 2, out);
}

void print_text(const struct report *report, struct text *out)
{
    struct arena *arena = report->arena;
    for (unsigned i = 0; i < report->root->children.count; i++) {
        print_node(arena, report->root->children.items[i], 0, out);
        text_format(out, "\n");
    }
    for (unsigned i = 0; i < report->problems->children.count; i++) {
        const struct node *problem = report->problems->children.items[i];
        text_format(out, "%s: %s [%s]\n  %s\n", kinds[problem->kind].element,
                    printable(arena, report_next(problem, NULL, NODE_MESSAGE)->text, ""),
                    problem->name, report_next(problem, NULL, NODE_ADVICE)->text);
    }
    if (!report_next(report->problems, NULL, NODE_FAULT))
        text_format(out, "No faults were found.\n");
}

/* libxml2 is loaded only now that the probes are over. It can bring in the system's C++ library,
 * after which a driver that has a newer one of its own would fail to load, for us alone. */
static void *find_xml_function(const char *name)
{
    static void *library;
    if (!library)
        library = dlopen(LIBXML_VERSION < 21400 ? "libxml2.so.2" : "libxml2.so.16", RTLD_LAZY);
    void *function = library ? dlsym(library, name) : NULL;
    if (!function)
        tool_fail(EXIT_USAGE, "-xml needs libxml2: %s", dlerror());
    return function;
}

#define XML(function) ((__typeof__(function) *)find_xml_function(#function))

static void check(int result)
{
    if (result < 0)
        tool_fail(EXIT_USAGE, "cannot write XML");
}

static void write_element(struct arena *arena, xmlTextWriter *writer, const struct node *node);

static void write_children(struct arena *arena, xmlTextWriter *writer, const struct node *node)
{
    for (unsigned i = 0; i < node->children.count; i++)
        write_element(arena, writer, node->children.items[i]);
}

static void write_element(struct arena *arena, xmlTextWriter *writer, const struct node *node)
{
    const char *blanks = "\t\n\r";
    check(XML(xmlTextWriterStartElement)(writer, BAD_CAST kinds[node->kind].element));
    if (is_numbered(node))
        check(XML(xmlTextWriterWriteFormatAttribute)(writer, BAD_CAST "index", "%u", node->index));
    if (*node->name)
        check(XML(xmlTextWriterWriteAttribute)(writer, BAD_CAST "name",
                                               BAD_CAST printable(arena, node->name, blanks)));
    if (*node->text)
        check(XML(xmlTextWriterWriteString)(writer, BAD_CAST printable(arena, node->text, blanks)));
    write_children(arena, writer, node);
    check(XML(xmlTextWriterEndElement)(writer));
}

void print_xml(const struct report *report, struct text *out)
{
    xmlBuffer *buffer = XML(xmlBufferCreate)();
    xmlTextWriter *writer = XML(xmlNewTextWriterMemory)(buffer, 0);
    check(XML(xmlTextWriterSetIndent)(writer, 1));
    check(XML(xmlTextWriterStartDocument)(writer, NULL, "UTF-8", NULL));
    check(XML(xmlTextWriterStartElement)(writer, BAD_CAST kinds[NODE_ROOT].element));
    write_children(report->arena, writer, report->root);
    write_children(report->arena, writer, report->problems);
    check(XML(xmlTextWriterEndDocument)(writer));
    XML(xmlFreeTextWriter)(writer);
    text_append(out, XML(xmlBufferContent)(buffer), (size_t)XML(xmlBufferLength)(buffer));
    XML(xmlBufferFree)(buffer);
}
