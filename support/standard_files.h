/* Keeps our own files off descriptors 0 to 2.
 *
 * A process may run with those closed, and still write to them. A file that took such a number
 * would receive that text. Moving the file afterwards leaves a moment in which another thread can
 * write, and does not reach files that libraries open. So the free numbers are filled first, with
 * descriptors that fail to read or write as closed ones do, and are closed on exec.
 */
#ifndef IOC_SUPPORT_STANDARD_FILES_H
#define IOC_SUPPORT_STANDARD_FILES_H

/* A program of ours reserves them once, for good. Code in other people's processes releases them as
 * soon as it has opened its file. Calls may nest and come from any thread, and keep errno. */
void standard_files_reserve(void);
void standard_files_release(void);

#endif
