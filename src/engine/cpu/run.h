/* A batch that travels in cohorts, and the moves that the tree and its leaves share. */
#ifndef ENGINE_CPU_RUN_H
#define ENGINE_CPU_RUN_H

#include "engine/cpu/deep_loops.h"

/* For a second pass, in which each pixel takes only exact steps from its `due` on. */
struct stops {
    /* Is given the pixels that are due before a leaf's end, and may take some out of the cohort. */
    void (*before_leaf)(struct deep_run *run, struct pixel_range *cohort,
                        const struct bla_node *leaf);
    const void *context;
};

/* One batch of samples on its way. */
struct deep_run {
    const struct deep_view *deep;
    const struct perturb_sweeps *sweeps;
    const struct escape_rule *rule;
    const struct control *control;
    const struct watcher *watcher; /* or NULL */
    const struct stops *stops;     /* or NULL */
    struct samples *samples;
    struct deep_scratch *scratch;
    const struct pixel_list *pixels; /* its live list */
    size_t derivatives;              /* how many are carried */
    const struct bla_table *table;   /* of this pass */
    struct bla_tree tree;            /* its own, or that within one of its sections */
    uint64_t steps;
    /* Is the bailout so wide that not even rounding brings an orbit back? Then it does not matter
     * whether a leaf tests each step or only its last. */
    bool escapes_are_final;
    double stopping_share; /* of a leaf's pixels, averaged over about the last four leaves */
};

/* ---- cohorts.c: the parts of perturb_in_cohorts(). */

struct deep_run deep_run_for(const struct deep_view *deep, const struct perturb_sweeps *sweeps,
                             const struct escape_rule *rule, struct samples *samples,
                             struct deep_scratch *scratch, const struct control *control);

/* Lists the run's samples. `inner` are those of the view's inner plan, if it has one. */
struct pixel_range start_pixels(const struct deep_run *run, const struct samples *inner);

/* Takes them to their ends. */
void finish_pixels(struct deep_run *run, struct pixel_range live);

/* Takes pixels from Z(0) of an orbit of 0 until each has been rebased, or has ended. */
void take_later_pass(struct deep_run *run, struct pixel_range live);

/* ---- Moves. */

/* Takes the marked pixels out of the cohort, and returns them. */
static inline struct pixel_range take_marked(const struct deep_run *run, struct pixel_range *cohort)
{
    struct pixel_range marked = *cohort;
    split_off_marked(run->scratch, cohort);
    marked.first = cohort->end;
    return marked;
}

static inline struct pixel_range *in_form(const struct deep_run *run, struct pixel_range *cohort)
{
    cohort->is_floatexp = run->deep->is_extended && cohort->lowest < LEAST_PLAIN_LEVEL;
    return cohort;
}

/* Leaves the pixels below the level in the cohort, and returns the rest, which follow them. */
ALWAYS_INLINE struct pixel_range split_at_level(const struct deep_run *run,
                                                struct pixel_range *cohort, int64_t level)
{
    struct pixel_range large = *cohort;
    if (cohort->lowest >= level) {
        cohort->end = cohort->first;
    } else if (cohort->highest >= level) {
        run->sweeps->mark_large(run->pixels, in_form(run, cohort), level);
        split_off_marked(run->scratch, cohort);
        large.lowest = level;
        cohort->highest = level - 1;
    }
    large.first = cohort->end;
    return large;
}

/* The step from so many points after the node's start. */
ALWAYS_INLINE struct stepper stepper_in(const struct deep_run *run, const struct bla_node *node,
                                        int64_t n)
{
    return stepper_at_row(run->tree.stepper, node->start + n, node->row + n);
}

static inline void take_bla_step(struct deep_run *run, struct pixel_range *cohort,
                                 const struct bla_step *bla, struct stepper stepper)
{
    cohort->is_floatexp = run->deep->is_extended;
    for (size_t which = 0; which < run->derivatives; which++)
        run->sweeps->apply_bla_to_derivatives(run->pixels, cohort, bla, stepper, which);
    if (cohort->is_floatexp)
        cohort->is_floatexp = bla_needs_floatexp(bla, cohort->lowest, stepper.degree);
    run->sweeps->apply_bla(run->pixels, cohort, bla, stepper);
    run->steps += cohort_size(cohort);
}

#endif
