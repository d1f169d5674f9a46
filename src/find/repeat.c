/* The repeat of a spiral. The orbit of its centre lands on a cycle, and each time round that
 * multiplies a small difference by the same number. So a view that is smaller by that multiplier
 * shows the same picture, with counts that are higher by the period. */
#include "find/place.h"
#include "find/search.h"

/* The repeat is exact only to first order. The widest frame is this many doublings smaller than the
 * region in which that holds at all, which leaves an error far below a pixel. */
enum { LINEAR_OCTAVES = 24 };

/* A centre that was polished for one view is still well within one that is this much deeper. */
enum { OCTAVES_IN_A_DESCENT = 16 };

/* The search of a deeper view may come upon another spiral, which then serves as well. */
enum { MOST_CHANGES = 8 };

/* Each step adds 1 to a derivative by c. Beside one that begins at 2^this, that is lost. */
enum { OVERWHELMING_EXPONENT = 200 };

/* Beyond those of the zoom, for the rounding of a long orbit. */
enum { GUARD_BITS = 128 };

/* A loop may be shorter or longer by this share than was asked for, if it then turns less. */
static const double LENGTH_TOLERANCE = 0.25;

/* A multiplier that is nearer to 1 than this cannot be told from a cycle that does not repel. */
static const double LEAST_OCTAVES = 1e-9;

static const struct matrix IDENTITY = {.right = {.re = 1}, .up = {.im = 1}};

struct cycle_facts {
    struct floatexp_matrix multiplier; /* it turns or mirrors, and never distorts */
    struct floatexp_matrix growth;     /* of the derivative by the point, in the first period */
    struct floatexp reach;             /* the distance from the centre at which first order fails */
};

static void narrow_reach(struct floatexp *reach, const struct trace *trace)
{
    const struct floatexp gain = floatexp_matrix_norm(trace->derivative);
    if (gain.mantissa == 0)
        return;
    const struct floatexp to_zero = floatexp_divide(complex_abs(trace->z), gain);
    if (floatexp_is_less(to_zero, *reach))
        *reach = to_zero;
}

static bool follow_to_cycle(const struct scene *scene, const struct found *found,
                            struct precise_orbit *orbit, int64_t bits,
                            const struct control *control, struct cycle_facts *facts,
                            struct error *error)
{
    const struct formula *formula = &scene->formula;
    struct trace trace = trace_start(formula), by_z = trace;
    struct floatexp_matrix at_landing = trace.derivative;
    facts->reach = floatexp_make(1, 0);
    while (trace.n < found->preperiod + found->period) {
        if (!control_check(control, error))
            return false;
        trace_set_z(&trace, precise_z_parts(orbit));
        narrow_reach(&facts->reach, &trace);
        if (trace.n == found->preperiod) {
            at_landing = trace.derivative;
            by_z = trace;
            by_z.derivative = floatexp_matrix_make(IDENTITY, OVERWHELMING_EXPONENT);
        }
        trace_set_z(&by_z, trace.parts);
        formula_step_precisely(formula, trace.n, orbit, NULL, bits);
        trace_step(&trace, formula);
        trace_step(&by_z, formula);
    }
    at_landing.matrix = matrix_scale(at_landing.matrix, -1);
    facts->growth = floatexp_matrix_add(trace.derivative, at_landing);
    facts->multiplier = by_z.derivative;
    facts->multiplier.exponent -= OVERWHELMING_EXPONENT;
    return true;
}

static bool measure_cycle(const struct scene *scene, const struct found *found,
                          const struct control *control, struct cycle_facts *facts,
                          struct error *error)
{
    const struct view *view = &scene->view;
    const int64_t depth = view->zoom.exponent > 0 ? view->zoom.exponent : 0;
    const int64_t bits = formula_highest_degree(&scene->formula) * depth + GUARD_BITS;
    const struct precise_request request =
        formula_precise_request(&scene->formula, &view->centre_re, &view->centre_im, bits);
    struct precise_orbit *orbit = precise_open(&request, error);
    if (!orbit)
        return false;
    const bool ok = follow_to_cycle(scene, found, orbit, bits, control, facts, error);
    precise_close(orbit);
    return ok;
}

/* From a point's offset to its orbit's offset from the cycle, up to a factor: the growth, divided
 * by the multiplier less 1. */
static struct matrix offset_on_cycle(const struct cycle_facts *facts)
{
    const struct floatexp_matrix minus_one = floatexp_matrix_make(matrix_scale(IDENTITY, -1), 0);
    const struct matrix m = floatexp_matrix_add(facts->multiplier, minus_one).matrix;
    const struct matrix adjugate = {.right = point_at(m.up.im, -m.right.im),
                                    .up = point_at(-m.up.re, m.right.re)};
    return matrix_multiply(adjugate, facts->growth.matrix);
}

