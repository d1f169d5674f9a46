/* The view is a cell. A cell proposes the first equation that, to first order, has a root in it.
 * The proposal that ends soonest is tried by Newton's method, and if that finds nothing worth
 * having, the cell is quartered. So is one whose orbit outgrows first order before it proposes. In
 * most deep views the very first proposal is right. */
#include "find/search.h"

#include <stdlib.h>

#include "find/place.h"

/* A finer grid finds roots in narrower valleys, but each halving makes a view with nothing
 * in it four times as slow to give up on. A cell whose middle is inside the set may still have an
 * edge outside, but seldom does. */
enum { DEEPEST_CELL = 6, DEEPEST_INSIDE_CELL = 4, MOST_CELLS = 1 << 2 * DEEPEST_CELL };

/* Newton's method ends at a step that is so many bits under the basin's radius, and which adds as
 * many again. From within the basin that takes about five passes; the rest are for getting there.
 */
enum { CONVERGED_BITS = 14, MOST_NEWTON_PASSES = 24 };

/* An orbit that has contracted so far is taken to be captured by a cycle. A mistake only
 * has a cell quartered or dropped, while waiting longer is paid for by every cell inside the set.
 */
enum { INSIDE_EXPONENT = -24 };

/* A cell that has not proposed by its horizon waits its turn, and is then followed from the start
 * again. With a factor of 4 the repeats add a third to the work, and no cell goes more than 4 times
 * as far as the root needed. The least horizon spares the first four of those turns. */
enum { HORIZON_FACTOR = 4, LEAST_HORIZON = 256 };

/* A cell proposes roots up to this many times its radius away, for what first order leaves out.
 * Newton's method is given up at twice that, where the root belongs to another cell. */
static const double CELL_MARGIN = 1.5;

/* A step departs from first order by about (power - 1) r / |z|, where r is the radius of the cell's
 * image, and the steps add up. Beyond this sum a cell is quartered, since roots may hide in it.
 * Against a dense search of 333 views, 8 missed the lowest period in 11, and 4 or less in one. */
static const double MOST_NONLINEARITY = 4;

struct cell {
    struct point middle;
    int depth;
    int64_t from; /* nothing in the cell ends before this */
    enum { CELL_UNTRACED, CELL_PROPOSING, CELL_NONLINEAR, CELL_INSIDE, CELL_OUTSIDE } state;
    int64_t mark; /* of the proposal, which ends at `from` */
};

struct search {
    const struct search_request *request;
    int degree;       /* of the step that a nucleus leaves 0 by */
    int cycle_length; /* of the formula, which every period is a multiple of */
    int64_t inside_exponent;
    struct tracer *tracer;
    const struct trace *trace; /* where the tracer's last point ended */
    struct floatexp_matrix to_plane;
    struct cell *cells;
    size_t count;
};

static struct point half_sides(const struct search *search, int depth)
{
    const double share = power_of_two(-depth);
    return (struct point){.re = share * search->request->half_width,
                          .im = share * search->request->half_height};
}

static struct floatexp_complex to_plane(const struct search *search, struct point pixels)
{
    return floatexp_matrix_apply(search->to_plane, complex_make(pixels.re, pixels.im, 0));
}

/* Newton's step, in pixels, for a gap that should be 0. */
static struct point newton_step(const struct search *search, struct floatexp_matrix derivative,
                                struct floatexp_complex gap)
{
    enum { FAR_EXPONENT = 200 }; /* beyond any view, and its square is still a double */
    const struct floatexp_complex step =
        floatexp_matrix_solve(search->to_plane, floatexp_matrix_solve(derivative, gap));
    const double scale = power_of_two(step.exponent < FAR_EXPONENT ? step.exponent : FAR_EXPONENT);
    return (struct point){.re = -step.re * scale, .im = -step.im * scale};
}

static struct point step_to_mark(const struct search *search, const struct trace *trace,
                                 const struct trace *mark)
{
    struct floatexp_matrix less_mark = mark->derivative;
    less_mark.matrix = matrix_scale(less_mark.matrix, -1);
    return newton_step(search, floatexp_matrix_add(trace->derivative, less_mark),
                       complex_subtract(trace->z, mark->z));
}

/* Is a cycle between the two repelling? */
static bool has_grown(const struct trace *trace, const struct trace *earlier)
{
    return floatexp_is_less(complex_abs(earlier->growth), complex_abs(trace->growth));
}

/* A Julia set's point may pass as near to 0 as the view is small, and still leave again. */
static int64_t inside_exponent_for(const struct search_request *request)
{
    if (!starts_at_pixel(request->formula))
        return INSIDE_EXPONENT;
    return INSIDE_EXPONENT +
           formula_highest_degree(request->formula) * view_spacing(&request->view).exponent;
}

