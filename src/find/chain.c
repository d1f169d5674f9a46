#include "find/chain.h"

#include "find/edge.h"
#include "find/place.h"

/* More would double the period again, and only make the pattern thinner. Beyond that depth, or
 * about 1e120, fewer are made. */
enum { MOST_MORPHINGS = 5, DEPTH_OF_MOST_MORPHINGS = 400 };

/* In a shallower view there is no room for a minibrot's Julia sets. The largest minibrot is at the
 * second depth. */
enum { LEAST_MORPHING_DEPTH = 24, LEAST_FIRST_DEPTH = 6 };

/* With more, a poor start is followed for long before another is tried; with fewer, good ones are
 * dropped too. The steps are in units of the longest period. */
enum { TRIALS_OF_FIND = 400, STEPS_OF_FIND = 20 };

/* A thinner pattern is a mere stick. */
static const double LEAST_BREADTH = 0.3;

static const struct floatexp_complex NO_OFFSET = {.exponent = ZERO_EXPONENT};

/* ---- Steps. Each returns false if it has failed. */

static bool move(struct discovery *discovery, struct floatexp_complex offset, struct floatexp zoom)
{
    struct view view = discovery->scene.view;
    view.zoom = zoom;
    return place_set(&discovery->scene, &view, offset, TYPED_ZOOM_DIGITS, discovery->error);
}

static struct floatexp zoom_for_radius(struct floatexp radius)
{
    return floatexp_divide(floatexp_make(2, 0), radius);
}

static struct floatexp random_zoom(struct discovery *discovery, int64_t depth)
{
    return floatexp_make(random_real(&discovery->random, 1, 2), depth);
}

static bool find(struct discovery *discovery, enum find_target target, struct floatexp spiral_zoom)
{
    const struct locate_request request = {
        .find = {.target = target, .keeps_rotation = true},
        .spiral_zoom = spiral_zoom,
        .effort = {.is_quick = true,
                   .longest_orbit = discovery->longest_period,
                   .trials = TRIALS_OF_FIND,
                   .steps = STEPS_OF_FIND * (uint64_t)discovery->longest_period}};
    const bool ok = locate(&discovery->scene, &request, discovery->control, &discovery->found,
                           &discovery->root, discovery->error);
    discovery->steps += discovery->root.steps;
    return ok;
}

static bool find_nucleus(struct discovery *discovery, enum find_target target)
{
    return find(discovery, target, discovery->zoom);
}

/* Most of the Buffalo's edge is noise. A formula that has nothing else must still get a place. */
static bool choose_clear_point(struct discovery *discovery, struct edge_point *edge)
{
    enum { MOST_NOISY_POINTS = 1000 }; /* a second or two */
    const struct formula *formula = &discovery->scene.formula;
    for (;; discovery->noisy_points++) {
        const int slowest = (int)random_whole(&discovery->random, 60, 200);
        if (!edge_point_choose(&discovery->random, formula, slowest, edge))
            return false;
        if (discovery->noisy_points == MOST_NOISY_POINTS || !edge_is_noisy(formula, edge->at))
            return true;
    }
}

/* Near a random point of the whole set's edge. The distance is an estimate, so the view is wider.
 */
static bool find_spiral(struct discovery *discovery, struct floatexp zoom)
{
    static const struct decimal ZERO = {.text = "0", .length = 1};
    struct edge_point edge;
    if (!choose_clear_point(discovery, &edge))
        return false;
    struct view *view = &discovery->scene.view;
    view->centre_re = view->centre_im = ZERO;
    view->rotation = view->stretch_angle = 0;
    view->stretch = 1;
    if (!move(discovery, complex_make(edge.at.re, edge.at.im, 0),
              zoom_for_radius(floatexp_make(6 * edge.distance, 0))))
        return false;
    return find(discovery, FIND_SPIRAL, zoom);
}

/* Where the whole set has c, the last minibrot has its nucleus plus c times this. */
static struct floatexp_complex complex_size(const struct discovery *discovery)
{
    const struct trace *trace = &discovery->root.trace;
    return complex_inverse(floatexp_matrix_apply(trace->derivative, trace->growth));
}

/* An orbit that leaves a minibrot of this size is squared again and again before it can meet 0, so
 * the decorations there are finer by the number of bits in the size. A search for one must be
 * narrower by as much, or it finds only multiples of that minibrot's period. */
static double fineness_beside(struct floatexp size)
{
    const double coarse_bits = 16;
    return fmax(1, (double)-size.exponent / coarse_bits);
}

/* Beside the place k of a minibrot, each of its small decorations is shaped as the Julia set of k.
 * There a period ends with z the size of the minibrot's own Julia set, 1 / growth. */
static bool enter_julia_set(struct discovery *discovery)
{
    const struct floatexp_complex size = complex_size(discovery),
                                  growth = discovery->root.trace.growth;
    const int64_t period = discovery->found.period;
    struct edge_point edge;
    const int slowest = (int)random_whole(&discovery->random, 50, 120);
    if (!edge_point_choose(&discovery->random, &discovery->scene.formula, slowest, &edge))
        return false;
    const struct floatexp_complex k = complex_make(edge.at.re, edge.at.im, 0);
    const double radius = edge.distance / 2 / fineness_beside(complex_abs(size));
    if (!move(discovery, complex_multiply(k, size),
              zoom_for_radius(floatexp_scale(complex_abs(size), radius))))
        return false;
    if (!find_nucleus(discovery, FIND_MINIBROT))
        return false;
    if (discovery->found.period % period == 0)
        return false; /* it is a part of the minibrot, not of its decorations */
    pattern_of_julia_set(
        discovery->pattern,
        complex_add(k, complex_multiply(discovery->root.offset, complex_inverse(size))),
        complex_inverse(floatexp_matrix_apply(discovery->root.trace.derivative, growth)));
    return true;
}

