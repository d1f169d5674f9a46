/* The loops of struct fft_kernel. The file that includes this defines ISA(name), a type `pack` of
 * LANES doubles, and the pack_ operations.
 *
 * A square has fewer than N coefficients, so it can be taken modulo x^N - 1. A polynomial modulo
 * x^4s - w^4 is known by its remainders modulo x^s - w i^k, for k = 0 to 3. A pass makes those four
 * from the quarters of a block, in place; they are squared in the same way, and the inverse pass
 * joins them. Nothing is ever reordered, a block has the same twiddles throughout, and the
 * recursion stays in the cache. */
#include <assert.h>
#include <math.h>
#include <stddef.h>

#include "numeric/fft/fft.h"
#include "system.h"

#define UNROLLED _Pragma("GCC unroll 20")

enum { LONGEST_LEAF = 10 };

/* Adding this and taking it away again rounds what is below 2^51 to an integer. */
static const double ROUNDER = 0x1.8p52;

struct stored_row {
    _Alignas(FFT_ALIGNMENT) double re[LANES];
    double im[LANES];
};

/* The same in registers. */
typedef struct {
    pack re, im;
} row;

ALWAYS_INLINE row row_load(const struct stored_row *from)
{
    return (row){.re = pack_load(from->re), .im = pack_load(from->im)};
}

ALWAYS_INLINE void row_store(struct stored_row *to, row a)
{
    pack_store(to->re, a.re);
    pack_store(to->im, a.im);
}

ALWAYS_INLINE row row_add(row a, row b)
{
    return (row){.re = pack_add(a.re, b.re), .im = pack_add(a.im, b.im)};
}

ALWAYS_INLINE row row_sub(row a, row b)
{
    return (row){.re = pack_sub(a.re, b.re), .im = pack_sub(a.im, b.im)};
}

/* a + ib */
ALWAYS_INLINE row row_add_i(row a, row b)
{
    return (row){.re = pack_sub(a.re, b.im), .im = pack_add(a.im, b.re)};
}

/* a - ib */
ALWAYS_INLINE row row_sub_i(row a, row b)
{
    return (row){.re = pack_add(a.re, b.im), .im = pack_sub(a.im, b.re)};
}

ALWAYS_INLINE row row_mul(row a, row b)
{
    return (row){.re = pack_fnma(a.im, b.im, pack_mul(a.re, b.re)),
                 .im = pack_fma(a.im, b.re, pack_mul(a.re, b.im))};
}

/* a times the conjugate of b */
ALWAYS_INLINE row row_mul_conjugate(row a, row b)
{
    return (row){.re = pack_fma(a.im, b.im, pack_mul(a.re, b.re)),
                 .im = pack_fnma(a.re, b.im, pack_mul(a.im, b.re))};
}

/* ab + c */
ALWAYS_INLINE row row_fma(row a, row b, row c)
{
    return (row){.re = pack_fnma(a.im, b.im, pack_fma(a.re, b.re, c.re)),
                 .im = pack_fma(a.im, b.re, pack_fma(a.re, b.im, c.im))};
}

ALWAYS_INLINE pack round_product(pack a, pack b)
{
    return pack_sub(pack_fma(a, b, pack_splat(ROUNDER)), pack_splat(ROUNDER));
}

/* ---- The first split. With w a root of 1 of order LANES, lane k gets the input modulo
 * x^rows - w^k. The top half of the input is 0. */

static const double POWERS_OF_I[2][FFT_MOST_LANES] = {{1, 0, -1, 0, 1, 0, -1, 0},
                                                      {0, 1, 0, -1, 0, 1, 0, -1}};

static const double EIGHTH_ROOTS[2][FFT_MOST_LANES] = {
    {1, M_SQRT1_2, 0, -M_SQRT1_2, -1, -M_SQRT1_2, 0, M_SQRT1_2},
    {0, M_SQRT1_2, 1, M_SQRT1_2, 0, -M_SQRT1_2, -1, -M_SQRT1_2}};

/* In lane k, the digit at `low` plus i^k times that at `high`. */
ALWAYS_INLINE row split_in_four(struct fft_polynomial digits, size_t low, size_t high)
{
    return row_fma((row){pack_splat(digits.re[high]), pack_splat(digits.im[high])},
                   (row){pack_load(POWERS_OF_I[0]), pack_load(POWERS_OF_I[1])},
                   (row){pack_splat(digits.re[low]), pack_splat(digits.im[low])});
}

static void ISA(split_into_lanes)(struct stored_row *rows, size_t count,
                                  struct fft_polynomial digits)
{
    const size_t half = LANES / 4 * count;
    for (size_t i = 0; i < count; i++) {
        row sum = split_in_four(digits, i, half + i);
        if (LANES == 8) {
            const row roots = {pack_load(EIGHTH_ROOTS[0]), pack_load(EIGHTH_ROOTS[1])};
            sum = row_fma(split_in_four(digits, count + i, half + count + i), roots, sum);
        }
        row_store(&rows[i], sum);
    }
}

