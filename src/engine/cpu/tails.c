/* Follows escaped orbits a second time, to add up a texture over their tails. Each goes as fast as
 * it can to where its tail starts, which its count tells, and from there step by step. */
#include "engine/cpu/leaves.h"
#include "engine/cpu/revisit.h"

static bool has_tail(const struct samples *samples, size_t i, float steepest)
{
    return samples->count[i] > 0 && !(samples->steepness && samples->steepness[i] > steepest);
}

/* The number of the last point before the tail. */
static double tail_start(const struct samples *samples, size_t i)
{
    return samples->count[i] - TAIL_LENGTH;
}

/* Makes a sample the next of the trail's orbits. It has taken so many steps. */
ALWAYS_INLINE void join_trail(struct trail_orbits *orbits, const struct samples *samples, size_t i,
                              double steps, struct point c)
{
    const size_t lane = orbits->count++;
    orbits->age[lane] = (float)(samples->count[i] - steps) + samples->fraction[i];
    orbits->per_span[lane] = 1 / tail_span(samples->count[i], samples->fraction[i]);
    orbits->c_re[lane] = (float)c.re;
    orbits->c_im[lane] = (float)c.im;
    orbits->c_size[lane] = sqrtf((float)point_norm(c));
    orbits->value[lane] = samples->tail[i];
}

/* ---- Shallow views. An orbit's `count` is the strides that it takes before its trail starts. */

/* A stride is so many cycles of the formula, so that all orbits stay in one phase. */
enum { CYCLES_IN_A_STRIDE = 4 };

/* A whole batch takes these in some tens of milliseconds. */
enum { STRIDES_BETWEEN_POLLS = 1 << 10 };

static int64_t stride_of(const struct revisit *revisit)
{
    return (int64_t)CYCLES_IN_A_STRIDE * formula_cycle_length(&revisit->plan->facts.rule.formula);
}

/* Returns how many there are. */
static size_t list_orbits(const struct revisit *revisit, float steepest)
{
    const struct samples *samples = revisit->samples;
    const struct formula *formula = &revisit->plan->facts.rule.formula;
    const struct orbit_list orbits = revisit->scratch->orbits;
    const bool is_julia = starts_at_pixel(formula);
    const double stride = (double)stride_of(revisit);
    size_t length = 0;
    for (size_t i = 0; i < samples->length; i++) {
        if (!has_tail(samples, i, steepest))
            continue;
        const struct point point = point_at(samples->c_re[i], samples->c_im[i]);
        const struct point c = is_julia ? julia_constant(formula) : point;
        const double start = tail_start(samples, i);
        orbits.x[length] = is_julia ? point.re : 0;
        orbits.y[length] = is_julia ? point.im : 0;
        orbits.c_re[length] = c.re;
        orbits.c_im[length] = c.im;
        orbits.count[length] = start > 0 ? (double)(int64_t)(start / stride) : 0;
        orbits.sample[length++] = (double)(int64_t)i;
    }
    return length;
}

/* Takes the orbits whose number of strides has this bit through so many. Returns whether any has a
 * higher bit. */
static bool take_strides(const struct revisit *revisit, size_t length, int64_t bit)
{
    const struct orbit_list orbits = revisit->scratch->orbits, chosen = revisit->scratch->chosen;
    size_t count = 0;
    int64_t all_bits = 0;
    for (size_t i = 0; i < length; i++) {
        const int64_t strides = (int64_t)orbits.count[i];
        chosen.x[count] = orbits.x[i];
        chosen.y[count] = orbits.y[i];
        chosen.c_re[count] = orbits.c_re[i];
        chosen.c_im[count] = orbits.c_im[i];
        chosen.sample[count] = (double)(int64_t)i;
        count += (strides & bit) != 0;
        all_bits |= strides;
    }
    const int64_t at_once = bit < STRIDES_BETWEEN_POLLS ? bit : STRIDES_BETWEEN_POLLS;
    const struct stepper stepper = stepper_of(&revisit->plan->facts.rule.formula);
    for (int64_t done = 0; done < bit && !control_is_cancelled(revisit->control); done += at_once)
        revisit->routines->advance_orbits(chosen, count, at_once * stride_of(revisit), stepper);
    for (size_t i = 0; i < count; i++) {
        orbits.x[(int64_t)chosen.sample[i]] = chosen.x[i];
        orbits.y[(int64_t)chosen.sample[i]] = chosen.y[i];
    }
    return all_bits >= 2 * bit;
}

