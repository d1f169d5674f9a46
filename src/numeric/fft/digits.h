/* Fixed-point complex numbers, kept from step to step as the balanced digits that the transform
 * takes. Every operation is exact, or truncates towards 0 exactly as integer division does. */
#ifndef NUMERIC_FFT_DIGITS_H
#define NUMERIC_FFT_DIGITS_H

#include "numeric/fft/fft.h"
#include "numeric/floatexp.h"

/* Each part of a number must be below 2^this, so that its square stays within the top digit. */
enum { DIGITS_WHOLE_BITS = 5 };

/* The top digit is the whole part, and the others are the fraction. */
struct digit_format {
    struct fft_shape shape;
    int digit_bits;
    size_t count;
    int64_t places; /* the binary places that the fraction holds */
};

/* The shortest for a kernel of so many lanes that holds so many binary places. `factors` is 1 if it
 * is only for squares, and 2 for any product. False if there is none. */
bool digit_format_for(int lanes, int64_t places, int factors, struct digit_format *format);

/* Each digit is an integer smaller than base - 1, of either sign. So a number has many spellings,
 * but has the sign of its first digit that is not 0. */
struct digits {
    struct fft_polynomial parts;
    double norm; /* the sum of the squares of the digits */
};

enum { DIGITS_NUMBERS = 4 };

/* Some numbers of one format, and what it takes to multiply them. */
struct digit_arithmetic {
    const struct fft_kernel *kernel;
    struct digit_format format;
    struct fft fft;
    double greatest_norm;
    struct digits numbers[DIGITS_NUMBERS]; /* the caller's; they start as 0 */
    struct fft_polynomial factor, product, other_product;
    size_t last_digit; /* results end in this digit, */
    int spare_bits;    /* with so many bits of 0 */
    double *memory;
};

/* False if memory runs out. Close it even then. */
bool digits_open(struct digit_arithmetic *arithmetic, const struct fft_kernel *kernel,
                 const struct digit_format *format);
void digits_close(struct digit_arithmetic *arithmetic);

/* Sets the binary places to which results are truncated. Call digits_truncate() on every number
 * that is used again, even as a result. */
void digits_set_places(struct digit_arithmetic *arithmetic, int64_t places);

/* The digits of `from` need not be balanced, and `to` may be the same number. */
void digits_truncate(const struct digit_arithmetic *arithmetic, struct digits *to,
                     const struct digits *from);

void digits_negate(const struct digit_arithmetic *arithmetic, double *part);

/* to = a b + addend, with the product truncated. The addend may be NULL, `to` may be a or b, and it
 * takes half the time if a is b. Returns false, with `to` unchanged, if the result might not be
 * exact: when a factor is too large, or its digits are much larger than random ones. */
bool digits_multiply_add(struct digit_arithmetic *arithmetic, struct digits *to,
                         const struct digits *a, const struct digits *b,
                         const struct digits *addend);

/* -1, 0 or 1, for the number that the lowest `count` digits of a part spell. */
int digits_sign(const double *part, size_t count);

/* One part, truncated to 53 bits. */
struct floatexp digits_read(const struct digit_arithmetic *arithmetic, const double *part);

/* The binary places up to the last bit that is not 0. */
int64_t digits_places_in_use(const struct digit_arithmetic *arithmetic, const struct digits *z);

#endif