/* ---- Proposing. */

/* Once an orbit is on a cycle it stays there for as long as the cell's image is small. So only a
 * few earlier points need be compared with: one for each doubling of that image against |z|. */
struct marks {
    struct trace kept[TRACER_BITS];
    size_t count;
    double next_distance;
};

static void keep_mark(struct marks *marks, const struct trace *trace, double distance_to_zero)
{
    if (distance_to_zero >= marks->next_distance || marks->count == COUNT_OF(marks->kept))
        return;
    marks->kept[marks->count++] = *trace;
    marks->next_distance = distance_to_zero / 2;
}

/* The latest one that the orbit comes back to from somewhere within `radius`, or NULL. */
static const struct trace *find_mark(const struct search *search, const struct marks *marks,
                                     const struct trace *trace, double radius)
{
    for (size_t i = marks->count; i-- > 0;) {
        const struct trace *mark = &marks->kept[i];
        const bool is_in_phase = (trace->n - mark->n) % search->cycle_length == 0;
        if (is_in_phase && has_grown(trace, mark) &&
            point_abs(step_to_mark(search, trace, mark)) < radius)
            return mark;
    }
    return NULL;
}

/* A cell's middle on its way. */
struct proposal {
    const struct search *search;
    struct cell *cell;
    int64_t horizon;
    double radius, nonlinearity;
    struct marks marks;
};

/* A small cell whose middle is inside the set is dropped, but beside a parabolic point an orbit
 * takes long to show that. So one that is a third of the way there is followed on, and not
 * quartered. With a half, the view at -0.749 and a zoom of 2e3 took three times as long to give up
 * on. */
static bool may_split(const struct search_request *request, const struct cell *cell,
                      const struct trace *trace)
{
    if (!request->wants_nucleus || request->effort.is_quick || cell->depth == DEEPEST_CELL)
        return false;
    return cell->depth < DEEPEST_INSIDE_CELL || trace->growth.exponent >= INSIDE_EXPONENT / 3;
}

static int64_t visit_for_proposal(void *context, const struct trace *trace)
{
    struct proposal *proposal = context;
    if (trace->n == 0)
        return proposal->horizon;
    const struct search *search = proposal->search;
    const struct search_request *request = search->request;
    struct cell *cell = proposal->cell;
    const double distance = point_abs(newton_step(search, trace->derivative, trace->z));
    proposal->nonlinearity += (search->degree - 1) * proposal->radius / distance;
    const struct trace *mark = NULL;
    if (!request->wants_nucleus) {
        mark = find_mark(search, &proposal->marks, trace, proposal->radius);
        keep_mark(&proposal->marks, trace, distance);
    }
    const bool meets_zero = distance < proposal->radius && trace->n % search->cycle_length == 0;
    if (trace->n >= cell->from && (mark || meets_zero)) {
        cell->state = CELL_PROPOSING;
        cell->mark = mark ? mark->n : 0;
    } else if (proposal->nonlinearity > MOST_NONLINEARITY && may_split(request, cell, trace)) {
        cell->state = CELL_NONLINEAR;
    } else if (trace_has_escaped(trace)) {
        cell->state = CELL_OUTSIDE;
    } else if (trace->growth.exponent < search->inside_exponent) {
        cell->state = CELL_INSIDE;
    }
    return cell->state == CELL_UNTRACED ? proposal->horizon : 0;
}

/* Follows the cell's middle, but not far beyond where other cells may have proposals. */
static bool propose(struct search *search, struct cell *cell, struct error *error)
{
    struct proposal proposal = {.search = search,
                                .cell = cell,
                                .horizon = cell->depth == 0
                                               ? search->request->effort.longest_orbit
                                               : HORIZON_FACTOR * cell->from + LEAST_HORIZON,
                                .radius = CELL_MARGIN * point_abs(half_sides(search, cell->depth))};
    proposal.marks.next_distance = proposal.radius * power_of_two(TRACER_BITS);
    if (!tracer_follow(search->tracer, to_plane(search, cell->middle),
                       floatexp_scale(floatexp_matrix_norm(search->to_plane), proposal.radius),
                       visit_for_proposal, &proposal, error))
        return false;
    if (cell->state != CELL_INSIDE && search->trace->n > cell->from)
        cell->from = search->trace->n;
    return true;
}

/* ---- Trying a proposal. */

