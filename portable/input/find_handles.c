/* Find the images, samplers and events of a module in which they are pointers and integers.
 *
 * LLVM has forgotten what each pointer pointed to by the time we see it. But kernels' metadata and
 * built-ins' names still say, and from there the types spread along calls, phis and selects.
 */
#include "ir/describe.h"
#include "ir/features.h"
#include "ir/handles.h"
#include "ir/mangle.h"
#include "ir/metadata.h"
#include "portable/input/reader.h"

#include <fnmatch.h>
#include <string.h>

struct search {
    struct input_reader *reader;
    struct map types;
    bool changed;
    /* SPIR 1.2's get_image_width, for one, takes an image of either access. */
    bool guess_access;
};

static bool ends_with(const char *text, const char *suffix)
{
    return strlen(text) >= strlen(suffix) && !strcmp(text + strlen(text) - strlen(suffix), suffix);
}

LLVMTypeRef input_handle_type(LLVMContextRef context, const struct ir_signature *signature,
                              unsigned index)
{
    const struct ir_parameter *parameter = &signature->parameters.items[index];
    const char *name = parameter->name;
    if (!name || parameter->is_pointer || strncmp(name, "ocl_", strlen("ocl_")) != 0)
        return NULL;
    if (strcmp(name, "ocl_sampler") == 0)
        return ir_sampler_type(context);
    if (strcmp(name, "ocl_event") == 0)
        return ir_event_type(context);
    enum ir_access access = IR_READ_ONLY;
    if (ends_with(name, "_rw"))
        access = IR_READ_WRITE;
    else if (ends_with(name, "_wo") || strstr(signature->name, "write_image"))
        access = IR_WRITE_ONLY;
    return ir_image_of_name(name) ? ir_image_type(context, ir_image_of_name(name), access) : NULL;
}

/* A function stands for its result. */
static LLVMTypeRef present_type(LLVMValueRef value)
{
    return LLVMIsAFunction(value) ? LLVMGetReturnType(LLVMGlobalGetValueType(value))
                                  : LLVMTypeOf(value);
}

static void assign(struct search *s, LLVMValueRef value, LLVMTypeRef type)
{
    if (!type || (LLVMIsAConstant(value) && !LLVMIsAFunction(value)) || map_get(&s->types, value))
        return;
    LLVMContextRef context = s->reader->context;
    LLVMTypeRef present = present_type(value);
    if (LLVMGetTypeKind(present) == LLVMPointerTypeKind ||
        (present == LLVMInt32TypeInContext(context) && type == ir_sampler_type(context))) {
        map_put(&s->types, value, type);
        s->changed = true;
    }
}

static void join(struct search *s, LLVMValueRef a, LLVMValueRef b)
{
    assign(s, a, map_get(&s->types, b));
    assign(s, b, map_get(&s->types, a));
}

static void seed_kernel(struct search *s, LLVMValueRef kernel)
{
    struct arena *arena = s->reader->arena;
    LLVMValueRef names = ir_function_metadata(kernel, "kernel_arg_base_type");
    names = names ? names : ir_function_metadata(kernel, "kernel_arg_type");
    LLVMValueRef accesses = ir_function_metadata(kernel, "kernel_arg_access_qual");
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++) {
        const char *name = ir_metadata_text(arena, names, i);
        const char *word = ir_metadata_text(arena, accesses, i);
        enum ir_access access = strcmp(word, "write_only") == 0 ? IR_WRITE_ONLY : IR_READ_ONLY;
        access = strcmp(word, "read_write") == 0 ? IR_READ_WRITE : access;
        if (strcmp(name, "sampler_t") == 0)
            assign(s, LLVMGetParam(kernel, i), ir_sampler_type(s->reader->context));
        else if (ir_image_of_name(name))
            assign(s, LLVMGetParam(kernel, i),
                   ir_image_type(s->reader->context, ir_image_of_name(name), access));
    }
}

bool input_is_pipe_query(const char *name)
{
    return strncmp(name, "__get_pipe_", strlen("__get_pipe_")) == 0;
}

static LLVMTypeRef plain_handle(const struct search *s, const char *name)
{
    return name ? LLVMTargetExtTypeInContext(s->reader->context, name, NULL, 0, NULL, 0) : NULL;
}

static LLVMTypeRef pipe_type(const struct search *s, bool writes)
{
    unsigned access = writes ? IR_WRITE_ONLY : IR_READ_ONLY;
    return LLVMTargetExtTypeInContext(s->reader->context, "spirv.Pipe", NULL, 0, &access, 1);
}

