/* The sweeps of perturb.h that iterate through a leaf. Include an ops_*.h first. */
#ifndef ENGINE_CPU_LEAF_TEMPLATE_H
#define ENGINE_CPU_LEAF_TEMPLATE_H

#include "engine/cpu/group_step.h"
#include "engine/cpu/pixel_lanes.h"

#define EACH_CAREFUL_CHAIN(DO) DO(0) DO(1) DO(2)

/* `c` holds the group's offsets in true units: their real parts, and then their imaginary ones. */
enum { C_LENGTH = 2 * LONGEST_GROUP };
#define C_RE(k) (c + vec_lanes() * (k))
#define C_IM(k) (C_RE(k) + C_LENGTH / 2)
#define LOAD_PIXELS(k)                                                                  \
    vec_store(C_RE(k), vec_mul(vec_load(CHAIN(pixels.c_re, k)), vec_splat(leaf.unit))); \
    vec_store(C_IM(k), vec_mul(vec_load(CHAIN(pixels.c_im, k)), vec_splat(leaf.unit))); \
    vec x##k = vec_load(CHAIN(pixels.z.x, k)), y##k = vec_load(CHAIN(pixels.z.y, k));
#define PERTURB(EACH) PERTURB_GROUP(EACH, operands, C_RE(0), C_IM(0), present)

/* Works out what each operation of each step needs of the reference, once for all the pixels. */
ALWAYS_INLINE void prepare_operands(struct plain_operand *operands, const struct leaf *leaf,
                                    struct stepper stepper)
{
    for (int64_t n = 0; n < leaf->steps; n++, stepper = next_stepper(stepper)) {
        *operands++ = first_operand(leaf->reference[n], stepper);
        for (int i = 1; i < stepper.length; i++)
            *operands++ = later_plain_operand(stepper, i);
    }
}

/* The rebasing_norm() at the leaf's point n. The two ends are left to the test between nodes. */
ALWAYS_INLINE double least_norm_at(const struct leaf *leaf, int64_t n, struct stepper stepper)
{
    return n > 0 && n < leaf->steps ? rebasing_norm(leaf->reference[n], stepper.highest_degree) : 0;
}

/* |Z + z|^2 */
ALWAYS_INLINE vec whole_norm(vec x, vec y, struct point reference)
{
    return vec_norm(vec_add(x, vec_splat(reference.re)), vec_add(y, vec_splat(reference.im)));
}

/* Of the lanes that are going, those that do not stop at this point of a leaf. */
ALWAYS_INLINE mask go_on(mask going, vec x, vec y, struct point reference, double least_norm,
                         double threshold, struct stepper stepper)
{
    const vec norm = whole_norm(x, y, reference);
    if (watches_leaves(stepper.highest_degree))
        going = mask_and(going, vec_at_most(vec_splat(least_norm), norm));
    return mask_and(going, vec_at_most(norm, vec_splat(threshold)));
}

/* Of the lanes that are going, those that have not escaped by the leaf's end. */
ALWAYS_INLINE mask arrive(mask going, vec x, vec y, const struct leaf *leaf)
{
    const vec norm = whole_norm(x, y, leaf->reference[leaf->steps]);
    return mask_and(going, vec_at_most(norm, vec_splat(leaf->threshold)));
}

/* Ends a leaf for the lanes of one vector that have arrived. */
ALWAYS_INLINE void end_leaf(const struct pixel_list *pixels, size_t at, vec x, vec y, mask arrived,
                            bool is_whole, vec *least, vec *most)
{
    store_lanes(pixels->z.x + at, x, arrived, is_whole);
    store_lanes(pixels->z.y + at, y, arrived, is_whole);
    widen_bounds(least, most, vec_rough_norm(x, y), arrived, is_whole, false);
}

/* Marks the pixels of one vector that have not arrived, and returns those. */
ALWAYS_INLINE uint64_t mark_stopped(uint64_t *marks, struct pixel_range range, size_t at,
                                    mask arrived)
{
    const uint64_t stopped = ~mask_bits(arrived) & lanes_before(at, range.end);
    add_marks(marks, at - range.first, stopped);
    return stopped;
}