/* One that mirrors repeats only after two periods, and then has not turned. */
static struct repeat shortest_repeat(const struct cycle_facts *facts, int64_t period)
{
    const struct matrix multiplier = facts->multiplier.matrix;
    const double octaves =
        precise_log2(matrix_norm(multiplier)) + (double)facts->multiplier.exponent;
    if (matrix_determinant(multiplier) < 0)
        return (struct repeat){.octaves = 2 * octaves, .iterations = 2 * (double)period};
    const double degrees = atan2(multiplier.right.im, multiplier.right.re) * (180 / M_PI);
    const bool is_mirrored = matrix_determinant(offset_on_cycle(facts)) < 0;
    return (struct repeat){.octaves = octaves,
                           .degrees = is_mirrored ? degrees : -degrees,
                           .iterations = (double)period};
}

static struct repeat repeat_times(struct repeat one, double times)
{
    return (struct repeat){.octaves = times * one.octaves,
                           .degrees = remainder(times * one.degrees, 360),
                           .iterations = times * one.iterations};
}

/* Of those with about so many doublings, the one that turns least. */
static struct repeat repeat_near(struct repeat one, double octaves)
{
    enum { MOST_TRIED = 360 }; /* on each side */
    const double wanted = round(fmax(octaves / one.octaves, 1));
    const int room = (int)fmin(wanted * LENGTH_TOLERANCE, MOST_TRIED);
    struct repeat best = repeat_times(one, wanted);
    for (int more = -room; more <= room; more++) {
        const struct repeat other = repeat_times(one, wanted + more);
        if (round(fabs(other.degrees)) < round(fabs(best.degrees)))
            best = other;
    }
    return best;
}

struct spiral_facts {
    struct repeat shortest;
    double stretch, stretch_angle; /* in which it is not skewed */
    struct floatexp reach;
};

static bool measure_spiral(const struct scene *scene, const struct found *spiral,
                           const struct control *control, struct spiral_facts *facts,
                           struct error *error)
{
    struct cycle_facts cycle;
    if (!measure_cycle(scene, spiral, control, &cycle, error))
        return false;
    struct view view = {.rotation = scene->view.rotation, .stretch = 1};
    if (!formula_is_conformal(&scene->formula))
        undo_skew_exactly(&view, offset_on_cycle(&cycle));
    *facts = (struct spiral_facts){.shortest = shortest_repeat(&cycle, spiral->period),
                                   .stretch = view.stretch,
                                   .stretch_angle = view.stretch_angle,
                                   .reach = cycle.reach};
    const bool is_usable = facts->shortest.octaves > LEAST_OCTAVES && view.stretch <= MAX_STRETCH &&
                           cycle.reach.mantissa > 0;
    if (!is_usable)
        return FAIL(error, "this spiral does not repeat, or is too skewed; try another");
    return true;
}

/* At which the repeat may end. For a texture, an orbit's whole tail must come after it has landed.
 */
static struct floatexp least_zoom(const struct scene *scene, const struct spiral_facts *facts,
                                  struct repeat repeat)
{
    const double tail = texture_needs_tail(scene->look.texture) ? TAIL_LENGTH : 0;
    const int64_t octaves =
        LINEAR_OCTAVES + llround(repeat.octaves * (1 + tail / repeat.iterations));
    return floatexp_divide(floatexp_make(facts->stretch, octaves), facts->reach);
}

/* It zooms in by stages, and finds the centre again at each to get more of its digits. */
bool find_repeat(struct scene *scene, struct found *spiral, double octaves,
                 const struct control *control, struct repeat *repeat, struct error *error)
{
    const struct find_request request = {.target = FIND_SPIRAL};
    const struct floatexp first_zoom = scene->view.zoom;
    for (int changes = 0; changes <= MOST_CHANGES;) {
        struct spiral_facts facts;
        if (!measure_spiral(scene, spiral, control, &facts, error))
            return false;
        *repeat = repeat_near(facts.shortest, octaves);
        const struct floatexp zoom = floatexp_max(first_zoom, least_zoom(scene, &facts, *repeat));
        if (floatexp_is_less(floatexp_scale(zoom, facts.stretch), scene->view.zoom)) {
            scene->view.stretch = facts.stretch;
            scene->view.stretch_angle = facts.stretch_angle;
            return move_zoom(scene, floatexp_divide(zoom, scene->view.zoom), error);
        }
        const struct found last = *spiral;
        if (!move_zoom(scene, floatexp_make(1, OCTAVES_IN_A_DESCENT), error))
            return false;
        if (!find_place(scene, &request, control, spiral, error))
            return false;
        changes += spiral->period != last.period || spiral->preperiod != last.preperiod;
    }
    return FAIL(error, "lost the spiral on the way into it; try another");
}
