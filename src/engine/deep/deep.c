/* Plans a deep view: its reference orbits, their BLA tables, and the number type. */
#include "engine/deep/deep.h"

#include <stdlib.h>

/* Down to here a double holds a pixel's offset with 53 bits and room to spare. A power of z that
 * underflows is then too small to matter beside c. */
enum { LEAST_PLAIN_UNIT = -900 };

/* How far a view that shows no escape is searched for one. Less would leave slow valleys dark, and
 * more would make a view of the inside take longer. */
enum { SEARCHED_PERIODS = 4096, SEARCHED_STEPS_PER_BIT = 64 };

/* The longest reference of such a search takes from ten seconds to a minute. Beyond so many bits it
 * would take longer, and is an eighth as long. */
enum { LONGEST_SEARCHED_REFERENCE = 1 << 28, MOST_BITS_OF_THE_LONGEST = 1000 };

/* With a transform a period costs one plain step, so it can look as far as a shallow view does. */
enum { SEARCHED_PERIODS_OF_TRANSFORM = 1 << 19 };

/* A sixteenth of a pixel for antialiasing, and a hundredth of that for the promise. */
enum { SUBPIXEL_BITS = 11 };

/* Past this, a tighter tolerance would be below the rounding of the steps themselves. */
static const double MOST_SKEW = 0x1p30;

static int64_t usable_length(const struct reference *reference, const struct escape_rule *rule)
{
    return reference->accounts.length < rule->limit ? reference->accounts.length : rule->limit;
}

/* An orbit that has not ended may be creeping past a parabolic point. At a distance e from 1/4 or
 * -3/4 that takes at most about pi / e steps. A c with few decimal places is either at such a point
 * or a unit of its last place from it, so twice that many steps decide it. */
static int64_t steps_to_creep(const struct decimal *re, const struct decimal *im, int64_t longest)
{
    const size_t places = larger((size_t)decimal_places(re), (size_t)decimal_places(im));
    double steps = 2 * M_PI;
    for (size_t i = 0; i < places && steps < (double)longest; i++)
        steps *= 10;
    return (int64_t)fmin(steps, (double)longest);
}

/* Pixels part from a reference that has not ended at a steady rate, or it is inside the set. */
static int64_t search_limit_if_open(const struct view *view)
{
    const int64_t bits = -view_spacing(view).exponent, to_part = SEARCHED_STEPS_PER_BIT * bits;
    const int64_t longest = LONGEST_SEARCHED_REFERENCE / (bits > MOST_BITS_OF_THE_LONGEST ? 8 : 1);
    return (int64_t)larger((size_t)to_part,
                           (size_t)steps_to_creep(&view->centre_re, &view->centre_im, longest));
}

/* How far it is worth looking for a first escape, as far as the reference shows. */
static int64_t search_limit_of(const struct reference *reference, const struct reference_use *use,
                               const struct view *view)
{
    if (use->is_all_inside)
        return 0;
    if (use->transform.minibrot_exit.period > 0)
        return SEARCHED_PERIODS_OF_TRANSFORM * use->length;
    if (reference->accounts.state != REFERENCE_OPEN)
        return SEARCHED_PERIODS * reference->accounts.length;
    return search_limit_if_open(view);
}

/* The view's image is an ellipse by the time that it has grown as large as Z. Returns how many
 * times longer than wide that is. An error across it moves the picture so many times farther. */
static double skew_of_image(const struct bla_request *request)
{
    const struct reference *reference = request->reference;
    struct matrix image = request->leaf_rule.shape;
    if (!is_conformal(reference->orbit.stepper))
        image = matrix_multiply(
            reference_spread(reference, request->length, image, request->radius), image);
    const double norm = matrix_norm(image);
    return fmin(norm * norm / fabs(matrix_determinant(image)), MOST_SKEW);
}

