#include "engine/cpu/leaves.h"

static struct point derivative_of(const struct deep_run *run, size_t slot, size_t which)
{
    const struct floatexp_array *array = &run->pixels->derivatives[which];
    const double scale = run->deep->is_extended ? power_of_two((int64_t)array->exponent[slot]) : 1;
    return point_at(array->x[slot] * scale, array->y[slot] * scale);
}

/* A stopped pixel that is still inside stopped to be rebased, and its z is already Z + z. */
static bool has_escaped(const struct pixel_list *pixels, size_t slot, const struct leaf *leaf)
{
    const double x = pixels->z.x[slot], y = pixels->z.y[slot];
    return !watches_leaves(leaf->stepper.highest_degree) || !(FMA(x, x, y * y) <= leaf->threshold);
}

static void record_gradients(const struct deep_run *run, struct pixel_range stopped,
                             const struct leaf *leaf)
{
    for (size_t slot = stopped.first; slot < stopped.end; slot++) {
        if (!has_escaped(run->pixels, slot, leaf))
            continue;
        const struct point right = derivative_of(run, slot, 0);
        const struct point up = run->derivatives > 1 ? derivative_of(run, slot, 1) : times_i(right);
        samples_set_gradient(run->samples, (size_t)(int64_t)run->pixels->sample[slot],
                             (struct matrix){.right = right, .up = up});
    }
}

static void record_counts(const struct deep_run *run, struct pixel_range stopped, struct leaf leaf)
{
    const struct pixel_list pixels = *run->pixels;
    const struct samples samples = *run->samples;
    const double limit = (double)run->rule->limit;
    for (size_t slot = stopped.first; slot < stopped.end; slot++) {
        if (!has_escaped(&pixels, slot, &leaf))
            continue;
        const int64_t sample = (int64_t)pixels.sample[slot];
        const double count = pixels.start[slot];
        samples.count[sample] = count <= limit ? count : COUNT_RAN_OUT;
        samples.z_re[sample] = pixels.z.x[slot];
        samples.z_im[sample] = pixels.z.y[slot];
        pixels.start[slot] = VACATED;
    }
}

/* Following costs nearly twice what advancing does, so from this share of pixels that stop it is
 * cheaper to follow them all. */
static const double FOLLOWING_SHARE = 0.45;

/* Takes a cohort through the leaf that starts at `index`, and returns the pixels that stop in it.
 * Where few do, it pays to test none on the way, and then to follow those few again. */
static struct pixel_range cross_leaf(struct deep_run *run, struct pixel_range *cohort,
                                     const struct leaf *leaf, int64_t index)
{
    run->steps += cohort_size(cohort) * (uint64_t)leaf->steps;
    if (run->escapes_are_final && run->stopping_share > FOLLOWING_SHARE) {
        run->sweeps->follow(run->pixels, cohort, leaf, index);
        return take_marked(run, cohort);
    }
    if (!run->sweeps->advance(run->pixels, cohort, leaf))
        return (struct pixel_range){0};
    struct pixel_range stopped = take_marked(run, cohort);
    run->sweeps->follow(run->pixels, &stopped, leaf, index);
    run->steps += cohort_size(&stopped) * (uint64_t)leaf->steps;
    return stopped;
}

/* Of the pixels that stop, those that escape get their counts, and the others wait for the next
 * pass. */
static void iterate_in_doubles(struct deep_run *run, struct pixel_range *cohort,
                               const struct leaf *leaf, int64_t index)
{
    KEEP_FRAME();
    cohort->is_floatexp = run->deep->is_extended;
    for (size_t which = 0; which < run->derivatives; which++)
        run->sweeps->advance_derivatives(run->pixels, cohort, leaf, which);
    const size_t size = cohort_size(cohort);
    const struct pixel_range stopped = cross_leaf(run, cohort, leaf, index);
    run->stopping_share += ((double)cohort_size(&stopped) / (double)size - run->stopping_share) / 4;
    if (cohort_size(&stopped) == 0)
        return;
    record_counts(run, stopped, *leaf);
    if (run->derivatives > 0)
        record_gradients(run, stopped, leaf);
}

/* For pixels too small for doubles. They stay far too small to cancel Z or to escape without it. */
static void iterate_in_floatexp(struct deep_run *run, struct pixel_range *cohort,
                                const struct leaf *leaf, const struct bla_node *node)
{
    for (int64_t n = 0; n < leaf->steps; n++) {
        const struct point z = leaf->reference[n];
        const struct bla_step step = exact_step(
            n == 0 ? node->step.reference : parts_make(z.re, z.im, 0), run->table->request.unit);
        take_bla_step(run, cohort, &step, stepper_in(run, node, n));
    }
}

static bool reference_escapes(const struct leaf *leaf)
{
    bool escapes = false;
    for (int64_t n = 0; n <= leaf->steps; n++) {
        const struct point z = leaf->reference[n];
        escapes |= z.re * z.re + z.im * z.im > leaf->threshold;
    }
    return escapes;
}

static void drop_exponents(const struct pixel_list *pixels, const struct pixel_range *cohort)
{
    for (size_t i = cohort->first; i < cohort->end; i++) {
        const struct floatexp_complex z =
            complex_make(pixels->z.x[i], pixels->z.y[i], (int64_t)pixels->z.exponent[i]);
        pixels->z.x[i] = z.re * power_of_two(z.exponent);
        pixels->z.y[i] = z.im * power_of_two(z.exponent);
        pixels->z.exponent[i] = 0;
    }
}

struct leaf leaf_at(const struct deep_run *run, const struct bla_node *node, int64_t steps)
{
    const struct bla_request *request = &run->table->request;
    return (struct leaf){.reference = run->tree.points + node->row,
                         .steps = steps,
                         .unit = run->deep->is_extended ? 0 : power_of_two(request->unit),
                         .threshold = request->leaf_rule.bailout * request->leaf_rule.bailout,
                         .stepper = stepper_in(run, node, 0)};
}

void iterate_leaf(struct deep_run *run, struct pixel_range *cohort, const struct bla_node *node,
                  int64_t steps)
{
    const bool is_extended = run->deep->is_extended;
    const struct leaf leaf = leaf_at(run, node, steps);
    int64_t level =
        is_extended ? least_plain_level(node->step.reference, leaf.stepper.degree) : NO_LEVEL;
    if (cohort->lowest >= level) {
        iterate_in_doubles(run, cohort, &leaf, node->start);
        return;
    }
    if (reference_escapes(&leaf)) {
        /* The small pixels escape with it, so it does not matter that they underflow. */
        drop_exponents(run->pixels, cohort);
        level = NO_LEVEL;
    }
    struct pixel_range large = split_at_level(run, cohort, level);
    if (cohort_size(cohort) > 0)
        iterate_in_floatexp(run, cohort, &leaf, node);
    if (cohort_size(&large) > 0)
        iterate_in_doubles(run, &large, &leaf, node->start);
    join_cohorts(run->scratch, cohort, &large);
}
