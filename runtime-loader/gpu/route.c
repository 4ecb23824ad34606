#include "runtime-loader/gpu/route.h"

#include "runtime-loader/core/memory.h"
#include "runtime-loader/core/queue.h"
#include "runtime-loader/gpu/replicas.h"

/* Whether the host should make a copy that was put on a GPU's queue. */
static bool suits_host(const struct command *command, const struct gpu_link *link)
{
    const struct copy *copy = command->details;
    if (!copy->to.buffer) {
        const struct use *source = &command->uses[0];
        return replicas_are_current(source, NULL) || !replicas_are_current(source, link);
    }
    /* To the driver, two sub-buffers are one buffer, which may not have two pitches. */
    return copy->from.buffer && memory_root(copy->from.buffer) == memory_root(copy->to.buffer) &&
           (copy->region[1] > 1 || copy->region[2] > 1) &&
           (copy->to.row_pitch != copy->from.row_pitch ||
            copy->to.slice_pitch != copy->from.slice_pitch);
}

cl_int gpu_route(struct command *command)
{
    const struct gpu_link *link = gpu_link_of(command->queue);
    if (!link->gpu || (command->kind == COMMAND_COPY && suits_host(command, link)))
        command->on_host = true;

    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; i < command->use_count && status == CL_SUCCESS; i++)
        status = replicas_acquire(&command->uses[i], command->on_host ? NULL : link);
    return status;
}
