/* Search a view, choose the view that shows what was found, and polish the point for that one. */
#include "find.h"

#include "find/place.h"
#include "find/search.h"

/* A minibrot's size is only an estimate, and more digits would be noise. */
enum { FOUND_ZOOM_DIGITS = 6 };

/* The centre of a search near a point has so many more places than the zoom has digits. That is as
 * many as the point's offset, a double, can fill. */
enum { SEARCH_PLACES = 20 };

static struct search_request search_of_whole_view(const struct scene *scene,
                                                  struct search_effort effort)
{
    const double width = scene->view.width, height = scene->view.height;
    return (struct search_request){.view = scene->view,
                                   .formula = &scene->formula,
                                   .wants_nucleus = true,
                                   .half_width = width / 2,
                                   .half_height = height / 2,
                                   .radius = width + height,
                                   .effort = effort};
}

/* The search's view then borrows the digits of `centre`. */
static void narrow_search(struct search_request *search, const struct find_request *near,
                          struct decimal_point *centre)
{
    struct view *view = &search->view;
    const int64_t places = decimal_order(view->zoom) + SEARCH_PLACES;
    decimal_point_sum(centre, &view->centre_re, &view->centre_im,
                      offset_of_position(view, near->x, near->y), places > 0 ? places : 0);
    view->centre_re = centre->re;
    view->centre_im = centre->im;
    search->half_width = search->half_height = search->radius = near->radius;
}

/* One period takes z to L z^d + D c, which is u^d + c / size for u = L^(1/(d-1)) z. A skewed D
 * counts by its effect on areas. */
static struct floatexp minibrot_size(const struct formula *formula, const struct trace *trace)
{
    const struct floatexp_matrix by_c = trace->derivative;
    const struct floatexp mean_gain =
        floatexp_make(sqrt(fabs(matrix_determinant(by_c.matrix))), by_c.exponent);
    return floatexp_divide(floatexp_make(1, 0),
                           floatexp_multiply(nucleus_magnification(formula, trace), mean_gain));
}

/* A minibrot lies within twice its size of its nucleus, however it is turned. */
static struct floatexp framing_zoom(const struct view *view, struct floatexp size)
{
    const double narrowness = view->width < view->height ? (double)view->width / view->height : 1;
    return floatexp_divide(floatexp_make(narrowness, 0), size);
}

/* What lies r from a nucleus comes back d times over at size * (r / size)^(1/d). The pattern is the
 * area that was searched, as seen from the nucleus. */
static struct floatexp doubling_zoom(const struct search_request *search, const struct root *root,
                                     struct floatexp size, int power)
{
    const struct floatexp half_side =
        floatexp_scale(view_spacing(&search->view), fmin(search->half_width, search->half_height));
    const struct floatexp reach = floatexp_add(half_side, complex_abs(root->offset));
    const struct floatexp ratio = floatexp_root(floatexp_divide(reach, size), power);
    if (ratio.exponent < 1)
        return framing_zoom(&search->view, size);
    return framing_zoom(&search->view, floatexp_scale(floatexp_multiply(size, ratio), 0.5));
}

/* How many times longer the matrix makes a circle than one of the same area. */
static double skew_of(struct matrix matrix)
{
    return matrix_norm(matrix) / sqrt(fabs(matrix_determinant(matrix)));
}

/* A period's derivative by z does not distort, so all the skew is in the one by c. The view must be
 * longest in the direction that this shortens most: the lesser eigenvector of its Gram matrix. */
void undo_skew_exactly(struct view *view, struct matrix derivative)
{
    const struct point right = derivative.right, up = derivative.up;
    const double twice_axis =
        atan2(-2 * (right.re * up.re + right.im * up.im),
              up.re * up.re + up.im * up.im - right.re * right.re - right.im * right.im);
    view->stretch = skew_of(derivative);
    view->stretch_angle = remainder(twice_axis * (90 / M_PI) - view->rotation, 180);
}

static void undo_skew(struct view *view, struct matrix derivative)
{
    undo_skew_exactly(view, derivative);
    const double skew = view->stretch;
    /* The stretch is kept to a thousandth. So is the shear that an error in the angle makes, which
     * goes by the square of the skew. */
    const double parts = exp10((double)(2 * decimal_order(floatexp_make(skew, 0)) + 3));
    const bool is_skewed = skew >= 1.005; /* less is under 3 pixels at the edge of 1080 rows */
    view->stretch = is_skewed ? round(fmin(skew, MAX_STRETCH) * 1000) / 1000 : 1;
    view->stretch_angle = is_skewed ? round(view->stretch_angle * parts) / parts : 0;
}

