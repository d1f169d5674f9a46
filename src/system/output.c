#include "system/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BUFFER_SIZE = 1 << 17 }; /* many rows to a system call, yet it stays in the cache */

static bool fail_to_write(const struct output *output, struct error *error)
{
    return FAIL(error, "cannot write %.400s: %s", output->name, strerror(errno));
}

static FILE *open_temporary(struct output *output, mode_t mode)
{
    const int descriptor = temporary_open(output->target, &output->temporary);
    if (descriptor < 0)
        return NULL;
    fchmod(descriptor, mode); /* some file systems have no modes, which is no reason to fail */
    return fdopen(descriptor, "w+b");
}

static mode_t new_file_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* Renaming would part a file from its links or its owner, and needs a writable folder and the right
 * to give the new file the old one's group. Failing any of those, the bytes are copied in. */
static FILE *open_replacement(struct output *output, const char *path, const struct stat *old)
{
    output->kind = OUTPUT_COPIED;
    FILE *stream = open_temporary(output, old->st_mode & 0777);
    if (!stream)
        return errno == EACCES ? tmpfile() : NULL;
    const bool is_plain =
        old->st_nlink == 1 && old->st_uid == geteuid() && strcmp(output->target, path) == 0;
    if (is_plain && fchown(fileno(stream), (uid_t)-1, old->st_gid) == 0)
        output->kind = OUTPUT_RENAMED;
    return stream;
}

static FILE *open_stream(struct output *output, const char *path)
{
    if (output_is_stdout(path)) {
        int descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
        return descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    }
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        return fopen(path, "wbe");
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT)
        return NULL;
    output->target = follow_links(path);
    if (exists)
        return open_replacement(output, path, &status);
    output->kind = OUTPUT_RENAMED;
    return open_temporary(output, new_file_mode());
}

bool output_open(struct output *output, const char *path, struct error *error)
{
    *output = (struct output){.name = strcmp(path, "-") == 0 ? "standard output" : path};
    output->buffer = reallocate(NULL, BUFFER_SIZE);
    output->stream = open_stream(output, path);
    if (!output->stream) {
        fail_to_write(output, error);
        output_discard(output);
        return false;
    }
    setvbuf(output->stream, output->buffer, _IOFBF, BUFFER_SIZE);
    return true;
}

void output_open_memory(struct output *output)
{
    *output = (struct output){.kind = OUTPUT_MEMORY};
}

static bool write_to_memory(struct output *output, const void *bytes, size_t length,
                            struct error *error)
{
    if (output->length + length > output->capacity) {
        const size_t capacity = 2 * output->length + length;
        uint8_t *grown = realloc(output->memory, capacity);
        if (!grown)
            return FAIL(error, "out of memory");
        output->memory = grown;
        output->capacity = capacity;
    }
    memcpy(output->memory + output->length, bytes, length);
    output->length += length;
    return true;
}

bool output_write(struct output *output, const void *bytes, size_t length, struct error *error)
{
    if (length == 0)
        return true;
    if (output->kind == OUTPUT_MEMORY)
        return write_to_memory(output, bytes, length, error);
    output->length += length;
    if (output->make_room && !output->make_room(output->keeper, output->length, error))
        return false;
    if (fwrite(bytes, 1, length, output->stream) != length)
        return fail_to_write(output, error);
    if (output->kind == OUTPUT_STREAMED && fflush(output->stream) != 0)
        return fail_to_write(output, error);
    return true;
}

bool output_flush(const struct output *output, struct error *error)
{
    if (fflush(output->stream) != 0)
        return fail_to_write(output, error);
    /* Another thread's write may have failed, and dropped what was in the buffer. */
    return ferror(output->stream) ? FAIL(error, "cannot write %.400s", output->name) : true;
}

bool output_read(const struct output *output, uint64_t offset, void *bytes, size_t length,
                 struct error *error)
{
    errno = ENODATA;
    if (pread(fileno(output->stream), bytes, length, (off_t)offset) == (ssize_t)length)
        return true;
    return FAIL(error, "cannot read %.400s back: %s", output->name, strerror(errno));
}

