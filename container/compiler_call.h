/* How the runtime calls the `ioc` that was installed with it. Nothing here is stored, so it has no
 * version.
 *
 * All that passes between them is in files in memory, which vanish however either process ends.
 * The source is on standard input, and the log on standard output and error.
 */
#ifndef IOC_CONTAINER_COMPILER_CALL_H
#define IOC_CONTAINER_COMPILER_CALL_H

/* The first word. An ordinary command line follows it, */
#define CALL_OPTION "-for-runtime"
/* perhaps after this with KERNEL,INDEX=VALUE,... for CPU code that is right only for these values
 * of that kernel's arguments. */
#define CALL_KNOWN "-known="

enum call_file {
    CALL_BINARY = 3,
    CALL_DEPFILE = 4,
    /* ioc ends by writing one byte to it. The runtime holds a write lock on it meanwhile, which the
     * system drops when that process dies, but not when a thread does, and which no child inherits.
     * So if ioc can take the lock, nobody is waiting for it. */
    CALL_VERDICT = 5,
    /* Inputs that need names: for each a relative path, a zero byte, a uint64_t size and the bytes.
     * If there are any, ioc puts them in a folder, which then takes over this descriptor. */
    CALL_INPUTS = 6,
    CALL_FILE_COUNT = 7
};

#define CALL_BINARY_PATH "/proc/self/fd/3"
#define CALL_DEPFILE_PATH "/proc/self/fd/4"
#define CALL_INPUTS_PATH "/proc/self/fd/6"

/* An exit status would not do: an application that ignores SIGCHLD, or reaps children, loses it. */
enum call_verdict {
    CALL_FAILED, /* also when there is no verdict */
    CALL_SUCCEEDED,
    CALL_BAD_OPTIONS,
    CALL_UNKNOWN_TARGET
};

#endif