ALWAYS_INLINE void store_coefficients(struct fft_polynomial to, size_t at, row a, pack scale)
{
    pack_store(to.re + at, round_product(a.re, scale));
    pack_store(to.im + at, round_product(a.im, scale));
}

/* Undoes split_in_four(), for coefficients that are `stride` apart. */
ALWAYS_INLINE void join_four(struct fft_polynomial square, size_t at, size_t stride,
                             const row lanes[4], pack scale)
{
    const row even_sum = row_add(lanes[0], lanes[2]), even_difference = row_sub(lanes[0], lanes[2]);
    const row odd_sum = row_add(lanes[1], lanes[3]), odd_difference = row_sub(lanes[1], lanes[3]);
    store_coefficients(square, at, row_add(even_sum, odd_sum), scale);
    store_coefficients(square, at + stride, row_sub_i(even_difference, odd_difference), scale);
    store_coefficients(square, at + 2 * stride, row_sub(even_sum, odd_sum), scale);
    store_coefficients(square, at + 3 * stride, row_add_i(even_difference, odd_difference), scale);
}

ALWAYS_INLINE void join_eight(struct fft_polynomial square, size_t at, size_t stride,
                              const row lanes[8], pack scale)
{
    row sums[4], differences[4];
    UNROLLED
    for (int k = 0; k < 4; k++) {
        const row root = {pack_splat(EIGHTH_ROOTS[0][k]), pack_splat(EIGHTH_ROOTS[1][k])};
        const row difference = row_sub(lanes[k], lanes[k + 4]);
        sums[k] = row_add(lanes[k], lanes[k + 4]);
        differences[k] = k == 0 ? difference : row_mul_conjugate(difference, root);
    }
    join_four(square, at, 2 * stride, sums, scale);
    join_four(square, at + stride, 2 * stride, differences, scale);
}

/* Gives each lane of LANES rows a row of its own. */
ALWAYS_INLINE void load_transposed(row *lanes, const struct stored_row *rows)
{
    pack re[LANES], im[LANES];
    UNROLLED
    for (int k = 0; k < LANES; k++) {
        re[k] = pack_load(rows[k].re);
        im[k] = pack_load(rows[k].im);
    }
    pack_transpose(re);
    pack_transpose(im);
    UNROLLED
    for (int k = 0; k < LANES; k++)
        lanes[k] = (row){.re = re[k], .im = im[k]};
}

static void ISA(join_lanes)(const struct fft *fft, struct fft_polynomial square)
{
    const size_t count = fft_row_count(fft->shape);
    const pack scale = pack_splat(fft->shape.leaf / (double)(LANES * count));
    const struct stored_row *rows = fft->rows;
    for (size_t i = 0; i < count; i += LANES) {
        const size_t at = smaller(i, count - LANES); /* the last rows may overlap those before */
        row lanes[FFT_MOST_LANES];
        load_transposed(lanes, rows + at);
        if (LANES == 8)
            join_eight(square, at, count, lanes, scale);
        else
            join_four(square, at, count, lanes, scale);
    }
}

/* ---- Passes, over a block of four quarters. */

ALWAYS_INLINE void forward_pass(struct stored_row *block, size_t quarter,
                                const struct stored_row *twiddles)
{
    const row w1 = row_load(&twiddles[0]), w2 = row_load(&twiddles[1]), w3 = row_load(&twiddles[2]);
    for (struct stored_row *at = block; at < block + quarter; at++) {
        const row a = row_load(at), c = row_mul(row_load(at + 2 * quarter), w2);
        const row even_sum = row_add(a, c), even_difference = row_sub(a, c);
        const row b = row_mul(row_load(at + quarter), w1);
        const row d = row_mul(row_load(at + 3 * quarter), w3);
        const row odd_sum = row_add(b, d), odd_difference = row_sub(b, d);
        row_store(at, row_add(even_sum, odd_sum));
        row_store(at + quarter, row_add_i(even_difference, odd_difference));
        row_store(at + 2 * quarter, row_sub(even_sum, odd_sum));
        row_store(at + 3 * quarter, row_sub_i(even_difference, odd_difference));
    }
}

/* Leaves everything 4 times too large. */
ALWAYS_INLINE void inverse_pass(struct stored_row *block, size_t quarter,
                                const struct stored_row *twiddles)
{
    const row w1 = row_load(&twiddles[0]), w2 = row_load(&twiddles[1]), w3 = row_load(&twiddles[2]);
    for (struct stored_row *at = block; at < block + quarter; at++) {
        const row a = row_load(at), c = row_load(at + 2 * quarter);
        const row even_sum = row_add(a, c), even_difference = row_sub(a, c);
        const row b = row_load(at + quarter), d = row_load(at + 3 * quarter);
        const row odd_sum = row_add(b, d), odd_difference = row_sub(b, d);
        row_store(at, row_add(even_sum, odd_sum));
        row_store(at + 2 * quarter, row_mul_conjugate(row_sub(even_sum, odd_sum), w2));
        row_store(at + quarter, row_mul_conjugate(row_sub_i(even_difference, odd_difference), w1));
        row_store(at + 3 * quarter,
                  row_mul_conjugate(row_add_i(even_difference, odd_difference), w3));
    }
}

