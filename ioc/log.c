#include "ioc/log.h"

#include "ioc/advice.h"

#include <inttypes.h>
#include <string.h>

void log_line(struct log *log, const char *format, ...)
{
    if (log->quiet)
        return;
    struct text line = {0};
    va_list args;
    va_start(args, format);
    text_vformat(&line, format, args);
    va_end(args);
    text_append(&line, "\n", 1);
    diag_prose(&log->diag, line.bytes, line.length);
    text_free(&line);
}

void log_tool_notes(struct diag *log, const struct diag *notes, bool quiet)
{
    for (unsigned i = 0; i < notes->records.count; i++) {
        const char *text = notes->records.items[i].text;
        const char *line = quiet ? "" : arena_format(&log->arena, "Note: %s\n", text);
        diag_add(log, (struct diag_record){DIAG_REMARK, DIAG_IN_VENDOR_TOOLS, .text = text,
                                           .in_log = line});
    }
}

static void log_choices(struct log *log, const struct targets *targets)
{
    struct text isas = {0}, archs = {0};
    for (unsigned i = 0; i < targets->list.count; i++) {
        struct text *names = targets->list.items[i].kind == TARGET_CPU ? &isas : &archs;
        text_format(names, "%s%s", names->length ? ", " : "", targets->list.items[i].name);
    }
    if (isas.length)
        log_line(log,
                 targets->isa_is_default
                     ? "Setting target instruction set architecture to: Default (%s)"
                     : "Setting target instruction set architecture to: %s",
                 isas.bytes);
    if (targets->why_arch)
        log_line(log, "Setting target GPU architecture to: Default (%s): %s", archs.bytes,
                 targets->why_arch);
    else if (archs.length)
        log_line(log, "Setting target GPU architecture to: %s", archs.bytes);
    text_free(&isas);
    text_free(&archs);
}

static void log_device(struct log *log, const struct target_device *device, const char *vendor)
{
    log_line(log, "Device version: OpenCL %u.%u", device->opencl_version / 100,
             device->opencl_version / 10 % 10);
    log_line(log, "Device vendor: %s", vendor);
    log_line(log, "Device profile: FULL_PROFILE");
}

/* One device stands for all the instruction sets of a processor. */
static void log_processors(struct log *log, const struct targets *targets)
{
    const char *last = "";
    for (unsigned i = 0; i < targets_count(targets, TARGET_CPU); i++) {
        const char *processor = cpu_isa_processor(targets->list.items[i].isa);
        if (strcmp(processor, last) == 0)
            continue;
        log_line(log, "Device name: %s CPU", processor);
        log_device(log, &target_cpu, "ioc");
        last = processor;
    }
}

void log_opening(struct log *log, const struct request *request, const char *source_folder)
{
    if (request->target_os && !targets_heed_system(&request->targets, request->target_os))
        log_line(log,
                 "Ignoring -targetos=%s: x86-64 code is for linux or windows, and Arm code for "
                 "linux or android",
                 request->target_os);
    if (source_folder)
        log_line(log, "Using build options: %s%s-I \"%s\"", request->build_options,
                 *request->build_options ? " " : "", source_folder);
    else
        log_line(log, "Using build options: %s", request->build_options);
    if (!request_needs_targets(request))
        return;

    const struct targets *targets = &request->targets;
    log_choices(log, targets);
    log_line(log, "Platform name: ioc");
    log_processors(log, targets);
    for (unsigned i = 0; i < targets->list.count; i++) {
        const struct target *target = &targets->list.items[i];
        if (target->kind != TARGET_GPU)
            continue;
        log_line(log, "Device name: %s [%s]", target->arch->description, target->name);
        log_device(log, target->device, target->vendor->name);
    }
}

static void log_kernel_width(struct log *log, const struct cpu_kernel_report *kernel)
{
    if (kernel->width > 1) {
        log_line(log, "Kernel \"%s\" was successfully vectorized (%u)", kernel->name,
                 kernel->width);
        return;
    }
    log_line(log, "Kernel \"%s\" was not vectorized", kernel->name);
    if (kernel->refusal && !log->quiet && !log->scholar)
        diag_add(&log->diag,
                 (struct diag_record){DIAG_REMARK, DIAG_IN_VECTORISER, .where = kernel->where,
                                      .text = cpu_refusal_reason(kernel->refusal)});
}

