/* The little that the runtime must know of SPIR and SPIR-V. */
#ifndef IOC_RUNTIME_SOURCE_FORMS_H
#define IOC_RUNTIME_SOURCE_FORMS_H

#include "runtime-loader/base/bytes.h"

#include <stdint.h>

bool form_is_bitcode(const struct bytes *file);

/* Checks the header and that the instructions fill the file, no more. */
bool form_is_spirv(const struct bytes *file);

/* The bytes of a specialisation constant, or zero if this SPIR-V module has no such constant. */
size_t form_constant_size(const struct bytes *file, uint32_t spec_id);

#endif
