/* The report as XML. ioc-report.xsd gives the format, which may grow but never change. */
#include "ioc/advice.h"
#include "ioc/arg_names.h"
#include "ioc/report/report.h"
#include "ir/sites.h"

#include <inttypes.h>
#include <libxml/tree.h>

enum {
    FORMAT_VERSION = 1
};

static const char *const target_kinds[] = {
    [TARGET_CPU] = "cpu", [TARGET_GPU] = "gpu", [TARGET_SPIRV] = "spirv", [TARGET_SPIR] = "spir"};

struct element {
    const struct report *report;
    xmlNodePtr node;
};

static const xmlChar *cleaned(struct element element, const char *text)
{
    return text ? BAD_CAST report_clean_text(element.report->arena, text) : NULL;
}

/* `text` may be NULL. */
static struct element add(struct element parent, const char *name, const char *text)
{
    parent.node = xmlNewTextChild(parent.node, NULL, BAD_CAST name, cleaned(parent, text));
    return parent;
}

/* Leaves out a value that is NULL or empty. */
static void set(struct element element, const char *name, const char *value)
{
    if (value && *value)
        xmlNewProp(element.node, BAD_CAST name, cleaned(element, value));
}

static void set_number(struct element element, const char *name, uint64_t value)
{
    set(element, name, arena_format(element.report->arena, "%" PRIu64, value));
}

static void set_place(struct element element, struct location where)
{
    if (!where.file)
        return;
    set(element, "file", report_file_name(element.report, where.file));
    set_number(element, "line", where.line);
    if (where.column)
        set_number(element, "column", where.column);
}

static void add_argument(struct element kernel, const struct container_arg *arg)
{
    struct element argument = add(kernel, "argument", NULL);
    set(argument, "name", arg->name);
    set(argument, "type", arg->type_name);
    set(argument, "kind", arg_kind_name(arg));
    set(argument, "access", arg_access_name(arg));
    set(argument, "qualifiers", arg_qualifier_names(arg, " ", kernel.report->arena));
    if (arg->kind == CONTAINER_ARG_VALUE)
        set_number(argument, "size", arg->size);
}

static struct element add_resources(struct element parent, const struct container_kernel *kernel)
{
    struct element resources = add(parent, "resources", NULL);
    set_number(resources, "simd-width", kernel->simd_width);
    set_number(resources, "max-group-size", kernel->max_group_size);
    set_number(resources, "local-size", kernel->local_size);
    set_number(resources, "private-size", kernel->private_size);
    return resources;
}

/* Leaves out what is not known, which only happens for a hot loop. */
static void set_loop(struct element loop, const struct cpu_loop_estimate *estimate)
{
    set_place(loop, estimate->where);
    if (estimate->where.file) {
        set(loop, "over", estimate->is_over_items ? "work-items" : "source");
        set_number(loop, "work-items", estimate->items);
    }
    if (estimate->cycles > 0) {
        set(loop, "cycles", arena_format(loop.report->arena, "%.1f", estimate->cycles));
        set_number(loop, "instructions", estimate->instructions);
        set(loop, "model", estimate->model);
    }
}

static void add_cpu_figures(struct element kernel, struct element resources,
                            const struct cpu_kernel_report *cpu)
{
    set_number(resources, "spill-size", cpu->spill_size);
    set_number(resources, "work-items-per-pass", cpu->step);
    set_number(resources, "registers", cpu->registers);
    set_number(resources, "scalar-registers", cpu->scalar_registers);
    set_number(resources, "instructions", cpu->instructions);
    for (unsigned i = 0; i < cpu->loops.count; i++)
        set_loop(add(kernel, "loop", NULL), &cpu->loops.items[i]);
    if (cpu->hot_code)
        set_loop(add(kernel, "hot-loop", cpu->hot_code), &cpu->hot_loop);
}