static void follow_shallow_tails(const struct revisit *revisit, size_t first, size_t end)
{
    const struct escape_rule *rule = &revisit->plan->facts.rule;
    const struct orbit_list orbits = revisit->scratch->orbits;
    struct samples *samples = revisit->samples;
    struct trail_orbits tails = {0};
    const double stride = (double)stride_of(revisit);
    int64_t longest = 0;
    for (size_t i = first; i < end; i++) {
        const size_t sample = (size_t)(int64_t)orbits.sample[i];
        const double taken = orbits.count[i] * stride;
        join_trail(&tails, samples, sample, taken, point_at(orbits.c_re[i], orbits.c_im[i]));
        const int64_t left = (int64_t)(samples->count[sample] - taken);
        longest = left > longest ? left : longest;
    }
    const struct stepper stepper = stepper_of(&rule->formula);
    for (int64_t done = 0; done < longest; done += LONGEST_LEAF) {
        const int64_t steps = longest - done < LONGEST_LEAF ? longest - done : LONGEST_LEAF;
        revisit->routines->record_orbits(orbits, first, end, steps, stepper_after(stepper, done),
                                         revisit->scratch->trail);
        add_trail(rule->texture, revisit->scratch->trail, steps, &tails);
    }
    for (size_t i = first; i < end; i++)
        samples->tail[(int64_t)orbits.sample[i]] = tails.value[i - first];
}

/* Taking the steps by the bits of their number keeps every lane busy, however the counts differ. */
static void find_shallow_tails(const struct revisit *revisit, float steepest)
{
    const size_t length = list_orbits(revisit, steepest);
    int64_t bit = 1;
    while (take_strides(revisit, length, bit))
        bit *= 2;
    for (size_t first = 0; first < length; first += TRAIL_WIDTH)
        follow_shallow_tails(revisit, first, smaller(first + TRAIL_WIDTH, length));
}

/* ---- Deep views. A pixel is due where its tail starts. */

/* Its pixels' constants differ far less than a term can feel. */
static struct point deep_constant(const struct plan *plan)
{
    const struct formula *formula = &plan->facts.rule.formula;
    return starts_at_pixel(formula) ? julia_constant(formula) : plan->centre;
}

/* For up to a trail's width of pixels. Marks those whose tails end within the leaf. */
static void add_leaf_to_some(const struct deep_run *run, struct pixel_range some,
                             size_t first_marked, const struct leaf *leaf, int64_t index)
{
    const struct revisit *revisit = run->stops->context;
    const struct pixel_list *pixels = run->pixels;
    struct samples *samples = revisit->samples;
    struct trail_orbits tails = {0};
    const struct point c = deep_constant(revisit->plan);
    int64_t longest = 0;
    for (size_t slot = some.first; slot < some.end; slot++) {
        const size_t sample = (size_t)(int64_t)pixels->sample[slot];
        const double taken = pixels->start[slot] + (double)index;
        join_trail(&tails, samples, sample, taken, c);
        const int64_t left = (int64_t)(samples->count[sample] - taken);
        longest = left > longest ? left : longest;
    }
    const int64_t steps = longest < leaf->steps ? longest : leaf->steps;
    const uint64_t rebased =
        run->sweeps->record(pixels, &some, leaf, steps, revisit->scratch->trail);
    add_trail(run->rule->texture, revisit->scratch->trail, steps, &tails);
    for (size_t slot = some.first; slot < some.end; slot++) {
        const size_t lane = slot - some.first;
        samples->tail[(int64_t)pixels->sample[slot]] = tails.value[lane];
        const double reached = pixels->start[slot] + (double)(index + steps);
        if (reached >= pixels->due[slot] + TAIL_LENGTH && !(rebased >> lane & 1)) {
            pixels->start[slot] = VACATED;
            add_marks(pixels->marks, slot - first_marked, 1);
        }
    }
}

static void add_leaf(struct deep_run *run, struct pixel_range *cohort, const struct bla_node *node)
{
    const struct leaf leaf = leaf_at(run, node, node[1].start - node->start);
    clear_marks(run->pixels->marks, cohort_size(cohort));
    for (size_t first = cohort->first; first < cohort->end; first += TRAIL_WIDTH) {
        const struct pixel_range some = {.first = first,
                                         .end = smaller(first + TRAIL_WIDTH, cohort->end),
                                         .is_floatexp = run->deep->is_extended};
        add_leaf_to_some(run, some, cohort->first, &leaf, node->start);
    }
    split_off_marked(run->scratch, cohort);
}

