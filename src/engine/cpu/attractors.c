/* Finds the cycles that attract the samples that did not escape. It takes the legs that their
 * searches (period_search.h) ask for: in doubles, or in a deep view as one pass along the
 * reference. The result does not depend on whether a shortcut had proved the sample inside. */
#include <stdlib.h>

#include "engine/cpu/leaves.h"
#include "engine/cpu/period_search.h"
#include "engine/cpu/revisit.h"

/* Cycles of the formula in a shallow leg. Longer legs would keep lanes waiting for their
 * neighbours, and their derivatives could leave a double's range. */
enum { LONGEST_LEG = 256 };

/* For the one search that may serve a whole deep view. It is made again for each batch. */
enum { LIMIT_OF_COMMON_SEARCH = 1 << 18 };

/* Some searches that go on side by side, in the plane of one plan. */
struct searches {
    const struct revisit *revisit;
    const struct plan *plan;
    struct search_rule rule;
    size_t count;
    struct period_search of[MOST_LEGS];
    struct point c[MOST_LEGS]; /* in a deep view, offsets */
    size_t listed[MOST_LEGS];  /* the search of each leg */
    struct legs legs;
};

static struct point plain(struct floatexp_complex z)
{
    return point_at(z.re * power_of_two(z.exponent), z.im * power_of_two(z.exponent));
}

/* ---- Shallow legs. */

static void list_leg(struct searches *searches, size_t index)
{
    const struct period_search *search = &searches->of[index];
    struct legs *legs = &searches->legs;
    const size_t leg = legs->count++;
    const int64_t longest = (int64_t)LONGEST_LEG * searches->rule.cycle_length;
    const int64_t left = search->due - search->at.n;
    const double nearest = floatexp_to_double(search->nearest);
    searches->listed[leg] = index;
    legs->x[leg] = plain(search->at.z).re;
    legs->y[leg] = plain(search->at.z).im;
    legs->c_re[leg] = searches->c[index].re;
    legs->c_im[leg] = searches->c[index].im;
    legs->steps[leg] = (double)(left < longest ? left : longest);
    legs->mark_x[leg] = plain(search->mark.z).re;
    legs->mark_y[leg] = plain(search->mark.z).im;
    legs->nearest[leg] = nearest * nearest;
}

static void take_shallow_legs(struct searches *searches, enum search_stage stage)
{
    struct legs *legs = &searches->legs;
    legs->count = 0;
    legs->seeks = stage == SEARCH_SEEKING;
    for (size_t i = 0; i < searches->count; i++) {
        if (searches->of[i].stage == stage)
            list_leg(searches, i);
    }
    searches->revisit->routines->take_legs(legs, stepper_of(&searches->plan->facts.rule.formula));
    for (size_t leg = 0; leg < legs->count; leg++) {
        struct period_search *search = &searches->of[searches->listed[leg]];
        const struct point z = point_at(legs->x[leg], legs->y[leg]);
        struct leg_end end = {.has_escaped = !(point_norm(z) < FARTHEST_NORM / 2),
                              .at = {.z = complex_make(z.re, z.im, 0),
                                     .n = search->at.n + (int64_t)legs->steps[leg]}};
        const struct matrix jacobian = {.right = point_at(legs->right_x[leg], legs->right_y[leg]),
                                        .up = point_at(legs->up_x[leg], legs->up_y[leg])};
        if (!legs->seeks)
            end.jacobian = floatexp_matrix_make(jacobian, 0);
        search_take_leg(search, &searches->rule, &end);
    }
}

/* ---- Deep legs. A pixel is rebased wherever it comes near 0, so its returns end passes. */

/* A pixel that has reached its `due` is rebased there too. */
static void rebase_due_pixels(struct deep_run *run, struct pixel_range *cohort,
                              const struct bla_node *leaf)
{
    run->sweeps->mark_due(run->pixels, cohort, leaf->start + 1);
    struct pixel_range due = take_marked(run, cohort);
    const struct bla_node as_last = {.step.reference = leaf->step.reference, .start = leaf->start};
    run->sweeps->rebase(run->pixels, in_form(run, &due), &as_last,
                        run->tree.stepper.highest_degree);
}