static void add_gpu_figures(struct element resources, const struct gpu_kernel_report *gpu)
{
    if (!gpu->measured)
        return;
    set_number(resources, "spill-size", gpu->spill_size);
    set_number(resources, gpu->are_allotted ? "registers-allotted" : "registers", gpu->registers);
    if (gpu->occupancy)
        set_number(resources, "occupancy", gpu->occupancy);
    if (gpu->occupancy && gpu->occupancy < 100)
        set(resources, "occupancy-limit", gpu_limit_name(gpu->limit));
    if (gpu->scalar_registers)
        set_number(resources, "scalar-registers", gpu->scalar_registers);
}

static void add_kernel(struct element target, const struct slice *slice, unsigned index)
{
    const struct container_kernel *about = &slice->kernels.items[index];
    struct element kernel = add(target, "kernel", NULL);
    set(kernel, "name", about->name);
    set_place(kernel,
              ir_kernel_location(target.report->arena, slice->program->module, about->name));
    set(kernel, "attributes", about->attributes);
    for (unsigned i = 0; i < about->arg_count; i++)
        add_argument(kernel, &about->args[i]);
    const struct gpu_kernel_report *gpu = slice_gpu_report(slice, about->name);
    if (slice->ok && gpu)
        add_gpu_figures(add_resources(kernel, about), gpu);
    else if (slice->ok && slice->target->kind == TARGET_CPU)
        add_cpu_figures(kernel, add_resources(kernel, about), &slice->report.kernels.items[index]);
}

static void add_target(struct element root, unsigned index)
{
    const struct target *about = &root.report->request->targets.list.items[index];
    struct element target = add(root, "target", NULL);
    set(target, "name", about->name);
    set(target, "kind", target_kinds[about->kind]);
    if (about->kind == TARGET_GPU)
        set(target, "vendor", about->vendor->name);
    const struct slice *slices = root.report->slices;
    for (unsigned i = 0; slices && i < slices[index].kernels.count; i++)
        add_kernel(target, &slices[index], i);
}

static void add_remarks(struct element root)
{
    for (unsigned i = 0; i < root.report->diag->records.count; i++) {
        const struct diag_record *about = &root.report->diag->records.items[i];
        /* What only some logs say is among the advice of every report. */
        if (about->severity >= DIAG_ADVICE || about->stage == DIAG_IN_VECTORISER)
            continue;
        struct element diagnostic = add(root, "diagnostic", about->text);
        set(diagnostic, "severity", diag_severity_name(about->severity));
        set_place(diagnostic, about->where);
        set(diagnostic, "code", about->code);
    }
    for (unsigned i = 0; i < root.report->advice.count; i++) {
        const struct advice *about = &root.report->advice.items[i];
        struct element advice = add(root, "advice", about->text);
        set(advice, "kind", advice_code(about->kind));
        set_place(advice, about->where);
        set(advice, "kernel", about->kernel);
        set(advice, "target", about->target);
        set(advice, "reason", about->reason);
        set(advice, "finding", about->words.finding);
    }
}

void report_write_xml(const struct report *report, struct text *result)
{
    const struct request *request = report->request;
    xmlDocPtr document = xmlNewDoc(BAD_CAST "1.0");
    struct element root = {report, xmlNewNode(NULL, BAD_CAST "report")};
    xmlDocSetRootElement(document, root.node);
    set_number(root, "version", FORMAT_VERSION);
    set(root, "compiler", "ioc " IOC_VERSION);
    set(root, "command", request_command_name(request));
    set(root, "options", request->build_options);
    set(root, "result", report->failed ? "failed" : "succeeded");
    for (unsigned i = 0; i < request->inputs.count; i++) {
        bool is_renamed = report->source_name && i < request->source_count;
        set(add(root, "input", NULL), "file",
            report_file_name(report, is_renamed ? report->source_name : request->inputs.items[i]));
    }
    for (unsigned i = 0; i < request->targets.list.count; i++)
        add_target(root, i);
    add_remarks(root);

    xmlChar *bytes;
    int size;
    xmlDocDumpFormatMemoryEnc(document, &bytes, &size, "UTF-8", true);
    text_append(result, bytes, (size_t)size);
    xmlFree(bytes);
    xmlFreeDoc(document);
}
