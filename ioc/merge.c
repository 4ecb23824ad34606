#include "ioc/merge.h"

#include "codegen-gpu/vendors.h"
#include "ioc/binary.h"
#include "ioc/pack/contents.h"

#include <string.h>

struct merger {
    struct arena *arena;
    struct diag *diag;
    enum container_binary_type type;
    stored_slices slices;
};

static void add_slice(struct merger *merger, const struct input *input,
                      struct container_slice slice)
{
    for (unsigned i = 0; i < merger->slices.count; i++) {
        const struct container_slice *old = &merger->slices.items[i];
        if (old->kind != slice.kind || strcmp(old->target, slice.target) != 0)
            continue;
        if (old->code_size != slice.code_size ||
            memcmp(old->code, slice.code, slice.code_size) != 0)
            diag_error(merger->diag, NOWHERE,
                       "'%s' has other code for %s than an earlier input has", input->name,
                       slice.target);
        return;
    }
    LIST_PUSH(merger->arena, merger->slices, slice);
}

/* Its driver will describe its kernels, as it does for the file alone. */
static void add_gpu_code(struct merger *merger, const struct input *input)
{
    struct container_slice slice = {.code = input->file.bytes, .code_size = input->file.length};
    enum container_slice_kind kind;
    const struct gpu_vendor *vendor = gpu_recognise(slice.code, slice.code_size, &kind);
    struct gpu_result code = {0};
    slice.kind = kind;
    if (vendor->inspect(slice.code, slice.code_size,
                        &(struct gpu_job){.arena = merger->arena, .diag = merger->diag},
                        &slice.target, &code))
        add_slice(merger, input, slice);
    gpu_result_free(&code);
}

static void add_input(struct merger *merger, const struct input *input)
{
    enum container_binary_type type =
        input->container ? input->container->binary_type : CONTAINER_EXECUTABLE;
    if (!input->container && input->kind != INPUT_GPU_CODE)
        diag_error(merger->diag, NOWHERE, "'%s' is %s, so it cannot be merged with built programs",
                   input->name, input->kind == INPUT_PACK ? "a pack" : "not built");
    else if (merger->slices.count && type != merger->type)
        diag_error(merger->diag, NOWHERE,
                   "'%s' cannot be merged: executables, objects and libraries do not mix",
                   input->name);
    else if (!input->container)
        add_gpu_code(merger, input);
    for (uint32_t i = 0;
         input->container && !merger->diag->errors && i < input->container->slice_count; i++)
        add_slice(merger, input, input->container->slices[i]);
    merger->type = type;
}

static void merge_packs(const struct input *inputs, unsigned count, struct arena *arena,
                        struct text *file, struct diag *diag)
{
    packed_programs programs = {0};
    for (const struct input *input = inputs; input < inputs + count; input++) {
        const char *problem = packed_read(&input->file, arena, &programs);
        if (problem)
            diag_error(diag, NOWHERE, "cannot merge '%s' into a pack: %s", input->name, problem);
    }
    packed_write(programs, arena, file);
}

bool merge_run(const struct request *request, const struct input *inputs, struct result *result,
               struct diag *diag)
{
    struct text file = {0};
    struct merger merger = {result->arena, diag, .type = CONTAINER_EXECUTABLE};
    if (inputs->kind == INPUT_PACK) {
        merge_packs(inputs, request->inputs.count, result->arena, &file, diag);
    } else {
        for (unsigned i = 0; i < request->inputs.count; i++)
            add_input(&merger, &inputs[i]);
        binary_write_container(merger.type, merger.slices, &file, diag);
    }
    result_take_binary(result, request, &file);
    return !diag->errors;
}

bool merge_extract(const struct request *request, const struct input *input, struct result *result,
                   struct diag *diag)
{
    const struct container *container = input->container;
    stored_slices slices = {0};
    for (unsigned t = 0; t < request->targets.list.count; t++) {
        const char *wanted = request->targets.list.items[t].name, *others = "";
        unsigned count = slices.count;
        for (const struct container_slice *slice = container->slices;
             slice < container->slices + container->slice_count; slice++) {
            if (strcmp(slice->target, wanted) == 0)
                LIST_PUSH(result->arena, slices, *slice);
            else if (slice == container->slices || strcmp(slice->target, slice[-1].target) != 0)
                others = arena_format(result->arena, "%s %s", others, slice->target);
        }
        if (slices.count == count)
            diag_error(diag, NOWHERE, "'%s' has no code for %s, only for:%s", input->name, wanted,
                       others);
    }
    struct text file = {0};
    bool is_bare = request->targets.list.count == 1 &&
                   request->targets.list.items->kind != TARGET_CPU && !request->force_container;
    if (is_bare && slices.count)
        text_append(&file, slices.items->code, slices.items->code_size);
    else
        binary_write_container(CONTAINER_EXECUTABLE, slices, &file, diag);
    result_take_binary(result, request, &file);
    return !diag->errors;
}
