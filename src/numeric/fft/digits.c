#include "numeric/fft/digits.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "system.h"

/* The least leaves room in the top digit for a product and an addend of DIGITS_WHOLE_BITS. */
enum { LEAST_DIGIT_BITS = 14, MOST_DIGIT_BITS = 22 };

/* After a carry from coefficients under 2^47, a digit is within base/2 + 2^47 / base^2 + 1. From so
 * many bits, that is well under the base; shorter digits are carried twice. */
enum { BITS_FOR_ONE_CARRY = 17 };

/* A random digit's square is base^2 / 12 on average, and the sum of n such squares has a relative
 * deviation of 0.9 / sqrt(n). Allowing five deviations leaves under one step in a million to GMP.
 */
static double likely_norm(size_t count, int digit_bits)
{
    const double squares = 2 * (double)count;
    return power_of_two(2 * (int64_t)digit_bits) / 12 * (squares + 5 * 0.9 * sqrt(squares));
}

bool digit_format_for(int lanes, int64_t places, int factors, struct digit_format *format)
{
    for (int index = 0;; index++) {
        const struct fft_shape shape = fft_shape_at(lanes, index);
        const size_t count = fft_digit_count(shape);
        int digit_bits = MOST_DIGIT_BITS;
        while (factors * likely_norm(count, digit_bits) > fft_greatest_norm(shape))
            digit_bits--;
        if (digit_bits < LEAST_DIGIT_BITS)
            return false;
        *format = (struct digit_format){.shape = shape,
                                        .digit_bits = digit_bits,
                                        .count = count,
                                        .places = (int64_t)(count - 1) * digit_bits};
        if (format->places >= places)
            return true;
    }
}

static struct fft_polynomial take_polynomial(double **memory, size_t count)
{
    const struct fft_polynomial taken = {.re = *memory, .im = *memory + count};
    *memory += 2 * count;
    return taken;
}

bool digits_open(struct digit_arithmetic *arithmetic, const struct fft_kernel *kernel,
                 const struct digit_format *format)
{
    *arithmetic = (struct digit_arithmetic){
        .kernel = kernel, .format = *format, .greatest_norm = fft_greatest_norm(format->shape)};
    /* A product is as long as two numbers. */
    const size_t bytes = (DIGITS_NUMBERS + 1 + 2 * 2) * (2 * format->count * sizeof(double));
    double *memory = aligned_alloc(FFT_ALIGNMENT, bytes);
    if (!memory)
        return false;
    arithmetic->memory = memset(memory, 0, bytes);
    for (int i = 0; i < DIGITS_NUMBERS; i++)
        arithmetic->numbers[i].parts = take_polynomial(&memory, format->count);
    arithmetic->factor = take_polynomial(&memory, format->count);
    arithmetic->product = take_polynomial(&memory, 2 * format->count);
    arithmetic->other_product = take_polynomial(&memory, 2 * format->count);
    return fft_open(&arithmetic->fft, format->shape);
}

void digits_close(struct digit_arithmetic *arithmetic)
{
    fft_close(&arithmetic->fft);
    free(arithmetic->memory);
    arithmetic->memory = NULL;
}

void digits_set_places(struct digit_arithmetic *arithmetic, int64_t places)
{
    const int64_t unused = arithmetic->format.places - places;
    assert(unused >= 0);
    arithmetic->last_digit = (size_t)(unused / arithmetic->format.digit_bits);
    arithmetic->spare_bits = (int)(unused % arithmetic->format.digit_bits);
}

/* ---- Truncation, of a sum of coefficients under 2^47 times powers of the base. */

/* The count without the leading zeros. */
static size_t significant_count(const double *coefficients, size_t count)
{
    while (count > 0 && coefficients[count - 1] == 0)
        count--;
    return count;
}

static bool is_negative(const double *coefficients, size_t count, int digit_bits)
{
    /* The coefficients below add less than 2^47 / (base - 1), so past this the sign is known. A sum
     * is rounded only if it is far past it. */
    const double decisive = 0x1p34, base = power_of_two(digit_bits);
    double sum = 0;
    for (size_t i = significant_count(coefficients, count); i > 0 && fabs(sum) < decisive; i--)
        sum = sum * base + coefficients[i - 1];
    return sum < 0;
}

