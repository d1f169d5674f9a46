/* With creases, a cycle that is isolated may yet lie in or against a larger body, whose orbits are
 * chaotic. A minibrot is told from that by a ring of points round it, which mostly escape. */
#include "find/place.h"
#include "find/search.h"

/* In sizes of the minibrot, which itself lies within 2. */
static const struct point RING[] = {{3, 0},  {2, 2},   {0, 3},  {-2, 2},
                                    {-3, 0}, {-2, -2}, {0, -3}, {2, -2}};

/* Outside a minibrot a point takes a few periods to escape. Its spike and its masts may each catch
 * one. */
enum { MOST_PERIODS = 100, MOST_DARK_POINTS = 2 };

/* A ring that is so much smaller than the view is too fine for the tracer, and lies round a cycle
 * that is far from all else. */
static const double LEAST_SHARE_OF_VIEW = 1e-4;

static int64_t visit_until_escape(void *horizon, const struct trace *trace)
{
    return trace_has_escaped(trace) ? 0 : *(const int64_t *)horizon;
}

/* A ring that is larger than the view is beyond the tracer, and the user has chosen that body. */
static bool suits_view(const struct search_request *request, struct floatexp_complex offset)
{
    const double reach =
        fmin(request->radius, point_abs(point_at(request->half_width, request->half_height)));
    const double pixels =
        floatexp_to_double(complex_abs(floatexp_matrix_solve(pixel_map(&request->view), offset)));
    return pixels <= reach && pixels >= LEAST_SHARE_OF_VIEW * reach;
}

bool check_surroundings(const struct search_request *request, struct tracer *tracer,
                        const struct root *root, bool *are_clear, struct error *error)
{
    *are_clear = true;
    if (!root->equation.is_nucleus || !formula_has_creases(request->formula))
        return true;
    const struct floatexp unit =
        floatexp_divide(floatexp_make(1, 0), nucleus_magnification(request->formula, &root->trace));
    int64_t horizon = MOST_PERIODS * root->equation.end;
    int dark = 0;
    for (size_t i = 0; i < COUNT_OF(RING); i++) {
        const struct floatexp_complex offset = floatexp_matrix_solve(
            root->trace.derivative,
            complex_make(RING[i].re * unit.mantissa, RING[i].im * unit.mantissa, unit.exponent));
        if (!suits_view(request, offset))
            continue;
        if (!tracer_follow(tracer, complex_add(root->offset, offset), floatexp_make(0, 0),
                           visit_until_escape, &horizon, error))
            return false;
        dark += !trace_has_escaped(&tracer_facts(tracer)->trace);
    }
    *are_clear = dark <= MOST_DARK_POINTS;
    return true;
}
