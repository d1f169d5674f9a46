/* The sweeps of perturb.h, written once. Include an ops_*.h first; this then defines ISA(sweeps)
 * for that instruction set. Most have a plain and a floatexp form, made from one body with a
 * constant `is_floatexp`. */
#ifndef ENGINE_CPU_PERTURB_TEMPLATE_H
#define ENGINE_CPU_PERTURB_TEMPLATE_H

#include "engine/cpu/leaf_template.h"

/* Calls BODY(real, is_whole) for each vector of a range, with `at` set, and with a constant mask
 * for all but the last. */
#define FOR_EACH_VECTOR(range, BODY)                               \
    do {                                                           \
        size_t at = (range).first;                                 \
        for (; at + vec_lanes() <= (range).end; at += vec_lanes()) \
            BODY(mask_of_all(), true);                             \
        if (at < (range).end)                                      \
            BODY(mask_before(at, (range).end), false);             \
    } while (0)

/* Takes one vector through a BLA step. Returns its new size. */
ALWAYS_INLINE vec bla_vector(const struct pixel_list *pixels, size_t at,
                             const struct bla_terms *terms, mask real, bool is_whole,
                             bool is_floatexp, struct stepper stepper)
{
    vec x, y, exponent;
    load_numbers(pixels->z, at, &x, &y, &exponent, is_floatexp);
    apply_bla(&x, &y, &exponent, vec_load(pixels->c_re + at), vec_load(pixels->c_im + at), terms,
              stepper, is_floatexp);
    return store_z(pixels, at, x, y, exponent, real, is_whole, is_floatexp);
}

ALWAYS_INLINE void bla_range(struct pixel_list pixels, struct pixel_range *shared,
                             const struct bla_step *bla, bool is_floatexp, struct stepper stepper)
{
    const struct pixel_range range = *shared;
    const struct bla_terms terms = bla_terms_of(bla, range.highest, stepper, is_floatexp);
    vec least = vec_splat(HUGE_VAL), most = vec_splat(-HUGE_VAL);
#define APPLY(real, is_whole)                                                                 \
    widen_bounds(&least, &most,                                                               \
                 bla_vector(&pixels, at, &terms, real, is_whole, is_floatexp, stepper), real, \
                 is_whole)
    FOR_EACH_VECTOR(range, APPLY);
#undef APPLY
    set_levels(shared, least, most, is_floatexp);
}

ISA_FUNCTION void ISA(apply_bla)(const struct pixel_list *pixels, struct pixel_range *range,
                                 const struct bla_step *bla, struct stepper stepper)
{
    KEEP_FRAME();
    if (range->is_floatexp)
        WITH_STEPPER(stepper, bla_range, *pixels, range, bla, true);
    else
        WITH_STEPPER(stepper, bla_range, *pixels, range, bla, false);
}

ALWAYS_INLINE void bla_derivative_range(struct pixel_list pixels, struct pixel_range range,
                                        const struct bla_step *bla, size_t which,
                                        struct stepper stepper)
{
    const struct bla_terms terms = bla_terms_of(bla, range.highest, stepper, range.is_floatexp);
    const struct floatexp_array derivatives = pixels.derivatives[which];
    const struct point direction = which == 0 ? point_at(1, 0) : point_at(0, 1);
    for (size_t at = range.first; at < range.end; at += vec_lanes()) {
        vec x, y, exponent, dx, dy, d_exponent;
        load_numbers(pixels.z, at, &x, &y, &exponent, range.is_floatexp);
        load_numbers(derivatives, at, &dx, &dy, &d_exponent, range.is_floatexp);
        apply_bla_to_derivative(&dx, &dy, &d_exponent, x, y, exponent, direction, &terms, stepper,
                                range.is_floatexp);
        store_numbers(derivatives, at, dx, dy, d_exponent, mask_before(at, range.end), false, true);
    }
}

ISA_FUNCTION void ISA(apply_bla_to_derivatives)(const struct pixel_list *pixels,
                                                const struct pixel_range *range,
                                                const struct bla_step *bla, struct stepper stepper,
                                                size_t which)
{
    KEEP_FRAME();
    WITH_STEPPER(stepper, bla_derivative_range, *pixels, *range, bla, which);
}

/* The marks of `count` pixels, at most a word's worth, whose size_of() is at least `least`. */
ALWAYS_INLINE uint64_t large_lanes(struct floatexp_array z, size_t first, size_t count, vec least,
                                   bool is_floatexp)
{
    uint64_t word = 0;
#pragma GCC unroll 16
    for (size_t lane = 0; lane < count; lane += vec_lanes()) {
        const size_t at = first + lane;
        const vec size = size_of(vec_load(z.x + at), vec_load(z.y + at),
                                 is_floatexp ? vec_load(z.exponent + at) : least, is_floatexp);
        word |= mask_bits(vec_at_most(least, size)) << lane;
    }
    return word;
}

ALWAYS_INLINE void mark_large_range(struct pixel_list pixels, struct pixel_range range,
                                    int64_t level, bool is_floatexp)
{
    const vec least = vec_splat(is_floatexp ? (double)level : power_of_two(level));
    size_t at = range.first, word = 0;
    for (; at + 64 <= range.end; at += 64, word++)
        pixels.marks[word] = large_lanes(pixels.z, at, 64, least, is_floatexp);
    pixels.marks[word] = large_lanes(pixels.z, at, range.end - at, least, is_floatexp);
}

