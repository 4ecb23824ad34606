/* The CPU's limits on pipes and on queues on the device, in bytes. */
#ifndef IOC_RUNTIME_CORE_DEVICE_LIMITS_H
#define IOC_RUNTIME_CORE_DEVICE_LIMITS_H

enum {
    PIPE_MAX_PACKET_SIZE = 65536,
    /* A queue takes memory only for the commands that it holds. */
    QUEUE_PREFERRED_SIZE = 16 << 20,
    QUEUE_MAX_SIZE = 256 << 20
};

#endif
