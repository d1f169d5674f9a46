/* temporary.c: the file that an output is written to before it takes its name. */
#ifndef SYSTEM_TEMPORARY_H
#define SYSTEM_TEMPORARY_H

#include "system.h"

/* A new, locked file beside the target; or -1. *name is its hidden name, or NULL if it has none. */
int temporary_open(const char *target, char **name);

/* Each of these gives the file the name `path` in place of its own, which becomes NULL. The second
 * fails with EWOULDBLOCK rather than replace a file that someone has claimed. */
bool temporary_rename(int descriptor, char **name, const char *path);
bool temporary_rename_unless_claimed(int descriptor, char **name, const char *path);

/* Takes its hidden name away, if it has one. */
void temporary_remove(char **name);

#endif
