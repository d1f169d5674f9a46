/* Moving the pixels of a deep view into and out of vectors. Include an ops_*.h first. A range may
 * end in the middle of a vector, and the lanes beyond it are other pixels, so stores keep those. */
#ifndef ENGINE_CPU_PIXEL_LANES_H
#define ENGINE_CPU_PIXEL_LANES_H

#include "engine/cpu/lanes.h"
#include "engine/cpu/perturb.h"
#include "engine/shared/perturbation.h"

/* `is_whole` says, at compile time, that the mask has every lane. */
ALWAYS_INLINE void store_lanes(double *to, vec value, mask where, bool is_whole)
{
    vec_store(to, is_whole ? value : vec_select(where, value, vec_load(to)));
}

/* A pixel's size as the sweeps compare it: its level in the floatexp form, else its max norm. */
ALWAYS_INLINE vec size_of(vec x, vec y, vec exponent, bool is_floatexp)
{
    vec norm = vec_rough_norm(x, y);
    return is_floatexp ? vec_add(vec_exponent_of(norm), exponent) : norm;
}

ALWAYS_INLINE void widen_bounds(vec *least, vec *most, vec size, mask where, bool is_whole,
                                bool is_floatexp)
{
    const vec low = is_whole ? size : vec_select(where, size, *least);
    const vec high = is_whole ? size : vec_select(where, size, *most);
    /* NOLINTBEGIN(bugprone-branch-clone): most instruction sets have no rough forms. */
    *least = is_floatexp ? vec_min(*least, low) : vec_rough_min(*least, low);
    *most = is_floatexp ? vec_max(*most, high) : vec_rough_max(*most, high);
    /* NOLINTEND(bugprone-branch-clone) */
}

ALWAYS_INLINE void set_levels(struct pixel_range *range, vec least, vec most, bool is_floatexp)
{
    double lows[MOST_LANES], highs[MOST_LANES], low = HUGE_VAL, high = -HUGE_VAL;
    vec_store(lows, least);
    vec_store(highs, most);
    for (size_t lane = 0; lane < vec_lanes(); lane++) {
        low = lows[lane] < low ? lows[lane] : low;
        high = highs[lane] > high ? highs[lane] : high;
    }
    range->lowest = is_floatexp ? (int64_t)low : exponent_of(low);
    range->highest = is_floatexp ? (int64_t)high : exponent_of(high);
}

ALWAYS_INLINE void load_numbers(struct floatexp_array array, size_t at, vec *x, vec *y,
                                vec *exponent, bool is_floatexp)
{
    *x = vec_load(array.x + at);
    *y = vec_load(array.y + at);
    *exponent = is_floatexp ? vec_load(array.exponent + at) : vec_splat(0);
    if (is_floatexp)
        normalise(x, y, exponent);
}

ALWAYS_INLINE void store_numbers(struct floatexp_array array, size_t at, vec x, vec y, vec exponent,
                                 mask where, bool is_whole, bool is_floatexp)
{
    store_lanes(array.x + at, x, where, is_whole);
    store_lanes(array.y + at, y, where, is_whole);
    if (is_floatexp)
        store_lanes(array.exponent + at, exponent, where, is_whole);
}

/* How c moves for one of the derivatives, in the view's unit. */
ALWAYS_INLINE struct point change_of_c(const struct pixel_list *pixels, size_t which)
{
    return pixels->derives_by_z ? point_at(0, 0) : point_at(which == 0, which == 1);
}

/* Stores z, as a plain double if it is large enough. Returns its size. */
ALWAYS_INLINE vec store_z(const struct pixel_list *pixels, size_t at, vec x, vec y, vec exponent,
                          mask where, bool is_whole, bool is_floatexp)
{
    vec size = vec_rough_norm(x, y);
    if (is_floatexp)
        size = settle_form(&x, &y, &exponent);
    store_numbers(pixels->z, at, x, y, exponent, where, is_whole, is_floatexp);
    return size;
}

#endif
