/* Reading the source file. */
#ifndef IOC_IOC_INPUT_H
#define IOC_IOC_INPUT_H

#include "frontend/frontend.h"

/* Reads `path`, or standard input for "-", into `arena`. Returns false after reporting. */
bool input_read(const char *path, struct arena *arena, struct frontend_input *input,
                struct diag *diag);

#endif
