/* What finishes the stand-ins of enqueue.c. */
#ifndef IOC_PORTABLE_SPIRV_ENQUEUE_H
#define IOC_PORTABLE_SPIRV_ENQUEUE_H

#include "portable/spirv/writer.h"

spirv_fitter spirv_fit_enqueue, spirv_fit_marker, spirv_fit_query, spirv_fit_range;

#endif