static void seed_pipe_or_queue_builtin(struct search *s, LLVMValueRef function)
{
    static const char queue[] = "spirv.Queue", event[] = "spirv.DeviceEvent",
                      reservation[] = "spirv.ReserveId";
    /* The first that matches counts. */
    static const struct {
        const char *pattern, *result, *parameters[2];
    } places[] = {
        {"__*reserve_*_pipe", reservation, {NULL}}, {"__*commit_*_pipe", NULL, {NULL, reservation}},
        {"__*_pipe_4", NULL, {NULL, reservation}},  {"is_valid_reserve_id", NULL, {reservation}},
        {"get_default_queue", queue, {NULL}},       {"*enqueue_*", NULL, {queue}},
        {"create_user_event", event, {NULL}},       {"*_event*", NULL, {event}},
    };
    const char *name = ir_unmangled_name(s->reader->arena, ir_name(function));
    if (strstr(name, "_pipe") && !input_is_pipe_query(name) && LLVMCountParams(function))
        assign(s, LLVMGetParam(function, 0), pipe_type(s, strstr(name, "write")));
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        if (fnmatch(places[i].pattern, name, 0) != 0)
            continue;
        assign(s, function, plain_handle(s, places[i].result));
        for (unsigned k = 0; k < 2 && k < LLVMCountParams(function); k++)
            assign(s, LLVMGetParam(function, k), plain_handle(s, places[i].parameters[k]));
        return;
    }
}

static void seed_pipes_and_queues(struct search *s, LLVMValueRef function)
{
    if (ir_is_of_pipes_or_enqueue(function))
        seed_pipe_or_queue_builtin(s, function);
    for (unsigned i = 0; ir_is_kernel(function) && i < LLVMCountParams(function); i++) {
        struct container_arg arg = ir_describe_arg(function, i, s->reader->arena);
        if (arg.kind == CONTAINER_ARG_QUEUE)
            assign(s, LLVMGetParam(function, i), plain_handle(s, "spirv.Queue"));
        if (arg.kind == CONTAINER_ARG_PIPE)
            assign(s, LLVMGetParam(function, i),
                   pipe_type(s, arg.access == CONTAINER_ACCESS_WRITE));
    }
}

static void visit_overloaded_call(struct search *s, LLVMValueRef call,
                                  const struct ir_signature *signature)
{
    LLVMContextRef context = s->reader->context;
    if (strncmp(signature->name, "async_work_group_", strlen("async_work_group_")) == 0)
        assign(s, call, ir_event_type(context));
    for (unsigned i = 0; i < signature->parameters.count; i++) {
        LLVMTypeRef type = input_handle_type(context, signature, i);
        if (type &&
            (s->guess_access || !ir_image_of_type(type) || ir_image_access(type) != IR_READ_ONLY))
            assign(s, LLVMGetOperand(call, i), type);
    }
}

static void visit_call(struct search *s, LLVMValueRef call, LLVMValueRef callee)
{
    struct ir_signature signature;
    if (strcmp(ir_name(callee), IR_SAMPLER_INITIALISER) == 0)
        assign(s, callee, ir_sampler_type(s->reader->context));
    if (input_signature(s->reader->arena, callee, &signature) &&
        !(s->reader->retypes_pipes_and_queues && ir_is_of_pipes_or_enqueue(callee))) {
        visit_overloaded_call(s, call, &signature);
        /* One built-in may become several, so its calls say nothing about each other. */
        if (LLVMIsDeclaration(callee))
            return;
    }
    if (input_is_pipe_query(ir_name(callee)))
        return;
    join(s, call, callee);
    for (unsigned i = 0; i < LLVMCountParams(callee); i++)
        join(s, LLVMGetOperand(call, i), LLVMGetParam(callee, i));
}

static void visit(struct search *s, LLVMValueRef function, LLVMValueRef instruction)
{
    unsigned count = (unsigned)LLVMGetNumOperands(instruction);
    switch (ir_opcode(instruction)) {
    case LLVMCall:
        if (LLVMIsAFunction(LLVMGetCalledValue(instruction)) && !ir_calls(instruction, "llvm."))
            visit_call(s, instruction, LLVMGetCalledValue(instruction));
        break;
    case LLVMRet:
        if (count)
            join(s, function, LLVMGetOperand(instruction, 0));
        break;
    case LLVMPHI:
    case LLVMSelect:
    case LLVMFreeze:
        for (unsigned i = ir_opcode(instruction) == LLVMSelect; i < count; i++)
            join(s, instruction, LLVMGetOperand(instruction, i));
        break;
    default:
        break;
    }
}

static void spread(struct search *s)
{
    do {
        s->changed = false;
        IR_EACH_FUNCTION (function, s->reader->module)
            IR_EACH_BLOCK (block, function)
                IR_EACH_INSTRUCTION (instruction, block)
                    visit(s, function, instruction);
    } while (s->changed);
}

struct map input_find_handles(struct input_reader *reader)
{
    struct search s = {.reader = reader, .types = {.arena = reader->arena}};
    IR_EACH_FUNCTION (function, reader->module) {
        if (ir_is_kernel(function))
            seed_kernel(&s, function);
        if (reader->retypes_pipes_and_queues)
            seed_pipes_and_queues(&s, function);
    }
    spread(&s);
    s.guess_access = true;
    spread(&s);
    return s.types;
}
