/* Reading text a line at a time. */
#ifndef IOC_CODEGEN_GPU_NVIDIA_LINES_H
#define IOC_CODEGEN_GPU_NVIDIA_LINES_H

#include "support/arena.h"

typedef LIST(const char *) nvidia_lines;

/* The lines have no endings. The text stops at its first NUL, if it has one. */
nvidia_lines nvidia_split_lines(struct arena *arena, const char *text, size_t size);

/* If `line` starts with `word`, perhaps indented, returns what follows it and any spaces.
 * Otherwise returns NULL. */
const char *nvidia_after(const char *line, const char *word);

#endif
