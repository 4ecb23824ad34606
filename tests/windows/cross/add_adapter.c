/* add-adapter DRIVER: makes up a display adapter that has this OpenCL driver. */
#include <string.h>
#include <windows.h>

#include <initguid.h>

#include <devguid.h>
#include <setupapi.h>

int main(int argc, char **argv)
{
    HDEVINFO devices = SetupDiCreateDeviceInfoList(&GUID_DEVCLASS_DISPLAY, NULL);
    SP_DEVINFO_DATA device = {.cbSize = sizeof device};
    if (argc != 2 ||
        !SetupDiCreateDeviceInfoA(devices, "mock", &GUID_DEVCLASS_DISPLAY, NULL, NULL,
                                  DICD_GENERATE_ID, &device) ||
        !SetupDiRegisterDeviceInfo(devices, &device, 0, NULL, NULL, NULL))
        return 1;
    HKEY key =
        SetupDiCreateDevRegKeyA(devices, &device, DICS_FLAG_GLOBAL, 0, DIREG_DRV, NULL, NULL);
    return RegSetValueExA(key, "OpenCLDriverName", 0, REG_SZ, (BYTE *)argv[1], strlen(argv[1]) + 1);
}
