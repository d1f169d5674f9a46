/* Derivatives along the reference orbit. With a fold they are real 2x2 matrices; without one, the
 * same matrices are complex numbers. */
#ifndef ENGINE_DEEP_JACOBIAN_H
#define ENGINE_DEEP_JACOBIAN_H

#include "engine/shared/bla_node.h"

/* The matrix that multiplies by z. */
ALWAYS_INLINE struct matrix matrix_of(struct point z)
{
    return (struct matrix){.right = z, .up = times_i(z)};
}

/* `first`, and then `second`. */
ALWAYS_INLINE struct matrix matrix_multiply(struct matrix second, struct matrix first)
{
    return (struct matrix){.right = matrix_apply(second, first.right),
                           .up = matrix_apply(second, first.up)};
}

ALWAYS_INLINE struct matrix matrix_add(struct matrix a, struct matrix b)
{
    return (struct matrix){.right = point_at(a.right.re + b.right.re, a.right.im + b.right.im),
                           .up = point_at(a.up.re + b.up.re, a.up.im + b.up.im)};
}

ALWAYS_INLINE double matrix_determinant(struct matrix m)
{
    return m.right.re * m.up.im - m.up.re * m.right.im;
}

ALWAYS_INLINE double point_abs(struct point z)
{
    return sqrt(z.re * z.re + z.im * z.im);
}

/* The most that it lengthens anything. It acts as v -> p v + q conj(v), so that is |p| + |q|. */
ALWAYS_INLINE double matrix_norm(struct matrix m)
{
    const struct point p = point_at((m.right.re + m.up.im) / 2, (m.right.im - m.up.re) / 2);
    const struct point q = point_at((m.right.re - m.up.im) / 2, (m.right.im + m.up.re) / 2);
    return q.re == 0 && q.im == 0 ? point_abs(p) : point_abs(p) + point_abs(q);
}

ALWAYS_INLINE struct point point_multiply(struct point a, struct point b)
{
    return matrix_apply(matrix_of(a), b);
}

/* base^power, for a power of 1 or more. */
ALWAYS_INLINE struct point point_power(struct point base, int power)
{
    struct point product = base;
    for (int bit = 30 - __builtin_clz((unsigned)power); bit >= 0; bit--) {
        product = point_multiply(product, product);
        if (power >> bit & 1)
            product = point_multiply(product, base);
    }
    return product;
}

/* The derivative of fold(Z)^power, given the fold's signs there. It only rotates, scales and
 * perhaps reflects, and so does any product of such: its norm is the length of either column. */
ALWAYS_INLINE struct matrix jacobian_at(struct point z, struct point signs, int power)
{
    const struct point g = point_power(point_at(signs.re * z.re, signs.im * z.im), power - 1);
    return (struct matrix){.right = point_at(power * signs.re * g.re, power * signs.re * g.im),
                           .up = point_at(-power * signs.im * g.im, power * signs.im * g.re)};
}

/* ---- The same with an exponent. */

ALWAYS_INLINE struct floatexp_matrix floatexp_matrix_make(struct matrix m, int64_t exponent)
{
    const int64_t shift =
        exponent_of(max_norm(max_norm(m.right.re, m.right.im), max_norm(m.up.re, m.up.im)));
    if (shift == -EXPONENT_BIAS)
        return (struct floatexp_matrix){.exponent = ZERO_EXPONENT};
    return (struct floatexp_matrix){.matrix = matrix_scale(m, power_of_two(-shift)),
                                    .exponent = exponent + shift};
}

ALWAYS_INLINE struct floatexp_matrix floatexp_matrix_multiply(struct floatexp_matrix second,
                                                              struct floatexp_matrix first)
{
    return floatexp_matrix_make(matrix_multiply(second.matrix, first.matrix),
                                second.exponent + first.exponent);
}

ALWAYS_INLINE struct floatexp_matrix floatexp_matrix_add(struct floatexp_matrix a,
                                                         struct floatexp_matrix b)
{
    const int64_t exponent = a.exponent > b.exponent ? a.exponent : b.exponent;
    return floatexp_matrix_make(
        matrix_add(matrix_scale(a.matrix, power_of_two(a.exponent - exponent)),
                   matrix_scale(b.matrix, power_of_two(b.exponent - exponent))),
        exponent);
}

ALWAYS_INLINE struct floatexp floatexp_matrix_norm(struct floatexp_matrix m)
{
    return floatexp_make(matrix_norm(m.matrix), m.exponent);
}

/* Not normalised. */
ALWAYS_INLINE struct floatexp_matrix floatexp_jacobian_at(struct floatexp_parts parts,
                                                          struct stepper stepper)
{
    const struct floatexp_complex z = complex_of_parts(parts);
    const struct point signs = fold_signs(point_at(parts.re.mantissa, parts.im.mantissa), stepper);
    return (struct floatexp_matrix){.matrix =
                                        jacobian_at(point_at(z.re, z.im), signs, stepper.power),
                                    .exponent = z.exponent * (stepper.power - 1)};
}

/* Takes the derivative of Z by the point through one step. */
ALWAYS_INLINE struct floatexp_matrix next_derivative(struct floatexp_matrix derivative,
                                                     struct floatexp_matrix jacobian, bool adds_one,
                                                     struct stepper stepper)
{
    enum { DWARFS_ONE = 64 };
    struct matrix product = matrix_multiply(jacobian.matrix, derivative.matrix);
    if (stepper.fold == FOLD_NONE) /* this spares the compiler the second column */
        product = matrix_of(product.right);
    derivative = floatexp_matrix_make(product, jacobian.exponent + derivative.exponent);
    if (!adds_one || derivative.exponent > DWARFS_ONE)
        return derivative;
    return floatexp_matrix_add(derivative,
                               (struct floatexp_matrix){.matrix = matrix_of(point_at(1, 0))});
}

#endif
