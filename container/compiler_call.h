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
#define CALL_LARGEST_KNOWN 64

/* Or only this with a folder, to add a step to that recording. CALL_INPUTS then has the parts named
 * below, and CALL_BINARY gets the name of the step's manifest. */
#define CALL_RECORD "-record="
#define CALL_PART_STEP "step" /* one byte of enum step */
#define CALL_PART_SOURCE "source"
#define CALL_PART_MODULE "module"
#define CALL_PART_OPTIONS "options"
#define CALL_PART_CONSTANTS "constants"
#define CALL_PART_INPUT "input"        /* the name of a manifest, for each input of a link */
#define CALL_PART_EMBEDDED "embedded/" /* with a header's name */

/* ioc-trace sets IOC_RECORD to a folder with these files, which tells the pack layer to record. */
#define RECORD_COMPILER "ioc"     /* a link to it */
#define RECORD_FOLDER "recording" /* likewise */
/* Gets a line of three fields, with tabs between them, for each event. The first is a manifest's
 * name, or one of the next two words. For a launch, the others are a kernel with a field, and its
 * value. */
#define RECORD_LOG "log"
#define RECORD_FROM_BINARY "binary"
#define RECORD_FAILED "failed"
#define RECORD_VARIES "varies"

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
