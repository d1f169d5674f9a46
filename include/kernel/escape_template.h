/* The vector escape-time algorithm, written once. Include an ops_*.h first; this then defines
 * ISA(iterate) and ISA(spin) for that instruction set.
 *
 * Testing for escape costs more than the step itself, so orbits take rounds of blind steps with one
 * test at the end: an orbit that has left stays out, if only as a NaN. The step on which it left is
 * then found by bisection, which is blind too.
 *
 * Neighbouring pixels mostly share their fate, so each group of them runs in place until the first
 * one leaves. Its survivors go on in a list that is kept dense, so that no lane waits for another.
 */
#ifndef KERNEL_ESCAPE_TEMPLATE_H
#define KERNEL_ESCAPE_TEMPLATE_H

#include <math.h>
#include <string.h>

#include "kernel/kernel.h"
#include "kernel/lanes.h"
#include "kernel/step.h"

#define GROUP GROUP_OF(EACH_CHAIN)

/* A repeat shows only at the end of a round, so rounds stay shorter while one is looked for. */
enum { SHORTEST_ROUND = 8, LONGEST_WATCHFUL_ROUND = 64, LONGEST_ROUND = 256 };

/* One batch of samples on its way. */
struct escape_run {
    const struct escape_rule *rule;
    struct samples *samples;
    struct kernel_scratch *scratch;
    double threshold; /* the bailout, squared */
    /* Rounding can let an orbit that grazes a bailout of 2 fall back for a few steps. So blind
     * tests use this slightly lower threshold, and the scalar kernel judges what lands between the
     * two. */
    double wary_threshold;
    size_t live, leaving; /* the lengths of the lists */
    int64_t last_parting; /* the round in which the previous group broke up */
    int64_t elapsed;      /* the steps that the live list has taken */
    uint64_t iterations;
};

