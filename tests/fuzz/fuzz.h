/* What each target defines, for libFuzzer or for replay.c. A target fails by aborting. */
#ifndef IOC_TESTS_FUZZ_FUZZ_H
#define IOC_TESTS_FUZZ_FUZZ_H

#undef NDEBUG
#include <assert.h>
#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
