/* What each pointer of an item function was derived from, and may reach. */
#ifndef IOC_CODEGEN_CPU_BOUNDS_EXTENTS_H
#define IOC_CODEGEN_CPU_BOUNDS_EXTENTS_H

#include "codegen-cpu/state.h"
#include "support/map.h"

/* The fields of a struct cpu_extent. */
enum {
    EXTENT_START,
    EXTENT_SIZE,
    EXTENT_NAME,
    EXTENT_FIELDS
};

struct extent {
    LLVMValueRef fields[EXTENT_FIELDS]; /* each a 64-bit integer */
};

struct extents {
    struct cpu_build *build;
    LLVMValueRef item;
    struct map by_pointer;
    LLVMValueRef variables; /* the table for cpu_checker.recall, made on first use */
};

/* Builds the extent where the pointer is defined. It moves the builder, and adds no block. */
const struct extent *cpu_extent_of(struct extents *self, LLVMValueRef pointer);

/* The item function's last parameter. */
LLVMValueRef cpu_checker_of(LLVMValueRef item);

/* Calls the function at `offset` in the struct cpu_checker that is args[0]. */
LLVMValueRef cpu_call_checker(struct cpu_build *build, size_t offset, LLVMTypeRef result,
                              LLVMValueRef *args, unsigned count);

/* The address of a constant copy of `text`, as an integer. */
LLVMValueRef cpu_text_address(struct cpu_build *build, const char *text);

#endif
