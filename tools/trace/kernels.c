/* Kernels' arguments: their values, by the types that the driver reports if it does. */
#include "tools/trace/replay.h"

#include <CL/cl_half.h>
#include <float.h>
#include <inttypes.h>
#include <stdlib.h>

enum {
    MOST_ARGUMENTS = 4096
};

static const struct scalar {
    const char *name;
    size_t size;
    enum {
        SIGNED,
        UNSIGNED,
        REAL
    } form;
} scalars[] = {
    {"char", 1, SIGNED}, {"uchar", 1, UNSIGNED}, {"short", 2, SIGNED}, {"ushort", 2, UNSIGNED},
    {"int", 4, SIGNED},  {"uint", 4, UNSIGNED},  {"long", 8, SIGNED},  {"ulong", 8, UNSIGNED},
    {"half", 2, REAL},   {"float", 4, REAL},     {"double", 8, REAL},
};

struct kernel_argument *kernels_argument(struct trace *trace, struct object *kernel, uint64_t index)
{
    if (!kernel || kernel->kind != KIND_KERNEL || index >= MOST_ARGUMENTS)
        return NULL;
    while (kernel->arguments.count <= index)
        LIST_PUSH(&trace->arena, kernel->arguments, (struct kernel_argument){0});
    return &kernel->arguments.items[index];
}

/* Returns the scalar of a scalar or vector type, or NULL. */
static const struct scalar *scalar_of(const char *type)
{
    for (size_t i = 0; type && i < COUNT_OF(scalars); i++) {
        size_t length = strlen(scalars[i].name);
        if (strncmp(type, scalars[i].name, length) == 0 &&
            type[length + strspn(type + length, "0123456789")] == '\0')
            return &scalars[i];
    }
    return NULL;
}

static double real_value(uint64_t bits, size_t size)
{
    union {
        uint64_t bits;
        float single;
        double wide;
    } real = {bits};

    if (size == sizeof(cl_half))
        return cl_half_to_float(bits);
    return size == sizeof(float) ? real.single : real.wide;
}

/* With enough digits to tell it from its neighbours. */
static void put_real(struct replay *replay, double value, bool is_double)
{
    char text[32];
    for (int digits = is_double ? DBL_DIG : FLT_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        (void)snprintf(text, sizeof text, "%.*g", digits, value);
        if ((is_double ? strtod(text, NULL) : strtof(text, NULL)) == value)
            break;
    }
    decode_put(replay, text);
}

static void put_scalar(struct replay *replay, struct scalar scalar, const char *bytes)
{
    uint64_t bits = api_number(bytes, scalar.size);
    size_t unused = 64 - 8 * scalar.size;

    if (scalar.form == REAL)
        put_real(replay, real_value(bits, scalar.size), scalar.size == sizeof(double));
    else if (scalar.form == SIGNED)
        text_format(&replay->text, "%" PRId64, (int64_t)(bits << unused) >> unused);
    else
        text_format(&replay->text, "%" PRIu64, bits);
}

static void put_vector(struct replay *replay, const char *type, struct piece value)
{
    const struct scalar *scalar = scalar_of(type);
    size_t count = value.size / scalar->size;

    if (count == 4 && type[strlen(type) - 1] == '3')
        count = 3;
    decode_put(replay, count > 1 ? "(" : "");
    for (size_t i = 0; i < count; i++) {
        decode_put(replay, i ? ", " : "");
        put_scalar(replay, *scalar, (const char *)value.bytes + i * scalar->size);
    }
    decode_put(replay, count > 1 ? ")" : "");
}

/* With no type, shows an integer, and also a real if it would be one of a likely size. */
static void put_guess(struct replay *replay, struct piece value)
{
    double real = real_value(api_number(value.bytes, value.size), value.size);
    double magnitude = real < 0 ? -real : real;

    put_scalar(replay, (struct scalar){NULL, value.size, SIGNED}, value.bytes);
    if (value.size >= sizeof(float) && magnitude > 1e-30 && magnitude < 1e30) {
        decode_put(replay, value.size == sizeof(float) ? " or float " : " or double ");
        put_scalar(replay, (struct scalar){NULL, value.size, REAL}, value.bytes);
    }
}

void kernels_decode_value(struct replay *replay, const struct traced_call *call, struct piece value)
{
    const struct object *kernel = call->subject;
    uint64_t index = call_word(call, 1), number = api_number(value.bytes, value.size);
    const char *type =
        kernel && index < kernel->arguments.count ? kernel->arguments.items[index].type : NULL;
    const struct scalar *scalar = scalar_of(type);
    bool may_be_handle = value.size == sizeof(void *);
    const struct object *object =
        may_be_handle && number ? map_get(&replay->objects, as_key(number)) : NULL;

    if (scalar && value.size % scalar->size == 0)
        put_vector(replay, type, value);
    else if (object && object->kind != KIND_SVM)
        decode_put(replay, objects_see(replay, object->kind, number)->label->text);
    else if (may_be_handle && type && strchr(type, '*'))
        decode_number(replay, &api_pointer, number);
    else if (value.size == 1 || value.size == 2 || value.size == 4 || value.size == 8)
        put_guess(replay, value);
    else
        decode_piece(replay, &api_bytes, value, false);
}

/* The object that a call sets an argument to. */
static struct object *object_set_by(struct replay *replay, const struct traced_call *call)
{
    if (call->function == API_clSetKernelArg)
        return call->second;
    uint64_t address = call_word(call, 2);
    struct object *object = address ? map_get(&replay->objects, as_key(address)) : NULL;
    return object && object->kind == KIND_SVM && object->references ? object : NULL;
}

void kernels_follow(struct replay *replay, const struct traced_call *call)
{
    struct trace *trace = replay->trace;

    if (call->function == API_clCloneKernel && call->subject && replay->first_seen)
        for (unsigned i = 0; i < call->subject->arguments.count; i++)
            LIST_PUSH(&trace->arena, replay->first_seen->arguments,
                      call->subject->arguments.items[i]);
    if (call->function != API_clSetKernelArg && call->function != API_clSetKernelArgSVMPointer)
        return;

    struct kernel_argument *argument = kernels_argument(trace, call->subject, call_word(call, 1));
    int last = api_functions[call->function].parameter_count - 1;
    if (!argument)
        return;
    argument->object = object_set_by(replay, call);
    argument->value = call->values[last];
    if (call->function == API_clSetKernelArg && !call_word(call, last))
        argument->value = intern_format(trace, "NULL (%" PRIu64 " bytes)", call_word(call, 2));
}

const struct string *kernels_launch(struct replay *replay, const struct object *kernel)
{
    for (unsigned i = 0; i < kernel->arguments.count; i++) {
        const struct kernel_argument *argument = &kernel->arguments.items[i];

        decode_put(replay, i ? ", " : "");
        if (argument->name)
            text_format(&replay->text, "%s=", argument->name);
        decode_put(replay, argument->value ? argument->value->text : "not set");
        if (argument->object) {
            objects_check_use(replay, argument->object);
            argument->object->use = (struct use){kernel, i};
        }
    }
    return decode_finish(replay);
}
