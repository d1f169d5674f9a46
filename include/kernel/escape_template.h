/* The vector escape-time algorithm, written once. Include an ops_*.h first; this then defines
 * ISA(iterate) and ISA(spin) for that instruction set.
 *
 * Testing for escape costs as much as the step itself, and lanes that wait for a slow neighbour
 * cost more. So only the first few steps are tested. After that, each round takes every live orbit
 * many steps blindly and tests once: an orbit that has left stays out, if only as a NaN. Those that
 * left are replayed from the start of the round with the test on, and others take their places. */
#ifndef KERNEL_ESCAPE_TEMPLATE_H
#define KERNEL_ESCAPE_TEMPLATE_H

#include <math.h>
#include <string.h>

#include "kernel/kernel.h"
#include "kernel/lanes.h"

enum {
    OPENING_STEPS = 16, /* most pixels of a wide view are gone by then */
    /* Rounds are multiples of 12 steps, so an orbit of period 1, 2, 3, 4 or 6 repeats in one. */
    ROUND_UNIT = 12,
    LONGEST_ROUND = 32 * ROUND_UNIT,
};

/* One batch of samples on its way through the rounds. */
struct escape_run {
    const struct escape_rule *rule;
    struct samples *samples;
    struct kernel_scratch *scratch;
    size_t live, leaving, escaped; /* the lengths of the lists */
    int64_t n;                     /* the steps that each live orbit has taken */
    uint64_t iterations;
};

/* z = z^2 + c, rounded exactly as in src/mandelbrot.c. */
ALWAYS_INLINE void step(vec *x, vec *y, vec c_re, vec c_im)
{
    vec rest = vec_fnma(*y, *y, c_re);
    *y = vec_fma(vec_add(*x, *x), *y, c_im);
    *x = vec_fma(*x, *x, rest);
}

/* As step(), but a lane that is outside stays where it is, and the others count the step. */
ALWAYS_INLINE mask checked_step(vec *x, vec *y, vec *count, vec c_re, vec c_im, vec threshold)
{
    mask inside = vec_at_most(vec_norm(*x, *y), threshold);
    vec next_x = *x, next_y = *y;
    step(&next_x, &next_y, c_re, c_im);
    *x = vec_select(inside, next_x, *x);
    *y = vec_select(inside, next_y, *y);
    *count = vec_add_where(inside, *count, vec_splat(1));
    return inside;
}

/* Advances one group of orbits with the test on, for `steps` steps or until all are outside.
 * Stores how many each took, and returns how many the group took. */
