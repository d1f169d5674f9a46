/* Where the path of an output leads. */
#include "system.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 }; /* as Linux follows */

bool output_is_stdout(const char *path)
{
    struct stat link, named, standard;
    if (strcmp(path, "-") == 0)
        return true;
    return lstat(path, &link) == 0 && S_ISLNK(link.st_mode) && stat(path, &named) == 0 &&
           fstat(STDOUT_FILENO, &standard) == 0 && named.st_dev == standard.st_dev &&
           named.st_ino == standard.st_ino;
}

bool output_is_stream(const char *path)
{
    struct stat status;
    return output_is_stdout(path) || (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

char *path_beside(const char *path, const char *name)
{
    const int folder_length = name[0] == '/' ? 0 : (int)(basename(path) - path);
    return format_text("%.*s%s", folder_length, path, name);
}

char *follow_links(const char *path)
{
    char *current = copy_text(path);
    for (int links = 0; links < MOST_LINKS; links++) {
        char target[PATH_MAX] = "";
        if (readlink(current, target, sizeof target - 1) < 0)
            break;
        char *next = path_beside(current, target);
        free(current);
        current = next;
    }
    return current;
}

/* A file, or for one that does not exist yet, its folder and its name in that. */
struct destination {
    struct stat status;
    char name[NAME_MAX + 1];
};

static bool find_destination(const char *path, struct destination *destination)
{
    destination->name[0] = '\0';
    if (strcmp(path, "-") == 0)
        return fstat(STDOUT_FILENO, &destination->status) == 0;
    if (stat(path, &destination->status) == 0)
        return true;
    char *target = follow_links(path);
    snprintf(destination->name, sizeof destination->name, "%s", basename(target));
    char *folder = path_beside(target, ".");
    const bool is_found = stat(folder, &destination->status) == 0;
    free(folder);
    free(target);
    return is_found;
}

bool outputs_collide(const char *path, const char *other)
{
    struct destination first, second;
    if (!find_destination(path, &first) || !find_destination(other, &second))
        return false;
    return first.status.st_dev == second.status.st_dev &&
           first.status.st_ino == second.status.st_ino && strcmp(first.name, second.name) == 0 &&
           !S_ISCHR(first.status.st_mode);
}

void output_free_name(char *name, size_t size, const char *extension, const char *reserved)
{
    struct stat status;
    for (unsigned number = 1;; number++) {
        snprintf(name, size, "mandelbrot-%u.%s", number, extension);
        if (lstat(name, &status) != 0 && !outputs_collide(name, reserved))
            return;
    }
}