static struct leaf_rule leaf_rule_for(const struct view *view, const struct escape_rule *rule)
{
    /* A rotation alone changes no bound. */
    const bool is_round = view_distortion(view) == 1;
    return (struct leaf_rule){.shape = is_round ? matrix_of(point_at(1, 0)) : view_matrix(view),
                              .bailout = rule->bailout};
}

static struct bla_request request_for(struct reference *reference, const struct reference_use *use,
                                      const struct view *view, const struct placement *placement,
                                      const struct escape_rule *rule)
{
    const double distortion = view_distortion(view);
    struct bla_request request = {
        .reference = reference,
        .length = use->length,
        .unit = starts_at_pixel(&rule->formula) ? ZERO_EXPONENT : view_spacing(view).exponent,
        .leaf_rule = leaf_rule_for(view, rule),
        .radius = placement->radius,
        .without_series = rule->is_linear,
        .longest_leaf =
            formula_lets_orbits_return(&rule->formula, rule->bailout) ? 1 : LONGEST_LEAF};
    /* Pixels rebased at the reference's end are as far from 0 as those of its own view were. */
    const double own =
        floatexp_to_double(floatexp_divide(reference->accounts.radius, view_spacing(view))) /
        distortion;
    const double present =
        floatexp_to_double(floatexp_divide(placement->radius, view_spacing(view)));
    request.radius_in_pixels = fmax(own, present) * use->crowding * skew_of_image(&request);
    return request;
}

/* Makes *kept a table for the request, unless it is one, and returns it with one more user. */
static struct bla_table *share_table(struct bla_table **kept, const struct bla_request *request,
                                     const struct control *control, struct error *error)
{
    if (!bla_fits(*kept, request)) {
        bla_release(*kept);
        *kept = bla_build(request, control, error);
    }
    if (*kept)
        (*kept)->users++;
    return *kept;
}

/* The least gap that matters between two pixels of a Julia set, one step after they are rebased.
 * They are rebased where the view has spread to the size of some Z, and their gap, a fixed share of
 * that, is then raised to the power. */
static struct floatexp critical_spacing(const struct reference *reference, int64_t length)
{
    const struct accounts *accounts = &reference->accounts;
    int64_t least = 0;
    struct orbit_reader reader;
    for (orbit_seek(&reader, &reference->orbit, 0);; orbit_read_next(&reader)) {
        int64_t exponent = parts_exponent(orbit_reader_parts(&reader));
        if (reader.index == accounts->length && accounts->state == REFERENCE_CLOSED &&
            exponent < accounts->reach.exponent)
            exponent = accounts->reach.exponent;
        least = exponent < least ? exponent : least;
        if (reader.index == length)
            break;
    }
    const int64_t share = accounts->spacing.exponent - accounts->radius.exponent - SUBPIXEL_BITS;
    return floatexp_make(1, (least + share) * reference->orbit.stepper.highest_degree);
}

static int64_t critical_search_limit(const struct reference *reference,
                                     const struct formula *formula)
{
    if (reference->accounts.state != REFERENCE_OPEN)
        return SEARCHED_PERIODS * reference->accounts.length;
    return steps_to_creep(&formula->julia_re, &formula->julia_im, LONGEST_SEARCHED_REFERENCE / 8);
}

/* A Julia set's own reference need not pass 0, and another's passes it only in phase 0. */
static bool plan_critical_orbit(struct deep_view *deep, struct anchor *anchor,
                                const struct reference_request *wanted,
                                const struct escape_rule *rule, const struct control *control,
                                struct error *error)
{
    struct reference **kept = &anchor->critical_references[wanted->phase];
    if (!*kept || (*kept)->accounts.spacing.exponent != wanted->spacing.exponent) {
        reference_release(*kept);
        *kept = reference_open(wanted, error);
        if (!*kept)
            return false;
    }
    struct bla_request request = deep->first->request;
    if (wanted->kind == REFERENCE_OF_C)
        accounts_widen(&(*kept)->accounts,
                       floatexp_multiply(wanted->radius, anchor->reference->accounts.widening));
    else
        request.radius = wanted->spacing; /* unused, and so the same for every frame of a video */
    reference_set_rule(*kept, &request.leaf_rule);
    if (!reference_extend(*kept, rule->limit, control, error))
        return false;
    request.reference = *kept;
    request.length = usable_length(*kept, rule);
    deep->later[wanted->phase] =
        share_table(&anchor->critical_tables[wanted->phase], &request, control, error);
    if (wanted->kind == REFERENCE_CRITICAL)
        deep->search_limit = (int64_t)larger(
            (size_t)deep->search_limit, (size_t)critical_search_limit(*kept, &anchor->formula));
    return deep->later[wanted->phase] != NULL;
}

