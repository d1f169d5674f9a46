/* The fast way through a deep view. Pixels travel along the reference in cohorts that share an
 * index. A pass starts every live pixel at Z(0) and walks the BLA tree: at each node, a cohort
 * splits into those that can take its step and those that must take the halves, and joins again at
 * its end. A pixel that is rebased waits for the next pass. */
#include <string.h>

#include "engine/cpu/leaves.h"
#include "engine/cpu/marks.h"

/* ---- The tree. */

/* Sends the pixels that must be rebased at the node's start on to the next pass. */
static void rebase_at(struct deep_run *run, struct pixel_range *cohort, const struct bla_node *node)
{
    if (node->size == 0 || !may_cancel(node->step.reference, cohort->lowest, cohort->highest,
                                       run->tree.stepper.highest_degree))
        return;
    if (run->sweeps->rebase(run->pixels, in_form(run, cohort), node,
                            run->tree.stepper.highest_degree))
        split_off_marked(run->scratch, cohort);
}

/* Takes a cohort through a step that ends where `next` starts. */
ALWAYS_INLINE void step_to(struct deep_run *run, struct pixel_range *cohort,
                           const struct bla_step *step, struct stepper stepper,
                           const struct bla_node *next)
{
    take_bla_step(run, cohort, step, stepper);
    if (run->watcher && !run->watcher->arrive(run, step, next)) {
        run->pixels->start[cohort->first] = VACATED;
        cohort->end = cohort->first;
        return;
    }
    rebase_at(run, cohort, next);
}

/* For a watcher, each step of a leaf is a node of its own. */
static void cross_leaf_by_steps(struct deep_run *run, struct pixel_range *cohort,
                                const struct bla_node *leaf)
{
    const struct bla_request *request = &run->table->request;
    struct bla_node next = {
        .step.reference = leaf->step.reference, .start = leaf->start, .size = 1};
    for (int64_t n = 0; next.start < leaf[1].start && cohort_size(cohort) > 0; n++) {
        const struct bla_step step = exact_step(next.step.reference, request->unit);
        next.start++;
        next.step.reference = orbit_parts_of(&request->reference->orbit, next.start,
                                             run->tree.points[leaf->row + n + 1]);
        step_to(run, cohort, &step, stepper_in(run, leaf, n), &next);
    }
}

static void cross_node(struct deep_run *run, struct pixel_range *cohort,
                       const struct bla_node *node);

static void cross_in_parts(struct deep_run *run, struct pixel_range *cohort,
                           const struct bla_node *node);

static void cross_section(struct deep_run *run, struct pixel_range *cohort,
                          const struct bla_node *leaf)
{
    struct bla_tree *within = bla_open_section(run->table, leaf);
    const struct bla_tree outer = run->tree;
    run->tree = *within;
    cross_in_parts(run, cohort, within->nodes); /* its root is no better than the leaf */
    run->tree = outer;
    bla_close_section(within);
}

static void cross_in_parts(struct deep_run *run, struct pixel_range *cohort,
                           const struct bla_node *node)
{
    if (node->size > 1) {
        cross_node(run, cohort, node + 1);
        if (cohort_size(cohort) > 0)
            cross_node(run, cohort, node + 1 + node[1].size);
    } else if (control_is_cancelled(run->control)) {
        cohort->end = cohort->first;
    } else if (node->section != NO_SECTION) {
        cross_section(run, cohort, node);
    } else if (run->watcher) {
        cross_leaf_by_steps(run, cohort, node);
    } else {
        if (run->stops)
            run->stops->before_leaf(run, cohort, node);
        if (cohort_size(cohort) == 0)
            return;
        iterate_leaf(run, cohort, node, node[1].start - node->start);
        rebase_at(run, cohort, node + 1);
    }
}

/* A dense view visits nearly every node, in the order in which they are stored, and a tree is
 * larger than the caches. The sweeps between visits hide that order from the processor. */
ALWAYS_INLINE void prefetch_nodes(const struct bla_tree *tree, const struct bla_node *node)
{
    enum { NODES_AHEAD = 8 };
    if (tree->nodes + tree->nodes->size - node < NODES_AHEAD)
        return;
    const char *ahead = (const char *)&node[NODES_AHEAD];
    for (size_t offset = 0; offset < sizeof *node; offset += CACHE_LINE)
        __builtin_prefetch(ahead + offset);
}

/* The level below which a pixel takes the node's step. */
ALWAYS_INLINE int64_t level_of_node(const struct deep_run *run, const struct bla_node *node)
{
    if (run->watcher)
        return run->watcher->may_take(run, node) ? -NO_LEVEL : NO_LEVEL;
    return run->rule->shortcuts ? node->level : NO_LEVEL;
}