ALWAYS_INLINE int64_t run_checked(struct orbit_list orbits, double *counts, size_t at,
                                  int64_t steps, double bailout)
{
    const vec threshold = vec_splat(bailout * bailout);
#define LOAD(k)                                                                   \
    vec x##k = vec_load(CHAIN(orbits.x, k)), y##k = vec_load(CHAIN(orbits.y, k)); \
    vec count##k = vec_splat(0);
#define STEP(k)                                                                                   \
    moved = mask_or(moved, checked_step(&x##k, &y##k, &count##k, vec_load(CHAIN(orbits.c_re, k)), \
                                        vec_load(CHAIN(orbits.c_im, k)), threshold));
#define STORE(k)                         \
    vec_store(CHAIN(orbits.x, k), x##k); \
    vec_store(CHAIN(orbits.y, k), y##k); \
    vec_store(CHAIN(counts, k), count##k);

    EACH_CHECKED_CHAIN(LOAD)
    int64_t taken = 0;
    for (; taken < steps; taken++) {
        mask moved = vec_equal(vec_splat(0), vec_splat(1));
        EACH_CHECKED_CHAIN(STEP)
        if (!mask_any(moved))
            break;
    }
    EACH_CHECKED_CHAIN(STORE)
    return taken;
#undef LOAD
#undef STEP
#undef STORE
}

/* Is c well inside the main cardioid or the period-2 bulb? */
ALWAYS_INLINE mask in_main_components(vec c_re, vec c_im)
{
    vec x = vec_sub(c_re, vec_splat(0.25)), q = vec_norm(x, c_im);
    vec cardioid = vec_fnma(vec_mul(c_im, c_im), vec_splat(0.25), vec_mul(q, vec_add(q, x)));
    vec bulb = vec_norm(vec_add(c_re, vec_splat(1)), c_im);
    return mask_or(vec_at_most(cardioid, vec_splat(-INTERIOR_MARGIN)),
                   vec_at_most(bulb, vec_splat(0.0625 - INTERIOR_MARGIN)));
}

/* Sets z(1) = c for one group, or an infinite z where there is no need to iterate. */
ALWAYS_INLINE void start_group(const struct escape_run *run, size_t at)
{
    const struct samples *samples = run->samples;
    for (size_t i = at; i < at + GROUP_OF(EACH_CHECKED_CHAIN); i += vec_lanes()) {
        vec x = vec_load(samples->c_re + i), y = vec_load(samples->c_im + i);
        if (run->rule->shortcuts)
            x = vec_select(in_main_components(x, y), vec_splat(HUGE_VAL), x);
        vec_store(samples->z_re + i, x);
        vec_store(samples->z_im + i, y);
    }
}

ALWAYS_INLINE void enlist(struct escape_run *run, size_t sample)
{
    const struct samples *samples = run->samples;
    const struct kernel_scratch *scratch = run->scratch;
    size_t slot = run->live++;
    scratch->live.x[slot] = scratch->saved_x[slot] = samples->z_re[sample];
    scratch->live.y[slot] = scratch->saved_y[slot] = samples->z_im[sample];
    scratch->live.c_re[slot] = samples->c_re[sample];
    scratch->live.c_im[slot] = samples->c_im[sample];
    scratch->live.sample[slot] = (double)(int64_t)sample;
}

/* Settles the counts of the group's orbits that have escaped, and enlists the undecided ones. */
ALWAYS_INLINE void sort_group(struct escape_run *run, size_t at)
{
    const struct samples *samples = run->samples;
    const vec threshold = vec_splat(run->rule->bailout * run->rule->bailout);
    for (size_t i = at; i < at + GROUP_OF(EACH_CHECKED_CHAIN); i += vec_lanes()) {
        vec x = vec_load(samples->z_re + i), y = vec_load(samples->z_im + i);
        mask inside = vec_at_most(vec_norm(x, y), threshold);
        mask uncounted = mask_or(inside, vec_equal(x, vec_splat(HUGE_VAL)));
        vec count = vec_add(vec_load(samples->count + i), vec_splat(1));
        vec_store(samples->count + i, vec_select(uncounted, vec_splat(NEVER_ESCAPES), count));
        for (uint64_t bits = mask_bits(inside) & lanes_before(i, samples->length); bits;)
            enlist(run, i + take_lowest_bit(&bits));
    }
}

/* Takes every sample through its first steps, in place. */
ISA_FUNCTION void ISA(open_orbits)(struct escape_run *run)
{
    KEEP_FRAME();
    const struct samples *samples = run->samples;
    const struct orbit_list orbits = {samples->z_re, samples->z_im, samples->c_re, samples->c_im,
                                      NULL};
    const size_t group = GROUP_OF(EACH_CHECKED_CHAIN);
    run->n = run->rule->limit < OPENING_STEPS ? run->rule->limit : OPENING_STEPS;
    for (size_t at = 0; at < samples->length; at += group) {
        start_group(run, at);
        int64_t taken = run_checked(orbits, samples->count, at, run->n - 1, run->rule->bailout);
        run->iterations += (uint64_t)(taken + 1) * smaller_size(group, samples->length - at);
        sort_group(run, at);
    }
}

/* Rounding can let an orbit that grazes a bailout of 2 fall back for a few steps. So the blind test
 * is a little wary, and the replay has the last word. */
ALWAYS_INLINE vec wary_threshold(const struct escape_rule *rule)
{
    return vec_splat(rule->bailout * rule->bailout * (1 - 0x1p-40));
}

/* Lists the lanes of one vector that have escaped, or are back at a point that they have been at
 * and so never will. The former are marked by an infinite next_x. */
ALWAYS_INLINE void list_leaving(struct escape_run *run, size_t at)
{
    const struct kernel_scratch *scratch = run->scratch;
    vec x = vec_load(scratch->next_x + at), y = vec_load(scratch->next_y + at);
    mask inside = vec_at_most(vec_norm(x, y), wary_threshold(run->rule));
    vec_store(scratch->next_x + at, vec_select(inside, x, vec_splat(HUGE_VAL)));
    uint64_t leaving = ~mask_bits(inside);
    if (run->rule->shortcuts)
        leaving |= mask_bits(mask_and(vec_equal(x, vec_load(scratch->saved_x + at)),
                                      vec_equal(y, vec_load(scratch->saved_y + at))));
    for (leaving &= lanes_before(at, run->live); leaving;)
        scratch->leaving[run->leaving++] = (double)(int64_t)(at + take_lowest_bit(&leaving));
}

/* The hot loop: `steps` blind steps for every live orbit, from x and y to next_x and next_y. */
ISA_FUNCTION void ISA(advance_orbits)(struct escape_run *run, int64_t steps)
{
    KEEP_FRAME();
    const struct orbit_list live = run->scratch->live;
    double *next_x = run->scratch->next_x, *next_y = run->scratch->next_y;
#define LOAD(k) vec x##k = vec_load(CHAIN(live.x, k)), y##k = vec_load(CHAIN(live.y, k));
#define STEP(k) step(&x##k, &y##k, vec_load(CHAIN(live.c_re, k)), vec_load(CHAIN(live.c_im, k)));
#define STORE(k)                       \
    vec_store(CHAIN(next_x, k), x##k); \
    vec_store(CHAIN(next_y, k), y##k);

    for (size_t at = 0; at < run->live; at += GROUP_OF(EACH_CHAIN)) {
        EACH_CHAIN(LOAD)
        for (int64_t taken = 0; taken < steps; taken++) {
            EACH_CHAIN(STEP)
        }
        EACH_CHAIN(STORE)
    }
    run->iterations += (uint64_t)steps * run->live;
#undef LOAD
#undef STEP
#undef STORE
}

/* Moves the escaped orbits to their own list, and fills each hole with the last live orbit. */
ISA_FUNCTION void ISA(retire_orbits)(struct escape_run *shared)
{
    KEEP_FRAME();
    const struct kernel_scratch scratch = *shared->scratch;
    const struct orbit_list live = scratch.live, escaped = scratch.escaped;
    struct escape_run run = *shared;
    run.leaving = run.escaped = 0;
    for (size_t at = 0; at < run.live; at += vec_lanes())
        list_leaving(&run, at);

    for (size_t i = run.leaving; i-- > 0;) {
        size_t hole = (size_t)(int64_t)scratch.leaving[i], last = --run.live;
        escaped.x[run.escaped] = live.x[hole];
        escaped.y[run.escaped] = live.y[hole];
        escaped.c_re[run.escaped] = live.c_re[hole];
        escaped.c_im[run.escaped] = live.c_im[hole];
        escaped.sample[run.escaped] = live.sample[hole];
        run.escaped += scratch.next_x[hole] == HUGE_VAL;

        scratch.next_x[hole] = scratch.next_x[last];
        scratch.next_y[hole] = scratch.next_y[last];
        scratch.saved_x[hole] = scratch.saved_x[last];
        scratch.saved_y[hole] = scratch.saved_y[last];
        live.c_re[hole] = live.c_re[last];
        live.c_im[hole] = live.c_im[last];
        live.sample[hole] = live.sample[last];
    }
    *shared = run;
}

/* Finds the exact count of each orbit in the escaped list. */
ISA_FUNCTION void ISA(replay_orbits)(struct escape_run *run)
{
    KEEP_FRAME();
    const struct orbit_list escaped = run->scratch->escaped;
    const struct samples samples = *run->samples;
    const size_t group = GROUP_OF(EACH_CHECKED_CHAIN);
    double *counts = run->scratch->count;
    for (size_t i = run->escaped; i % group != 0; i++)
        escaped.x[i] = HUGE_VAL; /* so that the last group does not wait for unused lanes */

    /* One step past the limit tells an orbit that escapes at the limit from one that does not. */
    const int64_t steps_left = run->rule->limit - run->n;
    for (size_t at = 0; at < run->escaped; at += group) {
        int64_t taken = run_checked(escaped, counts, at, steps_left + 1, run->rule->bailout);
        run->iterations += (uint64_t)taken * smaller_size(group, run->escaped - at);
    }
    for (size_t i = 0; i < run->escaped; i++) {
        int64_t sample = (int64_t)escaped.sample[i];
        bool in_time = counts[i] <= (double)steps_left;
        samples.count[sample] = in_time ? (double)run->n + counts[i] : NEVER_ESCAPES;
        samples.z_re[sample] = escaped.x[i];
        samples.z_im[sample] = escaped.y[i];
    }
}

static void swap_arrays(double **a, double **b)
{
    double *first = *a;
    *a = *b;
    *b = first;
}

/* A round costs each live orbit a fixed overhead, and each one that leaves a multiple of its
 * length. The sum is least when the length goes as the square root of an orbit's expected life. */
static int64_t next_round_length(const struct escape_run *run, int64_t steps)
{
    double life = (double)steps * (double)(run->live + run->leaving) / (double)(run->escaped + 1);
    double units = fmin(sqrt(2 * life), 2 * (double)steps) / ROUND_UNIT + 0.5;
    return ROUND_UNIT * (int64_t)fmax(1, fmin(units, (double)LONGEST_ROUND / ROUND_UNIT));
}

static uint64_t ISA(iterate)(const struct escape_rule *rule, struct samples *samples,
                             struct kernel_scratch *scratch)
{
    struct escape_run run = {.rule = rule, .samples = samples, .scratch = scratch};
    ISA(open_orbits)(&run);
    int64_t steps = ROUND_UNIT, saved_at = run.n;
    while (run.live > 0 && run.n < rule->limit) {
        steps = steps < rule->limit - run.n ? steps : rule->limit - run.n;
        ISA(advance_orbits)(&run, steps);
        ISA(retire_orbits)(&run);
        ISA(replay_orbits)(&run);
        swap_arrays(&scratch->live.x, &scratch->next_x);
        swap_arrays(&scratch->live.y, &scratch->next_y);
        run.n += steps;
        steps = next_round_length(&run, steps);

        /* Saving at ever longer intervals finds a cycle of any period, as in Brent's method. */
        if (rule->shortcuts && run.n > saved_at + saved_at / 4) {
            memcpy(scratch->saved_x, scratch->live.x, run.live * sizeof(double));
            memcpy(scratch->saved_y, scratch->live.y, run.live * sizeof(double));
            saved_at = run.n;
        }
    }
    return run.iterations;
}

ISA_FUNCTION uint64_t ISA(spin)(uint64_t steps)
{
    /* Volatile, so that the compiler can neither know the orbits nor drop them. */
    volatile double inside_re = -0.1, inside_im = 0.7;
    const vec c_re = vec_splat(inside_re), c_im = vec_splat(inside_im);
#define LOAD(k) vec x##k = vec_splat(inside_re), y##k = vec_splat(inside_im);
#define STEP(k) step(&x##k, &y##k, c_re, c_im);
#define USE(k) inside_re = mask_any(vec_equal(x##k, y##k));

    EACH_CHAIN(LOAD)
    for (uint64_t taken = 0; taken < steps; taken++) {
        EACH_CHAIN(STEP)
    }
    EACH_CHAIN(USE)
    return steps * GROUP_OF(EACH_CHAIN);
#undef LOAD
#undef STEP
#undef USE
}

#endif
