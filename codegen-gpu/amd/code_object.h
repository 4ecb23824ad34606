/* Reading an HSA code object: an ELF shared object with a note that describes its kernels. */
#ifndef IOC_CODEGEN_GPU_AMD_CODE_OBJECT_H
#define IOC_CODEGEN_GPU_AMD_CODE_OBJECT_H

#include "codegen-gpu/amd/bytes.h"
#include "container/container.h"
#include "support/arena.h"
#include "support/diag.h"

struct amd_kernel {
    const char *name;
    uint64_t address;
    struct amd_bytes code; /* within the file */
    unsigned vector_registers, scalar_registers;
    unsigned vector_spills, scalar_spills; /* in registers */
    unsigned local_size, private_size;
    unsigned wavefront_size, max_group_size;
    LIST(struct container_arg) args; /* without the hidden ones */
};

struct amd_code_object {
    const char *arch;
    LIST(struct amd_kernel) kernels;
};

/* Looks at the header alone. */
bool amd_is_code_object(struct amd_bytes file);

/* Takes any bytes. The names are in `arena`. Returns false after reporting. */
bool amd_read_code_object(struct amd_bytes file, struct arena *arena,
                          struct amd_code_object *object, struct diag *diag);

#endif
