/* What the points of an orbit's tail add to a texture. Recipes rely on these numbers.
 *
 * A point's *age* is the orbit's smooth count less the point's own number. Its weight rises from 0
 * over the first step of age, and is back at 0 by TAIL_LENGTH. So a point comes and goes smoothly
 * as the count changes, and the bands have no seams. */
#include "engine/cpu/trail.h"

#include "numeric/clamp.h"

/* A point's term fades out where |z| is under the first of these, or over the texture's own. Near 0
 * a point has no steady direction, and far out it turns too fast to be seen. */
static const float LEAST_SIZE = 0x1p-10F;
static const float GREATEST_IN_STRIPES = 64, GREATEST_IN_TRIANGLE = 1024, GREATEST_IN_TRAP = 3;

/* A point whose |z|^2 is above this, or NaN, has no term. Any other's arithmetic fits in floats. */
static const float LARGEST_NORM = 0x1p36F;

/* At a density of 1: the stripes in half a turn, and the trap's half width. */
static const double STRIPES = 3, TRAP_WIDTH = 0.02;

/* The mean of a balanced weight's square. */
static const float MEAN_SQUARED_WEIGHT = 2.0F / 15;

/* Keeps the triangle's term steady where one of its sides is next to nothing. */
static const float LEAST_SIDE = 0x1p-8F;

/* The fade with size is |z|^2 over this. */
ALWAYS_INLINE float fade_divisor(float norm, float greatest_size)
{
    return LEAST_SIZE * LEAST_SIZE + norm * (1 + norm * (1 / (greatest_size * greatest_size)));
}

/* One step of all the orbits. Its loops are short, so that the processor overlaps many vectors. */
struct row {
    size_t count; /* whole vectors, of any width. The lanes beyond the orbits mean nothing */
    const double *x, *y;
    _Alignas(CACHE_LINE) float terms[TRAIL_WIDTH];
};

/* The sine of 2 power arg z: the imaginary part of that power of z^2 / |z|^2. */
ALWAYS_INLINE void find_stripes(struct row *row, int power)
{
    _Alignas(CACHE_LINE) float base_re[TRAIL_WIDTH], base_im[TRAIL_WIDTH], re[TRAIL_WIDTH];
    float *im = row->terms;
#pragma omp simd
    for (size_t i = 0; i < row->count; i++) {
        const float x = (float)row->x[i], y = (float)row->y[i], norm = x * x + y * y;
        const float scale = 1 / fade_divisor(norm, GREATEST_IN_STRIPES);
        re[i] = base_re[i] = norm < LARGEST_NORM ? (x * x - y * y) * scale : 0;
        im[i] = base_im[i] = norm < LARGEST_NORM ? (x + x) * y * scale : 0;
    }
    for (int bit = second_bit_of(power); bit >= 0; bit--) {
        const bool is_odd = power >> bit & 1;
#pragma omp simd
        for (size_t i = 0; i < (is_odd ? 0 : row->count); i++) {
            const float x = re[i], y = im[i];
            re[i] = x * x - y * y;
            im[i] = (x + x) * y;
        }
#pragma omp simd
        for (size_t i = 0; i < (is_odd ? row->count : 0); i++) {
            const float x = re[i] * re[i] - im[i] * im[i], y = (re[i] + re[i]) * im[i];
            re[i] = x * base_re[i] - y * base_im[i];
            im[i] = x * base_im[i] + y * base_re[i];
        }
    }
}

/* With w = z - c, |z| lies within the smaller of |w| and |c| of the larger. This is where, from
 * -1/2 to 1/2. The difference is taken between squares, since |z| and |w| would cancel. */
ALWAYS_INLINE void find_triangles(struct row *row, const struct trail_orbits *orbits)
{
    _Alignas(CACHE_LINE) float divisors[TRAIL_WIDTH], sizes[TRAIL_WIDTH], w_sizes[TRAIL_WIDTH];
#pragma omp simd
    for (size_t i = 0; i < row->count; i++) {
        const float x = (float)row->x[i], y = (float)row->y[i], norm = x * x + y * y;
        const float c_re = orbits->c_re[i], c_im = orbits->c_im[i], c_size = orbits->c_size[i];
        row->terms[i] = (at_most(2 * (x * c_re + y * c_im), norm) - c_size * c_size) * norm;
        divisors[i] = fade_divisor(norm, GREATEST_IN_TRIANGLE);
        sizes[i] = sqrtf(norm);
        w_sizes[i] = sqrtf((x - c_re) * (x - c_re) + (y - c_im) * (y - c_im));
    }
#pragma omp simd
    for (size_t i = 0; i < row->count; i++) {
        const float sum = sizes[i] + at_least(w_sizes[i], orbits->c_size[i]) + LEAST_SIZE;
        const float range = 2 * at_most(orbits->c_size[i], w_sizes[i]) + LEAST_SIDE;
        const float term = row->terms[i] / (sum * range * divisors[i]);
        row->terms[i] = sizes[i] * sizes[i] < LARGEST_NORM ? term : 0;
    }
}