ISA_FUNCTION void ISA(mark_large_pixels)(const struct pixel_list *pixels,
                                         const struct pixel_range *range, int64_t level)
{
    KEEP_FRAME();
    if (range->is_floatexp)
        mark_large_range(*pixels, *range, level, true);
    else
        mark_large_range(*pixels, *range, level, false);
}

/* Rebases and marks the lanes of one vector that call for it. Most often there are none. */
ALWAYS_INLINE void rebase_vector(const struct pixel_list *pixels, size_t first, size_t at,
                                 struct floatexp_complex reference, double index, bool is_forced,
                                 int power, mask real, bool is_floatexp)
{
    vec x, y, exponent;
    load_numbers(pixels->z, at, &x, &y, &exponent, is_floatexp);
    const mask cancels = add_reference(&x, &y, &exponent, reference, power, is_floatexp);
    const mask moving = is_forced ? real : mask_and(real, cancels);
    if (!mask_bits(moving))
        return;
    store_z(pixels, at, x, y, exponent, moving, false, is_floatexp);
    vec_store(pixels->start + at,
              vec_add_where(moving, vec_load(pixels->start + at), vec_splat(index)));
    add_marks(pixels->marks, at - first, mask_bits(moving));
}

ALWAYS_INLINE void rebase_range(struct pixel_list pixels, struct pixel_range range,
                                const struct bla_node *node, int power, bool is_floatexp)
{
    const struct floatexp_complex reference = complex_in_form(node->step.reference, is_floatexp);
    const double index = (double)node->start;
    const bool is_forced = node->size == 0;
    clear_marks(pixels.marks, range.end - range.first);
#define REBASE(real, is_whole) \
    rebase_vector(&pixels, range.first, at, reference, index, is_forced, power, real, is_floatexp)
    FOR_EACH_VECTOR(range, REBASE);
#undef REBASE
}

ISA_FUNCTION void ISA(rebase_pixels)(const struct pixel_list *pixels,
                                     const struct pixel_range *range, const struct bla_node *node,
                                     int power)
{
    KEEP_FRAME();
    if (range->is_floatexp)
        rebase_range(*pixels, *range, node, power, true);
    else if (power == 2)
        rebase_range(*pixels, *range, node, 2, false);
    else
        rebase_range(*pixels, *range, node, power, false);
}

/* Returns the lanes of one vector that are finished, and widens the bounds by the others. */
ALWAYS_INLINE uint64_t review_vector(const struct pixel_list *pixels, size_t at, double limit,
                                     bool finds_cycles, mask real, vec *least, vec *most,
                                     bool is_floatexp)
{
    vec x, y, exponent;
    load_numbers(pixels->z, at, &x, &y, &exponent, is_floatexp);
    mask going = mask_and(real, vec_less(vec_load(pixels->start + at), vec_splat(limit)));
    if (finds_cycles) {
        const struct floatexp_array saved = pixels->saved;
        going = mask_and(going, has_moved_on(x, y, exponent, vec_load(saved.x + at),
                                             vec_load(saved.y + at), vec_load(saved.exponent + at),
                                             is_floatexp));
    }
    widen_bounds(least, most, size_of(x, y, exponent, is_floatexp), going, false);
    return ~mask_bits(going) & low_bits(vec_lanes());
}

ALWAYS_INLINE void review_range(struct pixel_list pixels, struct pixel_range *shared, int64_t limit,
                                bool finds_cycles, bool is_floatexp)
{
    const struct pixel_range range = *shared;
    vec least = vec_splat(is_floatexp ? -ZERO_EXPONENT : HUGE_VAL),
        most = vec_splat(is_floatexp ? ZERO_EXPONENT : 0);
    uint64_t word = 0;
#define REVIEW(real, is_whole)                 \
    mark_lanes(                                \
        pixels.marks, &word, at - range.first, \
        review_vector(&pixels, at, (double)limit, finds_cycles, real, &least, &most, is_floatexp))
    FOR_EACH_VECTOR(range, REVIEW);
#undef REVIEW
    set_levels(shared, least, most, is_floatexp);
}

ISA_FUNCTION void ISA(review_pixels)(const struct pixel_list *pixels, struct pixel_range *range,
                                     int64_t limit, bool finds_cycles)
{
    KEEP_FRAME();
    if (range->is_floatexp)
        review_range(*pixels, range, limit, finds_cycles, true);
    else
        review_range(*pixels, range, limit, finds_cycles, false);
}

#undef FOR_EACH_VECTOR

static const struct perturb_sweeps ISA(sweeps) = {
    .apply_bla = ISA(apply_bla),
    .advance = ISA(advance_pixels),
    .replay = ISA(replay_pixels),
    .apply_bla_to_derivatives = ISA(apply_bla_to_derivatives),
    .advance_derivatives = ISA(advance_derivatives),
    .mark_large = ISA(mark_large_pixels),
    .rebase = ISA(rebase_pixels),
    .review = ISA(review_pixels),
};

#endif
