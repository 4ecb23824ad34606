#include "runtime-loader/cpu/arguments.h"

#include "container/cpu_abi.h"
#include "runtime-loader/core/svm.h"

#include <string.h>

static size_t align_up(size_t size)
{
    return (size + CPU_ALIGNMENT - 1) / CPU_ALIGNMENT * CPU_ALIGNMENT;
}

static uint64_t word_of(const struct argument *argument)
{
    cl_mem memory = argument->buffer;
    if (argument->kind == CONTAINER_ARG_IMAGE)
        return (uintptr_t)&memory->image.descriptor;
    if (argument->kind == CONTAINER_ARG_QUEUE)
        return (uintptr_t)argument->queue;
    return (memory ? (uintptr_t)memory->data : 0) + argument->word;
}

size_t cpu_arguments_size(const struct container_kernel *info)
{
    size_t end = 0;
    for (uint32_t i = 0; i < info->arg_count; i++)
        end = cpu_arg_offset(end, info->args[i].size) + info->args[i].size;
    return end;
}

size_t cpu_arguments_pack(const struct container_kernel *info, const struct argument *arguments,
                          char *block)
{
    size_t end = 0, local_end = align_up(info->local_size);
    for (uint32_t i = 0; i < info->arg_count; i++) {
        const struct argument *argument = &arguments[i];
        size_t size = info->args[i].size, offset = cpu_arg_offset(end, size);
        end = offset + size;
        if (info->args[i].kind == CONTAINER_ARG_VALUE) {
            memcpy(block + offset, argument->value, size);
            continue;
        }
        uint64_t word = word_of(argument);
        if (info->args[i].kind == CONTAINER_ARG_LOCAL) {
            word = local_end;
            local_end += align_up(argument->size);
        }
        memcpy(block + offset, &word, sizeof word);
    }
    return local_end;
}

uint64_t cpu_arguments_largest_buffer(const struct container_kernel *info,
                                      const struct argument *arguments)
{
    /* Any bytes that the kernel reads may be a pointer into shared virtual memory. */
    uint64_t largest = svm_size_bound();
    for (uint32_t i = 0; i < info->arg_count; i++) {
        if (arguments[i].may_be_bare && !arguments[i].buffer && arguments[i].word)
            return UINT64_MAX;
        if (arguments[i].buffer && arguments[i].buffer->size > largest)
            largest = arguments[i].buffer->size;
        if (arguments[i].buffer && 4 * arguments[i].word > largest)
            largest = 4 * arguments[i].word;
    }
    return largest;
}

/* A bare pointer has no known bounds. */
static bool may_overlap(const struct argument *one, const struct argument *other)
{
    if (!one->buffer || !other->buffer)
        return (one->buffer || one->word) && (other->buffer || other->word);
    uintptr_t distance = (uintptr_t)other->buffer->data - (uintptr_t)one->buffer->data;
    return distance < one->buffer->size || -distance < other->buffer->size;
}

bool cpu_arguments_are_apart(const struct container_kernel *info, const struct argument *arguments,
                             uint64_t chosen)
{
    for (; chosen; chosen &= chosen - 1) {
        uint32_t one = (uint32_t)__builtin_ctzll(chosen);
        for (uint32_t i = 0; i < info->arg_count; i++) {
            uint32_t kind = info->args[i].kind;
            bool is_pointer = kind == CONTAINER_ARG_GLOBAL || kind == CONTAINER_ARG_CONSTANT ||
                              kind == CONTAINER_ARG_PIPE;
            if (one >= info->arg_count ||
                (is_pointer && i != one && may_overlap(&arguments[one], &arguments[i])))
                return false;
        }
    }
    return true;
}