bool output_leave_gap(struct output *output, size_t length, struct error *error)
{
    static const char ZEROS[BUFSIZ];
    output->gap = (struct extent){.start = output->length, .end = output->length + length};
    while (output->length < output->gap.end) {
        const size_t step = smaller(sizeof ZEROS, output->gap.end - output->length);
        if (!output_write(output, ZEROS, step, error))
            return false;
    }
    return true;
}

bool output_fill_gap(struct output *output, const void *bytes, struct error *error)
{
    const size_t length = output->gap.end - output->gap.start;
    if (!output_flush(output, error))
        return false;
    if (!file_write_at(fileno(output->stream), output->gap.start, bytes, length))
        return fail_to_write(output, error);
    return true;
}

bool file_write_at(int descriptor, uint64_t offset, const void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        const ssize_t written =
            pwrite(descriptor, (const char *)bytes + done, length - done, (off_t)(offset + done));
        if (written < 0)
            return false;
        done += (size_t)written;
    }
    return true;
}

/* ---- A file that outlasts its run. */

/* Makes a new name outlast a power cut, where the file system needs and allows that. */
static void sync_folder_of(const char *path)
{
    char *folder = path_beside(path, ".");
    const int descriptor = open(folder, O_RDONLY | O_CLOEXEC);
    free(folder);
    if (descriptor < 0)
        return;
    fsync(descriptor);
    close(descriptor);
}

bool output_keep_as(struct output *output, const char *path)
{
    if (!temporary_rename_unless_claimed(fileno(output->stream), &output->temporary, path))
        return false;
    output->kept_as = path;
    return true;
}

bool output_sync(const struct output *output, struct error *error)
{
    if (fsync(fileno(output->stream)) != 0)
        return fail_to_write(output, error);
    if (output->kept_as)
        sync_folder_of(output->kept_as);
    return true;
}

bool output_go_on_in(struct output *output, int descriptor, const char *path, uint64_t length,
                     struct error *error)
{
    struct stat fresh;
    if (fstat(fileno(output->stream), &fresh) != 0)
        return fail_to_write(output, error);
    fchmod(descriptor, fresh.st_mode & 0777);
    if (fchown(descriptor, (uid_t)-1, fresh.st_gid) != 0 && access(output->target, F_OK) == 0)
        output->kind = OUTPUT_COPIED;
    temporary_remove(&output->temporary);
    output->kept_as = path;
    output->length = length;
    if (dup3(descriptor, fileno(output->stream), O_CLOEXEC) < 0)
        return fail_to_write(output, error);
    if (fseeko(output->stream, (off_t)length, SEEK_SET) != 0)
        return fail_to_write(output, error);
    return true;
}

/* ---- The end. */

/* Claims the room first, so that a full disk is found while the old contents are still whole. */
static bool reserve(int descriptor, off_t length)
{
    off_t old_length = lseek(descriptor, 0, SEEK_END);
    int failure = posix_fallocate(descriptor, 0, length);
    if (failure && ftruncate(descriptor, old_length) == 0)
        errno = failure;
    return !failure;
}

static bool copy_contents(const struct output *output, int source, int target)
{
    if (!reserve(target, (off_t)output->length))
        return false;
    for (uint64_t at = 0; at < output->length; at += BUFFER_SIZE) {
        const size_t length = smaller(BUFFER_SIZE, output->length - at);
        if (pread(source, output->buffer, length, (off_t)at) != (ssize_t)length)
            return false;
        if (!file_write_at(target, at, output->buffer, length))
            return false;
    }
    if (ftruncate(target, (off_t)output->length) != 0)
        return false;
    return output->is_durable ? fsync(target) == 0 : true;
}

static bool copy_into_target(const struct output *output, int source)
{
    const int target = open(output->target, O_WRONLY | O_CLOEXEC);
    if (target < 0)
        return false;
    const bool is_copied = copy_contents(output, source, target);
    if (close(target) != 0 || !is_copied)
        return false;
    if (output->kept_as && file_is_named(source, output->kept_as))
        unlink(output->kept_as);
    return true;
}

