#include "ioc/build.h"

#include "container/cpu_abi.h"
#include "ioc/depfile.h"
#include "ioc/thread.h"
#include "ir/builtins.h"
#include "ir/check.h"
#include "ir/debug_files.h"
#include "ir/serialise.h"

#include <llvm-c/Core.h>
#include <stdlib.h>

struct build {
    const struct request *request;
    const struct frontend_input *input;
    const struct frontend_device *device;
    struct arena *arena;
    struct log *log;
    struct diag *diag;
    struct build_result *result;

    struct build_options options;
    LLVMContextRef context;
    LLVMModuleRef module; /* portable IR */
    struct cpu_slices slices;
    bool ok;
};

static bool wants(const struct build *build, enum product product)
{
    return build->request->paths[product] != NULL;
}

static bool needs_machine_code(const struct build *build)
{
    return build->request->command == COMMAND_BUILD || wants(build, PRODUCT_ASM);
}

/* An object may leave its calls for a later link to resolve. */
static bool must_be_complete(const struct build *build)
{
    return needs_machine_code(build) || !(wants(build, PRODUCT_IR) || wants(build, PRODUCT_LLVM));
}

static bool check_program(struct build *build)
{
    const struct frontend_device *device = build->device;
    struct ir_features features = {device->name, device->has_images, device->has_printf};
    bool ok = ir_check_features(build->module, &features, build->diag);
    ok &= ir_check_recursion(build->module, build->diag);
    if (must_be_complete(build))
        ok &= ir_check_undefined(build->module, build->diag);
    /* The back end does this as it goes. */
    if (ok && must_be_complete(build) && !needs_machine_code(build))
        ok = ir_link_builtins(build->module, build->diag) &&
             ir_check_undefined_overloads(build->module, build->diag);
    return ok;
}

static bool compile_source(struct build *build)
{
    if (!frontend_parse_options(build->request->build_options, build->arena, &build->options,
                                build->diag))
        return false;
    log_line(build->log, "Compilation started");
    build->diag->sources = &build->result->files.sources;
    build->module = frontend_compile(build->input, &build->options, build->device, build->context,
                                     build->arena, &build->result->files, build->diag);
    bool ok = build->module && check_program(build);
    log_line(build->log, "Compilation %s", ok ? "done" : "failed");
    return ok;
}

static bool build_for_device(struct build *build)
{
    if (!needs_machine_code(build))
        return true;
    /* One source file leaves nothing to link, but readers of Intel's log expect the lines. */
    log_line(build->log, "Linking started\nLinking done\nDevice build started");
    bool ok = cpu_slices_build(build->module, build->request, &build->options, &build->slices,
                               build->diag);
    log_line(build->log, "Device build %s", ok ? "done" : "failed");
    if (!ok)
        return false;
    log_vectorisation(build->log, &build->slices);
    log_line(build->log, "Done.");
    log_kernel_info(build->log, &build->slices.items[build->slices.count - 1]);
    return true;
}

static bool write_container(struct build *build, const struct container *container)
{
    size_t size;
    void *bytes = container_write(container, &size);
    if (!bytes) {
        diag_error(build->diag, NOWHERE, "out of memory for the program binary");
        return false;
    }
    text_append(&build->result->products[PRODUCT_IR], bytes, size);
    free(bytes);
    return true;
}

static bool make_executable(struct build *build)
{
    struct container_slice slices[CPU_ISA_COUNT];
    for (unsigned i = 0; i < build->slices.count; i++) {
        const struct cpu_slice *slice = &build->slices.items[i];
        slices[i] = (struct container_slice){.kind = CONTAINER_SLICE_CPU,
                                             .abi_version = CPU_ABI_VERSION,
                                             .target = cpu_isa_name(slice->options.isa),
                                             .kernels = slice->kernels.items,
                                             .kernel_count = slice->kernels.count,
                                             .code = slice->code.bytes,
                                             .code_size = slice->code.length};
    }
    return write_container(build,
                           &(struct container){CONTAINER_EXECUTABLE, slices, build->slices.count});
}

static bool make_object(struct build *build)
{
    if (!build->options.debug_info)
        ir_drop_debug_folders(build->module);
    struct text bitcode = {0};
    ir_write_bitcode(build->module, &bitcode);
    ir_kernels kernels = ir_describe_kernels(build->module, build->arena);
    struct container_slice slice = {.kind = CONTAINER_SLICE_LLVM,
                                    .target = "spir64",
                                    .kernels = kernels.items,
                                    .kernel_count = kernels.count,
                                    .code = bitcode.bytes,
                                    .code_size = bitcode.length};
    bool ok = write_container(build, &(struct container){CONTAINER_OBJECT, &slice, 1});
    text_free(&bitcode);
    return ok;
}

static bool make_binary(struct build *build)
{
    if (!wants(build, PRODUCT_IR))
        return true;
    return build->request->command == COMMAND_BUILD ? make_executable(build) : make_object(build);
}

static void add_section(struct text *file, char comment, const struct cpu_slice *slice,
                        const struct text *contents)
{
    text_format(file, "%s%c Instruction set: %s\n", file->length ? "\n" : "", comment,
                cpu_isa_name(slice->options.isa));
    text_append(file, contents->bytes, contents->length);
}

static bool make_listings(struct build *build)
{
    struct text *products = build->result->products;
    bool compiling = build->request->command == COMMAND_COMPILE;
    if (compiling && wants(build, PRODUCT_LLVM))
        ir_write_text(build->module, build->options.debug_info, &products[PRODUCT_LLVM]);
    for (unsigned i = 0; i < build->slices.count; i++) {
        const struct cpu_slice *slice = &build->slices.items[i];
        add_section(&products[PRODUCT_ASM], '#', slice, &slice->listing);
        if (!compiling)
            add_section(&products[PRODUCT_LLVM], ';', slice, &slice->llvm);
    }
    return true;
}

static bool make_depfile(struct build *build)
{
    return !wants(build, PRODUCT_DEPFILE) ||
           depfile_format(build->request, &build->result->files,
                          &build->result->products[PRODUCT_DEPFILE], build->diag);
}

static bool (*const pipeline[])(struct build *) = {
    compile_source, build_for_device, make_binary, make_listings, make_depfile,
};

static void *run_pipeline(void *argument)
{
    struct build *build = argument;
    build->context = LLVMContextCreate();
    build->ok = true;
    for (size_t i = 0; build->ok && i < COUNT_OF(pipeline); i++)
        build->ok = pipeline[i](build);
    cpu_slices_free(&build->slices);
    if (build->module)
        LLVMDisposeModule(build->module);
    LLVMContextDispose(build->context);
    return NULL;
}

bool build_run(const struct request *request, const struct frontend_input *input,
               struct arena *arena, struct log *log, struct build_result *result)
{
    struct build build = {.request = request,
                          .input = input,
                          .device = &frontend_cpu,
                          .arena = arena,
                          .log = log,
                          .diag = &log->diag,
                          .result = result};
    struct thread thread;
    thread_start(&thread, run_pipeline, &build);
    thread_join(&thread);
    return build.ok;
}

void build_result_free(struct build_result *result)
{
    for (size_t i = 0; i < PRODUCT_COUNT; i++)
        text_free(&result->products[i]);
}