/* What one pass over the orbit shows. */
struct pass {
    const struct equation *equation;
    bool may_skip;
    bool is_whole; /* it did not escape on the way */
    struct trace at_mark;
    struct floatexp closest; /* |z|, before the end */
    struct floatexp basin;
    /* Unless the formula is conformal, a pass that skips nothing also finds the growth along the
     * imaginary axis. */
    const struct formula *folded_formula;
    struct trace sideways;
};

static int64_t visit_for_pass(void *context, const struct trace *trace)
{
    struct pass *pass = context;
    const struct equation *equation = pass->equation;
    if (trace->n == equation->mark)
        pass->at_mark = *trace;
    pass->is_whole = trace->n == equation->end;
    if (pass->is_whole || trace_has_escaped(trace))
        return 0;
    if (trace->n > 0) {
        const struct floatexp size = complex_abs(trace->z);
        if (trace->n == 1 || floatexp_is_less(size, pass->closest))
            pass->closest = size;
        const struct floatexp stretch = floatexp_matrix_norm(trace->derivative);
        if (floatexp_is_less(size, floatexp_multiply(pass->basin, stretch)))
            pass->basin = floatexp_divide(size, stretch);
    }
    if (pass->may_skip)
        return trace->n < equation->mark ? equation->mark : equation->end;
    if (pass->folded_formula) {
        trace_set_z(&pass->sideways, trace->parts);
        trace_step(&pass->sideways, pass->folded_formula);
    }
    return trace->n + 1;
}

static bool take_pass(struct search *search, const struct equation *equation, struct point at,
                      bool may_skip, struct pass *pass, struct error *error)
{
    const struct formula *formula = search->request->formula;
    *pass = (struct pass){.equation = equation,
                          .may_skip = may_skip,
                          .closest = floatexp_make(1, 0),
                          .basin = floatexp_make(1, 0),
                          .folded_formula = formula_is_conformal(formula) ? NULL : formula,
                          .sideways = {.growth = {.im = 1}}};
    return tracer_follow(search->tracer, to_plane(search, at), floatexp_make(0, 0), visit_for_pass,
                         pass, error);
}

/* A nucleus's isolation is how near the other points of its cycle come to 0, in units where the
 * Julia set round 0 has radius 1. A bulb's Julia sets touch. For z^d + c, isolation^(d-1) is d at
 * the bulb of period 2, and was at most 1.2 d in thousands of other bulbs, at powers up to 64. The
 * few minibrots under this bound are crowded against a larger body. */
static struct floatexp least_isolation(int power)
{
    return floatexp_root(floatexp_make(1.3 * power, 0), power - 1);
}

static bool is_wanted(const struct search *search, const struct equation *equation,
                      const struct pass *pass, struct point at)
{
    const struct search_request *request = search->request;
    const struct trace *trace = search->trace;
    if (fabs(at.re) > request->half_width || fabs(at.im) > request->half_height ||
        point_abs(at) > request->radius)
        return false;
    if (!equation->is_nucleus)
        return has_grown(trace, &pass->at_mark);
    /* This also turns down a nucleus whose period only divides the one proposed. */
    const struct floatexp isolation =
        floatexp_multiply(pass->closest, nucleus_magnification(request->formula, trace));
    return floatexp_is_less(least_isolation(request->effort.is_quick ? 2 : search->degree),
                            isolation);
}

/* BLA steps may have hidden the orbit's closest approach to 0, so a last pass takes none. */
static bool confirm(struct search *search, const struct equation *equation, struct point at,
                    struct root *root, struct error *error)
{
    struct pass pass;
    if (!take_pass(search, equation, at, false, &pass, error))
        return false;
    if (!pass.is_whole || !is_wanted(search, equation, &pass, at))
        return true;
    const struct floatexp_complex right = search->trace->growth, up = pass.sideways.growth;
    const struct root candidate = {.equation = *equation,
                                   .offset = to_plane(search, at),
                                   .trace = *search->trace,
                                   .is_mirrored =
                                       pass.folded_formula && right.re * up.im < right.im * up.re,
                                   .basin = pass.basin};
    bool is_clear;
    if (!check_surroundings(search->request, search->tracer, &candidate, &is_clear, error))
        return false;
    if (is_clear)
        *root = candidate;
    return true;
}

