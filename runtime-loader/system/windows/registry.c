#include "runtime-loader/system/windows/registry.h"

#include "runtime-loader/system/windows/win32.h"

#include <setupapi.h>

enum {
    LONGEST_NAME = 16383 /* of a value */
};

/* Display adapters, and the software components that their drivers bring. */
static const GUID device_classes[] = {
    {0x4d36e968, 0xe325, 0x11ce, {0xbf, 0xc1, 0x08, 0x00, 0x2b, 0xe1, 0x03, 0x18}},
    {0x5c4c3332, 0x344d, 0x483c, {0x87, 0x39, 0x25, 0x9e, 0x93, 0x4c, 0x9c, 0xc8}}};

struct search {
    driver_visitor *visit;
    void *data;
    wchar_t text[LONGEST_NAME + 1];
};

static void report(const struct search *search, const wchar_t *wide, enum driver_place place)
{
    char *path = utf8_from_wide(wide);
    if (path)
        search->visit(path, place, search->data);
    free(path);
}

/* Each value is named after a library, and is the number zero unless that is switched off. */
static void read_vendors(struct search *search)
{
    HKEY key;
    if (RegOpenKeyExW(HKEY_LOCAL_MACHINE, L"SOFTWARE\\Khronos\\OpenCL\\Vendors", 0, KEY_READ,
                      &key) != ERROR_SUCCESS)
        return;
    LSTATUS status = ERROR_SUCCESS;
    for (DWORD i = 0; status == ERROR_SUCCESS || status == ERROR_MORE_DATA; i++) {
        DWORD length = ARRAYSIZE(search->text), type, is_off, size = sizeof is_off;
        status = RegEnumValueW(key, i, search->text, &length, NULL, &type, (BYTE *)&is_off, &size);
        if (status == ERROR_SUCCESS && type == REG_DWORD && size == sizeof is_off && !is_off)
            report(search, search->text, DRIVER_IN_VENDORS);
    }
    RegCloseKey(key);
}

static void read_device_key(struct search *search, HKEY key)
{
    DWORD size = sizeof search->text - sizeof(wchar_t);
    if (RegGetValueW(key, NULL, L"OpenCLDriverName", RRF_RT_REG_SZ | RRF_RT_REG_MULTI_SZ, NULL,
                     search->text, &size) != ERROR_SUCCESS)
        return;
    search->text[size / sizeof(wchar_t)] = 0;
    for (const wchar_t *path = search->text; *path; path += wcslen(path) + 1)
        report(search, path, DRIVER_IN_ADAPTER);
}

static void read_devices(struct search *search, const GUID *class)
{
    HDEVINFO devices = SetupDiGetClassDevsW(class, NULL, NULL, DIGCF_PRESENT);
    if (devices == INVALID_HANDLE_VALUE)
        return;
    SP_DEVINFO_DATA device = {.cbSize = sizeof device};
    for (DWORD i = 0; SetupDiEnumDeviceInfo(devices, i, &device); i++) {
        HKEY key =
            SetupDiOpenDevRegKey(devices, &device, DICS_FLAG_GLOBAL, 0, DIREG_DRV, KEY_QUERY_VALUE);
        if (key == INVALID_HANDLE_VALUE)
            continue;
        read_device_key(search, key);
        RegCloseKey(key);
    }
    SetupDiDestroyDeviceInfoList(devices);
}

void registry_list_drivers(driver_visitor *visit, void *data)
{
    struct search *search = malloc(sizeof *search);
    if (!search)
        return;
    search->visit = visit;
    search->data = data;
    for (size_t i = 0; i < ARRAYSIZE(device_classes); i++)
        read_devices(search, &device_classes[i]);
    read_vendors(search);
    free(search);
}
