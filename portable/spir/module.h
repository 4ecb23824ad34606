/* A module in LLVM 3.2's IR, which LLVM itself can no longer hold, because pointers have types.
 *
 * convert/ makes one from portable IR. bitcode/ and text.c write it out. All of it lives in
 * one arena.
 */
#ifndef IOC_PORTABLE_SPIR_MODULE_H
#define IOC_PORTABLE_SPIR_MODULE_H

#include "ir/llvm_helpers.h"

/* The values are the codes of the type table's records. */
enum spir_type_kind {
    SPIR_VOID = 2,
    SPIR_FLOAT = 3,
    SPIR_DOUBLE = 4,
    SPIR_OPAQUE = 6,
    SPIR_INTEGER = 7,
    SPIR_POINTER = 8,
    SPIR_HALF = 10,
    SPIR_ARRAY = 11,
    SPIR_VECTOR = 12,
    SPIR_METADATA = 16,
    SPIR_UNNAMED_STRUCT = 18,
    SPIR_STRUCT = 20,
    SPIR_FUNCTION = 21
};

typedef LIST(struct spir_type *) spir_types;

struct spir_type {
    enum spir_type_kind kind;
    uint64_t number; /* bits, length or address space; or whether packed or variadic */
    const char *name;
    spir_types parts; /* the element, the fields, or the result and then the parameters */

    unsigned id; /* greater than those of its parts */
    const char *text;
    struct spir_type *pointers[IR_LOCAL + 1];
};

/* Bits of an attribute mask, which also has an alignment in bytes at SPIR_ALIGNMENT_SHIFT. */
struct spir_attribute_name {
    const char *name;
    uint64_t bit;
};

enum {
    SPIR_SRET = 1 << 4,
    SPIR_NOUNWIND = 1 << 5,
    SPIR_BYVAL = 1 << 7,
    SPIR_READNONE = 1 << 9,
    SPIR_READONLY = 1 << 10,
    SPIR_ALIGNMENT_SHIFT = 16,
    SPIR_ALIGNMENT_MASK = 0xffff
};

/* Ends with a null name. */
extern const struct spir_attribute_name spir_attribute_names[];

/* Of a function or a call. */
struct spir_attributes {
    uint64_t function;
    uint64_t *masks; /* for the result and then each parameter */
    unsigned count;
    unsigned id; /* from 1 */
};

enum spir_value_kind {
    SPIR_GLOBAL,
    SPIR_PARAMETER,
    SPIR_BLOCK,       /* `operands` are its instructions */
    SPIR_INSTRUCTION, /* `operands` are in the order of its text, with a call's function first */
    SPIR_NULL,
    SPIR_UNDEF,
    SPIR_SCALAR,     /* numbers[0] has the bits; an integer's are sign-extended */
    SPIR_DATA,       /* `numbers` has the bits of each element */
    SPIR_AGGREGATE,  /* `operands` are the elements */
    SPIR_EXPRESSION, /* a constant with the fields of an instruction */
};

enum {
    SPIR_NO_UNSIGNED_WRAP = 1 << 0,
    SPIR_NO_SIGNED_WRAP = 1 << 1,
    SPIR_EXACT = 1 << 2,
    SPIR_IN_BOUNDS = 1 << 3,
    SPIR_VOLATILE = 1 << 4
};

typedef LIST(struct spir_value *) spir_values;

struct spir_value {
    enum spir_value_kind kind;
    struct spir_type *type;
    const char *name; /* may be NULL, but not for a global */
    spir_values operands;
    LIST(uint64_t) numbers; /* of an instruction: its predicate, indices or cases */
    unsigned opcode;        /* an LLVMOpcode, or 0 */
    unsigned flags, alignment;
    LLVMCallConv convention;            /* of a function */
    struct spir_attributes *attributes; /* may be NULL */
    unsigned id;                        /* for each writer to set */
};

/* The values are those of the bitcode. */
enum spir_linkage {
    SPIR_EXTERNAL = 0,
    SPIR_INTERNAL = 3,
    SPIR_PRIVATE = 9,
    SPIR_AVAILABLE_EXTERNALLY = 12
};

/* A variable or a function. */
struct spir_global {
    struct spir_value value;
    enum spir_linkage linkage;
    bool is_constant, has_unnamed_address;
    struct spir_value *initialiser;
    spir_values parameters;
    spir_values blocks; /* in an order in which only a phi uses a later value */
};

typedef LIST(struct spir_global *) spir_globals;
typedef LIST(struct spir_metadata *) spir_metadata_list;

/* A string, a value, or else a node. */
struct spir_metadata {
    const char *string;
    struct spir_value *value;
    spir_metadata_list operands;
    unsigned id; /* unless it is a value */
};

struct spir_named_metadata {
    const char *name;
    spir_metadata_list nodes;
};

struct spir_module {
    struct arena *arena;
    const char *triple, *layout;
    spir_types types;
    struct spir_type *metadata_type;
    LIST(struct spir_attributes *) attributes;
    spir_globals variables, functions;
    spir_values constants; /* each after its operands */
    spir_metadata_list metadata;
    LIST(struct spir_named_metadata) named_metadata;
};

/* What the two forms call an instruction. `code` is the operation within a shared record. */
struct spir_operation {
    LLVMOpcode opcode;
    const char *name;
    enum {
        SPIR_BINARY,
        SPIR_CAST,
        SPIR_OTHER
    } group;
    unsigned code;
};

/* Returns NULL if SPIR 1.2 lacks the instruction. */
const struct spir_operation *spir_operation(LLVMOpcode opcode);

/* Returns the module's one type that is like `model`, of which the first four fields are set. */
struct spir_type *spir_type(struct spir_module *module, struct spir_type model);
struct spir_type *spir_integer_type(struct spir_module *module, unsigned bits);
struct spir_type *spir_pointer_type(struct spir_module *module, struct spir_type *pointee,
                                    unsigned space);

/* Returns the module's one copy of `model`, or NULL if it has no attribute. */
struct spir_attributes *spir_attributes(struct spir_module *module, struct spir_attributes model);

/* `sigil` and `name`, in quotes if the text form needs them. */
const char *spir_identifier(struct arena *arena, char sigil, const char *name);
void spir_append_quoted(struct text *text, const char *bytes, size_t length);

void spir_write_bitcode(struct spir_module *module, struct text *result);
void spir_write_text(struct spir_module *module, struct text *result);

#endif
