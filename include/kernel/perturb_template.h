/* The sweeps of kernel/perturb.h, written once. Include an ops_*.h first; this then defines
 * ISA(sweeps) for that instruction set. Most sweeps have a plain and a wide form, made from one
 * body with a constant `is_wide`. A range may end in the middle of a vector, and the lanes beyond
 * it are other pixels, so every store keeps them as they are. */
#ifndef KERNEL_PERTURB_TEMPLATE_H
#define KERNEL_PERTURB_TEMPLATE_H

#include "kernel/lanes.h"
#include "kernel/perturb.h"
#include "kernel/wide_lanes.h"

/* A pixel is rebased once |Z + z| is this much smaller than |z|. Waiting costs it two bits at most,
 * and spares most of the moves that rebasing at the first chance would make. */
#define REBASE_RATIO 4.0

/* A pixel this near to an earlier z, against its size, has been captured by a cycle. Neighbouring
 * pixels differ by at least 2^-21 of it. */
#define REPEAT_TOLERANCE 0x1p-32

/* Calls BODY(real) for each vector of a range, with `at` set, and with a constant mask for all but
 * the last. */
#define FOR_EACH_VECTOR(range, BODY)                               \
    do {                                                           \
        size_t at = (range).first;                                 \
        for (; at + vec_lanes() <= (range).end; at += vec_lanes()) \
            BODY(mask_of_all(), true);                             \
        if (at < (range).end)                                      \
            BODY(mask_before(at, (range).end), false);             \
    } while (0)

ALWAYS_INLINE mask mask_before(size_t at, size_t end)
{
    static const double LANE_NUMBERS[32] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10,
                                            11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
                                            22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
    return vec_less(vec_load(LANE_NUMBERS), vec_splat((double)(int64_t)(end - at)));
}

/* `is_whole` says, at compile time, that the mask has every lane. */
ALWAYS_INLINE void store_lanes(double *to, vec value, mask where, bool is_whole)
{
    vec_store(to, is_whole ? value : vec_select(where, value, vec_load(to)));
}

/* A pixel's size as the sweeps compare it: its level in the wide form, else its max norm. */
ALWAYS_INLINE vec size_of(vec x, vec y, vec exponent, bool is_wide)
{
    vec norm = vec_max_norm(x, y);
    return is_wide ? vec_add(vec_exponent_of(norm), exponent) : norm;
}

ALWAYS_INLINE void widen_bounds(vec *least, vec *most, vec size, mask where, bool is_whole)
{
    *least = vec_min(*least, is_whole ? size : vec_select(where, size, *least));
    *most = vec_max(*most, is_whole ? size : vec_select(where, size, *most));
}

ALWAYS_INLINE void set_levels(struct pixel_range *range, vec least, vec most, bool is_wide)
{
    double lows[32], highs[32], low = HUGE_VAL, high = -HUGE_VAL;
    vec_store(lows, least);
    vec_store(highs, most);
    for (size_t lane = 0; lane < vec_lanes(); lane++) {
        low = lows[lane] < low ? lows[lane] : low;
        high = highs[lane] > high ? highs[lane] : high;
    }
    range->lowest = is_wide ? (int64_t)low : exponent_of(low);
    range->highest = is_wide ? (int64_t)high : exponent_of(high);
}

/* Stores a wide z, as a plain double if it is large enough. Returns its level. */
ALWAYS_INLINE vec store_wide(const struct pixel_list *pixels, size_t at, vec x, vec y, vec exponent,
                             mask where, bool is_whole)
{
    vec level = size_of(x, y, exponent, true);
    vec shift = vec_select(vec_less(level, vec_splat(LEAST_PLAIN_LEVEL)), vec_splat(0), exponent);
    scale_by(&x, &y, shift);
    store_lanes(pixels->x + at, x, where, is_whole);
    store_lanes(pixels->y + at, y, where, is_whole);
    store_lanes(pixels->exponent + at, vec_sub(exponent, shift), where, is_whole);
    return level;
}

/* In the plain form, a coefficient takes its exponent in. One that overflows can only meet a z too
 * small to matter, and must not make a NaN of it. */
