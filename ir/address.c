#include "ir/address.h"

#include "support/map.h"

void ir_add_gep_offset(struct arena *arena, LLVMValueRef gep, struct ir_offset *offset)
{
    LLVMTargetDataRef layout = ir_layout(LLVMGetBasicBlockParent(LLVMGetInstructionParent(gep)));
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    uint64_t constant = (uint64_t)offset->constant;
    for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
        LLVMValueRef index = LLVMGetOperand(gep, i);
        int64_t known = 0;
        bool is_known = ir_constant_int(index, &known);
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            constant += LLVMOffsetOfElement(layout, type, (unsigned)known);
            type = LLVMStructGetTypeAtIndex(type, (unsigned)known);
            continue;
        }
        if (i > 1)
            type = LLVMGetElementType(type);
        uint64_t size = LLVMABISizeOfType(layout, type);
        if (is_known)
            constant += (uint64_t)known * size;
        else
            LIST_PUSH(arena, offset->terms, (struct ir_term){index, (int64_t)size});
    }
    offset->constant = (int64_t)constant;
}

static void add_once(struct arena *arena, struct map *seen, ir_values *list, LLVMValueRef value)
{
    if (map_get(seen, value))
        return;
    map_put(seen, value, value);
    LIST_PUSH(arena, *list, value);
}

LLVMValueRef ir_underlying_pointer(struct arena *arena, LLVMValueRef pointer)
{
    while (LLVMIsAGetElementPtrInst(pointer))
        pointer = LLVMGetOperand(pointer, 0);
    if (!LLVMIsAPHINode(pointer) && !LLVMIsASelectInst(pointer))
        return pointer;

    struct map seen = {.arena = arena};
    ir_values sources = {0};
    LLVMValueRef root = NULL;
    add_once(arena, &seen, &sources, pointer);
    for (unsigned i = 0; i < sources.count; i++) {
        LLVMValueRef value = sources.items[i];
        if (LLVMIsAGetElementPtrInst(value)) {
            add_once(arena, &seen, &sources, LLVMGetOperand(value, 0));
        } else if (LLVMIsAPHINode(value) || LLVMIsASelectInst(value)) {
            for (int k = LLVMIsASelectInst(value) ? 1 : 0; k < LLVMGetNumOperands(value); k++)
                add_once(arena, &seen, &sources, LLVMGetOperand(value, k));
        } else if (!LLVMIsUndef(value)) {
            if (root)
                return NULL;
            root = value;
        }
    }
    return root;
}

static bool derives(LLVMValueRef user)
{
    return LLVMIsAGetElementPtrInst(user) || LLVMIsAPHINode(user) || LLVMIsASelectInst(user);
}

ir_values ir_derived_pointers(struct arena *arena, LLVMValueRef pointer)
{
    struct map seen = {.arena = arena};
    ir_values derived = {0};
    add_once(arena, &seen, &derived, pointer);
    for (unsigned i = 0; i < derived.count; i++) {
        IR_EACH_USE (use, derived.items[i]) {
            LLVMValueRef user = LLVMGetUser(use);
            if (derives(user))
                add_once(arena, &seen, &derived, user);
        }
    }
    return derived;
}

static bool keeps_to_itself(LLVMValueRef user, LLVMValueRef pointer)
{
    if (!ir_address_of(user))
        return derives(user) || LLVMIsAICmpInst(user) || LLVMIsAMemIntrinsic(user) ||
               ir_is_hint(user);
    unsigned uses = 0;
    for (int i = 0; i < LLVMGetNumOperands(user); i++)
        uses += LLVMGetOperand(user, i) == pointer;
    return uses == 1 && ir_address_of(user) == pointer;
}

bool ir_escapes(LLVMValueRef pointer)
{
    IR_EACH_USE (use, pointer)
        if (!keeps_to_itself(LLVMGetUser(use), pointer))
            return true;
    return false;
}
