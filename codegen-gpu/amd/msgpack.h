/* Reading MessagePack, the format of a code object's metadata. A value is the bytes from its start
 * on. Each function returns false if they are damaged, or hold another kind of value. */
#ifndef IOC_CODEGEN_GPU_AMD_MSGPACK_H
#define IOC_CODEGEN_GPU_AMD_MSGPACK_H

#include "codegen-gpu/amd/bytes.h"

bool msgpack_is_true(struct amd_bytes value);
bool msgpack_unsigned(struct amd_bytes value, uint64_t *result);
bool msgpack_string(struct amd_bytes value, struct amd_bytes *result);
bool msgpack_array(struct amd_bytes value, uint64_t *count, struct amd_bytes *first);
/* Also returns false if the map lacks the key. */
bool msgpack_find(struct amd_bytes map, const char *key, struct amd_bytes *value);
/* Moves on to the value that comes next. */
bool msgpack_skip(struct amd_bytes *value);

#endif
