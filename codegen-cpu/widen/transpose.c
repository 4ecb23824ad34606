/* Move records of 16 bytes or more with an access for each lane and piece, and a transposition.
 *
 * Each piece goes straight into its place in a register, so that the shuffles which follow stay
 * within a part of it. That takes a half or a quarter of the memory accesses of gathers or
 * scatters, and fewer shuffles than sorting whole vectors. The last piece may overlap the one
 * before.
 */
#include "codegen-cpu/widen/access.h"

enum {
    MAX_ROWS = 4
};

bool widen_can_transpose(const struct widener *self, const struct access *access)
{
    return (access->size == 4 || access->size == 8) && access->size * access->count >= CPU_PIECE &&
           access->size * self->lanes >= CPU_PIECE;
}

/* The elements in the next piece, when so many are left. Two fill a register at most. */
static unsigned piece_length(const struct widener *self, const struct access *access, unsigned left)
{
    bool takes_four = left > 2 && access->count >= MAX_ROWS && self->lanes >= 2 * MAX_ROWS &&
                      self->build->target->has_mask_registers;
    return access->size == 4 || takes_four ? MAX_ROWS : 2;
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
                                const LLVMValueRef *addresses, unsigned offset, unsigned length,
                                unsigned first_lane)
{
    unsigned count = self->lanes / length;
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
                         const LLVMValueRef *addresses, unsigned offset, unsigned length,
                         const LLVMValueRef *rows)
{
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
        // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): a piece is no longer than its record
        LLVMValueRef near = unpack(self, from[0], from[1], 4, 1, i / 2);
        LLVMValueRef far = unpack(self, from[2], from[3], 4, 1, i / 2);
        to[i] = unpack(self, near, far, 4, 2, i % 2);
    }
}

void widen_transpose(const struct widener *self, struct access *access,
                     const LLVMValueRef *addresses)
{
    for (unsigned done = 0, length; done < access->count; done += length) {
        length = piece_length(self, access, access->count - done);
        unsigned first = done + length < access->count ? done : access->count - length;
        LLVMValueRef rows[MAX_ROWS] = {0};
        if (access->stores) {
            transpose(self, access->data + first, rows, length);
            store_pieces(self, access, addresses, first * access->size, length, rows);
            continue;
        }
        for (unsigned i = 0; i < length; i++)
            rows[i] = load_pieces(self, access, addresses, first * access->size, length, i);
        LLVMValueRef columns[MAX_ROWS];
        transpose(self, rows, columns, length);
        for (unsigned i = done - first; i < length; i++)
            access->data[first + i] = columns[i];
    }
}
