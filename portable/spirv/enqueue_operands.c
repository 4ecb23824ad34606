/* Give the instructions of device-side enqueue their operands, after LLVM's back end.
 *
 * The specification has a range and the sizes of `local` arguments as values. The Khronos
 * translator, which drivers read SPIR-V with, takes only pointers to them, so that is what we give.
 *
 * A call's first operand is its function, so its arguments count from 1.
 */
#include "portable/spirv/enqueue.h"

#include "portable/spirv/values.h"

#include <string.h>

enum {
    DIMENSIONS = 3
};

static uint32_t integer_type(struct spirv_binary *binary, unsigned bits)
{
    return spirv_type(binary, SpvOpTypeInt, SPIRV_WORDS(bits, 0));
}

static uint32_t size_type(struct spirv_binary *binary)
{
    const struct spirv_instruction *model = binary->sections[SPIRV_ENTRIES].items[0];
    return integer_type(binary, model->operands.items[0] == SpvAddressingModelPhysical32 ? 32 : 64);
}

static uint32_t number(struct spirv_binary *binary, uint32_t value)
{
    uint32_t type = integer_type(binary, 32);
    for (unsigned i = 0; i < binary->sections[SPIRV_GLOBALS].count; i++) {
        const struct spirv_instruction *other = binary->sections[SPIRV_GLOBALS].items[i];
        if (other->op == SpvOpConstant && other->type == type && other->operands.items[0] == value)
            return other->id;
    }
    return spirv_constant(binary, type, value);
}

static uint32_t null_of(struct spirv_binary *binary, uint32_t type)
{
    return spirv_add_value(binary, SPIRV_GLOBALS, SpvOpConstantNull, type, NULL, 0)->id;
}

static uint32_t sizes_type(struct spirv_binary *binary, unsigned count)
{
    uint32_t element = size_type(binary), length = number(binary, count);
    return spirv_type(binary, SpvOpTypeArray, SPIRV_WORDS(element, length));
}

static uint32_t range_type(struct spirv_binary *binary)
{
    uint32_t count = integer_type(binary, 32), sizes = sizes_type(binary, DIMENSIONS);
    return spirv_type(binary, SpvOpTypeStruct, SPIRV_WORDS(count, sizes, sizes, sizes));
}

static bool is_pointer(const struct spirv_binary *binary, uint32_t value)
{
    return spirv_type_of(binary, value)->op == SpvOpTypePointer;
}

static void point_to(struct spirv_binary *binary, uint32_t *pointer, uint32_t pointee)
{
    *pointer = spirv_cast_pointer(binary, *pointer, pointee);
}

/* The wait list, and then the place for the command's own event. */
static void point_to_events(struct spirv_binary *binary, uint32_t pointers[2])
{
    uint32_t event = spirv_type(binary, SpvOpTypeDeviceEvent, NULL, 0);
    uint32_t type =
        spirv_type(binary, SpvOpTypePointer, SPIRV_WORDS(SpvStorageClassGeneric, event));
    for (unsigned i = 0; i < 2; i++)
        pointers[i] = is_pointer(binary, pointers[i])
                          ? spirv_cast_pointer(binary, pointers[i], event)
                          : null_of(binary, type);
}

/* The kernel, and then its record. */
static void name_block(struct spirv_binary *binary, const char *kernel, uint32_t operands[2])
{
    for (unsigned i = 0; i < binary->sections[SPIRV_ENTRIES].count; i++) {
        const struct spirv_instruction *entry = binary->sections[SPIRV_ENTRIES].items[i];
        if (entry->op == SpvOpEntryPoint && strcmp(spirv_string(entry, 2), kernel) == 0)
            operands[0] = entry->operands.items[1];
    }
    point_to(binary, &operands[1], integer_type(binary, 8));
}

void spirv_fit_enqueue(struct spirv_binary *binary, const struct spirv_operation *operation,
                       struct spirv_instruction *call)
{
    point_to(binary, &call->operands.items[3], range_type(binary));
    point_to_events(binary, &call->operands.items[5]);
    name_block(binary, operation->kernel, &call->operands.items[7]);
    if (!operation->count)
        return;
    uint32_t sizes = call->operands.items[--call->operands.count];
    point_to(binary, &sizes, size_type(binary));
    for (unsigned i = 0; i < operation->count; i++) {
        uint32_t type = spirv_definition(binary, sizes)->type, index = number(binary, i);
        uint32_t place = spirv_emit(binary, SpvOpPtrAccessChain, type, SPIRV_WORDS(sizes, index));
        LIST_PUSH(binary->arena, call->operands, place);
    }
}

void spirv_fit_marker(struct spirv_binary *binary, const struct spirv_operation *operation,
                      struct spirv_instruction *call)
{
    (void)operation;
    point_to_events(binary, &call->operands.items[3]);
}

void spirv_fit_query(struct spirv_binary *binary, const struct spirv_operation *operation,
                     struct spirv_instruction *call)
{
    unsigned kernel = call->operands.count - 4;
    if (kernel > 1)
        point_to(binary, &call->operands.items[1], range_type(binary));
    name_block(binary, operation->kernel, &call->operands.items[kernel]);
}

/* Leaves the call as a store of the range. */
void spirv_fit_range(struct spirv_binary *binary, const struct spirv_operation *operation,
                     struct spirv_instruction *call)
{
    uint32_t *parts = &call->operands.items[2], type = range_type(binary);
    for (unsigned i = 0; operation->count > 1 && i < 3; i++) {
        uint32_t array = sizes_type(binary, operation->count);
        point_to(binary, &parts[i], array);
        parts[i] = is_pointer(binary, parts[i]) ? spirv_emit(binary, SpvOpLoad, array, &parts[i], 1)
                                                : null_of(binary, array);
    }
    parts[0] = spirv_emit(binary, SpvOpBuildNDRange, type, parts, 3);
    point_to(binary, &call->operands.items[1], type);
    call->operands.count = 3;
}
