/* The two halves of finding: which point, to some 20 bits of the view; and then all its digits. */
#ifndef FIND_SEARCH_H
#define FIND_SEARCH_H

#include "find.h"

/* z(end) = z(mark), which for a nucleus is z(0). */
struct equation {
    bool is_nucleus;
    int64_t mark, end;
};

struct search_effort {
    /* A quick search trusts first order however far, and at any power takes only minibrots as
     * isolated as those of z^2 + c. It may pass over low periods, or all. Every place of
     * find_discover() depends on this. */
    bool is_quick;
    /* It gives up beyond any of these. */
    int64_t longest_orbit;
    int trials;     /* each follows one cell, or tries its proposal */
    uint64_t steps; /* of the tracer */
};

/* Offsets are in pixels from the centre of the view, rightwards and upwards. */
struct search_request {
    struct view view;
    const struct formula *formula;
    bool wants_nucleus;                     /* or else a Misiurewicz point */
    double half_width, half_height, radius; /* the root must be within both the box and the disc */
    struct search_effort effort;
};

struct root {
    struct equation equation;       /* whose end is 0 if there is no root */
    struct floatexp_complex offset; /* in the plane, from the view's centre */
    struct trace trace;             /* at the equation's end */
    bool is_mirrored;               /* the steps after the first reverse orientation */
    struct floatexp basin;          /* Newton's method doubles the digits from within this */
    uint64_t steps, bit_steps;      /* that the search took, as in tracer_facts */
};

/* A nucleus's period takes a small z to L z^d, where L is the growth times the gain of the step
 * from 0. Returns |L|^(1/(d-1)), by which the Julia set round 0 is smaller than that of z^d. */
static inline struct floatexp nucleus_magnification(const struct formula *formula,
                                                    const struct trace *at_period)
{
    return floatexp_root(floatexp_scale(complex_abs(at_period->growth), formula_gain(formula, 0)),
                         formula_degree(formula, 0) - 1);
}

/* Finds the root whose equation ends soonest. */
bool search_view(const struct search_request *request, const struct control *control,
                 struct root *root, struct error *error);

/* Tells whether a root that the search's tracer has found lies clear of any larger body. */
bool check_surroundings(const struct search_request *request, struct tracer *tracer,
                        const struct root *root, bool *are_clear, struct error *error);

/* Newton's method, in as many digits as it takes. It succeeds only after a pass has moved the point
 * by under a millionth of `scale`, the size of the view that will show it. Sets the periods of
 * `found`, and adds to its cost. Free the point even if this fails. */
bool polish_root(const struct search_request *search, const struct root *root,
                 struct floatexp scale, const struct control *control, struct decimal_point *point,
                 struct found *found, struct error *error);

/* Turns the view of a minibrot so that it lies as its whole set is usually shown: with the spike to
 * the left, or a ship with its masts up. */
void turn_upright(struct view *view, const struct formula *formula, const struct root *root);

/* ---- find.c: find_place() with more to ask and more to tell, for chaining one find to the next.
 */

struct locate_request {
    struct find_request find;
    struct floatexp spiral_zoom; /* at which to show a spiral */
    struct search_effort effort;
};

/* Gives the view the stretch in which this derivative by the point distorts nothing. */
void undo_skew_exactly(struct view *view, struct matrix derivative);

/* Refuses a build without MPFR. */
bool locate_is_possible(struct error *error);

/* The root is the search's, in 53 bits. Its equation ends at 0 if there was nothing to find. */
bool locate(struct scene *scene, const struct locate_request *request,
            const struct control *control, struct found *found, struct root *root,
            struct error *error);

#endif