static struct pixel_range list_pixels(const struct searches *searches, enum search_stage stage,
                                      const struct deep_run *run)
{
    const struct pixel_list *pixels = run->pixels;
    const bool is_extended = run->deep->is_extended;
    use_basic_fields(run->scratch);
    use_fields(run->scratch, pixels->z, is_extended);
    use_field(run->scratch, pixels->due);
    for (size_t which = 0; which < run->derivatives; which++)
        use_fields(run->scratch, pixels->derivatives[which], is_extended);
    struct pixel_range live = {.is_floatexp = is_extended};
    for (size_t i = 0; i < searches->count; i++) {
        const struct period_search *search = &searches->of[i];
        if (search->stage != stage)
            continue;
        const size_t slot = live.end++;
        store_number(pixels->z, slot, search->at.z, is_extended);
        store_number(pixels->derivatives[0], slot, complex_make(1, 0, 0), is_extended);
        store_number(pixels->derivatives[1], slot, complex_make(0, 1, 0), is_extended);
        pixels->c_re[slot] = searches->c[i].re;
        pixels->c_im[slot] = searches->c[i].im;
        pixels->start[slot] = (double)search->at.n;
        pixels->due[slot] = (double)search->due;
        pixels->sample[slot] = (double)(int64_t)i;
    }
    return live;
}

static struct floatexp_matrix jacobian_of(const struct deep_run *run, size_t slot)
{
    const bool is_extended = run->deep->is_extended;
    const struct floatexp_complex right =
        load_number(run->pixels->derivatives[0], slot, is_extended);
    const struct floatexp_matrix first = {.matrix.right = point_at(right.re, right.im),
                                          .exponent = right.exponent};
    if (run->derivatives == 1)
        return floatexp_matrix_make(matrix_of(first.matrix.right), right.exponent);
    const struct floatexp_complex up = load_number(run->pixels->derivatives[1], slot, is_extended);
    const struct floatexp_matrix second = {.matrix.up = point_at(up.re, up.im),
                                           .exponent = up.exponent};
    return floatexp_matrix_add(first, second);
}

static void take_deep_legs(struct searches *searches, enum search_stage stage)
{
    const struct revisit *revisit = searches->revisit;
    struct deep_scratch *scratch = &revisit->scratch->deep;
    struct escape_rule rule = searches->plan->facts.rule;
    rule.wants_derivative = stage == SEARCH_SOLVING;
    const struct stops stops = {.before_leaf = rebase_due_pixels};
    struct deep_run run = deep_run_for(searches->plan->deep, revisit->routines->sweeps, &rule,
                                       &revisit->scratch->ends, scratch, revisit->control);
    run.stops = &stops;
    scratch->live.derives_by_z = true;
    struct pixel_range live = list_pixels(searches, stage, &run);
    if (cohort_size(&live) == 0)
        return;
    run.sweeps->review(run.pixels, &live, INT64_MAX, false); /* for the levels */
    take_later_pass(&run, live);
    for (size_t slot = 0; slot < live.end; slot++) {
        struct leg_end end = {.has_escaped = run.pixels->start[slot] == VACATED};
        if (!end.has_escaped)
            end.at =
                (struct orbit_point){.z = load_number(run.pixels->z, slot, run.deep->is_extended),
                                     .n = (int64_t)run.pixels->start[slot]};
        if (!end.has_escaped && rule.wants_derivative)
            end.jacobian = jacobian_of(&run, slot);
        search_take_leg(&searches->of[(int64_t)run.pixels->sample[slot]], &searches->rule, &end);
    }
}

/* ---- Searching. */

static bool any_goes_on(const struct searches *searches)
{
    for (size_t i = 0; i < searches->count; i++) {
        if (!search_is_over(&searches->of[i]))
            return !control_is_cancelled(searches->revisit->control);
    }
    return false;
}

static void run_searches(struct searches *searches, bool is_deep)
{
    void (*const take_legs)(struct searches *, enum search_stage) =
        is_deep ? take_deep_legs : take_shallow_legs;
    while (any_goes_on(searches)) {
        take_legs(searches, SEARCH_SEEKING);
        take_legs(searches, SEARCH_SOLVING);
    }
}

/* A cycle of z^power + c attracts the orbit of 0, and comes nearest to 0 after a whole period. */
static void clear_searches(struct searches *searches, const struct plan *plan, int64_t limit,
                           bool is_deep)
{
    const struct formula *formula = &plan->facts.rule.formula;
    const int cycle_length = formula_cycle_length(formula);
    const bool passes_zero =
        !starts_at_pixel(formula) && !formula_has_creases(formula) && cycle_length == 1;
    searches->plan = plan;
    searches->count = 0;
    searches->rule = (struct search_rule){
        .limit = limit, .cycle_length = cycle_length, .moves_mark = !is_deep && !passes_zero};
}

