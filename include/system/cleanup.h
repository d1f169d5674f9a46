/* Removes an unfinished file if the program is ended by a signal or by a library's exit(). */
#ifndef SYSTEM_CLEANUP_H
#define SYSTEM_CLEANUP_H

/* Also turns a closed pipe and a file size limit from signals into errors of write(). */
void cleanup_install(void);

/* An OpenCL driver's compiler installs handlers of its own. This puts ours back, if installed. */
void cleanup_reclaim_signals(void);

/* Between these calls a signal is only noted; it takes effect at the second. They do not nest. */
void cleanup_hold_signals(void);
void cleanup_release_signals(void);

/* Names the one file to remove, or none. The caller keeps the text alive. */
void cleanup_set_file(const char *path);

#endif