/* What the coefficients below some place come to. */
struct tail {
    int64_t carry;     /* into that place, rounded down */
    int64_t top_digit; /* of the remainder, from 0 to base - 1 */
    bool is_inexact;
};

static struct tail add_up_tail(const double *first, const double *end, int digit_bits)
{
    struct tail tail = {0};
    for (const double *coefficient = first; coefficient < end; coefficient++) {
        const int64_t sum = tail.carry + (int64_t)*coefficient;
        tail.carry = sum >> digit_bits;
        tail.top_digit = sum & ((INT64_C(1) << digit_bits) - 1);
        tail.is_inexact |= tail.top_digit != 0;
    }
    return tail;
}

/* Four coefficients nearly always decide: the others add less than 2^47 / (base - 1), which is
 * under base^3, so they change the fourth digit by 1 at the most. */
static struct tail find_tail(const double *coefficients, size_t place, int digit_bits)
{
    const double *end = coefficients + place;
    if (place >= 4) {
        const struct tail tail = add_up_tail(end - 4, end, digit_bits);
        if (tail.top_digit > 1 && tail.top_digit < (INT64_C(1) << digit_bits) - 1)
            return tail;
    }
    return add_up_tail(coefficients, end, digit_bits);
}

/* Writes one part as digits, and returns their norm. Its coefficients begin `extra` places below
 * the digits, and are overwritten. */
static double truncate_part(const struct digit_arithmetic *arithmetic, double *digits,
                            double *coefficients, size_t extra, const double *addend)
{
    const struct digit_format *format = &arithmetic->format;
    const size_t last = arithmetic->last_digit, first = last - last % FFT_MOST_LANES;
    const int64_t unit = INT64_C(1) << arithmetic->spare_bits;
    const struct tail tail = find_tail(coefficients, extra + last, format->digit_bits);
    const bool rounds_up = is_negative(coefficients, extra + format->count, format->digit_bits);

    coefficients += extra;
    const int64_t sum = (int64_t)coefficients[last] + tail.carry;
    const int64_t increase = rounds_up ? unit - 1 + tail.is_inexact : 0;
    for (size_t i = first; i < last; i++)
        coefficients[i] = 0;
    coefficients[last] = (double)((sum + increase) & -unit);

    const double base = power_of_two(format->digit_bits);
    const size_t count = format->count - first;
    digits += first;
    double norm = arithmetic->kernel->carry(digits, coefficients + first,
                                            addend ? addend + first : NULL, count, base);
    if (format->digit_bits < BITS_FOR_ONE_CARRY)
        norm = arithmetic->kernel->carry(digits, digits, NULL, count, base);
    return norm;
}

void digits_truncate(const struct digit_arithmetic *arithmetic, struct digits *to,
                     const struct digits *from)
{
    const struct fft_polynomial parts = to->parts;
    memmove(parts.re, from->parts.re, arithmetic->format.count * sizeof(double));
    memmove(parts.im, from->parts.im, arithmetic->format.count * sizeof(double));
    to->norm = truncate_part(arithmetic, parts.re, parts.re, 0, NULL) +
               truncate_part(arithmetic, parts.im, parts.im, 0, NULL);
    memset(parts.re, 0, arithmetic->last_digit * sizeof(double));
    memset(parts.im, 0, arithmetic->last_digit * sizeof(double));
}

/* ---- Arithmetic. The loops run over both parts at once, since im follows re in memory. */

VECTORISED static void negate(double *digits, size_t count)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        digits[i] = -digits[i];
}

void digits_negate(const struct digit_arithmetic *arithmetic, double *part)
{
    negate(part, arithmetic->format.count);
}

/* to = scale (a + sign b); returns its norm. That is a sum of integers, exact in any order for as
 * long as it is small enough to be accepted. */
VECTORISED static double combine(double *to, const double *a, double sign, const double *b,
                                 double scale, size_t count)
{
    double norm = 0;
#pragma omp simd reduction(+ : norm)
    for (size_t i = 0; i < count; i++) {
        to[i] = scale * (a[i] + sign * b[i]);
        norm += to[i] * to[i];
    }
    return norm;
}

