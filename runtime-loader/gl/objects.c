#include "runtime-loader/gl/objects.h"

static const struct format {
    unsigned internal, layout, type;
    cl_image_format own;
} formats[] = {
    {GL_R8, GL_RED, GL_UNSIGNED_BYTE, {CL_R, CL_UNORM_INT8}},
    {GL_R16, GL_RED, GL_UNSIGNED_SHORT, {CL_R, CL_UNORM_INT16}},
    {GL_R8_SNORM, GL_RED, GL_BYTE, {CL_R, CL_SNORM_INT8}},
    {GL_R16_SNORM, GL_RED, GL_SHORT, {CL_R, CL_SNORM_INT16}},
    {GL_R16F, GL_RED, GL_HALF_FLOAT, {CL_R, CL_HALF_FLOAT}},
    {GL_R32F, GL_RED, GL_FLOAT, {CL_R, CL_FLOAT}},
    {GL_R8I, GL_RED_INTEGER, GL_BYTE, {CL_R, CL_SIGNED_INT8}},
    {GL_R16I, GL_RED_INTEGER, GL_SHORT, {CL_R, CL_SIGNED_INT16}},
    {GL_R32I, GL_RED_INTEGER, GL_INT, {CL_R, CL_SIGNED_INT32}},
    {GL_R8UI, GL_RED_INTEGER, GL_UNSIGNED_BYTE, {CL_R, CL_UNSIGNED_INT8}},
    {GL_R16UI, GL_RED_INTEGER, GL_UNSIGNED_SHORT, {CL_R, CL_UNSIGNED_INT16}},
    {GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, {CL_R, CL_UNSIGNED_INT32}},
    {GL_RG8, GL_RG, GL_UNSIGNED_BYTE, {CL_RG, CL_UNORM_INT8}},
    {GL_RG16, GL_RG, GL_UNSIGNED_SHORT, {CL_RG, CL_UNORM_INT16}},
    {GL_RG8_SNORM, GL_RG, GL_BYTE, {CL_RG, CL_SNORM_INT8}},
    {GL_RG16_SNORM, GL_RG, GL_SHORT, {CL_RG, CL_SNORM_INT16}},
    {GL_RG16F, GL_RG, GL_HALF_FLOAT, {CL_RG, CL_HALF_FLOAT}},
    {GL_RG32F, GL_RG, GL_FLOAT, {CL_RG, CL_FLOAT}},
    {GL_RG8I, GL_RG_INTEGER, GL_BYTE, {CL_RG, CL_SIGNED_INT8}},
    {GL_RG16I, GL_RG_INTEGER, GL_SHORT, {CL_RG, CL_SIGNED_INT16}},
    {GL_RG32I, GL_RG_INTEGER, GL_INT, {CL_RG, CL_SIGNED_INT32}},
    {GL_RG8UI, GL_RG_INTEGER, GL_UNSIGNED_BYTE, {CL_RG, CL_UNSIGNED_INT8}},
    {GL_RG16UI, GL_RG_INTEGER, GL_UNSIGNED_SHORT, {CL_RG, CL_UNSIGNED_INT16}},
    {GL_RG32UI, GL_RG_INTEGER, GL_UNSIGNED_INT, {CL_RG, CL_UNSIGNED_INT32}},
    {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, {CL_RGBA, CL_UNORM_INT8}},
    {GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT, {CL_RGBA, CL_UNORM_INT16}},
    {GL_RGBA8_SNORM, GL_RGBA, GL_BYTE, {CL_RGBA, CL_SNORM_INT8}},
    {GL_RGBA16_SNORM, GL_RGBA, GL_SHORT, {CL_RGBA, CL_SNORM_INT16}},
    {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT, {CL_RGBA, CL_HALF_FLOAT}},
    {GL_RGBA32F, GL_RGBA, GL_FLOAT, {CL_RGBA, CL_FLOAT}},
    {GL_RGBA8I, GL_RGBA_INTEGER, GL_BYTE, {CL_RGBA, CL_SIGNED_INT8}},
    {GL_RGBA16I, GL_RGBA_INTEGER, GL_SHORT, {CL_RGBA, CL_SIGNED_INT16}},
    {GL_RGBA32I, GL_RGBA_INTEGER, GL_INT, {CL_RGBA, CL_SIGNED_INT32}},
    {GL_RGBA8UI, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE, {CL_RGBA, CL_UNSIGNED_INT8}},
    {GL_RGBA16UI, GL_RGBA_INTEGER, GL_UNSIGNED_SHORT, {CL_RGBA, CL_UNSIGNED_INT16}},
    {GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT, {CL_RGBA, CL_UNSIGNED_INT32}},
    {GL_RGBA, GL_RGBA, GL_UNSIGNED_BYTE, {CL_RGBA, CL_UNORM_INT8}},
    {GL_BGRA, GL_BGRA, GL_UNSIGNED_BYTE, {CL_BGRA, CL_UNORM_INT8}},
    {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE, {CL_sRGBA, CL_UNORM_INT8}},
    {0},
};