static struct floatexp_complex choose_spiral(struct discovery *discovery, int least_level,
                                             int most_level)
{
    const int64_t spirals = INT64_C(2) << random_whole(&discovery->random, least_level, most_level);
    return discovery->pattern->points[random_whole(&discovery->random, 0, spirals - 1)];
}

/* Heads for a minibrot in one of the pattern's larger spirals. */
static bool morph(struct discovery *discovery)
{
    const struct floatexp_complex spiral = choose_spiral(discovery, 2, 6);
    const struct floatexp radius = floatexp_scale(pattern_radius(discovery->pattern),
                                                  random_real(&discovery->random, 0.01, 0.06));
    if (!move(discovery, spiral, zoom_for_radius(radius)))
        return false;
    if (!find_nucleus(discovery, FIND_MINIBROT))
        return false;
    pattern_double(discovery->pattern, complex_add(spiral, discovery->root.offset),
                   complex_size(discovery));
    return true;
}

/* ---- The two kinds of chain. Each ends with a composition. */

static int64_t depth_of(const struct pattern *pattern)
{
    return -pattern_radius(pattern).exponent;
}

/* Where a minibrot is at depth m, its Julia sets are about m / 2 + 12 bits deeper. Each morphing
 * makes that excess half as large again, and adds 4 bits for the search for its own minibrot. */
static int64_t depth_of_first_minibrot(int64_t last_depth, int morphings)
{
    double share = 0.5, bits = 12; /* the excess is share * m + bits */
    for (int i = 0; i < morphings; i++) {
        share *= 1.5;
        bits = 1.5 * bits + 4;
    }
    return (int64_t)(((double)last_depth - bits) / (1 + share));
}

/* Each morphing doubles the period, and so does twice the depth. Negative where even a plain Julia
 * set would take too long. */
static int most_morphings_at(int64_t depth)
{
    int most = MOST_MORPHINGS;
    for (; depth > DEPTH_OF_MOST_MORPHINGS; depth /= 2)
        most--;
    return most;
}

bool can_morph(const struct formula *formula, int64_t depth)
{
    return is_classic(formula) && depth >= LEAST_MORPHING_DEPTH && most_morphings_at(depth) >= 0;
}

bool discover_by_morphing(struct discovery *discovery)
{
    const int most_morphings = most_morphings_at(discovery->zoom.exponent);
    /* The greater of two draws: more morphings start from a shallower minibrot, whose decorations
     * make a bolder ground. */
    const int64_t first_draw = random_whole(&discovery->random, 0, most_morphings);
    const int morphings = (int)larger((size_t)first_draw,
                                      (size_t)random_whole(&discovery->random, 0, most_morphings));
    const int64_t least_depth = discovery->deepest * 2 / 3; /* leaves room for a morphing */
    const int64_t last_depth =
        random_whole(&discovery->random, least_depth, discovery->zoom.exponent);
    const int64_t depth = depth_of_first_minibrot(last_depth, morphings);
    if (depth < LEAST_FIRST_DEPTH)
        return false;
    if (!find_spiral(discovery, random_zoom(discovery, depth / 2)))
        return false;
    if (!find_nucleus(discovery, FIND_MINIBROT))
        return false;
    if (!enter_julia_set(discovery))
        return false;
    for (int i = 0; depth_of(discovery->pattern) < least_depth; i++) {
        /* Going straight on doubles the symmetry, where a morphing makes a new shape. */
        const bool goes_straight =
            i + 1 == morphings && random_whole(&discovery->random, 0, 6) == 0;
        if (goes_straight)
            pattern_double(discovery->pattern, NO_OFFSET, complex_size(discovery));
        else if (i > morphings || !morph(discovery))
            return false;
    }
    if (pattern_breadth(discovery->pattern) < LEAST_BREADTH)
        return false;
    discovery->found.target = FIND_JULIA;
    discovery->composition =
        compose_pattern(&discovery->random, discovery->pattern, &discovery->scene.view);
    return true;
}

/* Down a spiral to a depth n, and on to a minibrot at about n d / (d - 1), or to the doubled spiral
 * at n (d + 1) / d. This serves every fractal. */
bool discover_by_spiral(struct discovery *discovery, enum find_target target)
{
    const struct formula *formula = &discovery->scene.formula;
    struct view *view = &discovery->scene.view;
    const int64_t depth = discovery->zoom.exponent, power = formula_degree(formula, 0);
    struct floatexp zoom = discovery->zoom;
    if (target == FIND_JULIA)
        zoom = random_zoom(discovery, depth * power / (power + 1));
    if (target == FIND_MINIBROT)
        zoom = random_zoom(discovery, depth * (power - 1) / power);
    if (!find_spiral(discovery, zoom))
        return false;
    const bool has_arrived = target == FIND_SPIRAL ? true : find_nucleus(discovery, target);
    if (!has_arrived)
        return false;
    if (target == FIND_MINIBROT) {
        turn_upright(view, formula, &discovery->root);
        discovery->composition = compose_minibrot(&discovery->random, formula, view);
    } else {
        discovery->composition = compose_spiral(&discovery->random, view);
    }
    return true;
}
