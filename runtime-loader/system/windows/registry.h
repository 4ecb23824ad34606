/* The places where drivers are registered, as Khronos's loader reads them. */
#ifndef IOC_RUNTIME_SYSTEM_WINDOWS_REGISTRY_H
#define IOC_RUNTIME_SYSTEM_WINDOWS_REGISTRY_H

enum driver_place {
    DRIVER_IN_VENDORS, /* under HKEY_LOCAL_MACHINE\SOFTWARE\Khronos\OpenCL\Vendors */
    DRIVER_IN_ADAPTER  /* in the key of a display adapter, or of a software component */
};

typedef void driver_visitor(const char *path, enum driver_place place, void *data);

/* Leaves out those that are switched off, and those of devices that are not present. */
void registry_list_drivers(driver_visitor *visit, void *data);

#endif
