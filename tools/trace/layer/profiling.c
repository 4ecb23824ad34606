/* Turns on profiling for every queue, and answers the program as if we had not. */
#include "tools/trace/layer/layer.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    MOST_PROPERTIES = 64
};

/* What the program asked for. */
struct request {
    size_t count; /* with the final zero; 0 if it gave no list */
    cl_queue_properties list[MOST_PROPERTIES];
};

/* The queues whose profiling is ours alone. Events outlive the program's hold on a queue, so an
 * entry stays until another queue takes its address. */
static struct table hidden;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* `request` is NULL if there is nothing to hide. */
static void remember(uintptr_t queue, const struct request *request)
{
    struct request *copy = request ? malloc(sizeof *copy) : NULL;
    if (copy)
        *copy = *request;
    pthread_mutex_lock(&lock);
    table_put(&hidden, as_pointer(queue), copy);
    pthread_mutex_unlock(&lock);
}

static const struct request *hidden_request(const void *queue)
{
    pthread_mutex_lock(&lock);
    const struct request *request = table_get(&hidden, queue);
    pthread_mutex_unlock(&lock);
    return request;
}

/* Tries our `properties` if there is a `request` to hide. If those fail, the program's own decide
 * the result. */
static void create(struct call *call, uintptr_t properties, const struct request *request)
{
    if (request) {
        call->args[2] = properties;
        layer_forward(call);
        call->args[2] = call->given[2];
    }
    if (!call->result) {
        request = NULL;
        layer_forward(call);
    }
    if (call->result)
        remember(call->result, request);
}

void profiling_create_queue(struct call *call)
{
    bool asked = call->given[2] & CL_QUEUE_PROFILING_ENABLE;
    create(call, call->given[2] | CL_QUEUE_PROFILING_ENABLE, asked ? NULL : &(struct request){0});
}

/* Returns false for a list that is too long or cannot be read. */
static bool read_request(const cl_queue_properties *list, struct request *request)
{
    size_t readable = readable_size(list, sizeof request->list) / sizeof *list;
    for (size_t end = 0; end < readable; end += 2) {
        if (list[end] == 0) {
            request->count = end + 1;
            memcpy(request->list, list, request->count * sizeof *list);
            return true;
        }
    }
    return !list;
}

void profiling_create_queue_with_properties(struct call *call)
{
    struct request request = {0};
    cl_queue_properties ours[MOST_PROPERTIES + 2] = {0};
    bool understood = read_request(as_pointer(call->given[2]), &request);
    size_t at = 0;

    memcpy(ours, request.list, sizeof request.list);
    while (ours[at] && ours[at] != CL_QUEUE_PROPERTIES)
        at += 2;
    bool hide = understood && !(ours[at + 1] & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE));
    ours[at] = CL_QUEUE_PROPERTIES;
    ours[at + 1] |= CL_QUEUE_PROFILING_ENABLE;
    create(call, (uintptr_t)ours, hide ? &request : NULL);
}

void profiling_set_queue_property(struct call *call)
{
    cl_command_queue_properties *before = as_pointer(call->args[3]);

    layer_forward(call);
    if (call->status != CL_SUCCESS || !hidden_request(as_pointer(call->args[0])))
        return;
    if (before)
        *before &= ~(cl_command_queue_properties)CL_QUEUE_PROFILING_ENABLE;
    if (call->args[1] & CL_QUEUE_PROFILING_ENABLE)
        remember(call->args[0], NULL);
}

static void set_status(struct call *call, cl_int status)
{
    call->status = status;
    call->result = (uintptr_t)status;
}

static void answer_with_request(struct call *call, const struct request *request)
{
    size_t size = request->count * sizeof *request->list, ignored;
    void *answer = as_pointer(call->args[3]);
    size_t *answer_size = as_pointer(call->args[4]);

    /* A driver from before OpenCL 3.0 refuses the query. */
    set_status(call, driver.clGetCommandQueueInfo(as_pointer(call->args[0]),
                                                  CL_QUEUE_PROPERTIES_ARRAY, 0, NULL, &ignored));
    if (call->status == CL_SUCCESS && answer && call->args[2] < size)
        set_status(call, CL_INVALID_VALUE);
    if (call->status != CL_SUCCESS)
        return;
    if (answer)
        memcpy(answer, request->list, size);
    if (answer_size)
        *answer_size = size;
}

void profiling_get_queue_info(struct call *call)
{
    const struct request *request = hidden_request(as_pointer(call->args[0]));
    cl_command_queue_properties *answer = as_pointer(call->args[3]);

    if (request && call->args[1] == CL_QUEUE_PROPERTIES_ARRAY) {
        answer_with_request(call, request);
        return;
    }
    layer_forward(call);
    if (request && call->status == CL_SUCCESS && call->args[1] == CL_QUEUE_PROPERTIES && answer)
        *answer &= ~(cl_command_queue_properties)CL_QUEUE_PROFILING_ENABLE;
}

void profiling_get_times(struct call *call)
{
    cl_command_queue queue = NULL;

    driver.clGetEventInfo(as_pointer(call->args[0]), CL_EVENT_COMMAND_QUEUE,
                          sizeof(cl_command_queue), (void *)&queue, NULL);
    if (hidden_request(queue))
        set_status(call, CL_PROFILING_INFO_NOT_AVAILABLE);
    else
        layer_forward(call);
}

void profiling_after_fork(void)
{
    pthread_mutex_init(&lock, NULL);
}