#define START(k) mask going##k = mask_of_all();
#define WATCH(k)                                                         \
    going##k = mask_and(going##k, vec_at_most(vec_splat(least_norms[n]), \
                                              whole_norm(x##k, y##k, leaf.reference[n])));
#define ARRIVE(k)                                   \
    going##k = arrive(going##k, x##k, y##k, &leaf); \
    all_going = mask_and(all_going, going##k);
#define END_WHOLE(k) end_leaf(&pixels, CHAIN(0, k), x##k, y##k, going##k, true, &least, &most);
#define END_PART(k)                                                                 \
    if (CHAIN(0, k) < range.end) {                                                  \
        going##k = mask_and(going##k, mask_before(CHAIN(0, k), range.end));         \
        end_leaf(&pixels, CHAIN(0, k), x##k, y##k, going##k, false, &least, &most); \
        stopped |= mark_stopped(pixels.marks, range, CHAIN(0, k), going##k);        \
    }

/* The hot loop of deep views. As in escape_template.h, escape is tested only at the end. */
ALWAYS_INLINE bool advance_range(struct pixel_list pixels, struct pixel_range *shared,
                                 struct leaf leaf, struct stepper stepper)
{
    const struct pixel_range range = *shared;
    _Alignas(64) double c[C_LENGTH];
    prepare_operands(pixels.operands, &leaf, stepper);
    double least_norms[LONGEST_LEAF];
    for (int64_t n = 0; watches_leaves(stepper.highest_degree) && n < leaf.steps; n++)
        least_norms[n] = least_norm_at(&leaf, n, stepper);
    vec least = vec_splat(HUGE_VAL), most = vec_splat(0);
    uint64_t stopped = 0;
    clear_marks(pixels.marks, range.end - range.first);

    for (size_t at = range.first; at < range.end; at += GROUP_OF(EACH_DEEP_CHAIN)) {
        EACH_DEEP_CHAIN(LOAD_PIXELS)
        EACH_DEEP_CHAIN(START)
        struct stepper present = stepper;
        const struct plain_operand *operands = pixels.operands;
        for (int64_t n = 0; n < leaf.steps; n++, present = next_stepper(present)) {
            /* This comes first, or gcc hands c from each step to the next, through the stack. */
            RELOAD_ARRAY(c);
            if (watches_leaves(stepper.highest_degree)) {
                EACH_DEEP_CHAIN(WATCH)
            }
            PERTURB(EACH_DEEP_CHAIN)
        }
        mask all_going = mask_of_all();
        EACH_DEEP_CHAIN(ARRIVE)
        /* Few groups lose a pixel in any one leaf, and the others need no masks. */
        if (at + GROUP_OF(EACH_DEEP_CHAIN) <= range.end && mask_is_all(all_going)) {
            EACH_DEEP_CHAIN(END_WHOLE)
        } else {
            EACH_DEEP_CHAIN(END_PART)
        }
    }
    set_levels(shared, least, most, false);
    return stopped;
}

#undef START
#undef WATCH
#undef ARRIVE
#undef END_WHOLE
#undef END_PART

ISA_FUNCTION bool ISA(advance_pixels)(const struct pixel_list *pixels, struct pixel_range *range,
                                      const struct leaf *leaf)
{
    KEEP_FRAME();
    return WITH_STEPPER_FOR(LEAF_LOOPS, leaf->stepper, advance_range, *pixels, range, *leaf);
}

/* Each row of the trail holds a group's Z + z at one point of the leaf, and the row after those its
 * z at the end. So a pixel's result is in the row whose number is the points that it has passed. */
#define TRAIL_AT(row, k) ((3 * (size_t)(row) + (k)) * vec_lanes())

ALWAYS_INLINE void note_in_trail(const struct pixel_list *pixels, size_t place, vec x, vec y)
{
    vec_store(pixels->trail_x + place, x);
    vec_store(pixels->trail_y + place, y);
}

ALWAYS_INLINE void read_trail(const struct pixel_list *pixels, size_t at, size_t count,
                              const double *passed)
{
    for (size_t lane = 0; lane < count; lane++) {
        const size_t place = TRAIL_AT((int64_t)passed[lane], 0) + lane;
        pixels->z.x[at + lane] = pixels->trail_x[place];
        pixels->z.y[at + lane] = pixels->trail_y[place];
    }
}

/* Moves on the counts of the lanes that have stopped. */
ALWAYS_INLINE void count_stopped(double *start, vec passed, mask real, int64_t index, int64_t steps)
{
    const mask stopped = mask_and(real, vec_at_most(passed, vec_splat((double)steps)));
    vec_store(start,
              vec_add_where(stopped, vec_load(start), vec_add(passed, vec_splat((double)index))));
}

#define START(k)                                         \
    mask going##k = mask_before(CHAIN(0, k), range.end); \
    vec passed##k = vec_splat(0);
#define FOLLOW(k)                                                                   \
    note_in_trail(&pixels, TRAIL_AT(n, k), vec_add(x##k, vec_splat(z.re)),          \
                  vec_add(y##k, vec_splat(z.im)));                                  \
    going##k = go_on(going##k, x##k, y##k, z, least_norm, leaf.threshold, stepper); \
    passed##k = vec_add_where(going##k, passed##k, vec_splat(1));
#define END(k)                                                                                   \
    note_in_trail(&pixels, TRAIL_AT(leaf.steps + 1, k), x##k, y##k);                             \
    vec_store(passed + TRAIL_AT(0, k), passed##k);                                               \
    count_stopped(CHAIN(pixels.start, k), passed##k, mask_before(CHAIN(0, k), range.end), index, \
                  leaf.steps);                                                                   \
    widen_bounds(&least, &most, vec_rough_norm(x##k, y##k), going##k, false, false);             \
    mark_stopped(pixels.marks, range, CHAIN(0, k), going##k);

ALWAYS_INLINE void follow_range(struct pixel_list pixels, struct pixel_range *shared,
                                struct leaf leaf, int64_t index, struct stepper stepper)
{
    const struct pixel_range range = *shared;
    _Alignas(64) double c[C_LENGTH], passed[3 * MOST_LANES];
    vec least = vec_splat(HUGE_VAL), most = vec_splat(0);
    prepare_operands(pixels.operands, &leaf, stepper);
    clear_marks(pixels.marks, range.end - range.first + GROUP_OF(EACH_CAREFUL_CHAIN));

    for (size_t at = range.first; at < range.end; at += GROUP_OF(EACH_CAREFUL_CHAIN)) {
        EACH_CAREFUL_CHAIN(LOAD_PIXELS)
        EACH_CAREFUL_CHAIN(START)
        struct stepper present = stepper;
        const struct plain_operand *operands = pixels.operands;
        for (int64_t n = 0;; n++, present = next_stepper(present)) {
            const struct point z = leaf.reference[n];
            const double least_norm = least_norm_at(&leaf, n, stepper);
            EACH_CAREFUL_CHAIN(FOLLOW)
            if (n == leaf.steps ||
                (n % 4 == 0 && !mask_bits(mask_or(mask_or(going0, going1), going2))))
                break;
            RELOAD_ARRAY(c);
            PERTURB(EACH_CAREFUL_CHAIN)
        }
        EACH_CAREFUL_CHAIN(END)
        read_trail(&pixels, at, smaller(range.end - at, GROUP_OF(EACH_CAREFUL_CHAIN)), passed);
    }
    set_levels(shared, least, most, false);
}

#undef TRAIL_AT
#undef START
#undef FOLLOW
#undef END

ISA_FUNCTION void ISA(follow_pixels)(const struct pixel_list *pixels, struct pixel_range *range,
                                     const struct leaf *leaf, int64_t index)
{
    KEEP_FRAME();
    WITH_STEPPER_FOR(LEAF_LOOPS, leaf->stepper, follow_range, *pixels, range, *leaf, index);
}

ALWAYS_INLINE void advance_derivative_range(struct pixel_list pixels, struct pixel_range range,
                                            struct leaf leaf, size_t which, struct stepper stepper)
{
    const struct floatexp_array derivatives = pixels.derivatives[which];
    const vec from_c_re = vec_splat(change_of_c(&pixels, which).re * leaf.unit);
    const vec from_c_im = vec_splat(change_of_c(&pixels, which).im * leaf.unit);
    _Alignas(64) double c[C_LENGTH];
    prepare_operands(pixels.operands, &leaf, stepper);
#define START(k)                   \
    mask going##k = mask_of_all(); \
    vec dx##k, dy##k, exponent##k; \
    load_numbers(derivatives, CHAIN(0, k), &dx##k, &dy##k, &exponent##k, range.is_floatexp);
#define CARRY(k)                                                                                \
    going##k = go_on(going##k, x##k, y##k, leaf.reference[n], least_norm_at(&leaf, n, stepper), \
                     leaf.threshold, stepper);                                                  \
    perturb_derivative(&dx##k, &dy##k, x##k, y##k, leaf.reference[n], from_c_re, from_c_im,     \
                       going##k, present);
#define STORE(k)                                                       \
    store_numbers(derivatives, CHAIN(0, k), dx##k, dy##k, exponent##k, \
                  mask_before(CHAIN(0, k), range.end), false, true);

    for (size_t at = range.first; at < range.end; at += GROUP_OF(EACH_CAREFUL_CHAIN)) {
        EACH_CAREFUL_CHAIN(LOAD_PIXELS)
        EACH_CAREFUL_CHAIN(START)
        struct stepper present = stepper;
        const struct plain_operand *operands = pixels.operands;
        for (int64_t n = 0; n < leaf.steps; n++, present = next_stepper(present)) {
            EACH_CAREFUL_CHAIN(CARRY)
            PERTURB(EACH_CAREFUL_CHAIN)
        }
        EACH_CAREFUL_CHAIN(STORE)
    }
#undef START
#undef CARRY
#undef STORE
}

ISA_FUNCTION void ISA(advance_derivatives)(const struct pixel_list *pixels,
                                           const struct pixel_range *range, const struct leaf *leaf,
                                           size_t which)
{
    KEEP_FRAME();
    WITH_STEPPER(leaf->stepper, advance_derivative_range, *pixels, *range, *leaf, which);
}

/* An offset that underflows here stays too small to show beside Z. */
#define START(k)                   \
    mask going##k = mask_of_all(); \
    if (range.is_floatexp)         \
        scale_by(&x##k, &y##k, vec_load(CHAIN(pixels.z.exponent, k)));
#define WATCH(k)                                                                           \
    going##k = mask_and(going##k, vec_at_most(vec_splat(least_norm_at(&leaf, n, stepper)), \
                                              whole_norm(x##k, y##k, leaf.reference[n])));
#define RECORD(k)                                                                         \
    vec_store(trail->x[n] + (CHAIN(0, k) - range.first),                                  \
              is_watched ? vec_select(going##k, vec_add(x##k, z_re), vec_splat(HUGE_VAL)) \
                         : vec_add(x##k, z_re));                                          \
    vec_store(trail->y[n] + (CHAIN(0, k) - range.first), vec_add(y##k, z_im));
#define END(k)                   \
    if (CHAIN(0, k) < range.end) \
        rebased |= (~mask_bits(going##k) & low_bits(vec_lanes())) << (CHAIN(0, k) - range.first);

ALWAYS_INLINE uint64_t record_range(struct pixel_list pixels, struct pixel_range range,
                                    struct leaf leaf, int64_t steps, struct trail *trail,
                                    struct stepper stepper)
{
    const bool is_watched = watches_leaves(stepper.highest_degree);
    _Alignas(64) double c[C_LENGTH];
    prepare_operands(pixels.operands, &leaf, stepper);
    uint64_t rebased = 0;
    for (size_t at = range.first; at < range.end; at += GROUP_OF(EACH_RECORDED_CHAIN)) {
        EACH_RECORDED_CHAIN(LOAD_PIXELS)
        EACH_RECORDED_CHAIN(START)
        struct stepper present = stepper;
        const struct plain_operand *operands = pixels.operands;
        for (int64_t n = 0; n < steps; n++, present = next_stepper(present)) {
            RELOAD_ARRAY(c);
            if (is_watched) {
                EACH_RECORDED_CHAIN(WATCH)
            }
            PERTURB(EACH_RECORDED_CHAIN)
            const vec z_re = vec_splat(leaf.reference[n + 1].re);
            const vec z_im = vec_splat(leaf.reference[n + 1].im);
            EACH_RECORDED_CHAIN(RECORD)
        }
        EACH_RECORDED_CHAIN(END)
    }
    return rebased;
}

#undef START
#undef WATCH
#undef RECORD
#undef END

ISA_FUNCTION uint64_t ISA(record_pixels)(const struct pixel_list *pixels,
                                         const struct pixel_range *range, const struct leaf *leaf,
                                         int64_t steps, struct trail *trail)
{
    KEEP_FRAME();
    return WITH_STEPPER_FOR(LEAF_LOOPS, leaf->stepper, record_range, *pixels, *range, *leaf, steps,
                            trail);
}

#undef C_RE
#undef C_IM
#undef LOAD_PIXELS
#undef PERTURB

#endif