static bool go_to_root(struct scene *scene, const struct search_request *search,
                       const struct locate_request *request, const struct root *root,
                       const struct control *control, struct found *found, struct error *error)
{
    struct view view = scene->view;
    const enum find_target target = request->find.target;
    const struct matrix derivative = root->trace.derivative.matrix;
    if (target == FIND_SPIRAL)
        view.zoom = request->spiral_zoom;
    else
        found->size = minibrot_size(&scene->formula, &root->trace);
    if (!request->find.keeps_stretch && !formula_is_conformal(&scene->formula))
        undo_skew(&view, derivative);
    if (target == FIND_MINIBROT && !request->find.keeps_rotation)
        turn_upright(&view, &scene->formula, root);
    if (target == FIND_MINIBROT)
        view.zoom = framing_zoom(
            &view,
            floatexp_scale(found->size, skew_of(matrix_multiply(derivative, view_matrix(&view)))));
    if (target == FIND_JULIA)
        view.zoom = doubling_zoom(search, root, found->size, formula_degree(&scene->formula, 0));

    const struct floatexp scale =
        floatexp_divide(floatexp_make(1 / view_distortion(&view), 0), view.zoom);
    struct decimal_point point = {0};
    bool ok = polish_root(search, root, scale, control, &point, found, error);
    view.centre_re = point.re;
    view.centre_im = point.im;
    if (ok)
        ok = place_set(scene, &view, complex_make(0, 0, 0),
                       target == FIND_SPIRAL ? TYPED_ZOOM_DIGITS : FOUND_ZOOM_DIGITS, error);
    decimal_point_free(&point);
    return ok;
}

bool locate_is_possible(struct error *error)
{
    if (precise_library())
        return true;
    return REFUSE(error, "this build lacks GMP and MPFR; install libmpfr-dev (apt) or mpfr-devel "
                         "(dnf), as `make deps` does, and build again");
}

bool locate(struct scene *scene, const struct locate_request *request,
            const struct control *control, struct found *found, struct root *root,
            struct error *error)
{
    const struct find_request *find = &request->find;
    *found = (struct found){.target = find->target, .size = floatexp_make(0, 0)};
    *root = (struct root){0};
    struct search_request search = search_of_whole_view(scene, request->effort);
    search.wants_nucleus = find->target != FIND_SPIRAL;
    struct decimal_point centre = {0};
    if (find->radius > 0)
        narrow_search(&search, find, &centre);
    bool ok = search_view(&search, control, root, error);
    found->bit_steps = root->bit_steps;
    if (ok && root->equation.end == 0)
        ok = FAIL(error, "found no %s in this view; try where the set's edge is in sight",
                  find->target == FIND_SPIRAL ? "spiral" : "minibrot");
    if (ok)
        ok = go_to_root(scene, &search, request, root, control, found, error);
    decimal_point_free(&centre);
    return ok;
}

/* A reference orbit of 2^25 steps takes seconds, and a higher limit asks for more. The steps allow
 * one such orbit and one pass of Newton's method, and the trials four for each cell of the finest
 * grid. */
static struct search_effort full_effort(const struct scene *scene)
{
    const int64_t longest = scene->iterations > 1 << 25 ? scene->iterations : 1 << 25;
    return (struct search_effort){
        .longest_orbit = longest, .trials = 1 << 14, .steps = 2 * (uint64_t)longest};
}

bool find_place(struct scene *scene, const struct find_request *request,
                const struct control *control, struct found *found, struct error *error)
{
    struct locate_request widening = {
        .find = *request, .spiral_zoom = scene->view.zoom, .effort = full_effort(scene)};
    widening.find.keeps_stretch |= request->target == FIND_SPIRAL;
    struct root root;
    if (starts_at_pixel(&scene->formula) && request->target != FIND_SPIRAL)
        return FAIL(error, "a Julia set has no minibrots, though it has spirals");
    if (!locate_is_possible(error))
        return false;
    double *radius = &widening.find.radius;
    for (;; *radius *= 2) {
        if (*radius >= scene->view.height / 2.0)
            *radius = 0;
        if (locate(scene, &widening, control, found, &root, error))
            return true;
        if (error->kind != ERROR_RUNTIME || *radius == 0)
            return false;
    }
}

bool find_stretch(struct scene *scene, const struct control *control, struct error *error)
{
    /* The search widens by 2, 4, 16, 256... times, until it takes in the whole set. */
    const struct floatexp whole_set = floatexp_make(0.5, 0);
    struct search_request search = search_of_whole_view(scene, full_effort(scene));
    struct view *view = &search.view;
    view->stretch = 1;
    view->stretch_angle = 0;
    const bool has_skew =
        !formula_is_conformal(&scene->formula) && !starts_at_pixel(&scene->formula);
    if (has_skew && !locate_is_possible(error))
        return false;
    for (int64_t octaves = 1; has_skew; octaves *= 2) {
        struct root root;
        if (!search_view(&search, control, &root, error))
            return false;
        if (root.equation.end > 0)
            undo_skew(view, root.trace.derivative.matrix);
        if (root.equation.end > 0 || floatexp_is_less(view->zoom, whole_set))
            break;
        view->zoom.exponent -= octaves;
        if (view->zoom.exponent < whole_set.exponent)
            view->zoom.exponent = whole_set.exponent - 1;
    }
    scene->view.stretch = view->stretch;
    scene->view.stretch_angle = view->stretch_angle;
    scene_forget_chosen_limit(scene);
    return true;
}