static const struct target {
    unsigned name, dimensions; /* as OpenGL counts them, with the layers */
    cl_gl_object_type kind;
    cl_mem_object_type type;
} targets[] = {
    {GL_ARRAY_BUFFER, 0, CL_GL_OBJECT_BUFFER, CL_MEM_OBJECT_BUFFER},
    {GL_RENDERBUFFER, 2, CL_GL_OBJECT_RENDERBUFFER, CL_MEM_OBJECT_IMAGE2D},
    {GL_TEXTURE_1D, 1, CL_GL_OBJECT_TEXTURE1D, CL_MEM_OBJECT_IMAGE1D},
    {GL_TEXTURE_1D_ARRAY, 2, CL_GL_OBJECT_TEXTURE1D_ARRAY, CL_MEM_OBJECT_IMAGE1D_ARRAY},
    {GL_TEXTURE_BUFFER, 1, CL_GL_OBJECT_TEXTURE_BUFFER, CL_MEM_OBJECT_IMAGE1D_BUFFER},
    {GL_TEXTURE_2D, 2, CL_GL_OBJECT_TEXTURE2D, CL_MEM_OBJECT_IMAGE2D},
    {GL_TEXTURE_RECTANGLE, 2, CL_GL_OBJECT_TEXTURE2D, CL_MEM_OBJECT_IMAGE2D},
    {GL_TEXTURE_CUBE_MAP, 2, CL_GL_OBJECT_TEXTURE2D, CL_MEM_OBJECT_IMAGE2D},
    {GL_TEXTURE_2D_ARRAY, 3, CL_GL_OBJECT_TEXTURE2D_ARRAY, CL_MEM_OBJECT_IMAGE2D_ARRAY},
    {GL_TEXTURE_3D, 3, CL_GL_OBJECT_TEXTURE3D, CL_MEM_OBJECT_IMAGE3D},
    {0},
};

/* Each returns the last row, of zeros, if there is no other. */

static const struct format *find_format(unsigned internal)
{
    const struct format *format = formats;
    while (format->internal && format->internal != internal)
        format++;
    return format;
}

static const struct target *find_target(unsigned name)
{
    bool is_face = name >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && name <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
    const struct target *target = targets;
    while (target->name && (target->name == GL_TEXTURE_CUBE_MAP ? !is_face : target->name != name))
        target++;
    return target;
}

static bool has_failed(const struct gl *gl)
{
    bool failed = false;
    for (int i = 0; i < 8 && gl->GetError(); i++) /* a context that is lost never runs out */
        failed = true;
    return failed;
}

/* To bind a name that was deleted would make a new object. */
static bool bind(const struct gl *gl, const struct gl_object *object)
{
    if (object->target == GL_ARRAY_BUFFER && gl->IsBuffer(object->name))
        gl->BindBuffer(GL_ARRAY_BUFFER, object->name);
    else if (object->target == GL_RENDERBUFFER && gl->IsRenderbuffer(object->name))
        gl->BindRenderbuffer(GL_RENDERBUFFER, object->name);
    else if (object->target != GL_ARRAY_BUFFER && object->target != GL_RENDERBUFFER &&
             gl->IsTexture(object->name))
        gl->BindTexture(find_target(object->target)->name, object->name);
    else
        return false;
    return !has_failed(gl);
}

/* A binding would keep an object that the application deletes. */
static void unbind(const struct gl *gl, const struct gl_object *object)
{
    gl->BindBuffer(GL_ARRAY_BUFFER, 0);
    if (object->target == GL_RENDERBUFFER)
        gl->BindRenderbuffer(GL_RENDERBUFFER, 0);
    else if (object->target != GL_ARRAY_BUFFER)
        gl->BindTexture(find_target(object->target)->name, 0);
}

static int ask(const struct gl *gl, const struct gl_object *object, unsigned of_texture,
               unsigned of_renderbuffer)
{
    int value = 0;
    if (object->target == GL_RENDERBUFFER && of_renderbuffer)
        gl->GetRenderbufferParameteriv(GL_RENDERBUFFER, of_renderbuffer, &value);
    else if (object->target != GL_RENDERBUFFER && of_texture)
        gl->GetTexLevelParameteriv(object->target, object->level, of_texture, &value);
    return value;
}

