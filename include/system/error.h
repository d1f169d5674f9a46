/* Fallible functions return false and fill one of these. Only the command line prints. */
#ifndef SYSTEM_ERROR_H
#define SYSTEM_ERROR_H

#include <stdbool.h>

#include "system/compiler.h"

/* The values are the program's exit statuses. */
enum error_kind { ERROR_RUNTIME = 1, ERROR_USAGE = 2 };

struct error {
    enum error_kind kind;
    char message[768]; /* one line, with no control characters */
};

void error_set(struct error *error, enum error_kind kind, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Shows control characters as '?', so that a user's text cannot break a line. */
void make_printable(char *text);

/* For `return FAIL(...)`. */
#define FAIL(error, ...) (error_set(error, ERROR_RUNTIME, __VA_ARGS__), false)
#define REFUSE(error, ...) (error_set(error, ERROR_USAGE, __VA_ARGS__), false)

#endif
