/* An unfinished file has no name, so that it vanishes however the program ends. Where the file
 * system cannot do that, as NFS and FAT cannot, it has a hidden name that is made from its
 * target's. It is locked, so the next run for that target can tell what a killed one left, and
 * removes it. */
#include "system/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* A file without a name can be given one only through this folder. */
#define OWN_DESCRIPTORS "/proc/self/fd"

bool file_is_named(int descriptor, const char *path)
{
    struct stat opened, named;
    return fstat(descriptor, &opened) == 0 && lstat(path, &named) == 0 &&
           opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

/* Its owner may have renamed or removed the file just before letting go of it. */
static bool lock_named_file(int descriptor, const char *path)
{
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return false;
    const bool is_still_there = file_is_named(descriptor, path);
    errno = EWOULDBLOCK;
    return is_still_there;
}

int file_claim(const char *path, int flags)
{
    struct stat status;
    if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        errno = EEXIST;
        return -1;
    }
    const int descriptor = open(path, flags | O_RDWR | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (descriptor < 0 || lock_named_file(descriptor, path))
        return descriptor;
    close(descriptor);
    return -1;
}

/* Unlike file_claim(), this takes a file system without locks to mean that the file is in use. */
static void remove_if_abandoned(const char *path)
{
    const int descriptor = file_claim(path, 0);
    if (descriptor < 0)
        return;
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0)
        unlink(path);
    close(descriptor);
}

static bool link_unnamed(int descriptor, const char *path)
{
    char own[sizeof OWN_DESCRIPTORS "/2147483647"];
    snprintf(own, sizeof own, OWN_DESCRIPTORS "/%d", descriptor);
    return linkat(AT_FDCWD, own, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

/* Gives the target's first free hidden name to the file, or to a new one if *descriptor is -1.
 * Returns that name, or NULL. */
static char *take_hidden_name(const char *target, int *descriptor)
{
    const bool is_new = *descriptor < 0;
    for (unsigned number = 0;; number++) {
        char hidden[NAME_MAX + 1];
        snprintf(hidden, sizeof hidden, ".mandelbrot-%u-%.200s~", number, basename(target));
        char *path = path_beside(target, hidden);
        remove_if_abandoned(path);
        if (is_new)
            *descriptor = file_claim(path, O_CREAT | O_EXCL);
        const bool is_taken = is_new ? *descriptor >= 0 : link_unnamed(*descriptor, path);
        if (is_taken) {
            cleanup_add_file(path);
            return path;
        }
        free(path);
        if (errno != EEXIST && errno != EWOULDBLOCK)
            return NULL;
    }
}

int temporary_open(const char *target, char **name)
{
    *name = NULL;
    int descriptor = -1;
    char *folder = path_beside(target, ".");
    if (access(OWN_DESCRIPTORS, X_OK) == 0)
        descriptor = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);
    free(folder);
    if (descriptor >= 0) {
        flock(descriptor, LOCK_EX);
        return descriptor;
    }
    cleanup_hold_signals();
    *name = take_hidden_name(target, &descriptor);
    cleanup_release_signals();
    return descriptor;
}

static void forget_name(char **name)
{
    cleanup_forget_file(*name);
    free(*name);
    *name = NULL;
}

bool temporary_rename(int descriptor, char **name, const char *path)
{
    if (!*name && link_unnamed(descriptor, path))
        return true;
    if (!*name) /* only rename() replaces a file, and it needs a name to start from */
        *name = take_hidden_name(path, &descriptor);
    if (!*name || rename(*name, path) != 0)
        return false;
    forget_name(name);
    return true;
}

bool temporary_rename_unless_claimed(int descriptor, char **name, const char *path)
{
    if (!*name && link_unnamed(descriptor, path))
        return true;
    const int replaced = file_claim(path, O_CREAT);
    if (replaced < 0)
        return false;
    const bool ok = temporary_rename(descriptor, name, path);
    close(replaced);
    return ok;
}

void temporary_remove(char **name)
{
    if (!*name)
        return;
    cleanup_hold_signals();
    unlink(*name);
    forget_name(name);
    cleanup_release_signals();
}