/* Sets the root, if the proposal leads to one that is wanted. */
static bool try_cell(struct search *search, const struct cell *cell, struct root *root,
                     struct error *error)
{
    const struct equation equation = {
        .is_nucleus = search->request->wants_nucleus, .mark = cell->mark, .end = cell->from};
    const double radius = point_abs(half_sides(search, cell->depth));
    struct point at = cell->middle;
    for (int i = 0; i < MOST_NEWTON_PASSES; i++) {
        struct pass pass;
        if (!take_pass(search, &equation, at, true, &pass, error))
            return false;
        if (!pass.is_whole)
            return true;
        const struct point step = step_to_mark(search, search->trace, &pass.at_mark);
        at = (struct point){.re = at.re + step.re, .im = at.im + step.im};
        if (max_norm(at.re - cell->middle.re, at.im - cell->middle.im) > 2 * CELL_MARGIN * radius)
            return true;
        const bool has_converged =
            point_abs(step) < radius * power_of_two(-CONVERGED_BITS) &&
            to_plane(search, step).exponent < pass.basin.exponent - CONVERGED_BITS;
        if (has_converged && is_wanted(search, &equation, &pass, at))
            return confirm(search, &equation, at, root, error);
        if (has_converged)
            return true;
    }
    return true;
}

/* ---- The queue of cells. */

static void add_quarters(struct search *search, const struct cell *cell)
{
    const struct point half = half_sides(search, cell->depth + 1);
    for (int i = 0; i < 4; i++) {
        const struct point middle = {.re = cell->middle.re + (i % 2 ? half.re : -half.re),
                                     .im = cell->middle.im + (i / 2 ? half.im : -half.im)};
        assert(search->count < MOST_CELLS);
        if (point_abs(middle) - point_abs(half) < search->request->radius)
            search->cells[search->count++] =
                (struct cell){.middle = middle, .depth = cell->depth + 1, .from = cell->from};
    }
}

/* Between equals, the cell nearer to the centre. */
static bool goes_before(const struct cell *a, const struct cell *b)
{
    return a->from != b->from ? a->from < b->from : point_abs(a->middle) < point_abs(b->middle);
}

static struct cell take_first(struct search *search)
{
    size_t first = 0;
    for (size_t i = 1; i < search->count; i++)
        if (goes_before(&search->cells[i], &search->cells[first]))
            first = i;
    const struct cell cell = search->cells[first];
    search->cells[first] = search->cells[--search->count];
    return cell;
}

static bool is_worth_trying(const struct search *search, const struct cell *cell)
{
    if (cell->state != CELL_PROPOSING)
        return false;
    return search->request->wants_nucleus ? cell->from > 1 : cell->mark > 0;
}

static bool work_on(struct search *search, struct cell cell, struct root *root, struct error *error)
{
    if (cell.state == CELL_UNTRACED) {
        if (!propose(search, &cell, error))
            return false;
        if (cell.state == CELL_INSIDE && cell.depth < DEEPEST_INSIDE_CELL)
            add_quarters(search, &cell);
        else if (cell.state <= CELL_NONLINEAR && cell.from < search->request->effort.longest_orbit)
            search->cells[search->count++] = cell;
        return true;
    }
    if (is_worth_trying(search, &cell) && !try_cell(search, &cell, root, error))
        return false;
    if (cell.depth < DEEPEST_CELL)
        add_quarters(search, &cell);
    else
        search->cells[search->count++] =
            (struct cell){.middle = cell.middle, .depth = cell.depth, .from = cell.from + 1};
    return true;
}

bool search_view(const struct search_request *request, const struct control *control,
                 struct root *root, struct error *error)
{
    *root = (struct root){0};
    const struct search_effort effort = request->effort;
    struct search search = {.request = request,
                            .degree = formula_degree(request->formula, 0),
                            .cycle_length = formula_cycle_length(request->formula),
                            .inside_exponent = inside_exponent_for(request),
                            .to_plane = pixel_map(&request->view)};
    const struct tracer_request points = {
        .view = &request->view,
        .formula = request->formula,
        .radius = fmin(request->radius, point_abs(half_sides(&search, 0))),
        .longest_orbit = effort.longest_orbit};
    search.tracer = tracer_open(&points, control, error);
    if (!search.tracer)
        return false;
    const struct tracer_facts *facts = tracer_facts(search.tracer);
    search.trace = &facts->trace;
    search.cells = allocate_zeroed(MOST_CELLS * sizeof(struct cell));
    search.count = facts->can_follow ? 1 : 0;
    bool ok = true;
    for (int trial = 0; ok && trial < effort.trials; trial++) {
        if (search.count == 0 || root->equation.end > 0 || facts->steps > effort.steps)
            break;
        control_report(
            control, "searching the view's parts",
            fmax((double)trial / effort.trials, (double)facts->steps / (double)effort.steps));
        ok = work_on(&search, take_first(&search), root, error);
    }
    root->steps = facts->steps;
    root->bit_steps = facts->bit_steps;
    free(search.cells);
    tracer_close(search.tracer);
    return ok;
}
