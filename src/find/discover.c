/* Tries chains of finds until one ends at a view that is worth keeping. docs/finding.md describes
 * it. No choice depends on libm, on the kernel or on the caller's image size. The odds and the
 * ranges of the random draws, here and in chain.c and compose.c, are a matter of taste, and a
 * change to any of them changes the seeds' places. */
#include <stdlib.h>

#include "find/chain.h"
#include "find/place.h"
#include "find/scenery.h"

/* The seed's own subject gets the first half of the attempts, unless they take so many times the
 * steps of the longest period. The last quarter settle for a spiral. */
enum { MOST_ATTEMPTS = 200, STEPS_OF_OWN_SUBJECT = 100 };

/* Periods grow with the depth. */
enum { LONGEST_SHALLOW_PERIOD = 10000, PERIOD_PER_BIT = 100 };

/* A shallower view has no room for a minibrot, and a deeper one shows it in plain rings. */
enum { LEAST_MINIBROT_DEPTH = 12, MOST_MINIBROT_DEPTH = 130 };

/* A view with much that outlasts this limit would be slow to render. */
enum { LEAST_LIMIT = 4000, PERIODS_OF_LIMIT = 50 };

/* After so many poor views, any will do. A deep one takes longer to find, so it counts once more
 * for each so many bits. */
enum { MOST_POOR_VIEWS = 20, BITS_OF_POOR_VIEW = 400 };

enum { ZOOM_DIGITS = 4 }; /* the zoom is random, so more would say nothing */

enum subject { SUBJECT_MORPHING, SUBJECT_DOUBLED_SPIRAL, SUBJECT_SPIRAL, SUBJECT_MINIBROT };

/* Among creases, a spiral that is not doubled is only lace with no centre. */
static enum subject choose_subject(struct discovery *discovery)
{
    const struct formula *formula = &discovery->scene.formula;
    const int64_t depth = discovery->zoom.exponent;
    const bool morphs = random_whole(&discovery->random, 0, 9) < 7;
    const int64_t other = random_whole(&discovery->random, 0, 9);
    if (starts_at_pixel(formula) || depth < LEAST_MINIBROT_DEPTH)
        return SUBJECT_SPIRAL;
    if (morphs && can_morph(formula, depth))
        return SUBJECT_MORPHING;
    if (other < (formula_has_creases(formula) ? 2 : 1) && depth <= MOST_MINIBROT_DEPTH)
        return SUBJECT_MINIBROT;
    return other < 7 || formula_has_creases(formula) ? SUBJECT_DOUBLED_SPIRAL : SUBJECT_SPIRAL;
}

/* The seed's own, or an easier one if that has failed for too long. */
static enum subject subject_of_attempt(const struct discovery *discovery, enum subject own,
                                       int number)
{
    if (own == SUBJECT_SPIRAL || number >= MOST_ATTEMPTS * 3 / 4)
        return SUBJECT_SPIRAL;
    const uint64_t most_steps = STEPS_OF_OWN_SUBJECT * (uint64_t)discovery->longest_period;
    return number < MOST_ATTEMPTS / 2 && discovery->steps < most_steps ? own
                                                                       : SUBJECT_DOUBLED_SPIRAL;
}

static bool reach_subject(struct discovery *discovery, enum subject subject)
{
    static const enum find_target TARGETS[] = {[SUBJECT_DOUBLED_SPIRAL] = FIND_JULIA,
                                               [SUBJECT_SPIRAL] = FIND_SPIRAL,
                                               [SUBJECT_MINIBROT] = FIND_MINIBROT};
    const bool has_arrived = subject == SUBJECT_MORPHING
                                 ? discover_by_morphing(discovery)
                                 : discover_by_spiral(discovery, TARGETS[subject]);
    if (!has_arrived)
        return false;
    const struct view view = discovery->scene.view;
    if (subject != SUBJECT_SPIRAL &&
        (view.zoom.exponent < discovery->shallowest || view.zoom.exponent > discovery->deepest))
        return false;
    return place_set(&discovery->scene, &view, discovery->composition.offset, TYPED_ZOOM_DIGITS,
                     discovery->error);
}