ALWAYS_INLINE struct wide_complex in_form(struct wide_complex number, bool is_wide)
{
    if (is_wide)
        return number;
    double scale =
        number.exponent < -1000 ? 0 : power_of_two(number.exponent < 1000 ? number.exponent : 1000);
    return (struct wide_complex){number.re * scale, number.im * scale, 0};
}

/* (x + iy) 2^exponent += a constant */
ALWAYS_INLINE void add_constant(vec *x, vec *y, vec *exponent, struct wide_complex term,
                                bool is_wide)
{
    if (is_wide) {
        add_wide(x, y, exponent, vec_splat(term.re), vec_splat(term.im),
                 vec_splat((double)term.exponent));
    } else {
        *x = vec_add(*x, vec_splat(term.re));
        *y = vec_add(*y, vec_splat(term.im));
    }
}

ALWAYS_INLINE void load_z(const struct pixel_list *pixels, size_t at, vec *x, vec *y, vec *exponent,
                          bool is_wide)
{
    *x = vec_load(pixels->x + at);
    *y = vec_load(pixels->y + at);
    *exponent = is_wide ? vec_load(pixels->exponent + at) : vec_splat(0);
    if (is_wide)
        normalise(x, y, exponent);
}

/* Takes one vector through a leap whose `reference` is already 2Z. Returns its new size. */
ALWAYS_INLINE vec leap_vector(const struct pixel_list *pixels, size_t at, const struct leap *leap,
                              mask real, bool is_whole, bool is_wide)
{
    vec x, y, exponent;
    load_z(pixels, at, &x, &y, &exponent, is_wide);
    vec sum_x = x, sum_y = y, sum_exponent = exponent;
    add_constant(&sum_x, &sum_y, &sum_exponent, leap->reference, is_wide);
    multiply_by(&x, &y, sum_x, sum_y);
    multiply_by(&x, &y, vec_splat(leap->a.re), vec_splat(leap->a.im));
    vec re = vec_load(pixels->c_re + at), im = vec_load(pixels->c_im + at);
    multiply_by(&re, &im, vec_splat(leap->b.re), vec_splat(leap->b.im));
    if (is_wide) {
        exponent = vec_add(vec_add(exponent, sum_exponent), vec_splat((double)leap->a.exponent));
        add_wide(&x, &y, &exponent, re, im, vec_splat((double)leap->b.exponent));
        return store_wide(pixels, at, x, y, exponent, real, is_whole);
    }
    x = vec_add(x, re);
    y = vec_add(y, im);
    store_lanes(pixels->x + at, x, real, is_whole);
    store_lanes(pixels->y + at, y, real, is_whole);
    return vec_max_norm(x, y);
}

ALWAYS_INLINE void leap_range(struct pixel_list pixels, struct pixel_range *shared,
                              const struct leap *given, bool is_wide)
{
    const struct pixel_range range = *shared;
    const struct leap leap = {in_form(complex_twice(given->reference), is_wide),
                              in_form(given->a, is_wide), in_form(given->b, is_wide)};
    vec least = vec_splat(HUGE_VAL), most = vec_splat(-HUGE_VAL);
#define LEAP(real, is_whole)                                                                    \
    widen_bounds(&least, &most, leap_vector(&pixels, at, &leap, real, is_whole, is_wide), real, \
                 is_whole)
    FOR_EACH_VECTOR(range, LEAP);
#undef LEAP
    set_levels(shared, least, most, is_wide);
}

ISA_FUNCTION void ISA(leap_pixels)(const struct pixel_list *pixels, struct pixel_range *range,
                                   const struct leap *leap)
{
    KEEP_FRAME();
    if (range->is_wide)
        leap_range(*pixels, range, leap, true);
    else
        leap_range(*pixels, range, leap, false);
}

