/* What the points of an orbit's tail add to a texture. Recipes rely on these numbers.
 *
 * A point's *age* is the orbit's smooth count less the point's own number. Its weight rises from 0
 * over the first step of age, and is back at 0 by TAIL_LENGTH. So a point comes and goes smoothly
 * as the count changes, and the bands have no seams. */
#include "engine/cpu/trail.h"

#include "numeric/clamp.h"
#include "numeric/turns.h"

/* A point's term fades out where |z| is under the first of these, or over the texture's own. Near 0
 * a point has no steady direction, and far out it turns too fast to be seen. */
static const float LEAST_SIZE = 0x1p-10F;
static const float GREATEST_IN_STRIPES = 32, GREATEST_IN_TRIANGLE = 1024, GREATEST_IN_TRAP = 3;

/* Parts are cut off here, so that their fifth powers fit in a float. */
static const float LARGEST_PART = 0x1p20F;

/* At a density of 1: the stripes in a turn, and the trap's half width. */
static const double STRIPES = 5, TRAP_WIDTH = 0.02;

/* The mean of a balanced weight's square. */
static const float MEAN_SQUARED_WEIGHT = 2.0F / 15;

/* Keeps the triangle's term steady where one of its sides is next to nothing. */
static const float LEAST_SIDE = 0x1p-8F;

ALWAYS_INLINE float part_of(double part)
{
    return at_least(at_most((float)part, LARGEST_PART), -LARGEST_PART);
}

/* For the trap, which takes the greatest of its terms. */
ALWAYS_INLINE float falling_weight(float age)
{
    return at_least(at_most(age, 1), 0) * at_least(1 - age * (1.0F / TAIL_LENGTH), 0);
}

/* For sums. Old points count against young ones, so that the weights add up to about 0. Round a
 * spiral, every orbit lingers by one cycle, whose terms would otherwise darken the whole view. */
ALWAYS_INLINE float balanced_weight(float age, float per_span)
{
    const float share = at_most(age * per_span, 1);
    return at_least(at_most(age, 1), 0) * (1 - share) * (1 - 3 * share);
}

/* The fade with size is |z|^2 over this. */
ALWAYS_INLINE float fade_divisor(float norm, float greatest_size)
{
    return LEAST_SIZE * LEAST_SIZE + norm + norm * norm * (1 / (greatest_size * greatest_size));
}

ALWAYS_INLINE float stripes_term(float x, float y, float stripes)
{
    const float norm = x * x + y * y;
    return quick_sine(stripes * quick_argument(x, y)) * norm /
           fade_divisor(norm, GREATEST_IN_STRIPES);
}

/* With w = z - c, |z| lies within the smaller of |w| and |c| of the larger. This is where, from
 * -1/2 to 1/2. The difference is taken between squares, since |z| and |w| would cancel. */
ALWAYS_INLINE float triangle_term(float x, float y, float c_re, float c_im)
{
    const float norm = x * x + y * y, c_norm = c_re * c_re + c_im * c_im;
    const float w_norm = (x - c_re) * (x - c_re) + (y - c_im) * (y - c_im);
    const float excess = at_most(2 * (x * c_re + y * c_im), norm) - c_norm;
    const float w_size = sqrtf(w_norm), c_size = sqrtf(c_norm);
    const float sum = sqrtf(norm) + at_least(w_size, c_size) + LEAST_SIZE;
    const float range = 2 * at_most(w_size, c_size) + LEAST_SIDE;
    return excess * norm / (sum * range * fade_divisor(norm, GREATEST_IN_TRIANGLE));
}

/* How near z is to either axis, from 0 to 1. The axes widen outwards, or their far parts would be
 * hairlines. */
ALWAYS_INLINE float trap_term(float x, float y, float per_width)
{
    const float norm = x * x + y * y, distance = at_most(fabsf(x), fabsf(y)) * per_width;
    return norm * (1 + norm) /
           (fade_divisor(norm, GREATEST_IN_TRAP) * (1 + norm + distance * distance));
}

ALWAYS_INLINE void add_terms_of(enum texture_kind kind, float fineness, const struct trail *trail,
                                int64_t steps, struct trail_orbits *restrict orbits)
{
    /* Whole vectors, of any width. The lanes beyond the count mean nothing. */
    const size_t count = (orbits->count + 15) / 16 * 16;
    for (int64_t n = 0; n < steps; n++) {
#pragma omp simd
        for (size_t i = 0; i < count; i++) {
            const float x = part_of(trail->x[n][i]), y = part_of(trail->y[n][i]);
            orbits->age[i] -= 1;
            const float weight = kind == TEXTURE_TRAP
                                     ? falling_weight(orbits->age[i])
                                     : balanced_weight(orbits->age[i], orbits->per_span[i]);
            if (kind == TEXTURE_STRIPES)
                orbits->value[i] += weight * stripes_term(x, y, fineness);
            else if (kind == TEXTURE_TRIANGLE)
                orbits->value[i] += weight * triangle_term(x, y, orbits->c_re[i], orbits->c_im[i]);
            else
                orbits->value[i] = at_least(weight * trap_term(x, y, fineness), orbits->value[i]);
        }
    }
}

VECTORISED void add_terms(struct texture texture, const struct trail *trail, int64_t steps,
                          struct trail_orbits *orbits)
{
    KEEP_FRAME();
    if (texture.kind == TEXTURE_STRIPES)
        add_terms_of(TEXTURE_STRIPES, (float)ceil(STRIPES * texture.density), trail, steps, orbits);
    else if (texture.kind == TEXTURE_TRIANGLE)
        add_terms_of(TEXTURE_TRIANGLE, 0, trail, steps, orbits);
    else
        add_terms_of(TEXTURE_TRAP, (float)(texture.density / TRAP_WIDTH), trail, steps, orbits);
}

/* Terms are nearly independent, so over this root their sum has the same contrast at any length. */
VECTORISED void finish_tails(struct texture texture, const double *counts, const float *fractions,
                             size_t length, float *values)
{
    KEEP_FRAME();
    if (texture.kind == TEXTURE_TRAP)
        return;
#pragma omp simd
    for (size_t i = 0; i < length; i++)
        values[i] /= sqrtf(MEAN_SQUARED_WEIGHT * tail_span(counts[i], fractions[i]));
}
