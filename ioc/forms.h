/* When a slice gets forms of its kernels. */
#ifndef IOC_IOC_FORMS_H
#define IOC_IOC_FORMS_H

#include "codegen-gpu/forms/forms.h"
#include "ioc/slices.h"

enum forms_place {
    FORMS_NOWHERE,
    FORMS_IN_KERNELS, /* of a bare binary */
    FORMS_IN_SLICE
};

enum forms_place forms_place_of(const struct slice *slice, const struct gpu_wishes *wishes,
                                bool is_bare);
struct gpu_forms_job forms_job(struct slice *slice, const struct gpu_wishes *wishes,
                               ir_knowns known);

#endif