/* How near z is to either axis, from 0 to 1. The axes widen outwards, or their far parts would be
 * hairlines. */
ALWAYS_INLINE void find_closeness(struct row *row, float per_width)
{
#pragma omp simd
    for (size_t i = 0; i < row->count; i++) {
        const float x = (float)row->x[i], y = (float)row->y[i], norm = x * x + y * y;
        const float nearness = 1 + norm + at_most(x * x, y * y) * (per_width * per_width);
        const float term = norm * (1 + norm) / (fade_divisor(norm, GREATEST_IN_TRAP) * nearness);
        row->terms[i] = norm < LARGEST_NORM ? term : 0;
    }
}

/* Old points count against young ones, so that the weights add up to about 0. Round a spiral, every
 * orbit lingers by one cycle, whose terms would otherwise darken the whole view. */
ALWAYS_INLINE void add_to_sums(const struct row *row, float steps, struct trail_orbits *orbits)
{
#pragma omp simd
    for (size_t i = 0; i < row->count; i++) {
        const float age = orbits->age[i] - steps, share = age * orbits->per_span[i];
        const float fall = 1 - share, weight = at_most(age, 1) * fall * (1 - 3 * share);
        orbits->value[i] += at_most(age, fall) > 0 ? weight * row->terms[i] : 0;
    }
}

ALWAYS_INLINE void keep_greatest(const struct row *row, float steps, struct trail_orbits *orbits)
{
#pragma omp simd
    for (size_t i = 0; i < row->count; i++) {
        const float age = orbits->age[i] - steps;
        const float weight = at_most(age, 1) * (1 - age * (1.0F / TAIL_LENGTH));
        orbits->value[i] = at_least(weight * row->terms[i], orbits->value[i]);
    }
}

/* The first row that is in any orbit's tail. */
ALWAYS_INLINE int64_t first_row_of(const struct trail_orbits *orbits)
{
    float youngest = HUGE_VALF;
    for (size_t i = 0; i < orbits->count; i++)
        youngest = at_most(orbits->age[i], youngest);
    return (int64_t)at_least(youngest - TAIL_LENGTH - 1, 0);
}

VECTORISED static void add_rows(struct texture texture, const struct trail *trail, int64_t steps,
                                struct trail_orbits *orbits)
{
    KEEP_FRAME();
    struct row row = {.count = (orbits->count + 15) / 16 * 16};
    const int stripes = (int)ceil(STRIPES * texture.density);
    for (int64_t n = first_row_of(orbits); n < steps; n++) {
        row.x = trail->x[n];
        row.y = trail->y[n];
        if (texture.kind == TEXTURE_STRIPES)
            find_stripes(&row, stripes);
        else if (texture.kind == TEXTURE_TRIANGLE)
            find_triangles(&row, orbits);
        else
            find_closeness(&row, (float)(texture.density / TRAP_WIDTH));
        if (texture.kind == TEXTURE_TRAP)
            keep_greatest(&row, (float)(n + 1), orbits);
        else
            add_to_sums(&row, (float)(n + 1), orbits);
    }
}

void add_trail(struct texture texture, const struct trail *trail, int64_t steps,
               struct trail_orbits *orbits)
{
    add_rows(texture, trail, steps, orbits);
    for (size_t i = 0; i < orbits->count; i++)
        orbits->age[i] -= (float)steps;
}

/* Terms are nearly independent, so over this root their sum has the same contrast at any length. */
VECTORISED static void even_out_sums(const double *counts, const float *fractions, size_t length,
                                     float *values)
{
    KEEP_FRAME();
#pragma omp simd
    for (size_t i = 0; i < length; i++)
        values[i] /= sqrtf(MEAN_SQUARED_WEIGHT * tail_span(counts[i], fractions[i]));
}

void finish_tails(struct texture texture, const double *counts, const float *fractions,
                  size_t length, float *values)
{
    if (texture.kind != TEXTURE_TRAP)
        even_out_sums(counts, fractions, length, values);
}