#define LOAD_Z(k) vec x##k = vec_load(CHAIN(orbits.x, k)), y##k = vec_load(CHAIN(orbits.y, k));
#define STEP_Z(k) \
    step(&x##k, &y##k, vec_load(CHAIN(orbits.c_re, k)), vec_load(CHAIN(orbits.c_im, k)), stepper);

/* The hot loop. Takes the group of `orbits` at `at` through blind steps, into x0, y0, x1, y1... */
#define TAKE_BLIND_STEPS(steps)                         \
    EACH_CHAIN(LOAD_Z)                                  \
    for (int64_t taken = 0; taken < (steps); taken++) { \
        EACH_CHAIN(STEP_Z)                              \
        RELOAD_FROM_MEMORY();                           \
    }

ALWAYS_INLINE mask is_within(vec x, vec y, double threshold)
{
    return vec_at_most(vec_norm(x, y), vec_splat(threshold));
}

/* Stores z in some lanes, and returns those. */
ALWAYS_INLINE mask store_where(mask where, struct orbit_list orbits, size_t at, vec x, vec y)
{
    vec_store(orbits.x + at, vec_select(where, x, vec_load(orbits.x + at)));
    vec_store(orbits.y + at, vec_select(where, y, vec_load(orbits.y + at)));
    return where;
}

ALWAYS_INLINE void count_steps(double *count, mask where, int64_t steps)
{
    vec_store(count, vec_add_where(where, vec_load(count), vec_splat((double)steps)));
}

/* Moves each orbit of a group to its first point outside, or by all `steps`, a power of two, and
 * adds what it took to its count. Returns whether all are still inside. */
ALWAYS_INLINE bool bisect_group(struct orbit_list orbits, size_t at, int64_t steps,
                                double threshold, struct stepper stepper)
{
#define KEEP(k)                                                                                 \
    count_steps(CHAIN(orbits.count, k),                                                         \
                store_where(is_within(x##k, y##k, threshold), orbits, CHAIN(0, k), x##k, y##k), \
                half);
#define FINISH(k)                                          \
    vec_store(CHAIN(orbits.x, k), x##k);                   \
    vec_store(CHAIN(orbits.y, k), y##k);                   \
    count_steps(CHAIN(orbits.count, k), mask_of_all(), 1); \
    inside = mask_and(inside, is_within(x##k, y##k, threshold));

    for (int64_t half = steps / 2; half > 0; half /= 2) {
        TAKE_BLIND_STEPS(half)
        EACH_CHAIN(KEEP)
    }
    mask inside = mask_of_all();
    TAKE_BLIND_STEPS(1)
    EACH_CHAIN(FINISH)
    return mask_is_all(inside);
#undef KEEP
#undef FINISH
}

/* Advances a group if that leaves every orbit inside. */
ALWAYS_INLINE bool try_round(struct orbit_list orbits, size_t at, int64_t steps, double threshold,
                             struct stepper stepper)
{
#define TEST(k) inside = mask_and(inside, is_within(x##k, y##k, threshold));
#define STORE(k)                         \
    vec_store(CHAIN(orbits.x, k), x##k); \
    vec_store(CHAIN(orbits.y, k), y##k);

    mask inside = mask_of_all();
    TAKE_BLIND_STEPS(steps)
    EACH_CHAIN(TEST)
    if (!mask_is_all(inside))
        return false;
    EACH_CHAIN(STORE)
    return true;
#undef TEST
#undef STORE
}

/* Is c well inside the main cardioid or the period-2 bulb? */
ALWAYS_INLINE mask in_main_components(vec c_re, vec c_im)
{
    vec x = vec_sub(c_re, vec_splat(0.25)), q = vec_norm(x, c_im);
    vec cardioid = vec_fnma(vec_mul(c_im, c_im), vec_splat(0.25), vec_mul(q, vec_add(q, x)));
    return mask_or(vec_at_most(cardioid, vec_splat(-INTERIOR_MARGIN)),
                   is_within(vec_add(c_re, vec_splat(1)), c_im, 0.0625 - INTERIOR_MARGIN));
}

/* Sets z(0) for a group, or a NaN where the point is known to be inside. Returns whether all are.
 */
ALWAYS_INLINE bool start_group(const struct escape_run *run, struct orbit_list orbits, size_t at)
{
    const struct formula *formula = &run->rule->formula;
    const bool knows_components = run->rule->shortcuts && is_classic(formula);
    mask all_known = mask_of_all();
    for (size_t i = at; i < at + GROUP; i += vec_lanes()) {
        const vec re = vec_load(run->samples->c_re + i), im = vec_load(run->samples->c_im + i);
        vec x = vec_splat(0), y = x;
        if (knows_components) {
            mask known = in_main_components(re, im);
            x = vec_select(known, vec_splat((double)NAN), x);
            all_known = mask_and(all_known, known);
        } else if (formula->fractal == FRACTAL_JULIA) {
            x = re;
            y = im;
            vec_store(orbits.c_re + i, vec_splat(formula->julia_re));
            vec_store(orbits.c_im + i, vec_splat(formula->julia_im));
        }
        vec_store(orbits.x + i, x);
        vec_store(orbits.y + i, y);
    }
    return knows_components && mask_is_all(all_known);
}

ALWAYS_INLINE void set_counts(struct orbit_list orbits, size_t at, double count)
{
    for (size_t i = at; i < at + GROUP; i += vec_lanes())
        vec_store(orbits.count + i, vec_splat(count));
}

/* Each round costs a test, and the last wastes half its length. The sum is least when the length
 * goes as the square root of an orbit's life. */
ALWAYS_INLINE int64_t round_for_life(const struct escape_rule *rule, uint64_t life)
{
    const int64_t longest = rule->shortcuts ? LONGEST_WATCHFUL_ROUND : LONGEST_ROUND;
    int64_t steps = (int64_t)1 << (66 - __builtin_clzll(life | 1)) / 2;
    return steps < SHORTEST_ROUND ? SHORTEST_ROUND : steps > longest ? longest : steps;
}

/* Watches one lane of a group, which is hint enough that the group has settled into a cycle. */
struct cycle_hint {
    double x;
    int64_t n;
};

ALWAYS_INLINE bool seems_to_repeat(struct cycle_hint *hint, double x, int64_t n)
{
    bool is_back = fabs(x - hint->x) < 0x1p-20;
    if (n > 2 * hint->n)
        *hint = (struct cycle_hint){x, n};
    return is_back;
}

/* Runs a group in place until an orbit leaves, the limit is reached, or they seem to repeat.
 * Returns the steps executed. */
ALWAYS_INLINE int64_t run_group(struct escape_run *run, struct orbit_list orbits, size_t at,
                                struct stepper stepper)
{
    const struct escape_rule *rule = run->rule;
    struct cycle_hint hint = {0};
    /* It will probably last nearly as long as the last group did, so try to go there in one round.
     */
    int64_t n = run->last_parting - run->last_parting / 6, wasted = 0;
    n &= -round_for_life(rule, (uint64_t)n);
    if (n > 0 && !try_round(orbits, at, n, run->wary_threshold, stepper)) {
        wasted = n;
        n = 0;
    }
    do {
        int64_t steps = round_for_life(rule, (uint64_t)n);
        /* Where the last group broke up, this one probably will: go straight to the bisection. */
        if (n != run->last_parting) {
            int64_t blind = steps < rule->limit - n ? steps : rule->limit - n;
            if (try_round(orbits, at, blind, run->wary_threshold, stepper)) {
                n += blind;
                continue;
            }
            wasted += blind;
        }
        set_counts(orbits, at, (double)n);
        if (!bisect_group(orbits, at, steps, run->wary_threshold, stepper)) {
            run->last_parting = n;
            return wasted + n + steps;
        }
        n += steps;
    } while (n < rule->limit && !(rule->shortcuts && seems_to_repeat(&hint, orbits.x[at], n)));
    set_counts(orbits, at, (double)n);
    return wasted + n;
}

static void judge_exactly(struct escape_run *run, size_t sample)
{
    struct samples one = samples_slice(run->samples, sample, 1);
    run->iterations += iterate_plainly(run->rule, &one);
}

ALWAYS_INLINE void copy_orbit(struct orbit_list to, size_t slot, struct orbit_list from, size_t i)
{
    to.x[slot] = from.x[i];
    to.y[slot] = from.y[i];
    to.c_re[slot] = from.c_re[i];
    to.c_im[slot] = from.c_im[i];
    to.count[slot] = from.count[i];
}

/* Sets the count of each orbit in one vector that has not escaped in time to NEVER_ESCAPES. Returns
 * the lanes that grazed the bailout. */
ALWAYS_INLINE uint64_t settle_counts(const struct escape_run *run, struct orbit_list orbits,
                                     size_t at)
{
    vec x = vec_load(orbits.x + at), y = vec_load(orbits.y + at), norm = vec_norm(x, y);
    vec count = vec_load(orbits.count + at);
    mask escaped = mask_and(vec_less(vec_splat(run->threshold), norm),
                            vec_at_most(count, vec_splat((double)run->rule->limit)));
    vec_store(orbits.count + at, vec_select(escaped, count, vec_splat(NEVER_ESCAPES)));
    return mask_bits(mask_and(vec_less(vec_splat(run->wary_threshold), norm),
                              vec_at_most(norm, vec_splat(run->threshold))));
}

/* Puts the undecided orbits of one vector on the live list, and settles the rest. */
ALWAYS_INLINE void sort_lanes(struct escape_run *run, struct orbit_list orbits, size_t at)
{
    const uint64_t real = lanes_before(at, run->samples->length);
    mask undecided =
        mask_and(is_within(vec_load(orbits.x + at), vec_load(orbits.y + at), run->wary_threshold),
                 vec_less(vec_load(orbits.count + at), vec_splat((double)run->rule->limit)));
    for (uint64_t bits = mask_bits(undecided) & real; bits; run->live++) {
        size_t sample = at + take_lowest_bit(&bits);
        copy_orbit(run->scratch->live, run->live, orbits, sample);
        run->scratch->live.sample[run->live] = (double)(int64_t)sample;
    }
    uint64_t doubtful = settle_counts(run, orbits, at);
    if (run->rule->formula.fractal == FRACTAL_JULIA) /* which may start outside */
        doubtful |= ~mask_bits(is_within(vec_load(run->samples->c_re + at),
                                         vec_load(run->samples->c_im + at), run->threshold));
    for (uint64_t bits = doubtful & real; bits;)
        judge_exactly(run, at + take_lowest_bit(&bits));
}

ALWAYS_INLINE void run_groups(struct escape_run *run, struct stepper stepper)
{
    const struct samples *samples = run->samples;
    /* A Julia set's c is not the point, and borrows arrays that are not in use yet. */
    const bool is_julia = run->rule->formula.fractal == FRACTAL_JULIA;
    const struct orbit_list orbits = {.x = samples->z_re,
                                      .y = samples->z_im,
                                      .c_re = is_julia ? run->scratch->retired.c_re : samples->c_re,
                                      .c_im = is_julia ? run->scratch->retired.c_im : samples->c_im,
                                      .count = samples->count};
    for (size_t i = samples->length; i % GROUP != 0; i++) {
        samples->c_re[i] = samples->c_re[i - 1]; /* so that spare lanes break up no group */
        samples->c_im[i] = samples->c_im[i - 1];
    }
    for (size_t at = 0; at < samples->length; at += GROUP) {
        if (start_group(run, orbits, at)) {
            set_counts(orbits, at, NEVER_ESCAPES);
            continue;
        }
        run->iterations += (uint64_t)run_group(run, orbits, at, stepper) *
                           smaller_size(GROUP, samples->length - at);
        for (size_t i = at; i < at + GROUP; i += vec_lanes())
            sort_lanes(run, orbits, i);
    }
}

/* Ends a round for one vector of the live list. Returns the lanes that leave it: those that have
 * escaped, have reached the limit, or are back at an earlier point and so will never escape. */
ALWAYS_INLINE uint64_t end_round(const struct escape_run *run, struct orbit_list orbits, size_t at,
                                 vec x, vec y, vec latest_start)
{
    mask staying = mask_and(is_within(x, y, run->wary_threshold),
                            vec_less(vec_load(orbits.count + at), latest_start));
    store_where(staying, orbits, at, x, y);
    uint64_t leaving = ~mask_bits(staying) & low_bits(vec_lanes());
    if (run->rule->shortcuts)
        leaving |= mask_bits(mask_and(vec_equal(x, vec_load(run->scratch->saved_x + at)),
                                      vec_equal(y, vec_load(run->scratch->saved_y + at))));
    return leaving;
}

/* Takes the live list through one round, and notes which orbits leave it. */
ALWAYS_INLINE void advance_list(struct escape_run *run, int64_t steps, struct stepper stepper)
{
    const struct escape_run fixed = *run;
    const struct orbit_list orbits = run->scratch->live;
    const vec latest_start = vec_splat((double)(run->rule->limit - run->elapsed - steps));
    uint64_t *leaving = run->scratch->leaving, word = 0;
#define END(k)                              \
    mark_lanes(leaving, &word, CHAIN(0, k), \
               end_round(&fixed, orbits, CHAIN(0, k), x##k, y##k, latest_start));

    for (size_t at = 0; at < fixed.live; at += GROUP) {
        TAKE_BLIND_STEPS(steps)
        EACH_CHAIN(END)
    }
    run->iterations += (uint64_t)steps * run->live;
#undef END
}

/* Moves the leaving orbits to their own list, and fills each hole with the last live orbit. */
ISA_FUNCTION void ISA(compact_list)(struct escape_run *run)
{
    KEEP_FRAME();
    const struct kernel_scratch scratch = *run->scratch;
    const struct orbit_list live = scratch.live, retired = scratch.retired;
    size_t length = run->live, leaving = 0;
    for (size_t word = (length + 63) / 64; word-- > 0;) {
        for (uint64_t bits = marked_lanes(scratch.leaving, word, run->live); bits; leaving++) {
            size_t hole = 64 * word + take_highest_bit(&bits), last = --length;
            copy_orbit(retired, leaving, live, hole);
            retired.count[leaving] += (double)run->elapsed;
            retired.sample[leaving] = live.sample[hole];
            copy_orbit(live, hole, live, last);
            live.sample[hole] = live.sample[last];
            scratch.saved_x[hole] = scratch.saved_x[last];
            scratch.saved_y[hole] = scratch.saved_y[last];
        }
    }
    run->live = length;
    run->leaving = leaving;
}

/* Finds the counts of the retired orbits. Those that left by escaping are as the round found them.
 */
ALWAYS_INLINE void settle_retired(struct escape_run *run, int64_t steps, struct stepper stepper)
{
    const struct orbit_list orbits = run->scratch->retired;
    const struct samples samples = *run->samples;
    for (size_t at = 0; at < run->leaving; at += GROUP)
        bisect_group(orbits, at, steps, run->wary_threshold, stepper);
    run->iterations += (uint64_t)steps * run->leaving;

    for (size_t at = 0; at < run->leaving; at += vec_lanes()) {
        uint64_t grazing = settle_counts(run, orbits, at) & lanes_before(at, run->leaving);
        for (size_t i = at; i < smaller_size(at + vec_lanes(), run->leaving); i++) {
            int64_t sample = (int64_t)orbits.sample[i];
            samples.count[sample] = orbits.count[i];
            samples.z_re[sample] = orbits.x[i];
            samples.z_im[sample] = orbits.y[i];
        }
        while (grazing)
            judge_exactly(run, (size_t)orbits.sample[at + take_lowest_bit(&grazing)]);
    }
}

ISA_FUNCTION void ISA(run_groups)(struct escape_run *run)
{
    KEEP_FRAME();
    WITH_STEPPER(&run->rule->formula, run_groups, run);
}

ISA_FUNCTION void ISA(advance_list)(struct escape_run *run, int64_t steps)
{
    KEEP_FRAME();
    WITH_STEPPER(&run->rule->formula, advance_list, run, steps);
}

ISA_FUNCTION void ISA(settle_retired)(struct escape_run *run, int64_t steps)
{
    KEEP_FRAME();
    WITH_STEPPER(&run->rule->formula, settle_retired, run, steps);
}

static uint64_t ISA(iterate)(const struct escape_rule *rule, struct samples *samples,
                             struct kernel_scratch *scratch)
{
    const double threshold = rule->bailout * rule->bailout;
    /* Blind steps rely on an escaped orbit staying out, which a c beyond the bailout can undo. */
    const struct formula *formula = &rule->formula;
    if (formula->fractal == FRACTAL_JULIA &&
        hypot(formula->julia_re, formula->julia_im) > rule->bailout)
        return iterate_plainly(rule, samples);

    struct escape_run run = {rule, samples, scratch, threshold,
                             .wary_threshold = threshold * (1 - 0x1p-40)};
    ISA(run_groups)(&run);

    for (int64_t steps = 2 * (int64_t)SHORTEST_ROUND, next_save = 0; run.live > 0;) {
        /* Saving at ever longer intervals finds a cycle of any period, as in Brent's method. */
        if (rule->shortcuts && run.elapsed >= next_save) {
            memcpy(scratch->saved_x, scratch->live.x, run.live * sizeof(double));
            memcpy(scratch->saved_y, scratch->live.y, run.live * sizeof(double));
            next_save = run.elapsed + run.elapsed / 2 + 3 * steps;
        }
        ISA(advance_list)(&run, steps);
        ISA(compact_list)(&run);
        ISA(settle_retired)(&run, steps);
        run.elapsed += steps;
        int64_t fitting = round_for_life(rule, 2 * (uint64_t)steps * (run.live + run.leaving) /
                                                   (run.leaving + 1));
        steps = fitting > 2 * steps ? 2 * steps : fitting;
    }
    return run.iterations;
}

ISA_FUNCTION uint64_t ISA(spin)(uint64_t steps)
{
    /* Volatile, so that the compiler can neither know the orbits nor drop them. */
    volatile double inside_re = -0.1, inside_im = 0.7;
    const vec c_re = vec_splat(inside_re), c_im = vec_splat(inside_im);
#define START(k) vec x##k = vec_splat(inside_re), y##k = vec_splat(inside_im);
#define STEP(k) \
    step(&x##k, &y##k, c_re, c_im, (struct stepper){SHAPE_SQUARE, FRACTAL_MANDELBROT, 2});
#define USE(k) inside_re = (double)mask_bits(vec_equal(x##k, y##k));

    EACH_CHAIN(START)
    for (uint64_t taken = 0; taken < steps; taken++) {
        EACH_CHAIN(STEP)
    }
    EACH_CHAIN(USE)
    return steps * GROUP;
#undef START
#undef STEP
#undef USE
}

#undef GROUP
#undef LOAD_Z
#undef STEP_Z
#undef TAKE_BLIND_STEPS

#endif
