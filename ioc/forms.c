#include "ioc/forms.h"

static bool is_for_nvidia(const struct slice *slice)
{
    return slice->target->kind == TARGET_GPU && slice->target->vendor == &gpu_nvidia;
}

/* Only NVIDIA's hardware has timed them, so any other target has them only on request. */
enum forms_place forms_place_of(const struct slice *slice, const struct gpu_wishes *wishes,
                                bool is_bare)
{
    const struct build_options *options = slice->program->options;
    if (slice->target->kind == TARGET_CPU || wishes->wants_none || !options->optimise ||
        options->debug_info || !(is_for_nvidia(slice) || wishes->forms.count))
        return FORMS_NOWHERE;
    return is_bare || wishes->wants_bare ? FORMS_IN_KERNELS : FORMS_IN_SLICE;
}

struct gpu_forms_job forms_job(struct slice *slice, const struct gpu_wishes *wishes,
                               ir_knowns known)
{
    return (struct gpu_forms_job){wishes, slice->program->options, is_for_nvidia(slice),
                                  &slice->arena, known};
}
