/* Which way a minibrot lies. Near 0, one period takes z to A f(z) + k. Here f is the formula's
 * first step, A is the derivative of the others, and k is the derivative by c times the offset from
 * the nucleus. Directions in this file are those of k, and have length 1. */
#include "find/place.h"
#include "find/search.h"

enum { DIRECTIONS = 3600 }; /* a coarser step would show as a tilt of the spike */

/* Between spikes, it chooses the one that lies as in the whole set. It moves none by a step. */
static const double TIE_BREAK = 1e-3;

/* A shorter mean of f marks no top or bottom. The Burning Ship's is 0.64 long. */
static const double LEAST_KEEL = 0.2;

static struct point direction_of(struct floatexp_complex z)
{
    const double length = point_abs(point_at(z.re, z.im));
    return point_at(z.re / length, z.im / length);
}

static double dot(struct point a, struct point b)
{
    return a.re * b.re + a.im * b.im;
}

/* That of A f(z). As f is homogeneous, its derivative at z takes z to a multiple of f(z). */
static struct point after_period(const struct formula *formula, const struct root *root,
                                 struct point z)
{
    struct trace trace = {.n = formula_cycle_length(formula),
                          .growth = complex_make(z.re, z.im, 0)};
    trace_set_z(&trace, parts_make(z.re, z.im, 0));
    trace_step(&trace, formula);
    struct point image = direction_of(trace.growth);
    if (root->is_mirrored)
        image.im = -image.im;
    return point_multiply(direction_of(root->trace.growth), image);
}

struct attitude {
    struct point spike; /* along which A f(k) opposes k, as z^2 does a negative c */
    struct point keel;  /* the mean of A f: folds send z towards a ship's keel */
};

static struct attitude attitude_of(const struct formula *formula, const struct root *root)
{
    const struct point real_axis = direction_of(root->trace.growth);
    struct attitude attitude = {0};
    double least = HUGE_VAL;
    for (int i = 0; i < DIRECTIONS; i++) {
        const struct point k =
            view_matrix(&(struct view){.rotation = i * 360.0 / DIRECTIONS}).right;
        const struct point image = after_period(formula, root, k);
        const double agreement = dot(k, image) + TIE_BREAK * dot(k, real_axis);
        if (agreement < least) {
            least = agreement;
            attitude.spike = k;
        }
        attitude.keel.re += image.re / DIRECTIONS;
        attitude.keel.im += image.im / DIRECTIONS;
    }
    return attitude;
}

void turn_upright(struct view *view, const struct formula *formula, const struct root *root)
{
    const struct attitude attitude = attitude_of(formula, root);
    const bool has_keel = point_abs(attitude.keel) > LEAST_KEEL;
    const struct point k = has_keel ? attitude.keel : attitude.spike;
    turn_to_point(view, floatexp_matrix_solve(root->trace.derivative, complex_make(k.re, k.im, 0)),
                  has_keel ? -90 : 180);
}