static cl_int describe_buffer(const struct gl *gl, struct gl_description *self)
{
    int64_t size = 0;
    gl->GetBufferParameteri64v(GL_ARRAY_BUFFER, GL_BUFFER_SIZE, &size);
    self->size = (size_t)size;
    return size > 0 ? CL_SUCCESS : CL_INVALID_GL_OBJECT;
}

/* Binds the buffer of a buffer texture, and returns the offset of its first texel. */
static size_t bind_store(const struct gl *gl, const struct gl_object *texture)
{
    gl->BindBuffer(GL_ARRAY_BUFFER, ask(gl, texture, GL_TEXTURE_BUFFER_DATA_STORE_BINDING, 0));
    size_t offset = ask(gl, texture, GL_TEXTURE_BUFFER_OFFSET, 0);
    (void)has_failed(gl); /* before OpenGL 4.3 there is none */
    return offset;
}

static cl_int describe_image(const struct gl *gl, struct gl_description *self)
{
    struct gl_object *object = &self->object;
    cl_image_desc *desc = &self->desc;
    desc->image_width = ask(gl, object, GL_TEXTURE_WIDTH, GL_RENDERBUFFER_WIDTH);
    if (object->level < 0 || has_failed(gl) || (object->level && !desc->image_width))
        return CL_INVALID_MIP_LEVEL;
    if (!desc->image_width)
        return CL_INVALID_GL_OBJECT;
    desc->image_height = ask(gl, object, GL_TEXTURE_HEIGHT, GL_RENDERBUFFER_HEIGHT);
    desc->image_depth = ask(gl, object, GL_TEXTURE_DEPTH, 0);
    desc->image_array_size =
        object->target == GL_TEXTURE_1D_ARRAY ? desc->image_height : desc->image_depth;
    object->format = ask(gl, object, GL_TEXTURE_INTERNAL_FORMAT, GL_RENDERBUFFER_INTERNAL_FORMAT);
    self->format = find_format(object->format)->own;
    if (ask(gl, object, 0, GL_RENDERBUFFER_SAMPLES))
        return CL_INVALID_OPERATION;
    if (!self->format.image_channel_order)
        return CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
    if (object->target != GL_TEXTURE_BUFFER)
        return CL_SUCCESS;
    bind_store(gl, object);
    return describe_buffer(gl, self);
}

cl_int gl_describe(const struct gl *gl, void *description)
{
    struct gl_description *self = description;
    const struct target *target = find_target(self->object.target);
    if (!target->name)
        return CL_INVALID_VALUE;
    self->object.kind = target->kind;
    self->desc.image_type = target->type;
    cl_int status = CL_INVALID_GL_OBJECT;
    if (bind(gl, &self->object))
        status = target->dimensions ? describe_image(gl, self) : describe_buffer(gl, self);
    unbind(gl, &self->object);
    (void)has_failed(gl);
    return status;
}

static void move_bytes(const struct gl *gl, cl_mem memory, size_t offset, bool is_to_gl)
{
    if (is_to_gl)
        gl->BufferSubData(GL_ARRAY_BUFFER, (intptr_t)offset, (intptr_t)memory->size, memory->data);
    else
        gl->GetBufferSubData(GL_ARRAY_BUFFER, (intptr_t)offset, (intptr_t)memory->size,
                             memory->data);
}

static void set_pitches(const struct gl *gl, bool is_to_gl, size_t row_length, size_t row_count)
{
    gl->PixelStorei(is_to_gl ? GL_UNPACK_ALIGNMENT : GL_PACK_ALIGNMENT, 1);
    gl->PixelStorei(is_to_gl ? GL_UNPACK_ROW_LENGTH : GL_PACK_ROW_LENGTH, (int)row_length);
    gl->PixelStorei(is_to_gl ? GL_UNPACK_IMAGE_HEIGHT : GL_PACK_IMAGE_HEIGHT, (int)row_count);
}

