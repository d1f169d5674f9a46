/* Numbers as users write them, and numbers beyond the range of a double. */
#ifndef NUMBER_H
#define NUMBER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* mantissa * 2^exponent. Once normalised, 1 <= |mantissa| < 2, or it is 0 with ZERO_EXPONENT. */
struct wide {
    double mantissa;
    int64_t exponent;
};

/* Far below any real exponent, yet safe to add up a few times in an int32_t. */
enum { ZERO_EXPONENT = -(1 << 28) };

struct wide wide_make(double mantissa, int64_t exponent);
struct wide wide_multiply(struct wide a, struct wide b);
struct wide wide_divide(struct wide a, struct wide b);
double wide_to_double(struct wide number);
double wide_log10(struct wide number);

/* A decimal number with all its digits. The text is borrowed, and may go on after the number. */
struct decimal {
    const char *text;
    size_t length;
    double value; /* the nearest double, or an infinity */
};

/* Reads [sign] digits [. digits] [e [sign] digits] from the start of `text`. */
bool decimal_scan(const char *text, struct decimal *number);

/* As decimal_scan, but nothing may follow. */
bool decimal_parse(const char *text, struct decimal *number);

struct wide decimal_to_wide(const struct decimal *number);

/* False unless the number is exactly a whole one from `least` to `most`, which is below 2^53. */
bool decimal_to_integer(const struct decimal *number, int64_t least, int64_t most, int64_t *whole);

#endif
