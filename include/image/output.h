/* Where the bytes go. A regular file appears whole or not at all, even if a signal ends the
 * program. A pipe, a device or a link's target is written to, never replaced. */
#ifndef IMAGE_OUTPUT_H
#define IMAGE_OUTPUT_H

#include <stdint.h>
#include <stdio.h>

#include "system/error.h"

struct output {
    const char *name; /* for messages */
    FILE *stream;
    enum {
        OUTPUT_STREAMED, /* straight to its reader */
        OUTPUT_MEMORY,
        OUTPUT_RENAMED, /* to a temporary file, which then takes the target's name */
        OUTPUT_COPIED   /* to a temporary file, which is then copied into the target */
    } kind;
    char *target, *temporary;
    char *buffer;
    uint64_t length;
    uint8_t *memory; /* for OUTPUT_MEMORY; its user frees it, and need not close the output */
    size_t capacity;
};

/* Is this "-", or another name for whatever standard output is? */
bool output_is_stdout(const char *path);

/* Finds out now whether the path can be written. One output may be open at a time. */
bool output_open(struct output *output, const char *path, struct error *error);
void output_open_memory(struct output *output);
bool output_write(struct output *output, const void *bytes, size_t length, struct error *error);

/* Image data would garble a terminal. */
bool output_refuse_terminal(const struct output *output, struct error *error);

/* Each of these closes the output. Discarding a closed one does nothing. */
bool output_commit(struct output *output, struct error *error);
void output_discard(struct output *output);

/* Opens, writes and commits. */
bool output_whole_file(const char *path, const void *bytes, size_t length, struct error *error);

#endif
