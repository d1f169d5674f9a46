#include "find/compose.h"

#include "find.h"
#include "find/place.h"

/* Round a subject that has no outline, in heights. */
static const double SURROUNDINGS = 0.35;

static double random_sign(struct random *random)
{
    return random_whole(random, 0, 1) ? 1 : -1;
}

static void magnify(struct random *random, struct view *view, double least, double most)
{
    view->zoom = floatexp_scale(view->zoom, random_real(random, least, most));
}

/* Near one of the points that divide the picture into thirds, in heights from its centre. */
static struct point random_third(struct random *random)
{
    struct point at = point_at(random_sign(random), 0);
    at.im = random_sign(random);
    at.re *= random_real(random, 0.25, 0.4);
    at.im *= random_real(random, 0.04, 0.17);
    return at;
}

/* Shows what is at `subject` in the plane at that place in the picture. */
static struct composition show_at(const struct view *view, struct floatexp_complex subject,
                                  struct point at)
{
    const struct floatexp_complex pixels =
        complex_make(at.re * view->height, at.im * view->height, 0);
    return (struct composition){
        .offset = complex_subtract(subject, floatexp_matrix_apply(pixel_map(view), pixels)),
        .reach = point_at(fabs(at.re) + SURROUNDINGS, fabs(at.im) + SURROUNDINGS)};
}

/* One that lies aside is smaller, and goes towards a third as far as there is room. */
static struct composition whole_pattern(struct random *random, const struct pattern *pattern,
                                        bool lies_aside, struct view *view)
{
    const double margin = 1.15; /* the points are the spirals' centres, and not their rims */
    pattern_frame(pattern, random_whole(random, 0, 2) == 0, view);
    magnify(random, view, lies_aside ? 0.58 : 0.78, lies_aside ? 0.7 : 0.87);
    struct point reach = pattern_reach(pattern, view), at = point_at(0, 0);
    reach = point_at(margin * reach.re, margin * reach.im);
    if (lies_aside) {
        at = random_third(random);
        at.re = copysign(fmin(fabs(at.re), 0.5 * view->width / view->height - reach.re), at.re);
        at.im = copysign(fmin(fabs(at.im), 0.5 - reach.im) / 2, at.im);
    }
    struct composition composition = show_at(view, complex_make(0, 0, 0), at);
    composition.reach = point_at(fabs(at.re) + reach.re, fabs(at.im) + reach.im);
    return composition;
}

/* That point of the pattern is shown at `at`, and the rest leads from there across the picture. */
static struct composition part_of_pattern(struct random *random, struct floatexp_complex point,
                                          struct point at, struct view *view)
{
    const double slope = random_real(random, 5, 25) * (at.re * at.im > 0 ? 1 : -1);
    turn_to_point(view, point, (at.re > 0 ? 0 : 180) + slope);
    return show_at(view, point, at);
}

static struct composition end_of_pattern(struct random *random, const struct pattern *pattern,
                                         struct view *view)
{
    view->zoom = floatexp_divide(floatexp_make(1, 0), pattern_radius(pattern));
    magnify(random, view, 4.5, 7); /* from 1.1 to 1.75 heights to its centre */
    struct point at = random_third(random);
    at.re += copysign(0.25, at.re);
    struct composition composition = part_of_pattern(random, pattern_tip(pattern), at, view);
    composition.reach = point_at(0.5 * view->width / view->height, 0.5);
    return composition;
}

/* In a morphed pattern, the first is what was the centre before. */
static struct composition spiral_of_pattern(struct random *random, const struct pattern *pattern,
                                            struct view *view)
{
    view->zoom = floatexp_divide(floatexp_make(1, 0), complex_abs(pattern->points[0]));
    magnify(random, view, 3.5, 8);
    return part_of_pattern(random, pattern->points[0], random_third(random), view);
}

/* Centred, since its symmetry is what holds such a picture together. */
static struct composition heart_of_pattern(struct random *random, const struct pattern *pattern,
                                           struct view *view)
{
    pattern_frame(pattern, false, view);
    magnify(random, view, 1.8, 3.2);
    return show_at(view, complex_make(0, 0, 0), point_at(0, 0));
}

struct composition compose_pattern(struct random *random, const struct pattern *pattern,
                                   struct view *view)
{
    if (pattern->is_curly && random_whole(random, 0, 1) == 0)
        return spiral_of_pattern(random, pattern, view);
    const int64_t kind = random_whole(random, 0, 9);
    if (kind < 6)
        return whole_pattern(random, pattern, kind >= 4, view);
    return kind < 8 ? end_of_pattern(random, pattern, view)
                    : heart_of_pattern(random, pattern, view);
}

struct composition compose_spiral(struct random *random, struct view *view)
{
    const struct point at = random_whole(random, 0, 3) > 0 ? random_third(random) : point_at(0, 0);
    return show_at(view, complex_make(0, 0, 0), at);
}

struct composition compose_minibrot(struct random *random, const struct formula *formula,
                                    struct view *view)
{
    const bool is_ship = formula_has_creases(formula); /* whose masts need room above */
    magnify(random, view, is_ship ? 0.75 : 0.9, is_ship ? 1.05 : 1.4);
    const struct point at = point_at(random_real(random, -0.15, 0.4), is_ship ? -0.17 : 0);
    struct composition composition = show_at(view, complex_make(0, 0, 0), at);
    composition.reach = point_at(fabs(at.re) + 0.6, 0.5);
    composition.is_upright = is_ship;
    return composition;
}

void composition_suit(const struct composition *composition, const struct view *picture,
                      bool keeps_rotation, struct view *view)
{
    const bool is_tall = picture->width < picture->height;
    double turn = is_tall && !composition->is_upright ? 90 : 0;
    if (keeps_rotation)
        turn = picture->rotation - view->rotation;
    const struct point axis = view_matrix(&(struct view){.rotation = turn}).right;
    const struct point reach = composition->reach;
    const double across = fabs(axis.re) * reach.re + fabs(axis.im) * reach.im;
    const double upward = fabs(axis.im) * reach.re + fabs(axis.re) * reach.im;
    const double share = 0.5 * fmin(picture->width / (across * picture->height), 1 / upward);
    view->zoom = floatexp_scale(view->zoom, fmin(share, 1));
    move_turn(view, keeps_rotation ? picture->rotation : round_angle(view->rotation + turn));
}
