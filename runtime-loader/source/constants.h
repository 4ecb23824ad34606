/* The specialisation constants that a program has been given. */
#ifndef IOC_RUNTIME_SOURCE_CONSTANTS_H
#define IOC_RUNTIME_SOURCE_CONSTANTS_H

#include "runtime-loader/base/bytes.h"

#include <stdint.h>

/* A list in the order of the ids. NULL is empty. */
struct spec_constant;

/* Returns false if memory ran out. */
bool constants_set(struct spec_constant **list, uint32_t id, uint64_t bits);

/* Appends text such as "1=7,2=0". */
void constants_spell(const struct spec_constant *list, struct bytes *text);
void constants_free(struct spec_constant *list);

#endif