/* The pixels that are due within the node take its parts. The others have no stop in it. */
static void cross_node_with_stops(struct deep_run *run, struct pixel_range *cohort,
                                  const struct bla_node *node)
{
    const struct stops *stops = run->stops;
    run->sweeps->mark_due(run->pixels, cohort, node[node->size].start);
    struct pixel_range due = take_marked(run, cohort);
    run->stops = NULL;
    if (cohort_size(cohort) > 0)
        cross_node(run, cohort, node);
    run->stops = stops;
    if (cohort_size(&due) > 0) {
        cross_in_parts(run, &due, node);
        join_cohorts(run->scratch, cohort, &due);
    }
}

/* Takes a cohort from the node's start to its end, and shortens it to the pixels that arrive. */
static void cross_node(struct deep_run *run, struct pixel_range *cohort,
                       const struct bla_node *node)
{
    if (run->stops) {
        cross_node_with_stops(run, cohort, node);
        return;
    }
    prefetch_nodes(&run->tree, node);
    const int64_t level = level_of_node(run, node);
    if (cohort->lowest >= level) {
        cross_in_parts(run, cohort, node);
        return;
    }
    struct pixel_range large = split_at_level(run, cohort, level);
    if (cohort_size(cohort) > 0)
        step_to(run, cohort, &node->step, stepper_in(run, node, 0), node + node->size);
    if (cohort_size(&large) > 0) {
        cross_in_parts(run, &large, node);
        join_cohorts(run->scratch, cohort, &large);
    }
}

/* ---- Passes. */

VECTORISED static void fill(double *array, size_t count, double value)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        array[i] = value;
}

/* Sets every number to `value` 2^exponent. */
static void fill_numbers(const struct deep_run *run, struct floatexp_array array,
                         struct point value, int64_t exponent)
{
    const size_t count = run->samples->length;
    const bool is_plain = !run->deep->is_extended || exponent > INT64_C(2) * LEAST_PLAIN_LEVEL;
    const double scale = is_plain ? power_of_two(exponent) : 1;
    fill(array.x, count, value.re * scale);
    fill(array.y, count, value.im * scale);
    if (run->deep->is_extended)
        fill(array.exponent, count, is_plain ? 0 : (double)exponent);
    use_fields(run->scratch, array, run->deep->is_extended);
}

/* z(0) is 0, or the pixel's offset in a Julia set. */
static struct pixel_range start_at_zero(const struct deep_run *run)
{
    const struct pixel_list pixels = *run->pixels;
    const struct samples samples = *run->samples;
    const bool is_julia = starts_at_pixel(&run->rule->formula);
    const int64_t exponent = is_julia ? run->deep->unit : ZERO_EXPONENT;
    use_basic_fields(run->scratch);
    memcpy(pixels.c_re, samples.c_re, samples.length * sizeof(double));
    memcpy(pixels.c_im, samples.c_im, samples.length * sizeof(double));
    memset(pixels.start, 0, samples.length * sizeof(double));
    fill(samples.count, samples.length, COUNT_RAN_OUT);
#pragma omp simd
    for (int32_t i = 0; i < (int32_t)samples.length; i++)
        pixels.sample[i] = i;
    for (size_t which = 0; which < run->derivatives; which++)
        fill_numbers(run, pixels.derivatives[which],
                     which == 0 ? point_at(is_julia, 0) : point_at(0, is_julia), exponent);
    fill_numbers(run, pixels.z, point_at(is_julia, is_julia), exponent);
    const int64_t level = run->deep->is_extended ? ZERO_EXPONENT : exponent_of(0);
    struct pixel_range live = {.end = samples.length, .lowest = level, .highest = level};
    if (is_julia) {
        for (size_t i = 0; i < samples.length; i++) {
            pixels.z.x[i] *= samples.c_re[i];
            pixels.z.y[i] *= samples.c_im[i];
        }
        run->sweeps->review(&pixels, in_form(run, &live), run->rule->limit,
                            false); /* for the levels */
    }
    return live;
}

struct pixel_range start_pixels(const struct deep_run *run, const struct samples *inner)
{
    if (run->deep->transform.minibrot_exit.period == 0)
        return start_at_zero(run);
    return list_minibrot_exits(run->deep, run->rule, inner, run->samples, run->scratch);
}

static void take_pass(struct deep_run *run, struct pixel_range cohort,
                      const struct bla_table *table)
{
    const struct bla_node *root = table->nodes;
    run->table = table;
    run->tree = bla_tree_of(table);
    if (run->table->request.reference->accounts.kind == REFERENCE_OF_START) {
        /* Here Z(0) is not 0, so a pixel may be outside already, or cancel it. */
        iterate_leaf(run, &cohort, root, 0);
        rebase_at(run, &cohort, root);
    }
    if (root->size > 0 && cohort_size(&cohort) > 0)
        cross_node(run, &cohort, root);
    run->sweeps->rebase(run->pixels, in_form(run, &cohort), root + root->size,
                        run->tree.stepper.highest_degree);
}

static int phase_of(const struct deep_run *run, double count)
{
    return (int)((int64_t)count % run->tree.stepper.cycle_length);
}

