/* Whether the compiler will find the program with which it reads SPIR-V. */
#ifndef IOC_RUNTIME_SOURCE_TRANSLATOR_H
#define IOC_RUNTIME_SOURCE_TRANSLATOR_H

#include <stdbool.h>

bool translator_is_installed(void);

#endif
