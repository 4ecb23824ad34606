/* Shared by the kernel and the host program: a change here rebuilds both. */
#define FACTOR 3.0f
