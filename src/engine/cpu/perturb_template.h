/* The sweeps of perturb.h, written once. Include an ops_*.h first; this then defines ISA(sweeps)
 * for that instruction set. Most have a plain and a floatexp form, made from one body with a
 * constant `is_floatexp`. */
#ifndef ENGINE_CPU_PERTURB_TEMPLATE_H
#define ENGINE_CPU_PERTURB_TEMPLATE_H

#include "engine/cpu/bla_template.h"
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

ISA_FUNCTION void ISA(mark_due_pixels)(const struct pixel_list *pixels,
                                       const struct pixel_range *range, int64_t index)
{
    KEEP_FRAME();
    const struct pixel_list list = *pixels;
    const size_t first = range->first, end = range->end;
    uint64_t word = 0;
    for (size_t at = first; at < end; at += vec_lanes()) {
        const vec count = vec_add(vec_load(list.start + at), vec_splat((double)index));
        mark_lanes(list.marks, &word, at - first,
                   mask_bits(vec_less(vec_load(list.due + at), count)));
    }
}

/* Rebases the lanes of one vector that call for it, and returns those. */
ALWAYS_INLINE uint64_t rebase_vector(const struct pixel_list *pixels, size_t at,
                                     struct floatexp_complex reference, double index,
                                     bool is_forced, int power, mask real, bool is_whole,
                                     bool is_floatexp)
{
    vec x, y, exponent;
    load_numbers(pixels->z, at, &x, &y, &exponent, is_floatexp);
    const mask cancels = add_reference(&x, &y, &exponent, reference, power, is_floatexp);
    const mask moving = is_forced ? real : mask_and(real, cancels);
    store_z(pixels, at, x, y, exponent, moving, is_whole, is_floatexp);
    vec_store(pixels->start + at,
              vec_add_where(moving, vec_load(pixels->start + at), vec_splat(index)));
    return mask_bits(moving);
}

/* The size of one part of Z + z, in the units of Z. */
ALWAYS_INLINE vec whole_part(const double *parts, const double *exponents, size_t at,
                             struct floatexp reference, bool is_floatexp)
{
    vec part = vec_load(parts + at);
    if (is_floatexp) {
        const vec shift = vec_sub(vec_load(exponents + at), vec_splat((double)reference.exponent));
        part = vec_mul(part, vec_power_of_two(vec_min(shift, vec_splat(1000))));
    }
    return vec_abs(vec_add(part, vec_splat(reference.mantissa)));
}

/* Lists the vectors in which a pixel may cancel Z, and returns their number. Z's larger part alone
 * rules out most. A branch in place of the list would often be mispredicted. */
ALWAYS_INLINE size_t list_cancelling(const struct pixel_list *pixels, struct pixel_range range,
                                     struct floatexp_complex reference, int power, bool is_floatexp)
{
    const bool is_re_larger = fabs(reference.re) > fabs(reference.im);
    const double *parts = is_re_larger ? pixels->z.x : pixels->z.y;
    const struct floatexp part = {.mantissa = is_re_larger ? reference.re : reference.im,
                                  .exponent = reference.exponent};
    const vec reach = vec_splat(cancelling_reach(power) * fabs(part.mantissa));
    size_t count = 0;
#pragma GCC unroll 2
    for (size_t at = range.first; at < range.end; at += vec_lanes()) {
        pixels->slots[count] = at;
        count += mask_bits(vec_less(whole_part(parts, pixels->z.exponent, at, part, is_floatexp),
                                    reach)) != 0;
    }
    return count;
}

ALWAYS_INLINE bool rebase_range(struct pixel_list pixels, struct pixel_range range,
                                const struct bla_node *node, int power, bool is_floatexp)
{
    const struct floatexp_complex reference = complex_in_form(node->step.reference, is_floatexp);
    const double index = (double)node->start;
    if (node->size == 0) {
#define REBASE(real, is_whole) \
    rebase_vector(&pixels, at, reference, index, true, power, real, is_whole, is_floatexp)
        FOR_EACH_VECTOR(range, REBASE);
#undef REBASE
        return false;
    }
    const size_t count = list_cancelling(&pixels, range, reference, power, is_floatexp);
    if (count == 0)
        return false;
    uint64_t any = 0;
    clear_marks(pixels.marks, range.end - range.first);
    for (size_t i = 0; i < count; i++) {
        const size_t at = pixels.slots[i];
        const uint64_t moved = rebase_vector(&pixels, at, reference, index, false, power,
                                             mask_before(at, range.end), false, is_floatexp);
        add_marks(pixels.marks, at - range.first, moved);
        any |= moved;
    }
    return any;
}

ISA_FUNCTION bool ISA(rebase_pixels)(const struct pixel_list *pixels,
                                     const struct pixel_range *range, const struct bla_node *node,
                                     int power)
{
    KEEP_FRAME();
    if (range->is_floatexp)
        return rebase_range(*pixels, *range, node, power, true);
    if (power == 2)
        return rebase_range(*pixels, *range, node, 2, false);
    return rebase_range(*pixels, *range, node, power, false);
}

/* Marks the lanes of one vector that are finished, and widens the bounds by the others. */
ALWAYS_INLINE void review_vector(const struct pixel_list *pixels, size_t first, size_t at,
                                 double limit, bool finds_cycles, mask real, vec *least, vec *most,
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
    if (mask_is_all(going)) {
        widen_bounds(least, most, size_of(x, y, exponent, is_floatexp), going, true, is_floatexp);
        return;
    }
    widen_bounds(least, most, size_of(x, y, exponent, is_floatexp), going, false, is_floatexp);
    add_marks(pixels->marks, at - first, ~mask_bits(going) & low_bits(vec_lanes()));
}

ALWAYS_INLINE void review_range(struct pixel_list pixels, struct pixel_range *shared, int64_t limit,
                                bool finds_cycles, bool is_floatexp)
{
    const struct pixel_range range = *shared;
    vec least = vec_splat(is_floatexp ? -ZERO_EXPONENT : HUGE_VAL),
        most = vec_splat(is_floatexp ? ZERO_EXPONENT : 0);
    clear_marks(pixels.marks, range.end - range.first);
#define REVIEW(real, is_whole)                                                                \
    review_vector(&pixels, range.first, at, (double)limit, finds_cycles, real, &least, &most, \
                  is_floatexp)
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
    .follow = ISA(follow_pixels),
    .apply_bla_to_derivatives = ISA(apply_bla_to_derivatives),
    .advance_derivatives = ISA(advance_derivatives),
    .record = ISA(record_pixels),
    .mark_due = ISA(mark_due_pixels),
    .mark_large = ISA(mark_large_pixels),
    .rebase = ISA(rebase_pixels),
    .review = ISA(review_pixels),
};

#endif
