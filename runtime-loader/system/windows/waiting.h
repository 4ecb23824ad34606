/* What waiting needs to know of our threads. */
#ifndef IOC_RUNTIME_SYSTEM_WINDOWS_WAITING_H
#define IOC_RUNTIME_SYSTEM_WINDOWS_WAITING_H

/* Takes the handle of one that has started. */
void waiting_note_thread(void *thread);

#endif