/* z = (2Z + z) z + c */
ALWAYS_INLINE void perturb(vec *x, vec *y, vec twice_re, vec twice_im, vec c_re, vec c_im)
{
    vec sum_x = vec_add(twice_re, *x), sum_y = vec_add(twice_im, *y);
    vec next_x = vec_fma(sum_x, *x, vec_fnma(sum_y, *y, c_re));
    *y = vec_fma(sum_x, *y, vec_fma(sum_y, *x, c_im));
    *x = next_x;
}

/* Ends a stretch for one vector, and returns the lanes that have escaped. */
ALWAYS_INLINE uint64_t end_stretch(const struct pixel_list *pixels, size_t at, vec x, vec y,
                                   const struct stretch *stretch, mask real, vec *least, vec *most)
{
    const struct point last = stretch->reference[stretch->steps];
    vec norm = vec_norm(vec_add(x, vec_splat(last.re)), vec_add(y, vec_splat(last.im)));
    mask staying =
        mask_and(real, vec_at_most(norm, vec_splat(stretch->bailout * stretch->bailout)));
    store_lanes(pixels->x + at, x, staying, false);
    store_lanes(pixels->y + at, y, staying, false);
    widen_bounds(least, most, vec_max_norm(x, y), staying, false);
    return ~mask_bits(staying) & low_bits(vec_lanes());
}

#define SCALE_C(k)                                                                      \
    vec_store(c + 2 * (k)*vec_lanes(), vec_mul(vec_load(CHAIN(pixels.c_re, k)), unit)); \
    vec_store(c + (2 * (k) + 1) * vec_lanes(), vec_mul(vec_load(CHAIN(pixels.c_im, k)), unit));
#define LOAD_Z(k) vec x##k = vec_load(CHAIN(pixels.x, k)), y##k = vec_load(CHAIN(pixels.y, k));
#define PERTURB(k)                                                               \
    perturb(&x##k, &y##k, twice_re, twice_im, vec_load(c + 2 * (k)*vec_lanes()), \
            vec_load(c + (2 * (k) + 1) * vec_lanes()));

/* The hot loop of deep views: blind steps, as in kernel/escape_template.h. */
ISA_FUNCTION void ISA(advance_pixels)(const struct pixel_list *list, struct pixel_range *shared,
                                      const struct stretch *given)
{
    KEEP_FRAME();
    const struct pixel_list pixels = *list;
    const struct pixel_range range = *shared;
    const struct stretch stretch = *given;
    const vec unit = vec_splat(stretch.unit);
    _Alignas(64) double c[2 * 8 * 32];
    struct point twice[LONGEST_STRETCH];
    for (int64_t n = 0; n < stretch.steps; n++)
        twice[n] = (struct point){2 * stretch.reference[n].re, 2 * stretch.reference[n].im};
    vec least = vec_splat(HUGE_VAL), most = vec_splat(0);
    uint64_t word = 0;
#define END(k)                                                                                     \
    mark_lanes(pixels.marks, &word, CHAIN(0, k) - range.first,                                     \
               end_stretch(&pixels, CHAIN(0, k), x##k, y##k, &stretch,                             \
                           is_whole ? mask_of_all() : mask_before(CHAIN(0, k), range.end), &least, \
                           &most));

    for (size_t at = range.first; at < range.end; at += GROUP_OF(EACH_DEEP_CHAIN)) {
        const bool is_whole = at + GROUP_OF(EACH_DEEP_CHAIN) <= range.end;
        EACH_DEEP_CHAIN(SCALE_C)
        EACH_DEEP_CHAIN(LOAD_Z)
        for (int64_t n = 0; n < stretch.steps; n++) {
            const vec twice_re = vec_splat(twice[n].re), twice_im = vec_splat(twice[n].im);
            EACH_DEEP_CHAIN(PERTURB)
            RELOAD_ARRAY(c);
        }
        EACH_DEEP_CHAIN(END)
    }
#undef END
    set_levels(shared, least, most, false);
}

