/* What the runtime uses of OpenGL 3.2. It is declared here so that building needs no GL headers. */
#ifndef IOC_RUNTIME_GL_FUNCTIONS_H
#define IOC_RUNTIME_GL_FUNCTIONS_H

#include <stdint.h>

enum {
    GL_UNPACK_ROW_LENGTH = 0x0CF2,
    GL_UNPACK_ALIGNMENT = 0x0CF5,
    GL_PACK_ROW_LENGTH = 0x0D02,
    GL_PACK_ALIGNMENT = 0x0D05,
    GL_TEXTURE_1D = 0x0DE0,
    GL_TEXTURE_2D = 0x0DE1,
    GL_TEXTURE_WIDTH = 0x1000,
    GL_TEXTURE_HEIGHT = 0x1001,
    GL_TEXTURE_INTERNAL_FORMAT = 0x1003,
    GL_BYTE = 0x1400,
    GL_UNSIGNED_BYTE = 0x1401,
    GL_SHORT = 0x1402,
    GL_UNSIGNED_SHORT = 0x1403,
    GL_INT = 0x1404,
    GL_UNSIGNED_INT = 0x1405,
    GL_FLOAT = 0x1406,
    GL_HALF_FLOAT = 0x140B,
    GL_RED = 0x1903,
    GL_RGBA = 0x1908,
    GL_NEAREST = 0x2600,
    GL_COLOR_BUFFER_BIT = 0x4000,
    GL_RGBA8 = 0x8058,
    GL_RGBA16 = 0x805B,
    GL_PACK_IMAGE_HEIGHT = 0x806C,
    GL_UNPACK_IMAGE_HEIGHT = 0x806E,
    GL_TEXTURE_3D = 0x806F,
    GL_TEXTURE_DEPTH = 0x8071,
    GL_BGRA = 0x80E1,
    GL_RG = 0x8227,
    GL_RG_INTEGER = 0x8228,
    GL_R8 = 0x8229,
    GL_R16 = 0x822A,
    GL_RG8 = 0x822B,
    GL_RG16 = 0x822C,
    GL_R16F = 0x822D,
    GL_R32F = 0x822E,
    GL_RG16F = 0x822F,
    GL_RG32F = 0x8230,
    GL_R8I = 0x8231,
    GL_R8UI = 0x8232,
    GL_R16I = 0x8233,
    GL_R16UI = 0x8234,
    GL_R32I = 0x8235,
    GL_R32UI = 0x8236,
    GL_RG8I = 0x8237,
    GL_RG8UI = 0x8238,
    GL_RG16I = 0x8239,
    GL_RG16UI = 0x823A,
    GL_RG32I = 0x823B,
    GL_RG32UI = 0x823C,
    GL_TEXTURE_RECTANGLE = 0x84F5,
    GL_TEXTURE_CUBE_MAP = 0x8513,
    GL_TEXTURE_CUBE_MAP_POSITIVE_X = 0x8515,
    GL_TEXTURE_CUBE_MAP_NEGATIVE_Z = 0x851A,
    GL_BUFFER_SIZE = 0x8764,
    GL_RGBA32F = 0x8814,
    GL_RGBA16F = 0x881A,
    GL_ARRAY_BUFFER = 0x8892,
    GL_TEXTURE_1D_ARRAY = 0x8C18,
    GL_TEXTURE_2D_ARRAY = 0x8C1A,
    GL_TEXTURE_BUFFER = 0x8C2A,
    GL_TEXTURE_BUFFER_DATA_STORE_BINDING = 0x8C2D,
    GL_SRGB8_ALPHA8 = 0x8C43,
    GL_READ_FRAMEBUFFER = 0x8CA8,
    GL_DRAW_FRAMEBUFFER = 0x8CA9,
    GL_RENDERBUFFER_SAMPLES = 0x8CAB,
    GL_COLOR_ATTACHMENT0 = 0x8CE0,
    GL_RENDERBUFFER = 0x8D41,
    GL_RENDERBUFFER_WIDTH = 0x8D42,
    GL_RENDERBUFFER_HEIGHT = 0x8D43,
    GL_RENDERBUFFER_INTERNAL_FORMAT = 0x8D44,
    GL_RGBA32UI = 0x8D70,
    GL_RGBA16UI = 0x8D76,
    GL_RGBA8UI = 0x8D7C,
    GL_RGBA32I = 0x8D82,
    GL_RGBA16I = 0x8D88,
    GL_RGBA8I = 0x8D8E,
    GL_RED_INTEGER = 0x8D94,
    GL_RGBA_INTEGER = 0x8D99,
    GL_R8_SNORM = 0x8F94,
    GL_RG8_SNORM = 0x8F95,
    GL_RGBA8_SNORM = 0x8F97,
    GL_R16_SNORM = 0x8F98,
    GL_RG16_SNORM = 0x8F99,
    GL_RGBA16_SNORM = 0x8F9B,
    GL_TIMEOUT_EXPIRED = 0x911B,
    GL_TEXTURE_BUFFER_OFFSET = 0x919D
};

/* Each calls F(result, name, parameters...). */
// clang-format off
#define GL_FUNCTIONS(F) \
    F(unsigned, GetError, void) \
    F(void, Finish, void) \
    F(unsigned char, IsBuffer, unsigned) \
    F(unsigned char, IsRenderbuffer, unsigned) \
    F(unsigned char, IsTexture, unsigned) \
    F(unsigned char, IsSync, void *) \
    F(unsigned, ClientWaitSync, void *, unsigned, uint64_t) \
    F(void, BindBuffer, unsigned, unsigned) \
    F(void, BindFramebuffer, unsigned, unsigned) \
    F(void, BindRenderbuffer, unsigned, unsigned) \
    F(void, BindTexture, unsigned, unsigned) \
    F(void, GenFramebuffers, int, unsigned *) \
    F(void, GenTextures, int, unsigned *) \
    F(void, DeleteFramebuffers, int, const unsigned *) \
    F(void, DeleteTextures, int, const unsigned *) \
    F(void, GetBufferParameteri64v, unsigned, unsigned, int64_t *) \
    F(void, GetRenderbufferParameteriv, unsigned, unsigned, int *) \
    F(void, GetTexLevelParameteriv, unsigned, int, unsigned, int *) \
    F(void, GetBufferSubData, unsigned, intptr_t, intptr_t, void *) \
    F(void, BufferSubData, unsigned, intptr_t, intptr_t, const void *) \
    F(void, PixelStorei, unsigned, int) \
    F(void, GetTexImage, unsigned, int, unsigned, unsigned, void *) \
    F(void, TexImage2D, unsigned, int, int, int, int, int, unsigned, unsigned, const void *) \
    F(void, TexSubImage1D, unsigned, int, int, int, unsigned, unsigned, const void *) \
    F(void, TexSubImage2D, unsigned, int, int, int, int, int, unsigned, unsigned, const void *) \
    F(void, TexSubImage3D, unsigned, int, int, int, int, int, int, int, unsigned, unsigned, const void *) \
    F(void, FramebufferRenderbuffer, unsigned, unsigned, unsigned, unsigned) \
    F(void, FramebufferTexture2D, unsigned, unsigned, unsigned, unsigned, int) \
    F(void, BlitFramebuffer, int, int, int, int, int, int, int, int, unsigned, unsigned)
// clang-format on

#define GL_DECLARE(result, name, ...)                                                              \
    result (*name)(__VA_ARGS__); // NOLINT(bugprone-macro-parentheses)

struct gl {
    GL_FUNCTIONS(GL_DECLARE)
};

#endif
