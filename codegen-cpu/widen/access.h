/* Widening a load or store. */
#ifndef IOC_CODEGEN_CPU_WIDEN_ACCESS_H
#define IOC_CODEGEN_CPU_WIDEN_ACCESS_H

#include "codegen-cpu/widen/widener.h"

enum {
    WIDEN_MAX_COMPONENTS = 16,
    WIDEN_MAX_LANES = 16
};

/* One part of a load or store, in which each lane moves `count` neighbouring elements. */
struct access {
    LLVMValueRef original;
    bool stores, streams;
    bool unsorted; /* `data` are the vectors of memory as they come */
    LLVMTypeRef element;
    unsigned size, count, alignment;
    unsigned part;
    LLVMValueRef mask;
    LLVMValueRef data[WIDEN_MAX_COMPONENTS]; /* a vector for each element: stored, or loaded */
};

/* Addresses as base + (uniform + varying) * scale, where the sum is in 32 bits and signed. */
struct indexed_address {
    LLVMValueRef base, uniform, varying;
    unsigned scale;
    /* The lanes for which to test `varying`: those that are on, or if a loop leaves it unchanged,
     * all that entered the loop. The test then need not be repeated. */
    LLVMValueRef tested;
};

/* address.c */
/* The address of the first lane of a strided access, even if that lane is off. May be NULL. */
LLVMValueRef widen_first_address(struct widener *self, const struct access *access);
/* The same, given the address of another lane. */
LLVMValueRef widen_back_to_first(const struct widener *self, LLVMValueRef address,
                                 LLVMValueRef lane, int64_t stride);
/* Returns false if the addresses can only be had as 64-bit pointers. */
bool widen_index_address(struct widener *self, const struct access *access,
                         struct indexed_address *result);

/* The address of a lane for which `varying` has this value. */
LLVMValueRef widen_indexed_element(const struct widener *self,
                                   const struct indexed_address *indexed, LLVMValueRef varying);

/* anchor.c: may return NULL. It records the limit on buffers that it needs. */
LLVMValueRef widen_anchor(struct widener *self, LLVMValueRef address);

/* window.c: whether the lanes are likely to be close enough, and a load that tests that. */
bool widen_is_near(const struct widener *self, const struct access *access,
                   const struct indexed_address *indexed);
void widen_try_window(struct widener *self, struct access *access,
                      const struct indexed_address *indexed);

/* contiguous.c */
bool widen_can_span(const struct widener *self, const struct access *access, int64_t stride);
/* Lane l is at `first` + l * `stride`. */
void widen_span(const struct widener *self, struct access *access, LLVMValueRef first,
                int64_t stride);

/* imitate.c: loads a vector under a mask, or stores `value`, with no instruction for that. */
LLVMValueRef widen_imitate_masked(const struct widener *self, const struct access *access,
                                  LLVMValueRef address, LLVMValueRef mask, LLVMValueRef value);

/* blend.c: what a load or store would reach in the lanes that are off. */
enum widen_spare_place {
    WIDEN_NO_PLACE,    /* perhaps no memory at all */
    WIDEN_OWN_PLACE,   /* memory of this thread's, which must keep its value */
    WIDEN_UNUSED_PLACE /* the same, but of no work-item */
};
enum widen_spare_place widen_spare_place_of(const struct widener *self, LLVMValueRef access);
/* Another way to do a masked store of one vector. */
bool widen_can_blend(const struct widener *self, const struct access *access);
void widen_blend(const struct widener *self, const struct access *access, LLVMValueRef address,
                 LLVMValueRef mask, LLVMValueRef value);

/* transpose.c: `addresses` has one for each lane, which is used even if that lane is off. */
bool widen_can_transpose(const struct widener *self, const struct access *access);
void widen_transpose(const struct widener *self, struct access *access,
                     const LLVMValueRef *addresses);

/* subword.c: gathers components of one or two bytes. */
void widen_gather_subwords(const struct widener *self, struct access *access,
                           const struct indexed_address *indexed);

/* gather.c */
LLVMValueRef widen_whole_index(const struct widener *self, const struct indexed_address *indexed);
/* A new place on the stack, for the lanes that are off, as a pointer of the type given. */
LLVMValueRef widen_nowhere(const struct widener *self, unsigned size, LLVMTypeRef pointer);
/* `address` if the lane's bit is set, or else `nowhere`, with no branch. */
LLVMValueRef widen_divert(const struct widener *self, LLVMValueRef bits, unsigned lane,
                          LLVMValueRef address, LLVMValueRef nowhere);
/* `indexed` may be NULL. */
void widen_gather(struct widener *self, struct access *access,
                  const struct indexed_address *indexed);

/* memory.c: calls a masked intrinsic, whose address has the access's alignment. */
LLVMValueRef widen_masked_load(const struct widener *self, const char *intrinsic, LLVMTypeRef type,
                               LLVMValueRef address, unsigned alignment, LLVMValueRef mask);
void widen_masked_store(const struct widener *self, const char *intrinsic, LLVMValueRef value,
                        LLVMValueRef address, unsigned alignment, LLVMValueRef mask);

/* Two ways to do an access, chosen at run time. Write the first after widen_fork(), and the
 * second after widen_otherwise(). widen_join() needs no access for a store. */
struct fork {
    LLVMBasicBlockRef second, end, first_end;
    LLVMValueRef first_data[WIDEN_MAX_COMPONENTS];
};
struct fork widen_fork(const struct widener *self, LLVMValueRef condition, bool likely);
void widen_otherwise(const struct widener *self, struct fork *fork, const struct access *access);
void widen_join(const struct widener *self, const struct fork *fork, struct access *access);

#endif
