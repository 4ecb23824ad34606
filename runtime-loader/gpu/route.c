#include "runtime-loader/gpu/route.h"

#include "runtime-loader/core/memory.h"
#include "runtime-loader/core/queue.h"
#include "runtime-loader/gpu/replicas.h"

/* A driver copies between an image and a buffer only if the rows there have no gaps. */
static bool has_rows_in_buffer(cl_mem memory)
{
    return memory_is_image(memory) && memory_is_buffer(memory_root(memory)) &&
           memory->image.extent[1] > 1;
}

/* Whether the host should make a copy that was put on a GPU's queue. */
static bool suits_host(const struct command *command, const struct gpu_link *link)
{
    const struct copy *copy = command->details;
    if (!command->use_count || has_rows_in_buffer(copy->to.buffer) ||
        has_rows_in_buffer(copy->from.buffer))
        return true;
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
    /* An image's colour has been packed into a pixel already. */
    bool host_fills = command->kind == COMMAND_FILL &&
                      (!command->use_count || memory_is_image(command->uses[0].buffer));
    if (!link->gpu || host_fills || command->kind == COMMAND_CALL ||
        (command->kind == COMMAND_COPY && suits_host(command, link)))
        command->on_host = true;

    for (cl_uint i = 0; i < command->use_count && command->kind != COMMAND_LAUNCH; i++)
        command->on_host |= memory_root(command->uses[i].buffer)->is_svm;

    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; i < command->use_count && status == CL_SUCCESS; i++)
        status = replicas_acquire(&command->uses[i], command->on_host ? NULL : link);
    return status;
}