static void log_outcome(struct log *log, const struct slice *slice, bool one_of_several)
{
    if (one_of_several && slice->target->kind == TARGET_CPU)
        log_line(log, "Instruction set %s:", slice->target->name);
    for (unsigned i = 0; i < slice->report.kernels.count; i++)
        log_kernel_width(log, &slice->report.kernels.items[i]);
}

static void log_gpu_resources(struct log *log, const struct gpu_kernel_report *report)
{
    if (report->measured) {
        log_line(log, "\tAmount of spill memory used by the kernel: %" PRIu64, report->spill_size);
        log_line(log, "\tRegisters%s: %u", report->are_allotted ? " allotted" : "",
                 report->registers);
    } else {
        log_line(log, "\tAmount of spill memory used by the kernel: unknown");
        log_line(log, "\tRegisters: unknown");
    }
    if (report->scalar_registers)
        log_line(log, "\tScalar registers: %u", report->scalar_registers);
    log_line(log, "\tSIMD width: %u", report->simd_width);
    if (report->occupancy == 100)
        log_line(log, "\tOccupancy: 100%%");
    else if (report->occupancy)
        log_line(log, "\tOccupancy: %u%%, limited by %s", report->occupancy,
                 gpu_limit_name(report->limit));
}

static void log_kernel_info(struct log *log, const struct slice *slice)
{
    for (unsigned i = 0; i < slice->kernels.count; i++) {
        const struct container_kernel *kernel = &slice->kernels.items[i];
        const uint32_t *required = kernel->required_group_size;
        log_line(log, "\n%s info:", kernel->name);
        log_line(log, "\tMaximum work-group size: %u", kernel->max_group_size);
        log_line(log, "\tCompiler work-group size: (%u, %u, %u)", required[0], required[1],
                 required[2]);
        log_line(log, "\tLocal memory size: %" PRIu64, kernel->local_size);
        log_line(log, "\tPreferred multiple of work-group size: %u", kernel->simd_width);
        log_line(log, "\tMinimum amount of private memory: %" PRIu64, kernel->private_size);
        const struct gpu_kernel_report *report = slice_gpu_report(slice, kernel->name);
        if (report)
            log_gpu_resources(log, report);
    }
}

void log_slices(struct log *log, const struct slice *slices, unsigned count)
{
    unsigned cpus = 0, gpus = 0;
    for (unsigned i = 0; i < count; i++) {
        log_outcome(log, &slices[i], count > 1);
        if (slices_has_new_notes(slices, i))
            log_tool_notes(&log->diag, &slices[i].gpu.notes, log->quiet);
        cpus += slices[i].target->kind == TARGET_CPU;
        gpus += slices[i].target->kind == TARGET_GPU;
    }
    log_line(log, "Done.");
    /* The best instruction set stands for the CPU. */
    for (unsigned i = cpus ? cpus - 1 : 0; i < count; i++) {
        if (slices[i].target->kind != TARGET_CPU && slices[i].target->kind != TARGET_GPU)
            continue;
        if (gpus + (cpus > 0) > 1)
            log_line(log, "\nArchitecture %s:", slices[i].target->name);
        log_kernel_info(log, &slices[i]);
    }
}

void log_advice(struct log *log, advice_list advice)
{
    if (log->scholar && advice.count)
        log_line(log, "%s", "");
    for (unsigned i = 0; log->scholar && i < advice.count; i++) {
        const struct advice *each = &advice.items[i];
        diag_add(&log->diag, (struct diag_record){DIAG_ADVICE, .code = advice_code(each->kind),
                                                  .where = each->where, .text = each->text});
    }
}

void log_closing(struct log *log, enum command command, bool succeeded)
{
    static const struct {
        const char *name, *status;
    } endings[] = {
        [COMMAND_BUILD] = {"Build", "-11 (CL_BUILD_PROGRAM_FAILURE)"},
        [COMMAND_COMPILE] = {"Compilation", "-15 (CL_COMPILE_PROGRAM_FAILURE)"},
        [COMMAND_LINK] = {"Build", "-17 (CL_LINK_PROGRAM_FAILURE)"},
    };
    if (command >= COMMAND_INFO)
        return;
    if (succeeded)
        log_line(log, "\n%s succeeded!", endings[command].name);
    else
        log_line(log, "Failed to build program...: %s\n%s failed!", endings[command].status,
                 endings[command].name);
}
