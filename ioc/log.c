#include "ioc/log.h"

#include <inttypes.h>

void log_line(struct log *log, const char *format, ...)
{
    if (log->quiet)
        return;
    va_list args;
    va_start(args, format);
    text_vformat(&log->diag.text, format, args);
    va_end(args);
    text_append(&log->diag.text, "\n", 1);
}

static void log_isas(struct log *log, const struct request *request)
{
    struct text names = {0};
    for (enum cpu_isa isa = CPU_ISA_SSE42; isa < CPU_ISA_COUNT; isa++)
        if (request->isas[isa])
            text_format(&names, "%s%s", names.length ? ", " : "", cpu_isa_name(isa));
    if (request->isa_is_default)
        log_line(log, "Setting target instruction set architecture to: Default (%s)", names.bytes);
    else
        log_line(log, "Setting target instruction set architecture to: %s", names.bytes);
    text_free(&names);
}

void log_opening(struct log *log, const struct request *request, const char *input_folder)
{
    if (request->target_os)
        log_line(log, "Ignoring -targetos=%s: the output is always for Linux", request->target_os);
    log_line(log, "Using build options: %s%s-I \"%s\"", request->build_options,
             *request->build_options ? " " : "", input_folder);
    log_isas(log, request);
    log_line(log, "Platform name: ioc");
    log_line(log, "Device name: x86-64 CPU");
    log_line(log, "Device version: OpenCL 1.2");
    log_line(log, "Device vendor: ioc");
    log_line(log, "Device profile: FULL_PROFILE");
}

static void log_kernel_width(struct log *log, const struct cpu_kernel_report *kernel)
{
    if (kernel->width > 1) {
        log_line(log, "Kernel \"%s\" was successfully vectorized (%u)", kernel->name,
                 kernel->width);
        return;
    }
    log_line(log, "Kernel \"%s\" was not vectorized", kernel->name);
    if (kernel->why_not && log->scholar)
        diag_remark(&log->diag, kernel->where, "Scholar", "kernel '%s' was not vectorized: %s",
                    kernel->name, kernel->why_not);
    else if (kernel->why_not && !log->quiet)
        diag_remark(&log->diag, kernel->where, "note", "%s", kernel->why_not);
}

void log_vectorisation(struct log *log, const struct cpu_slices *slices)
{
    for (unsigned i = 0; i < slices->count; i++) {
        const struct cpu_slice *slice = &slices->items[i];
        if (slices->count > 1)
            log_line(log, "Instruction set %s:", cpu_isa_name(slice->options.isa));
        for (unsigned k = 0; k < slice->report.kernels.count; k++)
            log_kernel_width(log, &slice->report.kernels.items[k]);
    }
}

void log_kernel_info(struct log *log, const struct cpu_slice *slice)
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
    }
}

void log_closing(struct log *log, enum command command, bool succeeded)
{
    bool compiling = command == COMMAND_COMPILE;
    if (succeeded)
        log_line(log, "\n%s succeeded!", compiling ? "Compilation" : "Build");
    else if (compiling)
        log_line(log, "Failed to build program...: -15 (CL_COMPILE_PROGRAM_FAILURE)\n"
                      "Compilation failed!");
    else
        log_line(log, "Failed to build program...: -11 (CL_BUILD_PROGRAM_FAILURE)\nBuild failed!");
}