/* Each pixel goes along the orbit of 0 that starts with the step that it takes next. */
void take_later_pass(struct deep_run *run, struct pixel_range live)
{
    const struct pixel_list *pixels = run->pixels;
    if (run->tree.stepper.cycle_length == 1) {
        take_pass(run, live, run->deep->later[0]);
        return;
    }
    while (cohort_size(&live) > 0) {
        struct pixel_range cohort = live;
        const int phase = phase_of(run, pixels->start[live.first]);
        uint64_t word = 0;
        for (size_t i = 0; i < cohort_size(&live); i++)
            mark_lanes(pixels->marks, &word, i,
                       phase_of(run, pixels->start[live.first + i]) != phase);
        split_off_marked(run->scratch, &cohort);
        live.first = cohort.end;
        cohort.is_floatexp = run->deep->is_extended;
        run->sweeps->review(pixels, &cohort, run->rule->limit, false); /* for the levels */
        take_pass(run, cohort, run->deep->later[phase]);
    }
}

/* Of the pixels that a review has marked, those short of the limit are back at their saved z. That
 * is a cycle if they are in the same phase too, and otherwise they go on. */
static void note_interior(const struct deep_run *run, const struct pixel_range *live)
{
    const struct pixel_list *pixels = run->pixels;
    for (size_t word = 0; 64 * word < live->end; word++) {
        for (uint64_t bits = marked_lanes(pixels->marks, word, live->end); bits;) {
            const size_t slot = 64 * word + take_lowest_bit(&bits);
            if (pixels->start[slot] >= (double)run->rule->limit)
                continue;
            if (run->tree.stepper.cycle_length > 1 &&
                phase_of(run, pixels->start[slot] - pixels->saved_start[slot]) != 0)
                pixels->marks[word] ^= (uint64_t)1 << slot % 64;
            else
                run->samples->count[(int64_t)pixels->sample[slot]] = COUNT_PROVED_INSIDE;
        }
    }
}

static void save_pixels(const struct deep_run *run, size_t count, bool is_first)
{
    const struct pixel_list *pixels = run->pixels;
    if (is_first)
        use_fields(run->scratch, pixels->saved, run->deep->is_extended);
    if (is_first && run->tree.stepper.cycle_length > 1)
        use_field(run->scratch, pixels->saved_start);
    memcpy(pixels->saved_start, pixels->start, count * sizeof(double));
    memcpy(pixels->saved.x, pixels->z.x, count * sizeof(double));
    memcpy(pixels->saved.y, pixels->z.y, count * sizeof(double));
    if (run->deep->is_extended)
        memcpy(pixels->saved.exponent, pixels->z.exponent, count * sizeof(double));
}

struct deep_run deep_run_for(const struct deep_view *deep, const struct perturb_sweeps *sweeps,
                             const struct escape_rule *rule, struct samples *samples,
                             struct deep_scratch *scratch, const struct control *control)
{
    struct deep_run run = {.deep = deep,
                           .sweeps = sweeps,
                           .rule = rule,
                           .control = control,
                           .samples = samples,
                           .scratch = scratch,
                           .pixels = &scratch->live,
                           .tree = bla_tree_of(deep->first)};
    run.escapes_are_final = !formula_lets_orbits_return(&rule->formula, rule->bailout / 2);
    if (rule->wants_derivative)
        run.derivatives = is_conformal(run.tree.stepper) ? 1 : 2;
    return run;
}

void finish_pixels(struct deep_run *run, struct pixel_range live)
{
    const struct escape_rule *rule = run->rule;
    /* Saving at ever longer intervals finds a cycle of any period, as in Brent's method. */
    for (int64_t pass = 1, next_save = FIRST_SAVE; cohort_size(&live) > 0; pass++) {
        if (pass == 1)
            take_pass(run, live, run->deep->first);
        else
            take_later_pass(run, live);
        if (control_is_cancelled(run->control))
            break;
        const bool finds_cycles = rule->shortcuts && pass > FIRST_SAVE;
        live.is_floatexp = run->deep->is_extended;
        run->sweeps->review(run->pixels, &live, rule->limit, finds_cycles);
        if (finds_cycles)
            note_interior(run, &live);
        split_off_marked(run->scratch, &live);
        if (rule->shortcuts && pass == next_save) {
            save_pixels(run, live.end, pass == FIRST_SAVE);
            next_save += next_save / 2;
        }
    }
}

uint64_t perturb_in_cohorts(const struct deep_view *deep, const struct perturb_sweeps *sweeps,
                            const struct escape_rule *rule, const struct samples *inner,
                            struct samples *samples, struct deep_scratch *scratch,
                            const struct watcher *watcher, const struct control *control)
{
    struct deep_run run = deep_run_for(deep, sweeps, rule, samples, scratch, control);
    run.watcher = watcher;
    finish_pixels(&run, start_pixels(&run, inner));
    return run.steps;
}
