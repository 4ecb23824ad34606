/* The command line that the samples share: [-platform=NAME] FILE... [BINARY] */
#ifndef IOC_SAMPLES_OPTIONS_H
#define IOC_SAMPLES_OPTIONS_H

#include "samples/host.h"

struct options {
    const char *platform; /* the start of its name */
    char **files;
    const char *binary; /* NULL if there is none for this platform */
    const char *source;
};

struct sample {
    const char *usage; /* what follows -platform */
    int file_count;
    const char *binary, *source;
};

/* The platform is ioc unless another is named, for which the sample's own binary is no use. */
struct options options_parse(int argc, char **argv, struct sample sample);

/* From the binary if there is one, and else from the source. */
cl_program options_load_program(const struct options *options, const struct host *host);

#endif