/* By how much the view is too dark, too dense or too empty; at most 0 for a good one. The dense
 * parts of a formula without creases are filaments that follow the pattern, and so more are
 * allowed. */
static double fault_of(const struct discovery *discovery, const struct scenery *scenery)
{
    const double most_inside = discovery->found.target == FIND_MINIBROT ? 0.3 : 0.02;
    const double most_dense = formula_has_creases(&discovery->scene.formula) ? 0.06 : 0.52;
    const double most_empty = 0.35;
    return fmax(scenery->inside - most_inside,
                fmax(scenery->dense - most_dense, scenery->empty - most_empty));
}

/* The view with the least fault so far. */
struct candidate {
    struct scene scene;
    struct found found;
    struct composition composition;
    struct scenery scenery;
    double fault;
};

static bool judge_view(const struct discovery *discovery, struct candidate *best)
{
    const struct found *found = &discovery->found;
    const int64_t limit = LEAST_LIMIT + PERIODS_OF_LIMIT * (found->period + found->preperiod);
    const struct control silent = control_silenced(discovery->control);
    struct scenery scenery;
    if (!measure_scenery(&discovery->scene, limit, &silent, &scenery, discovery->error))
        return false;
    const double fault = fault_of(discovery, &scenery);
    if (fault >= best->fault)
        return true;
    scene_free(&best->scene);
    *best = (struct candidate){.scene = scene_copy(&discovery->scene),
                               .found = *found,
                               .composition = discovery->composition,
                               .scenery = scenery,
                               .fault = fault};
    return true;
}

/* Some formulas have only poor views. So the fault that is tolerated grows with each attempt,
 * slowly at first, until by the last it is 1, which is more than any. */
static bool make_attempts(struct discovery *discovery, struct candidate *best)
{
    const enum subject own = choose_subject(discovery);
    const int64_t weight = 1 + llabs(discovery->zoom.exponent) / BITS_OF_POOR_VIEW;
    double impatience = 0;
    for (int number = 0; number < MOST_ATTEMPTS; number++) {
        const bool has_view = reach_subject(discovery, subject_of_attempt(discovery, own, number));
        if (!control_check(discovery->control, discovery->error))
            return false;
        if (has_view) {
            if (!judge_view(discovery, best))
                return false;
        }
        impatience += has_view ? (double)weight / MOST_POOR_VIEWS : 1.0 / MOST_ATTEMPTS;
        if (best->fault <= impatience * impatience)
            return true;
    }
    return FAIL(discovery->error, "found no place in %d attempts", MOST_ATTEMPTS);
}

bool find_discover(struct scene *scene, struct discover_request request,
                   const struct control *control, struct found *found, struct scenery *scenery,
                   struct error *error)
{
    const int64_t depth = scene->view.zoom.exponent;
    /* A zoom's exponent may be 1 under its depth, so these keep within a quarter. */
    struct discovery discovery = {.random = {.state = request.seed},
                                  .control = control,
                                  .error = error,
                                  .zoom = scene->view.zoom,
                                  .shallowest = depth - depth / 4 + 1,
                                  .deepest = depth + depth / 4 - 1,
                                  .longest_period = LONGEST_SHALLOW_PERIOD +
                                                    PERIOD_PER_BIT * (depth > 0 ? depth : 0)};
    if (!locate_is_possible(error))
        return false;
    discovery.scene = scene_copy(scene);
    discovery.scene.view.width = 1600; /* any fixed size of the usual shape would do */
    discovery.scene.view.height = 900;
    discovery.scene.view.antialias = 1;
    discovery.scene.view.flip = false;
    discovery.pattern = allocate_zeroed(sizeof *discovery.pattern);
    struct candidate best = {.fault = HUGE_VAL};
    bool ok = make_attempts(&discovery, &best);
    free(discovery.pattern);
    if (ok) {
        struct view view = best.scene.view;
        composition_suit(&best.composition, &scene->view, request.keeps_rotation, &view);
        ok = place_set(scene, &view, complex_make(0, 0, 0), ZOOM_DIGITS, error);
        *found = best.found;
        *scenery = best.scenery;
    }
    scene_free(&best.scene);
    scene_free(&discovery.scene);
    return ok;
}