static void add_search(struct searches *searches, struct point z, struct point c)
{
    searches->of[searches->count] = search_start(&searches->rule, complex_make(z.re, z.im, 0));
    searches->c[searches->count++] = c;
}

/* Some samples, and how many steps of theirs one of the present plan is. */
struct pending {
    size_t count, samples[MOST_LEGS];
    int64_t steps_per_step;
};

static void store_cycle(struct samples *samples, size_t i, const struct period_search *search,
                        int64_t steps_per_step)
{
    if (search->stage != SEARCH_FOUND)
        return;
    samples->period[i] = (double)search->period * (double)steps_per_step;
    samples->multiplier[i] = (float)search->multiplier;
}

/* One search in doubles serves a deep view that lies within a large component. It also serves a
 * deep Julia set, whose cycle is that of 0. Returns whether it has served. */
static bool search_in_common(struct searches *searches, const struct plan *plan,
                             const struct pending *pending)
{
    const struct escape_rule *rule = &plan->facts.rule;
    const bool is_julia = starts_at_pixel(&rule->formula);
    if (!plan->deep || (!is_julia && !is_all_inside(plan)))
        return false;
    clear_searches(searches, plan, LIMIT_OF_COMMON_SEARCH, false);
    add_search(searches, point_at(0, 0), is_julia ? julia_constant(&rule->formula) : plan->centre);
    run_searches(searches, false);
    for (size_t i = 0; i < pending->count; i++)
        store_cycle(searches->revisit->samples, pending->samples[i], searches->of,
                    pending->steps_per_step);
    return is_julia || searches->of->stage == SEARCH_FOUND;
}

/* Within a minibrot, its inner plan is tried first. This leaves pending only the samples that
 * escape in this plan's plane. */
static void search_in_plan(struct searches *searches, const struct plan *plan,
                           struct pending *pending)
{
    if (plan->inner) {
        const int64_t outer_steps = pending->steps_per_step;
        pending->steps_per_step *= plan->deep->transform.minibrot_exit.period;
        search_in_plan(searches, plan->inner, pending);
        pending->steps_per_step = outer_steps;
    }
    if (pending->count == 0 || search_in_common(searches, plan, pending)) {
        pending->count = 0;
        return;
    }
    struct samples *samples = searches->revisit->samples;
    const struct formula *formula = &plan->facts.rule.formula;
    clear_searches(searches, plan, plan->facts.rule.limit, plan->deep != NULL);
    for (size_t i = 0; i < pending->count; i++) {
        struct point point =
            point_at(samples->c_re[pending->samples[i]], samples->c_im[pending->samples[i]]);
        if (plan->is_inner)
            point = place_point(plan->anchor_point, plan->from_samples, point.re, point.im);
        if (starts_at_pixel(formula))
            add_search(searches, point, julia_constant(formula));
        else
            add_search(searches, point_at(0, 0), point);
    }
    run_searches(searches, plan->deep != NULL);
    pending->count = 0;
    for (size_t i = 0; i < searches->count; i++) {
        store_cycle(samples, pending->samples[i], &searches->of[i], pending->steps_per_step);
        if (searches->of[i].stage == SEARCH_ESCAPED)
            pending->samples[pending->count++] = pending->samples[i];
    }
}

void find_attractors(const struct revisit *revisit)
{
    KEEP_FRAME();
    struct samples *samples = revisit->samples;
    memset(samples->period, 0, samples->length * sizeof *samples->period);
    memset(samples->multiplier, 0, samples->length * sizeof *samples->multiplier);
    struct searches *searches = NULL;
    struct pending pending = {.steps_per_step = 1};
    for (size_t next = 0; next < samples->length;) {
        for (pending.count = 0; next < samples->length && pending.count < MOST_LEGS; next++) {
            pending.samples[pending.count] = next;
            pending.count += !sample_escapes(samples, next);
        }
        if (pending.count == 0)
            break;
        if (!searches)
            searches = allocate_zeroed(sizeof *searches);
        searches->revisit = revisit;
        search_in_plan(searches, revisit->plan, &pending);
    }
    free(searches);
}
