/* Kernels that do nothing, to time a launch itself. main.c has their sizes. */
kernel void one_item(void) {}
kernel void many_groups(void) {}
