/* The shallow loops of the second pass (revisit.h). Include an ops_*.h first. */
#ifndef ENGINE_CPU_REVISIT_TEMPLATE_H
#define ENGINE_CPU_REVISIT_TEMPLATE_H

#include "engine/cpu/chain_template.h"
#include "engine/cpu/pixel_lanes.h"
#include "engine/cpu/routines.h"

#define LOAD(k) vec x##k = vec_load(CHAIN(orbits.x, k)), y##k = vec_load(CHAIN(orbits.y, k));
#define STORE(k)                         \
    vec_store(CHAIN(orbits.x, k), x##k); \
    vec_store(CHAIN(orbits.y, k), y##k);
#define RECORD(k)                                         \
    vec_store(trail->x[n] + (CHAIN(0, k) - first), x##k); \
    vec_store(trail->y[n] + (CHAIN(0, k) - first), y##k);
/* The lanes beyond the end are other orbits. */
#define STORE_OWN(k)                                                             \
    store_lanes(CHAIN(orbits.x, k), x##k, mask_before(CHAIN(0, k), end), false); \
    store_lanes(CHAIN(orbits.y, k), y##k, mask_before(CHAIN(0, k), end), false);

ALWAYS_INLINE void advance_all(struct orbit_list orbits, size_t count, int64_t steps,
                               struct stepper stepper)
{
    for (size_t at = 0; at < count; at += GROUP_OF(EACH_CHAIN)) {
        if (!stepper.is_compiled) {
            struct group_values result;
            ISA(take_steps)(orbits, at, steps, stepper, &result);
            memcpy(orbits.x + at, result.x, GROUP_OF(EACH_CHAIN) * sizeof *result.x);
            memcpy(orbits.y + at, result.y, GROUP_OF(EACH_CHAIN) * sizeof *result.y);
            continue;
        }
        EACH_CHAIN(LOAD)
        for (int64_t n = 0; n < steps; n++) {
            STEP_GROUP(EACH_CHAIN, orbits.c_re + at, orbits.c_im + at, stepper)
            RELOAD_FROM_MEMORY();
        }
        EACH_CHAIN(STORE)
    }
}

ISA_FUNCTION void ISA(advance_orbits)(struct orbit_list orbits, size_t count, int64_t steps,
                                      struct stepper stepper)
{
    KEEP_FRAME();
    WITH_STEPPER(stepper, advance_all, orbits, count, steps);
}

ALWAYS_INLINE void record_all(struct orbit_list orbits, size_t first, size_t end, int64_t steps,
                              struct trail *trail, struct stepper stepper)
{
    for (size_t at = first; at < end; at += GROUP_OF(EACH_RECORDED_CHAIN)) {
        EACH_RECORDED_CHAIN(LOAD)
        struct stepper present = stepper;
        for (int64_t n = 0; n < steps; n++, present = next_stepper(present)) {
            STEP_GROUP(EACH_RECORDED_CHAIN, orbits.c_re + at, orbits.c_im + at, present)
            EACH_RECORDED_CHAIN(RECORD)
        }
        EACH_RECORDED_CHAIN(STORE_OWN)
    }
}

ISA_FUNCTION void ISA(record_orbits)(struct orbit_list orbits, size_t first, size_t end,
                                     int64_t steps, struct stepper stepper, struct trail *trail)
{
    KEEP_FRAME();
    WITH_STEPPER(stepper, record_all, orbits, first, end, steps, trail);
}

#undef LOAD
#undef STORE
#undef RECORD
#undef STORE_OWN

/* ---- Legs. A lane that has stopped keeps its values. */

ALWAYS_INLINE void seek_in_lanes(struct legs *legs, size_t at, struct stepper stepper)
{
    const vec c_re = vec_load(legs->c_re + at), c_im = vec_load(legs->c_im + at);
    const vec mark_x = vec_load(legs->mark_x + at), mark_y = vec_load(legs->mark_y + at);
    const vec nearest = vec_load(legs->nearest + at), most = vec_load(legs->steps + at);
    vec x = vec_load(legs->x + at), y = vec_load(legs->y + at);
    vec last_x = x, last_y = y, taken = vec_splat(0);
    for (mask going = mask_before(at, legs->count); mask_bits(going);) {
        struct stepper present = stepper;
        for (int n = 0; n < stepper.cycle_length; n++, present = next_stepper(present))
            step(&x, &y, c_re, c_im, present);
        last_x = vec_select(going, x, last_x);
        last_y = vec_select(going, y, last_y);
        taken = vec_add_where(going, taken, vec_splat(stepper.cycle_length));
        const vec gap = vec_norm(vec_sub(x, mark_x), vec_sub(y, mark_y));
        going = mask_and(
            going, mask_and(vec_at_most(nearest, gap), vec_less(gap, vec_splat(FARTHEST_NORM))));
        going = mask_and(going, vec_less(taken, most));
    }
    vec_store(legs->x + at, last_x);
    vec_store(legs->y + at, last_y);
    vec_store(legs->steps + at, taken);
}

ALWAYS_INLINE void go_round_in_lanes(struct legs *legs, size_t at, struct stepper stepper)
{
    const vec c_re = vec_load(legs->c_re + at), c_im = vec_load(legs->c_im + at);
    const vec most = vec_load(legs->steps + at), zero = vec_splat(0);
    vec x = vec_load(legs->x + at), y = vec_load(legs->y + at), taken = zero;
    vec right_x = vec_splat(1), right_y = zero, up_x = zero, up_y = vec_splat(1);
    for (mask going = mask_before(at, legs->count); mask_bits(going);) {
        do {
            step_derivative(&right_x, &right_y, x, y, zero, zero, stepper);
            if (!is_conformal(stepper))
                step_derivative(&up_x, &up_y, x, y, zero, zero, stepper);
            step(&x, &y, c_re, c_im, stepper);
            stepper = next_stepper(stepper);
            taken = vec_add(taken, vec_splat(1));
        } while (!mask_bits(mask_and(going, vec_at_most(most, taken))));
        store_lanes(legs->x + at, x, going, false);
        store_lanes(legs->y + at, y, going, false);
        store_lanes(legs->right_x + at, right_x, going, false);
        store_lanes(legs->right_y + at, right_y, going, false);
        store_lanes(legs->up_x + at, is_conformal(stepper) ? vec_negate(right_y) : up_x, going,
                    false);
        store_lanes(legs->up_y + at, is_conformal(stepper) ? right_x : up_y, going, false);
        going = mask_and(going, vec_less(taken, most));
    }
}

ALWAYS_INLINE void take_all_legs(struct legs *legs, struct stepper stepper)
{
    for (size_t at = 0; at < legs->count; at += vec_lanes()) {
        if (legs->seeks)
            seek_in_lanes(legs, at, stepper);
        else
            go_round_in_lanes(legs, at, stepper);
    }
}

ISA_FUNCTION void ISA(take_legs)(struct legs *legs, struct stepper stepper)
{
    KEEP_FRAME();
    WITH_STEPPER(stepper, take_all_legs, legs);
}

#endif