static bool plan_later_passes(struct deep_view *deep, struct anchor *anchor,
                              const struct escape_rule *rule, const struct control *control,
                              struct error *error)
{
    const struct reference *own = anchor->reference;
    struct reference_request wanted = {.kind = REFERENCE_OF_C,
                                       .formula = &anchor->formula,
                                       .anchor_re = &anchor->re,
                                       .anchor_im = &anchor->im,
                                       .spacing = own->accounts.spacing,
                                       .radius = own->accounts.radius,
                                       .may_end_inside = own->accounts.may_end_inside,
                                       .means = own->means};
    if (starts_at_pixel(&rule->formula)) {
        wanted.kind = REFERENCE_CRITICAL;
        wanted.spacing = wanted.radius = critical_spacing(own, deep->first->request.length);
        wanted.may_end_inside = false;
        deep->is_extended |= wanted.spacing.exponent < LEAST_PLAIN_UNIT;
    } else {
        deep->later[wanted.phase++] = deep->first;
        deep->first->users++;
    }
    for (; wanted.phase < own->orbit.stepper.cycle_length; wanted.phase++) {
        if (!plan_critical_orbit(deep, anchor, &wanted, rule, control, error))
            return false;
    }
    return true;
}

static bool fill_view(struct deep_view *deep, struct anchor_cache *cache, const struct view *view,
                      const struct escape_rule *rule, const struct control *control,
                      struct error *error)
{
    struct placement placement;
    struct anchor *anchor = anchor_for(cache, view, rule, &placement, error);
    if (!anchor)
        return false;
    const struct leaf_rule leaf_rule = leaf_rule_for(view, rule);
    reference_set_rule(anchor->reference, &leaf_rule);
    if (cache->means.forecast)
        cache->means.forecast->search_limit = search_limit_if_open(view);
    struct reference_use use;
    if (!choose_reference_use(&use, anchor, view, &placement, rule, control, error))
        return false;
    const int64_t unit = view_spacing(view).exponent;
    const double scale = power_of_two(placement.offset.exponent - unit);
    *deep = (struct deep_view){
        .unit = unit,
        .origin = point_at(placement.offset.re * scale, placement.offset.im * scale),
        .is_extended = unit < LEAST_PLAIN_UNIT,
        .is_all_inside = use.is_all_inside,
        .transform = use.transform,
        .reference_length = use.length,
        .search_limit = search_limit_of(anchor->reference, &use, view)};
    if (deep->is_all_inside && !rule->wants_cycles)
        return true;
    const struct bla_request request = request_for(anchor->reference, &use, view, &placement, rule);
    deep->first = share_table(&anchor->table, &request, control, error);
    if (!deep->first)
        return false;
    return plan_later_passes(deep, anchor, rule, control, error);
}

struct deep_view *deep_open(struct anchor_cache *cache, const struct view *view,
                            const struct escape_rule *rule, const struct control *control,
                            struct error *error)
{
    struct deep_view *deep = allocate_zeroed(sizeof *deep);
    if (fill_view(deep, cache, view, rule, control, error))
        return deep;
    deep_close(deep);
    return NULL;
}

void deep_close(struct deep_view *deep)
{
    if (!deep)
        return;
    bla_release(deep->first);
    for (size_t phase = 0; phase < LONGEST_CYCLE; phase++)
        bla_release(deep->later[phase]);
    free(deep);
}