/* A file whose name was taken from it cannot be given another, so its bytes go into a new one. */
static bool copy_and_rename(struct output *output, int source)
{
    struct stat status;
    const int copy =
        fstat(source, &status) == 0 ? temporary_open(output->target, &output->temporary) : -1;
    if (copy < 0)
        return false;
    fchmod(copy, status.st_mode & 0777);
    bool ok = copy_contents(output, source, copy);
    if (ok)
        ok = temporary_rename(copy, &output->temporary, output->target);
    close(copy);
    return ok;
}

static bool rename_file(struct output *output, int descriptor)
{
    if (!output->kept_as)
        return temporary_rename(descriptor, &output->temporary, output->target);
    if (!file_is_named(descriptor, output->kept_as))
        return copy_and_rename(output, descriptor);
    return rename(output->kept_as, output->target) == 0;
}

/* What follows the output's own bytes is cut off first, so that the target never has it. A later
 * run needs its end if the rename fails, so that is put back. */
static bool cut_and_rename(struct output *output, int descriptor)
{
    enum { LONGEST_END = 1 << 22 }; /* more than a part's record of two days' work */
    const uint64_t size = (uint64_t)lseek(descriptor, 0, SEEK_END);
    const size_t length = smaller(size > output->length ? size - output->length : 0, LONGEST_END);
    uint8_t *end = reallocate(NULL, length + 1);
    bool ok = pread(descriptor, end, length, (off_t)(size - length)) == (ssize_t)length;
    if (ok)
        ok = ftruncate(descriptor, (off_t)output->length) == 0;
    if (ok && !rename_file(output, descriptor)) {
        const int failure = errno;
        file_write_at(descriptor, size - length, end, length);
        errno = failure;
        ok = false;
    }
    free(end);
    return ok;
}

static bool rename_to_target(struct output *output, int descriptor)
{
    if (!output->is_durable)
        return rename_file(output, descriptor);
    if (!cut_and_rename(output, descriptor))
        return false;
    sync_folder_of(output->target);
    return true;
}

/* Closing is when a network's file system reports its errors. A second descriptor keeps the file
 * and its lock after that. */
static bool close_and_replace(struct output *output, struct error *error)
{
    const int descriptor = fcntl(fileno(output->stream), F_DUPFD_CLOEXEC, 0);
    if (descriptor < 0)
        return fail_to_write(output, error);
    bool ok = fclose(output->stream) == 0;
    output->stream = NULL;
    cleanup_hold_signals();
    if (ok && output->kind == OUTPUT_COPIED)
        ok = copy_into_target(output, descriptor);
    else if (ok && output->kind == OUTPUT_RENAMED)
        ok = rename_to_target(output, descriptor);
    if (ok && output->is_durable)
        cleanup_set_notice(NULL);
    if (!ok)
        fail_to_write(output, error);
    temporary_remove(&output->temporary);
    cleanup_release_signals();
    close(descriptor);
    return ok;
}

bool output_commit(struct output *output, struct error *error)
{
    bool ok = output_flush(output, error);
    if (ok && output->is_durable)
        ok = output_sync(output, error);
    if (ok)
        ok = close_and_replace(output, error);
    output_discard(output);
    return ok;
}

void output_discard(struct output *output)
{
    temporary_remove(&output->temporary);
    if (output->stream)
        fclose(output->stream);
    free(output->target);
    free(output->buffer);
    *output = (struct output){.name = output->name, .length = output->length};
}

bool output_check(const char *path, struct error *error)
{
    struct stat status;
    if (stat(path, &status) == 0 && S_ISFIFO(status.st_mode))
        return true; /* its reader would take a trial for the end */
    struct output output;
    if (!output_open(&output, path, error))
        return false;
    output_discard(&output);
    return true;
}

bool output_whole_file(const char *path, const void *bytes, size_t length, struct error *error)
{
    struct output output;
    if (!output_open(&output, path, error))
        return false;
    if (output_write(&output, bytes, length, error))
        return output_commit(&output, error);
    output_discard(&output);
    return false;
}

/* The wrong direction makes each use fail, just as it would have with the descriptor closed. */
void reserve_standard_descriptors(void)
{
    for (int standard = STDIN_FILENO; standard <= STDERR_FILENO; standard++) {
        if (fcntl(standard, F_GETFD) < 0)
            open("/dev/null", standard == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    }
}
