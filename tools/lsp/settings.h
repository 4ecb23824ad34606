/* What to compile for. Each setting is one of the options of ioc. */
#ifndef IOC_TOOLS_LSP_SETTINGS_H
#define IOC_TOOLS_LSP_SETTINGS_H

#include <jansson.h>

enum setting {
    SETTING_DEVICE,
    SETTING_ARCH,
    SETTING_BUILD_OPTIONS,
    SETTING_COMMAND,
    SETTING_SCHOLAR,
    SETTING_COUNT
};

/* Each overrides those before it. */
enum settings_layer {
    LAYER_COMMAND_LINE,
    LAYER_INITIALIZATION,
    LAYER_WORKSPACE,
    LAYER_COUNT
};

/* A zeroed one has ioc's defaults. */
struct settings {
    json_t *layers[LAYER_COUNT];
};

/* The name of each in JSON. */
extern const char *const setting_names[SETTING_COUNT];

/* `values` is borrowed. Returns NULL, or the name of a setting that has the wrong type. */
const char *settings_set(struct settings *settings, enum settings_layer layer, json_t *values);

/* As on ioc's command line: NULL if it is absent, and "" for a flag that is on. */
const char *settings_get(const struct settings *settings, enum setting setting);

#endif
