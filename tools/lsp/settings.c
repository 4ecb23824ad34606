#include "tools/lsp/settings.h"

#include <stdbool.h>

const char *const setting_names[SETTING_COUNT] = {
    [SETTING_DEVICE] = "device",
    [SETTING_ARCH] = "arch",
    [SETTING_BUILD_OPTIONS] = "buildOptions",
    [SETTING_COMMAND] = "command",
    [SETTING_SCHOLAR] = "scholar",
};

static bool has_right_type(enum setting setting, const json_t *value)
{
    return setting == SETTING_SCHOLAR ? json_is_boolean(value) : json_is_string(value);
}

const char *settings_set(struct settings *settings, enum settings_layer layer, json_t *values)
{
    json_decref(settings->layers[layer]);
    settings->layers[layer] = json_incref(values);
    for (enum setting setting = SETTING_DEVICE; setting < SETTING_COUNT; setting++) {
        const json_t *value = json_object_get(values, setting_names[setting]);
        if (value && !json_is_null(value) && !has_right_type(setting, value))
            return setting_names[setting];
    }
    return NULL;
}

const char *settings_get(const struct settings *settings, enum setting setting)
{
    for (int layer = LAYER_COUNT - 1; layer >= 0; layer--) {
        const json_t *value = json_object_get(settings->layers[layer], setting_names[setting]);
        if (!has_right_type(setting, value))
            continue;
        if (json_is_boolean(value))
            return json_is_true(value) ? "" : NULL;
        /* Editors send an empty string for what the user has not set. */
        if (*json_string_value(value))
            return json_string_value(value);
    }
    return NULL;
}
