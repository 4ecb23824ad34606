#include "ioc/binary.h"

#include "container/cpu_abi.h"

#include <stdlib.h>
#include <string.h>

static const uint32_t slice_kinds[] = {
    [TARGET_CPU] = CONTAINER_SLICE_CPU,
    [TARGET_SPIRV] = CONTAINER_SLICE_SPIRV,
    [TARGET_SPIR] = CONTAINER_SLICE_SPIR,
};

static struct container_slice store(enum container_slice_kind kind, const char *target,
                                    ir_kernels kernels, const struct text *code)
{
    return (struct container_slice){.kind = kind,
                                    .abi_version =
                                        kind == CONTAINER_SLICE_CPU ? CPU_ABI_VERSION : 0,
                                    .target = target,
                                    .kernels = kernels.items,
                                    .kernel_count = kernels.count,
                                    .code = code->bytes,
                                    .code_size = code->length};
}

bool binary_write_container(enum container_binary_type type, stored_slices slices,
                            struct text *file, struct diag *diag)
{
    size_t size;
    void *bytes = container_write(&(struct container){type, slices.items, slices.count}, &size);
    if (!bytes) {
        diag_error(diag, NOWHERE, "out of memory for the program binary");
        return false;
    }
    text_append(file, bytes, size);
    free(bytes);
    return true;
}

static void store_codes(const struct slice *slice, struct arena *arena, stored_slices *stored)
{
    const struct target *target = slice->target;
    unsigned first = stored->count;
    if (target->kind != TARGET_GPU)
        LIST_PUSH(arena, *stored,
                  store(slice_kinds[target->kind], target->name, slice->kernels, &slice->code));
    for (unsigned i = 0; i < slice->gpu.code_count; i++) {
        const struct gpu_code *code = &slice->gpu.codes[i];
        LIST_PUSH(arena, *stored, store(code->kind, target->name, slice->kernels, &code->bytes));
    }
    while (first < stored->count)
        stored->items[first++].variable_size = slice->variable_size;
}

static void store_forms(const struct slice *forms, struct arena *arena, stored_slices *stored,
                        struct diag *diag)
{
    stored_slices codes = {0};
    struct text inner = {0};
    store_codes(forms, arena, &codes);
    if (!binary_write_container(CONTAINER_EXECUTABLE, codes, &inner, diag))
        return;
    LIST_PUSH(arena, *stored,
              (struct container_slice){CONTAINER_SLICE_FORMS, CONTAINER_FORMS_VERSION,
                                       forms->target->name,
                                       .code = arena_strndup(arena, inner.bytes, inner.length),
                                       .code_size = inner.length});
    text_free(&inner);
}

bool binary_write_executable(const struct slice *slices, unsigned count, bool force_container,
                             struct text *file, struct diag *diag)
{
    if (slices_are_bare(slices, count, force_container)) {
        const struct text *code = &slices->gpu.codes[0].bytes;
        text_append(file, code->bytes, code->length);
        return true;
    }
    struct arena arena = {0};
    stored_slices stored = {0};
    for (const struct slice *slice = slices; slice < slices + count; slice++) {
        store_codes(slice, &arena, &stored);
        if (slice->forms && slice->forms->ok)
            store_forms(slice->forms, &arena, &stored, diag);
    }
    bool ok = binary_write_container(CONTAINER_EXECUTABLE, stored, file, diag) && !diag->errors;
    arena_free(&arena);
    return ok;
}

bool binary_write_object(struct programs *programs, unsigned count, struct text *file)
{
    stored_slices stored = {0};
    for (unsigned i = 0; i < count; i++) {
        struct program *program = programs->list.items[i];
        program_make_object(program);
        LIST_PUSH(programs->arena, stored,
                  store(CONTAINER_SLICE_LLVM, program->name,
                        ir_describe_kernels(program->module, programs->arena), &program->bitcode));
    }
    return binary_write_container(programs->options->create_library ? CONTAINER_LIBRARY
                                                                    : CONTAINER_OBJECT,
                                  stored, file, programs->diag);
}
