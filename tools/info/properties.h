/* What can be asked of a platform or a device, and how to read each answer. */
#ifndef IOC_TOOLS_INFO_PROPERTIES_H
#define IOC_TOOLS_INFO_PROPERTIES_H

#include "runtime-loader/base/opencl.h"

enum form {
    FORM_STRING,
    FORM_WORDS, /* a string that is a list, with spaces or semicolons between the items */
    FORM_NUMBER,
    FORM_HEX,
    FORM_BYTES, /* an identifier, such as a UUID */
    FORM_CHOICE,
    FORM_FLAGS,
    FORM_VERSION,
    FORM_NUMBERS,  /* an array of size_t */
    FORM_CHOICES,  /* an array of intptr_t, which a zero may end */
    FORM_VERSIONS, /* an array of cl_name_version */
};

struct constant {
    cl_ulong value;
    const char *name;
};

struct property {
    cl_uint code;
    const char *name;
    enum form form;
    const struct constant *constants; /* for choices and flags */
};

/* Each table, and each list of constants, ends with an entry that has no name. */
extern const struct property platform_properties[], device_properties[];
extern const struct constant device_types[], image_types[];

#endif
