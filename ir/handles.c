#include "ir/handles.h"

#include <llvm-c/Core.h>
#include <string.h>

static const struct ir_image images[] = {
    {"image1d", "ocl_image1d", 0, false, false},
    {"image1d_array", "ocl_image1darray", 0, false, true},
    {"image1d_buffer", "ocl_image1dbuffer", 5, false, false},
    {"image2d", "ocl_image2d", 1, false, false},
    {"image2d_array", "ocl_image2darray", 1, false, true},
    {"image2d_depth", "ocl_image2ddepth", 1, true, false},
    {"image2d_array_depth", "ocl_image2darraydepth", 1, true, true},
    {"image3d", "ocl_image3d", 2, false, false},
};

static const char *const access_suffixes[] = {
    [IR_READ_ONLY] = "_ro", [IR_WRITE_ONLY] = "_wo", [IR_READ_WRITE] = "_rw"};

/* The integer parameters of an image type, which are the operands of SPIR-V's OpTypeImage. */
enum {
    DIMENSION,
    DEPTH,
    ARRAYED,
    MULTISAMPLED,
    SAMPLED,
    FORMAT,
    ACCESS,
    PARAMETER_COUNT
};

LLVMTypeRef ir_sampler_type(LLVMContextRef context)
{
    return LLVMTargetExtTypeInContext(context, "spirv.Sampler", NULL, 0, NULL, 0);
}

LLVMTypeRef ir_event_type(LLVMContextRef context)
{
    return LLVMTargetExtTypeInContext(context, "spirv.Event", NULL, 0, NULL, 0);
}

LLVMTypeRef ir_image_type(LLVMContextRef context, const struct ir_image *image,
                          enum ir_access access)
{
    LLVMTypeRef element = LLVMVoidTypeInContext(context);
    unsigned parameters[PARAMETER_COUNT] = {[DIMENSION] = image->dimension,
                                            [DEPTH] = image->is_depth,
                                            [ARRAYED] = image->is_array,
                                            [ACCESS] = access};
    return LLVMTargetExtTypeInContext(context, "spirv.Image", &element, 1, parameters,
                                      PARAMETER_COUNT);
}

const struct ir_image *ir_image_of_type(LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) != LLVMTargetExtTypeKind ||
        LLVMGetTargetExtTypeNumIntParams(type) != PARAMETER_COUNT ||
        ir_image_access(type) > IR_READ_WRITE)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(images); i++)
        if (ir_image_type(LLVMGetTypeContext(type), &images[i], ir_image_access(type)) == type)
            return &images[i];
    return NULL;
}

static bool is_suffix(const char *text)
{
    for (size_t i = 0; i < COUNT_OF(access_suffixes); i++)
        if (strncmp(text, access_suffixes[i], strlen(access_suffixes[i])) == 0)
            text += strlen(access_suffixes[i]);
    return !*text || strcmp(text, "_t") == 0;
}

const struct ir_image *ir_image_of_name(const char *name)
{
    const char *bare = strncmp(name, "ocl_", strlen("ocl_")) == 0 ? name + strlen("ocl_") : name;
    for (size_t i = 0; i < COUNT_OF(images); i++) {
        size_t length = strlen(images[i].name);
        if (strcmp(name, images[i].spir_name) == 0 ||
            (strncmp(bare, images[i].name, length) == 0 && is_suffix(bare + length)))
            return &images[i];
    }
    return NULL;
}

enum ir_access ir_image_access(LLVMTypeRef image_type)
{
    return LLVMGetTargetExtTypeIntParam(image_type, ACCESS);
}

const char *ir_image_mangled_name(struct arena *arena, LLVMTypeRef image_type)
{
    return arena_format(arena, "ocl_%s%s", ir_image_of_type(image_type)->name,
                        access_suffixes[ir_image_access(image_type)]);
}
