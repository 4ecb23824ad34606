/* Move records of 16 bytes or more with one access for each lane, and a transposition.
 *
 * Each 16-byte piece goes straight into its place in a register, so that the shuffles which
 * follow stay within 128-bit halves. That takes a quarter of the memory accesses of gathering
 * or scattering four floats, and fewer shuffles than sorting whole vectors. Every lane must be on.
 */
#include "codegen-cpu/widen/access.h"

enum {
    PIECE_BYTES = 16,
    MAX_ROWS = 4
};

bool widen_can_transpose(const struct widener *self, const struct access *access)
{
    /* AVX-512 gathers eight doubles at once, and that is as quick. */
    bool gathers_well = !access->stores && self->build->target->has_mask_registers;
    bool suits = access->size == 4 || (access->size == 8 && !gathers_well);
    return widen_is_full(access->mask) && suits &&
           access->size * access->count % PIECE_BYTES == 0 &&
           access->size * self->lanes >= PIECE_BYTES;
}

/* The elements in a piece. They are of 4 or 8 bytes. */
static unsigned piece_length(const struct access *access)
{
    return access->size == 4 ? PIECE_BYTES / 4 : PIECE_BYTES / 8;
}

/* Within each piece, alternates between runs of `left` and `right`, from their low or high half. */
static LLVMValueRef unpack(const struct widener *self, LLVMValueRef left, LLVMValueRef right,
                           unsigned length, unsigned run, bool high)
{
    int indices[WIDEN_MAX_LANES];
    for (unsigned lane = 0; lane < self->lanes; lane++) {
        unsigned within = lane % length, source = within / run % 2;
        unsigned element = (high ? length / 2 : 0) + within / (2 * run) * run + within % run;
        indices[lane] = (int)(source * self->lanes + lane - within + element);
    }
    return widen_shuffle(self, left, right, indices, self->lanes);
}

/* Loads the piece at `offset` for every `length`th lane from `first_lane` on. */
static LLVMValueRef load_pieces(const struct widener *self, const struct access *access,
                                const LLVMValueRef *addresses, unsigned offset, unsigned first_lane)
{
    unsigned length = piece_length(access), count = self->lanes / length;
    LLVMValueRef pieces[WIDEN_MAX_LANES] = {0};
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef address = ir_byte_offset(self->builder, addresses[i * length + first_lane],
                                              ir_int(self->build->i64, offset));
        pieces[i] =
            LLVMBuildLoad2(self->builder, LLVMVectorType(access->element, length), address, "");
        LLVMSetAlignment(pieces[i], access->alignment);
    }
    return widen_concatenate(self, pieces, count);
}

/* Takes the pieces from `rows`, in the order of the lanes. */
static void store_pieces(const struct widener *self, const struct access *access,
                         const LLVMValueRef *addresses, unsigned offset, const LLVMValueRef *rows)
{
    unsigned length = piece_length(access);
    for (unsigned lane = 0; lane < self->lanes; lane++) {
        int indices[MAX_ROWS];
        for (unsigned i = 0; i < length; i++)
            indices[i] = (int)(lane - lane % length + i);
        LLVMValueRef piece = widen_shuffle(self, rows[lane % length], NULL, indices, length);
        LLVMValueRef address =
            ir_byte_offset(self->builder, addresses[lane], ir_int(self->build->i64, offset));
        LLVMSetAlignment(LLVMBuildStore(self->builder, piece, address), access->alignment);
    }
}

/* Transposes each square that the pieces of `length` vectors make. */
static void transpose(const struct widener *self, const LLVMValueRef *from, LLVMValueRef *to,
                      unsigned length)
{
    for (unsigned i = 0; i < length; i++) {
        if (length == 2) {
            to[i] = unpack(self, from[0], from[1], 2, 1, i);
            continue;
        }
        LLVMValueRef near = unpack(self, from[0], from[1], 4, 1, i / 2);
        LLVMValueRef far = unpack(self, from[2], from[3], 4, 1, i / 2);
        to[i] = unpack(self, near, far, 4, 2, i % 2);
    }
}

void widen_transpose(const struct widener *self, struct access *access,
                     const LLVMValueRef *addresses)
{
    unsigned length = piece_length(access);
    for (unsigned first = 0; first < access->count; first += length) {
        LLVMValueRef rows[MAX_ROWS] = {0};
        if (access->stores) {
            transpose(self, access->data + first, rows, length);
            store_pieces(self, access, addresses, first * access->size, rows);
            continue;
        }
        for (unsigned i = 0; i < length; i++)
            rows[i] = load_pieces(self, access, addresses, first * access->size, i);
        transpose(self, rows, access->data + first, length);
    }
}