/* ---- Leaves. Their length is a constant in each copy, so that these loops unroll. */

/* The coefficient of x^degree in the square of a. */
ALWAYS_INLINE row square_term(const row *a, int length, int degree)
{
    const int first = degree < length ? 0 : degree - length + 1, middle = degree / 2;
    row sum = row_mul(a[first], a[degree - first]);
    if (2 * first == degree)
        return sum;
    UNROLLED
    for (int i = 1; i < LONGEST_LEAF / 2; i++)
        if (2 * (first + i) < degree)
            sum = row_fma(a[first + i], a[degree - first - i], sum);
    sum = row_add(sum, sum);
    return degree % 2 ? sum : row_fma(a[middle], a[middle], sum);
}

/* Modulo x^length - root. */
ALWAYS_INLINE void square_leaf(struct stored_row *leaf, int length, const struct stored_row *root)
{
    row a[LONGEST_LEAF];
    UNROLLED
    for (int i = 0; i < length; i++)
        a[i] = row_load(&leaf[i]);
    UNROLLED
    for (int i = 0; i < length; i++) {
        row term = square_term(a, length, i);
        if (i < length - 1)
            term = row_fma(square_term(a, length, length + i), row_load(root), term);
        row_store(&leaf[i], term);
    }
}

ALWAYS_INLINE void square_four_leaves(struct stored_row *block, int length,
                                      const struct stored_row *twiddles)
{
    forward_pass(block, (size_t)length, twiddles);
    for (ptrdiff_t i = 0; i < 4; i++)
        square_leaf(block + i * length, length, &twiddles[3 + i]);
    inverse_pass(block, (size_t)length, twiddles);
}

static void ISA(square_last_block)(struct stored_row *block, int leaf,
                                   const struct stored_row *twiddles)
{
    switch (leaf) {
#define CASE(length)                                 \
    case length:                                     \
        square_four_leaves(block, length, twiddles); \
        break;
        EACH_FFT_LEAF(CASE)
#undef CASE
    default:
        assert(false);
    }
}

/* Returns the first twiddle that it did not use. */
static const struct stored_row *ISA(square_block)(struct stored_row *block, struct fft_shape shape,
                                                  const struct stored_row *twiddles)
{
    if (shape.passes == 1) {
        ISA(square_last_block)(block, shape.leaf, twiddles);
        return twiddles + 3 + 4;
    }
    shape.passes--;
    const size_t quarter = fft_row_count(shape);
    const struct stored_row *next = twiddles + 3;
    forward_pass(block, quarter, twiddles);
    for (size_t i = 0; i < 4; i++)
        next = ISA(square_block)(block + i * quarter, shape, next);
    inverse_pass(block, quarter, twiddles);
    return next;
}

static void ISA(fft_square)(const struct fft *fft, struct fft_polynomial digits,
                            struct fft_polynomial square)
{
    ISA(split_into_lanes)(fft->rows, fft_row_count(fft->shape), digits);
    ISA(square_block)(fft->rows, fft->shape, fft->twiddles);
    ISA(join_lanes)(fft, square);
}

/* ---- Carries. No digit waits for its neighbour: each keeps its remainder and takes the quotient
 * of the one below, and twice is enough. */

ALWAYS_INLINE pack carry_once(pack values, pack *quotients, pack base, pack per_base)
{
    const pack below = *quotients;
    *quotients = round_product(values, per_base);
    return pack_add(pack_fnma(*quotients, base, values), pack_shift_up(below, *quotients));
}

static double ISA(fft_carry)(double *digits, const double *coefficients, const double *addend,
                             size_t count, double base)
{
    const pack zero = pack_splat(0), bases = pack_splat(base), per_base = pack_splat(1 / base);
    pack first_quotients = zero, second_quotients = zero, norms = zero;
    for (size_t i = 0; i < count; i += LANES) {
        pack values = pack_load(coefficients + i);
        if (addend)
            values = pack_add(values, pack_load(addend + i));
        values = carry_once(values, &first_quotients, bases, per_base);
        values = carry_once(values, &second_quotients, bases, per_base);
        pack_store(digits + i, values);
        norms = pack_fma(values, values, norms);
    }
    double lanes[LANES];
    pack_store(lanes, norms);
    UNROLLED
    for (int half = LANES / 2; half > 0; half /= 2) {
        for (int k = 0; k < half; k++)
            lanes[k] += lanes[k + half];
    }
    return lanes[0];
}