/* 4ab = (a + b)^2 - (a - b)^2 */
static bool multiply(struct digit_arithmetic *arithmetic, const struct digits *a,
                     const struct digits *b)
{
    const size_t count = 2 * arithmetic->format.count;
    const struct fft_polynomial squares[2] = {arithmetic->product, arithmetic->other_product};
    for (int i = 0; i < 2; i++) {
        const double norm =
            combine(arithmetic->factor.re, a->parts.re, i ? -1 : 1, b->parts.re, 1, count);
        if (norm > arithmetic->greatest_norm)
            return false;
        arithmetic->kernel->square(&arithmetic->fft, arithmetic->factor, squares[i]);
    }
    combine(squares[0].re, squares[0].re, -1, squares[1].re, 0.25, 2 * count);
    return true;
}

static bool square(struct digit_arithmetic *arithmetic, const struct digits *a)
{
    if (a->norm > arithmetic->greatest_norm)
        return false;
    arithmetic->kernel->square(&arithmetic->fft, a->parts, arithmetic->product);
    return true;
}

static bool is_small(const struct digit_arithmetic *arithmetic, const struct digits *z)
{
    const size_t top = arithmetic->format.count - 1;
    return max_norm(z->parts.re[top], z->parts.im[top]) <= 1 << DIGITS_WHOLE_BITS;
}

bool digits_multiply_add(struct digit_arithmetic *arithmetic, struct digits *to,
                         const struct digits *a, const struct digits *b,
                         const struct digits *addend)
{
    if (!is_small(arithmetic, a) || !is_small(arithmetic, b))
        return false;
    const bool ok = a == b ? square(arithmetic, a) : multiply(arithmetic, a, b);
    if (!ok)
        return false;
    const struct fft_polynomial product = arithmetic->product;
    const struct fft_polynomial added = addend ? addend->parts : (struct fft_polynomial){0};
    const size_t extra = arithmetic->format.count - 1;
    to->norm = truncate_part(arithmetic, to->parts.re, product.re, extra, added.re) +
               truncate_part(arithmetic, to->parts.im, product.im, extra, added.im);
    return true;
}

/* ---- Reading. */

int digits_sign(const double *part, size_t count)
{
    const size_t significant = significant_count(part, count);
    if (significant == 0)
        return 0;
    return part[significant - 1] < 0 ? -1 : 1;
}

struct floatexp digits_read(const struct digit_arithmetic *arithmetic, const double *part)
{
    const int digit_bits = arithmetic->format.digit_bits;
    size_t place = significant_count(part, arithmetic->format.count);
    if (place == 0)
        return floatexp_make(0, 0);
    const int64_t sign = digits_sign(part, place);

    /* Whole digits while they fit in 62 bits, and then as much of the next as does. */
    int64_t size = 0;
    for (; place > 0 && size >> (62 - digit_bits) == 0; place--)
        size = (size << digit_bits) + sign * (int64_t)part[place - 1];
    int64_t exponent = (int64_t)place * digit_bits - arithmetic->format.places;
    if (place > 0) {
        const int room = __builtin_clzll((uint64_t)size) - 2, taken = room > 0 ? room : 0;
        /* The digits below come to less than one unit, so only their sign can matter. */
        const int64_t borrow = digits_sign(part, place - 1) == -sign;
        const int64_t next = sign * (int64_t)part[place - 1] - borrow;
        size = (size << taken) + (next >> (digit_bits - taken));
        exponent -= taken;
    }
    const int excess = 64 - __builtin_clzll((uint64_t)size) - 53;
    if (excess > 0)
        size &= -(INT64_C(1) << excess);
    return floatexp_make((double)(sign * size), exponent);
}

int64_t digits_places_in_use(const struct digit_arithmetic *arithmetic, const struct digits *z)
{
    const struct digit_format *format = &arithmetic->format;
    for (size_t i = arithmetic->last_digit; i < format->count - 1; i++) {
        const int64_t bits = (int64_t)z->parts.re[i] | (int64_t)z->parts.im[i];
        if (bits != 0)
            return format->places - (int64_t)i * format->digit_bits -
                   __builtin_ctzll((uint64_t)bits);
    }
    return 0;
}
