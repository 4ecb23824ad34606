/* Prints a program binary as JSON, with each slice's code in hexadecimal. Names need no escapes,
 * being identifiers and types. */
#include "container/container.h"

#include <inttypes.h>
#include <stdio.h>

static void print_kernel(const struct container_kernel *kernel)
{
    const uint32_t *required = kernel->required_group_size;
    printf("{\"name\": \"%s\", \"attributes\": \"%s\", \"required\": [%u, %u, %u], \"width\": %u, "
           "\"max_group_size\": %u, \"local_size\": %" PRIu64 ", \"args\": [",
           kernel->name, kernel->attributes, required[0], required[1], required[2],
           kernel->simd_width, kernel->max_group_size, kernel->local_size);
    for (uint32_t i = 0; i < kernel->arg_count; i++) {
        const struct container_arg *arg = &kernel->args[i];
        printf("%s[\"%s\", \"%s\", %u, %u, %u]", i ? ", " : "", arg->name, arg->type_name,
               arg->kind, arg->qualifiers, arg->size);
    }
    printf("], \"uses\": [");
    for (uint32_t i = 0; i < kernel->arg_count; i++)
        printf("%s%u", i ? ", " : "", kernel->args[i].use);
    printf("]}");
}

static void print_slice(const struct container_slice *slice)
{
    printf("{\"kind\": %u, \"target\": \"%s\", \"code\": \"", slice->kind, slice->target);
    for (size_t i = 0; i < slice->code_size; i++)
        printf("%02x", ((const unsigned char *)slice->code)[i]);
    printf("\", \"kernels\": [");
    for (uint32_t i = 0; i < slice->kernel_count; i++) {
        printf("%s", i ? ", " : "");
        print_kernel(&slice->kernels[i]);
    }
    printf("]}");
}

int main(void)
{
    static char bytes[16 << 20];
    size_t size = fread(bytes, 1, sizeof bytes, stdin);
    struct container *container;
    enum container_status status = container_read(bytes, size, &container);
    if (status != CONTAINER_OK) {
        (void)fprintf(stderr, "%s\n", container_status_text(status));
        return 1;
    }
    printf("{\"type\": %u, \"slices\": [", container->binary_type);
    for (uint32_t i = 0; i < container->slice_count; i++) {
        printf("%s", i ? ", " : "");
        print_slice(&container->slices[i]);
    }
    printf("]}\n");
    container_destroy(container);
    return 0;
}
