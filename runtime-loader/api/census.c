#include "runtime-loader/api/census.h"

#include "runtime-loader/system/drivers.h"

static _Thread_local const void *expected_frame;

void census_expect(struct caller asker_of_platforms)
{
    expected_frame = asker_of_platforms.frame;
}

bool census_is_counting(struct caller counter, cl_device_type type)
{
    bool is_counting = counter.frame == expected_frame && is_in_icd_loader(counter.code);
    if (!is_counting || type == CL_DEVICE_TYPE_ALL) /* the last of its questions */
        expected_frame = NULL;
    return is_counting;
}