/* A pixel that has left a minibrot skipped the periods that it spent there. Until then its offset
 * was too small to show beside Z, so its points were the reference's own: `last` are the last of
 * those, which end with a period. */
static void add_skipped_points(const struct revisit *revisit, const size_t *slots, size_t count,
                               const struct point last[TAIL_LENGTH])
{
    const struct pixel_list *pixels = &revisit->scratch->deep.live;
    struct samples *samples = revisit->samples;
    struct trail *trail = revisit->scratch->trail;
    struct trail_orbits tails = {0};
    for (size_t i = 0; i < count; i++)
        join_trail(&tails, samples, (size_t)(int64_t)pixels->sample[slots[i]],
                   pixels->start[slots[i]] - TAIL_LENGTH, revisit->plan->centre);
    for (size_t done = 0; done < TAIL_LENGTH; done += LONGEST_LEAF) {
        for (size_t n = 0; n < LONGEST_LEAF; n++) {
            for (size_t i = 0; i < count; i++) {
                const bool exists = pixels->start[slots[i]] + (double)(done + n) >= TAIL_LENGTH;
                trail->x[n][i] = exists ? last[done + n].re : HUGE_VAL;
                trail->y[n][i] = last[done + n].im;
            }
        }
        add_trail(revisit->plan->facts.rule.texture, trail, LONGEST_LEAF, &tails);
    }
    for (size_t i = 0; i < count; i++)
        samples->tail[(int64_t)pixels->sample[slots[i]]] = tails.value[i];
}

static void add_skipped_periods(const struct revisit *revisit, struct pixel_range live)
{
    const struct deep_view *deep = revisit->plan->deep;
    const struct pixel_list *pixels = &revisit->scratch->deep.live;
    size_t count = 0;
    for (size_t slot = live.first; slot < live.end; slot++) {
        pixels->slots[count] = slot;
        count += pixels->due[slot] < pixels->start[slot];
    }
    if (count == 0)
        return;
    const int64_t period = deep->transform.minibrot_exit.period;
    struct point last[TAIL_LENGTH];
    for (int64_t back = 0; back < TAIL_LENGTH; back++) {
        const struct floatexp_parts z =
            orbit_parts_at(&deep->first->request.reference->orbit, period - back % period);
        last[TAIL_LENGTH - 1 - back] = point_at(floatexp_to_double(z.re), floatexp_to_double(z.im));
    }
    for (size_t first = 0; first < count; first += TRAIL_WIDTH)
        add_skipped_points(revisit, pixels->slots + first, smaller(count - first, TRAIL_WIDTH),
                           last);
}

static void find_deep_tails(const struct revisit *revisit, float steepest)
{
    const struct samples *samples = revisit->samples;
    struct deep_scratch *scratch = &revisit->scratch->deep;
    const struct pixel_list *pixels = &scratch->live;
    struct escape_rule rule = revisit->plan->facts.rule;
    rule.wants_derivative = false;
    struct samples ends = revisit->scratch->ends;
    ends.length = samples->length;
    ends.c_re = samples->c_re;
    ends.c_im = samples->c_im;
    const struct stops stops = {.before_leaf = add_leaf, .context = revisit};
    struct deep_run run = deep_run_for(revisit->plan->deep, revisit->routines->sweeps, &rule, &ends,
                                       scratch, revisit->control);
    run.stops = &stops;

    struct pixel_range live = start_pixels(&run, revisit->inner);
    use_field(scratch, pixels->due);
    uint64_t word = 0;
    for (size_t slot = 0; slot < live.end; slot++) {
        const size_t sample = (size_t)(int64_t)pixels->sample[slot];
        pixels->due[slot] = tail_start(samples, sample);
        mark_lanes(pixels->marks, &word, slot, !has_tail(samples, sample, steepest));
    }
    split_off_marked(scratch, &live);
    if (revisit->inner)
        add_skipped_periods(revisit, live);
    finish_pixels(&run, live);
}

void find_tails(const struct revisit *revisit, float steepest)
{
    KEEP_FRAME();
    struct samples *samples = revisit->samples;
    memset(samples->tail, 0, samples->length * sizeof *samples->tail);
    if (is_all_inside(revisit->plan))
        return;
    if (revisit->plan->deep)
        find_deep_tails(revisit, steepest);
    else
        find_shallow_tails(revisit, steepest);
    finish_tails(revisit->plan->facts.rule.texture, samples->count, samples->fraction,
                 samples->length, samples->tail);
}