/* While a lane is inside, follows its whole Z + z and counts the step. */
ALWAYS_INLINE void follow(const struct pixel_list *pixels, size_t at, mask *inside, vec x, vec y,
                          struct point reference, vec threshold)
{
    x = vec_add(x, vec_splat(reference.re));
    y = vec_add(y, vec_splat(reference.im));
    store_lanes(pixels->x + at, x, *inside, false);
    store_lanes(pixels->y + at, y, *inside, false);
    vec_store(pixels->start + at,
              vec_add_where(*inside, vec_load(pixels->start + at), vec_splat(1)));
    *inside = mask_and(*inside, vec_at_most(vec_norm(x, y), threshold));
}

#define EACH_REPLAY_CHAIN(DO) DO(0) DO(1) DO(2)

ISA_FUNCTION void ISA(replay_pixels)(const struct pixel_list *list, size_t count,
                                     const struct stretch *given)
{
    KEEP_FRAME();
    const struct pixel_list pixels = *list;
    const struct stretch stretch = *given;
    const vec unit = vec_splat(stretch.unit),
              threshold = vec_splat(stretch.bailout * stretch.bailout);
    _Alignas(64) double c[2 * 3 * 32];
#define START(k) mask inside##k = mask_before(CHAIN(0, k), count);
#define FOLLOW(k) \
    follow(&pixels, CHAIN(0, k), &inside##k, x##k, y##k, stretch.reference[n + 1], threshold);

    for (size_t at = 0; at < count; at += GROUP_OF(EACH_REPLAY_CHAIN)) {
        EACH_REPLAY_CHAIN(SCALE_C)
        EACH_REPLAY_CHAIN(LOAD_Z)
        EACH_REPLAY_CHAIN(START)
        for (int64_t n = 0;
             n < stretch.steps && mask_bits(mask_or(mask_or(inside0, inside1), inside2)); n++) {
            const vec twice_re = vec_splat(2 * stretch.reference[n].re);
            const vec twice_im = vec_splat(2 * stretch.reference[n].im);
            EACH_REPLAY_CHAIN(PERTURB)
            EACH_REPLAY_CHAIN(FOLLOW)
        }
    }
#undef START
#undef FOLLOW
}

/* Takes dz/dc through one step, in the lanes that have not escaped. */
ALWAYS_INLINE void carry_slope(vec *dx, vec *dy, vec x, vec y, struct point reference,
                               const struct stretch *stretch)
{
    x = vec_add(x, vec_splat(reference.re));
    y = vec_add(y, vec_splat(reference.im));
    mask inside = vec_at_most(vec_norm(x, y), vec_splat(stretch->bailout * stretch->bailout));
    x = vec_add(x, x);
    y = vec_add(y, y);
    multiply_by(&x, &y, *dx, *dy);
    *dx = vec_select(inside, vec_add(x, vec_splat(stretch->unit)), *dx);
    *dy = vec_select(inside, y, *dy);
}

ALWAYS_INLINE void load_slope(const struct pixel_list *pixels, size_t at, vec *dx, vec *dy,
                              vec *exponent, bool is_wide)
{
    const struct pixel_list slopes = {
        .x = pixels->slope_x, .y = pixels->slope_y, .exponent = pixels->slope_exponent};
    load_z(&slopes, at, dx, dy, exponent, is_wide);
}

ALWAYS_INLINE void store_slope(const struct pixel_list *pixels, size_t at, size_t end, vec dx,
                               vec dy, vec exponent)
{
    mask real = mask_before(at, end);
    store_lanes(pixels->slope_x + at, dx, real, false);
    store_lanes(pixels->slope_y + at, dy, real, false);
    store_lanes(pixels->slope_exponent + at, exponent, real, false);
}

ISA_FUNCTION void ISA(advance_slopes)(const struct pixel_list *list,
                                      const struct pixel_range *range, const struct stretch *given,
                                      bool is_wide)
{
    KEEP_FRAME();
    const struct pixel_list pixels = *list;
    const struct stretch stretch = *given;
    const vec unit = vec_splat(stretch.unit);
    _Alignas(64) double c[2 * 3 * 32];
#define START(k)                   \
    vec dx##k, dy##k, exponent##k; \
    load_slope(&pixels, CHAIN(0, k), &dx##k, &dy##k, &exponent##k, is_wide);
#define CARRY(k) carry_slope(&dx##k, &dy##k, x##k, y##k, stretch.reference[n], &stretch);
#define STORE(k) store_slope(&pixels, CHAIN(0, k), range->end, dx##k, dy##k, exponent##k);

    for (size_t at = range->first; at < range->end; at += GROUP_OF(EACH_REPLAY_CHAIN)) {
        EACH_REPLAY_CHAIN(SCALE_C)
        EACH_REPLAY_CHAIN(LOAD_Z)
        EACH_REPLAY_CHAIN(START)
        for (int64_t n = 0; n < stretch.steps; n++) {
            const vec twice_re = vec_splat(2 * stretch.reference[n].re);
            const vec twice_im = vec_splat(2 * stretch.reference[n].im);
            EACH_REPLAY_CHAIN(CARRY)
            EACH_REPLAY_CHAIN(PERTURB)
        }
        EACH_REPLAY_CHAIN(STORE)
    }
#undef START
#undef CARRY
#undef STORE
}

/* dz/dc -> a * 2 (Z + z) * dz/dc + b */
ISA_FUNCTION void ISA(leap_slopes)(const struct pixel_list *pixels, const struct pixel_range *range,
                                   const struct leap *leap, bool is_wide)
{
    KEEP_FRAME();
    const struct wide_complex reference = in_form(leap->reference, is_wide);
    const struct wide_complex a = in_form(complex_twice(leap->a), is_wide),
                              b = in_form(leap->b, is_wide);
    for (size_t at = range->first; at < range->end; at += vec_lanes()) {
        vec x, y, z_exponent, dx, dy, exponent;
        load_z(pixels, at, &x, &y, &z_exponent, is_wide);
        load_slope(pixels, at, &dx, &dy, &exponent, is_wide);
        add_constant(&x, &y, &z_exponent, reference, is_wide);
        multiply_by(&x, &y, vec_splat(a.re), vec_splat(a.im));
        multiply_by(&dx, &dy, x, y);
        exponent = vec_add(vec_add(exponent, z_exponent), vec_splat((double)a.exponent));
        add_constant(&dx, &dy, &exponent, b, is_wide);
        store_slope(pixels, at, range->end, dx, dy, exponent);
    }
}

#undef SCALE_C
#undef LOAD_Z
#undef PERTURB

ISA_FUNCTION void ISA(mark_large_pixels)(const struct pixel_list *list,
                                         const struct pixel_range *given, int64_t level)
{
    KEEP_FRAME();
    const struct pixel_list pixels = *list;
    const struct pixel_range range = *given;
    const vec least = vec_splat(range.is_wide ? (double)level : power_of_two(level));
    uint64_t word = 0;
    for (size_t at = range.first; at < range.end; at += vec_lanes()) {
        vec size = size_of(vec_load(pixels.x + at), vec_load(pixels.y + at),
                           range.is_wide ? vec_load(pixels.exponent + at) : least, range.is_wide);
        mark_lanes(pixels.marks, &word, at - range.first, mask_bits(vec_at_most(least, size)));
    }
}

/* Rebases the lanes of one vector that call for it, and returns those. */
ALWAYS_INLINE uint64_t rebase_vector(const struct pixel_list *pixels, size_t at,
                                     struct wide_complex reference, double index, bool is_forced,
                                     mask real, bool is_wide)
{
    vec x, y, exponent;
    load_z(pixels, at, &x, &y, &exponent, is_wide);
    vec size = vec_max_norm(x, y), own_exponent = exponent;
    add_constant(&x, &y, &exponent, reference, is_wide);
    if (is_wide)
        size = vec_mul(size, vec_power_of_two(vec_sub(own_exponent, exponent)));
    mask moving = real;
    if (!is_forced)
        moving =
            mask_and(real, vec_less(vec_mul(vec_max_norm(x, y), vec_splat(REBASE_RATIO)), size));
    if (is_wide) {
        store_wide(pixels, at, x, y, exponent, moving, false);
    } else {
        store_lanes(pixels->x + at, x, moving, false);
        store_lanes(pixels->y + at, y, moving, false);
    }
    vec_store(pixels->start + at,
              vec_add_where(moving, vec_load(pixels->start + at), vec_splat(index)));
    return mask_bits(moving);
}

ALWAYS_INLINE void rebase_range(struct pixel_list pixels, struct pixel_range range,
                                struct wide_complex reference, int64_t index, bool is_forced,
                                bool is_wide)
{
    reference = in_form(reference, is_wide);
    uint64_t word = 0;
#define REBASE(real, is_whole)                        \
    mark_lanes(pixels.marks, &word, at - range.first, \
               rebase_vector(&pixels, at, reference, (double)index, is_forced, real, is_wide))
    FOR_EACH_VECTOR(range, REBASE);
#undef REBASE
}

ISA_FUNCTION void ISA(rebase_pixels)(const struct pixel_list *pixels,
                                     const struct pixel_range *range, struct wide_complex reference,
                                     int64_t index, bool is_forced)
{
    KEEP_FRAME();
    if (range->is_wide)
        rebase_range(*pixels, *range, reference, index, is_forced, true);
    else
        rebase_range(*pixels, *range, reference, index, is_forced, false);
}

/* Returns the lanes of one vector that are finished, and widens the bounds by the others. */
ALWAYS_INLINE uint64_t review_vector(const struct pixel_list *pixels, size_t at, double limit,
                                     bool finds_cycles, mask real, vec *least, vec *most,
                                     bool is_wide)
{
    vec x, y, exponent;
    load_z(pixels, at, &x, &y, &exponent, is_wide);
    mask going = mask_and(real, vec_less(vec_load(pixels->start + at), vec_splat(limit)));
    if (finds_cycles) {
        vec saved_x = vec_load(pixels->saved_x + at), saved_y = vec_load(pixels->saved_y + at);
        if (is_wide)
            scale_by(
                &saved_x, &saved_y,
                vec_min(vec_sub(vec_load(pixels->saved_exponent + at), exponent), vec_splat(1000)));
        vec gap = vec_max_norm(vec_sub(x, saved_x), vec_sub(y, saved_y));
        going = mask_and(going,
                         vec_less(vec_mul(vec_max_norm(x, y), vec_splat(REPEAT_TOLERANCE)), gap));
    }
    widen_bounds(least, most, size_of(x, y, exponent, is_wide), going, false);
    return ~mask_bits(going) & low_bits(vec_lanes());
}

ALWAYS_INLINE void review_range(struct pixel_list pixels, struct pixel_range *shared, int64_t limit,
                                bool finds_cycles, bool is_wide)
{
    const struct pixel_range range = *shared;
    vec least = vec_splat(is_wide ? -ZERO_EXPONENT : HUGE_VAL),
        most = vec_splat(is_wide ? ZERO_EXPONENT : 0);
    uint64_t word = 0;
#define REVIEW(real, is_whole)                 \
    mark_lanes(                                \
        pixels.marks, &word, at - range.first, \
        review_vector(&pixels, at, (double)limit, finds_cycles, real, &least, &most, is_wide))
    FOR_EACH_VECTOR(range, REVIEW);
#undef REVIEW
    set_levels(shared, least, most, is_wide);
}

ISA_FUNCTION void ISA(review_pixels)(const struct pixel_list *pixels, struct pixel_range *range,
                                     int64_t limit, bool finds_cycles)
{
    KEEP_FRAME();
    if (range->is_wide)
        review_range(*pixels, range, limit, finds_cycles, true);
    else
        review_range(*pixels, range, limit, finds_cycles, false);
}

#undef FOR_EACH_VECTOR

static const struct perturb_sweeps ISA(sweeps) = {
    .leap = ISA(leap_pixels),
    .advance = ISA(advance_pixels),
    .replay = ISA(replay_pixels),
    .leap_slopes = ISA(leap_slopes),
    .advance_slopes = ISA(advance_slopes),
    .mark_large = ISA(mark_large_pixels),
    .rebase = ISA(rebase_pixels),
    .review = ISA(review_pixels),
};

#endif
