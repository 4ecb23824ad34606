/* The life of each object: who made it, how many references the program holds, and its misuse. */
#include "tools/trace/replay.h"

const char *const kind_names[KIND_COUNT] = {
    "platform", "device", "context", "queue",   "buffer", "image",
    "pipe",     "svm",    "sampler", "program", "kernel", "event",
};

static struct object *add(struct replay *replay, enum kind kind, uint64_t address)
{
    struct trace *trace = replay->trace;
    struct object *object = ARENA_NEW(&trace->arena, struct object, 1);

    *object = (struct object){
        .kind = kind,
        .index = trace->objects.count,
        .process = replay->process,
        .label = intern_format(trace, "%s#%u", kind_names[kind], ++trace->kind_counts[kind]),
        .address = address,
        .created = NONE,
        .released = NONE,
        .last_snapshot = NONE,
    };
    LIST_PUSH(&trace->arena, trace->objects, object);
    map_put(&replay->objects, as_key(address), object);
    return object;
}

static struct object *create(struct replay *replay, enum kind kind, uint64_t address)
{
    const struct traced_call *call = &replay->trace->calls.items[replay->call];
    struct object *object = add(replay, kind, address);

    object->created = replay->call;
    object->references = 1;
    object->parent = call->subject;
    if (call->subject && call->function == API_clCloneKernel)
        object->parent = call->subject->parent;
    return object;
}

static bool is_kind(const struct object *object, enum kind kind)
{
    return object->kind == kind ||
           (kind == KIND_BUFFER && (object->kind == KIND_IMAGE || object->kind == KIND_PIPE));
}

/* Platforms and root devices are never created, so they are never released either. */
static bool is_released(const struct object *object)
{
    return object->created != NONE && object->references == 0;
}

void objects_check_use(struct replay *replay, const struct object *object)
{
    struct trace *trace = replay->trace;
    const struct api_function *function = &api_functions[trace->calls.items[replay->call].function];
    bool releases = function->role == API_RELEASE;

    if (!is_released(object) || (!releases && (object->lent || object->called_back)))
        return;
    replay_problem(trace, PROBLEM_USE_AFTER_RELEASE, replay->call,
                   intern_format(trace, "%s %s %s, whose last reference call %d released",
                                 function->name, releases ? "releases" : "uses",
                                 object->label->text, object->released));
}

/* Given a function of the program's, clEnqueueSVMFree leaves the freeing to that. */
static bool frees_svm(const struct traced_call *call)
{
    return call->function == API_clSVMFree ||
           (call->function == API_clEnqueueSVMFree && !call_word(call, 3));
}

struct object *objects_see(struct replay *replay, enum kind kind, uint64_t address)
{
    struct object *object = map_get(&replay->objects, as_key(address));
    bool fits = object && is_kind(object, kind);

    if (replay->sighting == SIGHTING_CREATED) {
        object = create(replay, kind, address);
    } else if (replay->sighting == SIGHTING_USED) {
        /* One that an extension made still has commands to show. */
        if (!object && kind == KIND_QUEUE)
            object = add(replay, kind, address);
        if (fits)
            objects_check_use(replay, object);
        if (fits && kind == KIND_SVM && frees_svm(&replay->trace->calls.items[replay->call]))
            objects_count(replay, object, -1);
    } else if (fits) {
        object->lent |= is_released(object);
    } else {
        object = kind <= KIND_DEVICE ? add(replay, kind, address) : NULL;
    }
    if (!replay->first_seen)
        replay->first_seen = object;
    return object;
}

bool objects_count(struct replay *replay, struct object *object, int change)
{
    if (!object || object->created == NONE || object->references + change < 0)
        return false;
    object->references += change;
    object->lent = false;
    object->released = object->references ? NONE : replay->call;
    return true;
}

static void set_property(struct trace *trace, struct object *object, struct property property)
{
    for (unsigned i = 0; i < object->properties.count; i++) {
        if (object->properties.items[i].name == property.name) {
            object->properties.items[i] = property;
            return;
        }
    }
    LIST_PUSH(&trace->arena, object->properties, property);
}

static const struct string *fact_name(struct replay *replay, enum api_id function, struct fact fact)
{
    const struct api_function *asker = &api_functions[function];

    decode_number(replay, asker->parameters[asker->query_at].type, fact.query);
    if (function == API_clGetProgramBuildInfo) {
        decode_put(replay, " on ");
        decode_number(replay, &api_cl_device_id, fact.detail);
    }
    return decode_finish(replay);
}

void objects_add_fact(struct replay *replay, enum api_id function, struct fact fact,
                      struct piece answer)
{
    struct object *object = map_get(&replay->objects, as_key(fact.handle));

    if (!object)
        return;
    decode_answer(replay, function, fact.query, answer);
    const struct string *value = decode_finish(replay);

    if (function == API_clGetKernelArgInfo) {
        struct kernel_argument *argument = kernels_argument(replay->trace, object, fact.detail);
        if (argument)
            *(fact.query == CL_KERNEL_ARG_NAME ? &argument->name : &argument->type) = value->text;
        return;
    }
    if (fact.query == CL_PLATFORM_NAME || fact.query == CL_DEVICE_NAME ||
        fact.query == CL_KERNEL_FUNCTION_NAME)
        object->name = value;
    /* A device's platform, or a context's first device. */
    if (!object->parent && replay->first_seen && replay->first_seen->kind < object->kind)
        object->parent = replay->first_seen;
    set_property(replay->trace, object,
                 (struct property){fact_name(replay, function, fact), value});
}

static void list_arguments(struct trace *trace, struct object *kernel)
{
    for (unsigned i = 0; i < kernel->arguments.count; i++) {
        const struct kernel_argument *argument = &kernel->arguments.items[i];
        const struct string *name =
            argument->type && argument->name
                ? intern_format(trace, "argument %u: %s %s", i, argument->type, argument->name)
                : intern_format(trace, "argument %u", i);
        LIST_PUSH(
            &trace->arena, kernel->properties,
            (struct property){name, argument->value ? argument->value : intern(trace, "not set")});
    }
}

void objects_finish(struct replay *replay, bool exited)
{
    struct trace *trace = replay->trace;

    for (unsigned i = replay->first_object; i < trace->objects.count; i++) {
        struct object *object = trace->objects.items[i];

        list_arguments(trace, object);
        /* A context may span devices, so it belongs under their platform. */
        while (object->kind == KIND_CONTEXT && object->parent &&
               object->parent->kind == KIND_DEVICE)
            object->parent = object->parent->parent;
        if (exited && object->references > 0)
            replay_problem(
                trace, PROBLEM_LEAK, object->created,
                intern_format(trace, "%s from %s still has %d reference%s at exit",
                              object->label->text,
                              api_functions[trace->calls.items[object->created].function].name,
                              object->references, object->references > 1 ? "s" : ""));
    }
}