/* The texture is bound. Returns false if the application has changed its size. */
static bool move_texels(const struct gl *gl, cl_mem memory, struct gl_object texture, bool is_to_gl)
{
    const struct image *image = &memory->image;
    const struct format *format = find_format(texture.format);
    int x = (int)image->extent[0], y = (int)image->extent[1], z = (int)image->extent[2];
    if (ask(gl, &texture, GL_TEXTURE_WIDTH, 0) != x ||
        ask(gl, &texture, GL_TEXTURE_HEIGHT, 0) != y || ask(gl, &texture, GL_TEXTURE_DEPTH, 0) != z)
        return false;
    unsigned target = texture.target, dimensions = find_target(target)->dimensions;
    set_pitches(gl, is_to_gl, image->row_pitch / image->descriptor.format.pixel_size,
                dimensions == 3 ? image->slice_pitch / image->row_pitch : 0);
    if (!is_to_gl)
        gl->GetTexImage(target, texture.level, format->layout, format->type, memory->data);
    else if (dimensions == 1)
        gl->TexSubImage1D(target, texture.level, 0, x, format->layout, format->type, memory->data);
    else if (dimensions == 2)
        gl->TexSubImage2D(target, texture.level, 0, 0, x, y, format->layout, format->type,
                          memory->data);
    else
        gl->TexSubImage3D(target, texture.level, 0, 0, 0, x, y, z, format->layout, format->type,
                          memory->data);
    set_pitches(gl, is_to_gl, 0, 0); /* a GPU's driver may work in this context too */
    return true;
}

/* A renderbuffer's pixels are reached through a texture like it. */
static bool move_rendered(const struct gl *gl, cl_mem memory, bool is_to_gl)
{
    struct gl_object texture = {.target = GL_TEXTURE_2D, .format = memory->gl.format};
    const struct format *format = find_format(texture.format);
    int x = (int)memory->image.extent[0], y = (int)memory->image.extent[1];
    unsigned frames[2], sides[] = {GL_READ_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER};
    gl->GenTextures(1, &texture.name);
    gl->BindTexture(GL_TEXTURE_2D, texture.name);
    gl->TexImage2D(GL_TEXTURE_2D, 0, (int)texture.format, x, y, 0, format->layout, format->type,
                   NULL);
    gl->GenFramebuffers(2, frames);
    gl->BindFramebuffer(sides[0], frames[0]);
    gl->BindFramebuffer(sides[1], frames[1]);
    gl->FramebufferRenderbuffer(sides[is_to_gl], GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                memory->gl.name);
    gl->FramebufferTexture2D(sides[!is_to_gl], GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture.name,
                             0);

    bool moved = !is_to_gl || move_texels(gl, memory, texture, true);
    gl->BlitFramebuffer(0, 0, x, y, 0, 0, x, y, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    moved = moved && (is_to_gl || move_texels(gl, memory, texture, false));
    gl->DeleteFramebuffers(2, frames);
    gl->DeleteTextures(1, &texture.name);
    return moved;
}

static bool move(const struct gl *gl, cl_mem memory, bool is_to_gl)
{
    const struct gl_object *object = &memory->gl;
    if (object->target == GL_RENDERBUFFER)
        return move_rendered(gl, memory, is_to_gl);
    if (object->target != GL_ARRAY_BUFFER && object->target != GL_TEXTURE_BUFFER)
        return move_texels(gl, memory, *object, is_to_gl);
    move_bytes(gl, memory, object->target == GL_TEXTURE_BUFFER ? bind_store(gl, object) : 0,
               is_to_gl);
    return true;
}

bool gl_is_intact(const struct gl *gl, cl_mem memory)
{
    struct gl_description now = {.object = memory->gl};
    if (gl_describe(gl, &now) != CL_SUCCESS)
        return false;
    const size_t *extent = memory->image.extent;
    if (!memory_is_image(memory))
        return now.size == memory->size;
    return now.desc.image_width == extent[0] && now.desc.image_height == extent[1] &&
           (now.desc.image_depth == extent[2] || now.object.target == GL_RENDERBUFFER);
}

cl_int gl_transfer(const struct gl *gl, const struct gl_transfer *transfer)
{
    bool ok = true;
    for (cl_uint i = 0; i < transfer->count; i++) {
        cl_mem memory = transfer->objects[i];
        if (memory->gl.is_in_driver)
            continue;
        ok &= bind(gl, &memory->gl) && move(gl, memory, transfer->is_to_gl);
        unbind(gl, &memory->gl);
        ok &= !has_failed(gl);
    }
    /* Only then must the application's context see the changes. */
    gl->Finish();
    return ok ? CL_SUCCESS : CL_INVALID_GL_OBJECT;
}

cl_int gl_await_fence(const struct gl *gl, void *fence)
{
    if (!gl->IsSync(fence))
        return CL_INVALID_GL_OBJECT;
    while (gl->ClientWaitSync(fence, 0, 1000000000) == GL_TIMEOUT_EXPIRED)
        continue;
    return has_failed(gl) ? CL_INVALID_GL_OBJECT : CL_SUCCESS;
}
