#include "samples/options.h"

#include <errno.h>
#include <string.h>

struct options options_parse(int argc, char **argv, struct sample sample)
{
    static const char flag[] = "-platform=";
    struct options options = {.platform = "ioc", .files = argv + 1, .source = sample.source};
    int count = 0;
    bool is_valid = true;

    for (int i = 1; i < argc; i++) {
        if (strncmp(argv[i], flag, strlen(flag)) == 0 && argv[i][strlen(flag)])
            options.platform = argv[i] + strlen(flag);
        else if (argv[i][0] == '-')
            is_valid = false;
        else
            options.files[count++] = argv[i];
    }
    int most = sample.file_count + (sample.binary != NULL);
    if (!is_valid || count < sample.file_count || count > most)
        host_fail("usage: %s [-platform=NAME] %s", program_invocation_short_name, sample.usage);

    if (count > sample.file_count)
        options.binary = options.files[sample.file_count];
    else if (strncmp(options.platform, "ioc", strlen("ioc")) == 0)
        options.binary = sample.binary;
    return options;
}

cl_program options_load_program(const struct options *options, const struct host *host)
{
    if (options->binary)
        return host_load_binary(host, options->binary);
    cl_program program = host_read_source(host->context, options->source);
    host_build(host, program, options->source);
    return program;
}
