/* Tell LLVM which memory cannot overlap. To it, all is one on a CPU.
 *
 * Global, local and private memory are apart, and so is each `local` variable or argument from the
 * others. A buffer is apart from the others if it is `restrict`, or the runtime has checked that.
 * A sum in a global record can then stay in a register while a loop reads other memory.
 */
#include "codegen-cpu/lower/lower.h"
#include "ir/address.h"
#include "ir/metadata.h"

#include <string.h>

enum space {
    PRIVATE,
    BUFFERS,
    LOCAL,
    SPACES
};

enum {
    MOST_OBJECTS = 64 /* each lists all the others */
};

/* A variable or argument. The first of each space stands for memory that may be any of them. */
struct object {
    LLVMValueRef pointer;
    enum space space;
    bool is_apart;
    LLVMMetadataRef scope;
    LLVMValueRef own, others; /* lists of scopes */
};

struct scoper {
    struct cpu_build *build;
    const struct cpu_form *form;
    struct object objects[MOST_OBJECTS];
    unsigned count;
};

static LLVMMetadataRef named_node(LLVMContextRef context, const char *name, LLVMMetadataRef domain)
{
    LLVMMetadataRef fields[] = {LLVMMDStringInContext2(context, name, strlen(name)), domain};
    return LLVMMDNodeInContext2(context, fields, domain ? 2 : 1);
}

/* One buffer may be passed both as `constant` and as `global`. */
static enum space space_of(LLVMValueRef pointer)
{
    static const enum space spaces[] = {
        [IR_PRIVATE] = PRIVATE, [IR_GLOBAL] = BUFFERS, [IR_CONSTANT] = BUFFERS, [IR_LOCAL] = LOCAL};
    unsigned number = LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
    return number < COUNT_OF(spaces) ? spaces[number] : SPACES;
}

static struct object *object_of(struct scoper *self, LLVMValueRef address)
{
    enum space space = space_of(address);
    LLVMValueRef pointer = ir_underlying_pointer(self->build->scratch, address);
    while (LLVMIsAConstantExpr(pointer) && LLVMGetConstOpcode(pointer) == LLVMGetElementPtr)
        pointer = LLVMGetOperand(pointer, 0);
    for (unsigned i = SPACES; i < self->count; i++)
        if (self->objects[i].pointer == pointer)
            return &self->objects[i];

    const struct cpu_argument *argument = cpu_argument_of(self->form, pointer);
    bool is_object = argument || (space == LOCAL && LLVMIsAGlobalVariable(pointer));
    if (!is_object || space == PRIVATE || self->count == MOST_OBJECTS)
        return &self->objects[space];
    /* A buffer's name is its place, so that it holds when accesses are marked a second time. */
    const char *name = argument ? arena_format(self->build->scratch, "argument %td",
                                               argument - self->form->kernel->arguments.items)
                                : arena_format(self->build->scratch, "variable %u", self->count);
    LLVMContextRef context = self->build->context;
    self->objects[self->count] =
        (struct object){pointer, space, space == LOCAL || cpu_is_apart(argument),
                        .scope = named_node(context, name, named_node(context, "objects", NULL))};
    return &self->objects[self->count++];
}

static void list_scopes(const struct scoper *self, struct object *object)
{
    LLVMContextRef context = self->build->context;
    LLVMMetadataRef own[] = {self->objects[object->space].scope, object->scope},
                    others[MOST_OBJECTS];
    unsigned count = 0;
    for (const struct object *other = self->objects; other < self->objects + self->count; other++)
        if (other->pointer ? object->pointer && other != object && other->space == object->space &&
                                 (object->is_apart || other->is_apart)
                           : other->space != object->space)
            others[count++] = other->scope;
    object->own =
        LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, own, object->pointer ? 2 : 1));
    object->others = LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, others, count));
}

static void mark(struct cpu_build *build, const struct cpu_form *form, bool only_buffers)
{
    static const char *const names[SPACES] = {"private", "global", "local"};
    struct scoper self = {build, form, .count = SPACES};
    LLVMMetadataRef domain = named_node(build->context, "address spaces", NULL);
    for (unsigned i = 0; i < SPACES; i++)
        self.objects[i] =
            (struct object){.space = i, .scope = named_node(build->context, names[i], domain)};

    ir_values all = ir_instructions(build->scratch, form->item);
    const struct object **objects = ARENA_NEW(build->scratch, const struct object *, all.count);
    for (unsigned i = 0; i < all.count; i++) {
        LLVMValueRef address =
            ir_is_plain_access(all.items[i]) ? ir_address_of(all.items[i]) : NULL;
        if (address && (only_buffers ? space_of(address) == BUFFERS : space_of(address) != SPACES))
            objects[i] = object_of(&self, address);
    }
    for (unsigned i = 0; i < self.count; i++)
        list_scopes(&self, &self.objects[i]);
    for (unsigned i = 0; i < all.count; i++) {
        if (only_buffers && !objects[i])
            continue;
        ir_set_metadata(all.items[i], "alias.scope", objects[i] ? objects[i]->own : NULL);
        ir_set_metadata(all.items[i], "noalias", objects[i] ? objects[i]->others : NULL);
    }
}

void cpu_mark_scopes(struct cpu_build *build, struct cpu_form *form)
{
    mark(build, form, false);
}

void cpu_mark_scopes_of_buffers(struct cpu_build *build, struct cpu_form *form)
{
    mark(build, form, true);
}
