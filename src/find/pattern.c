#include "find/pattern.h"

#include "find/place.h"

/* Of the fixed point. Each step magnifies the spiral there by this, so with more it is only a fork.
 */
static const double MOST_CURLY_MULTIPLIER = 1.2;

/* The root whose real part is not negative. */
static struct floatexp_complex square_root(struct floatexp_complex a)
{
    if (a.exponent == ZERO_EXPONENT)
        return a;
    const int64_t odd = a.exponent & 1;
    const double re = a.re * (double)(1 + odd), im = a.im * (double)(1 + odd);
    const double length = sqrt(re * re + im * im);
    return complex_make(sqrt(fmax(length + re, 0) / 2),
                        copysign(sqrt(fmax(length - re, 0) / 2), im), (a.exponent - odd) / 2);
}

/* The main spirals are at the fixed point (1 - sqrt(1 - 4k)) / 2 and at its negative. Each point's
 * two preimages are smaller spirals. */
void pattern_of_julia_set(struct pattern *pattern, struct floatexp_complex k,
                          struct floatexp_complex unit)
{
    struct floatexp_complex *points = pattern->points;
    const struct floatexp_complex half = complex_make(0.5, 0, 0),
                                  quarter = complex_make(0.25, 0, 0);
    points[0] = complex_subtract(half, square_root(complex_subtract(quarter, k)));
    points[1] = complex_negate(points[0]);
    pattern->is_curly = 2 * floatexp_to_double(complex_abs(points[0])) < MOST_CURLY_MULTIPLIER;
    for (size_t i = 2; i < PATTERN_POINTS; i += 2) {
        points[i] = square_root(complex_subtract(points[i / 2], k));
        points[i + 1] = complex_negate(points[i]);
    }
    for (size_t i = 0; i < PATTERN_POINTS; i++)
        points[i] = complex_multiply(points[i], unit);
}

/* After a period, an offset x from the nucleus acts as x^2 / size did before. The pattern's old
 * centre becomes two of its new spirals, and the least of the others are dropped. */
void pattern_double(struct pattern *pattern, struct floatexp_complex nucleus,
                    struct floatexp_complex size)
{
    struct floatexp_complex *points = pattern->points;
    for (size_t i = PATTERN_POINTS / 2; i-- > 0;) {
        const struct floatexp_complex old = i > 0 ? points[i - 1] : complex_make(0, 0, 0);
        points[2 * i] = square_root(complex_multiply(complex_subtract(old, nucleus), size));
        points[2 * i + 1] = complex_negate(points[2 * i]);
    }
}

struct floatexp_complex pattern_tip(const struct pattern *pattern)
{
    struct floatexp_complex tip = pattern->points[0];
    for (size_t i = 1; i < PATTERN_POINTS; i++)
        if (floatexp_is_less(complex_abs(tip), complex_abs(pattern->points[i])))
            tip = pattern->points[i];
    return tip;
}

struct floatexp pattern_radius(const struct pattern *pattern)
{
    return complex_abs(pattern_tip(pattern));
}

struct point pattern_reach(const struct pattern *pattern, const struct view *view)
{
    const struct floatexp_matrix to_plane = pixel_map(view);
    struct point reach = point_at(0, 0);
    for (size_t i = 0; i < PATTERN_POINTS; i += 2) {
        const struct floatexp_complex pixel = floatexp_matrix_solve(to_plane, pattern->points[i]);
        const double scale = power_of_two(pixel.exponent) / view->height;
        reach = point_at(fmax(reach.re, fabs(pixel.re) * scale),
                         fmax(reach.im, fabs(pixel.im) * scale));
    }
    return reach;
}

double pattern_breadth(const struct pattern *pattern)
{
    const struct floatexp_complex per_tip = complex_inverse(pattern_tip(pattern));
    double breadth = 0;
    for (size_t i = 0; i < PATTERN_POINTS; i++) {
        const struct floatexp_complex point = complex_multiply(pattern->points[i], per_tip);
        breadth = fmax(breadth, point.im * power_of_two(point.exponent));
    }
    return breadth;
}

/* The farthest point, as a share of the way to the image's edge. */
static double reach_in(const struct pattern *pattern, const struct view *view)
{
    const struct point reach = pattern_reach(pattern, view);
    return 2 * fmax(reach.re * view->height / view->width, reach.im);
}

void pattern_frame(const struct pattern *pattern, bool lies_level, struct view *view)
{
    struct view trial = *view;
    trial.width *= lies_level ? 10 : 1; /* so wide that only the height counts */
    trial.zoom = floatexp_divide(floatexp_make(1, 0), pattern_radius(pattern));
    double least_reach = HUGE_VAL;
    /* A half turn leaves the pattern as it was, and finer steps would gain a few hundredths at
     * most. */
    for (int degrees = -90; degrees < 90; degrees += 3) {
        trial.rotation = degrees;
        const double reach = reach_in(pattern, &trial);
        if (reach < least_reach) {
            least_reach = reach;
            view->rotation = degrees;
        }
    }
    view->zoom = trial.zoom;
    view->zoom = floatexp_scale(trial.zoom, 1 / reach_in(pattern, view));
}
