#include "find/place.h"

#include "find.h"

/* The height spans 4 / zoom, so even in a million rows this many more places than the zoom has
 * digits come to a thousandth of a pixel. They do not depend on the size, which may yet change. */
enum { SPARE_PLACES = 9 };

struct floatexp_matrix pixel_map(const struct view *view)
{
    const struct plane_map map =
        view_offsets_map(view, point_at(0, 0), view_spacing(view).exponent);
    return floatexp_matrix_make(map.axes, map.exponent);
}

struct floatexp_complex offset_of_position(const struct view *view, double x, double y)
{
    return floatexp_matrix_apply(pixel_map(view),
                                 complex_make(x - view->width / 2.0, view->height / 2.0 - y, 0));
}

/* The zoom becomes exactly what its text says, as it will be when the recipe is read. */
static bool round_zoom(struct floatexp *zoom, int digits, char text[DECIMAL_TEXT_SIZE],
                       struct error *error)
{
    struct decimal number;
    decimal_print(*zoom, digits, text);
    decimal_scan(text, &number);
    *zoom = decimal_to_floatexp(&number);
    if (!zoom_is_allowed(&number))
        return REFUSE(error, "the zoom would be %s; 1e-40 to 1e1000000 are accepted", text);
    return true;
}

bool place_set(struct scene *scene, const struct view *view, struct floatexp_complex offset,
               int zoom_digits, struct error *error)
{
    struct floatexp zoom = view->zoom;
    char text[DECIMAL_TEXT_SIZE];
    if (!round_zoom(&zoom, zoom_digits, text, error))
        return false;
    const int64_t places =
        decimal_order(floatexp_scale(zoom, view_distortion(view))) + SPARE_PLACES;
    struct decimal_point centre = {0};
    decimal_point_sum(&centre, &view->centre_re, &view->centre_im, offset, places > 0 ? places : 0);
    struct scene moved = *scene;
    moved.view.centre_re = centre.re;
    moved.view.centre_im = centre.im;
    moved.view.zoom = zoom;
    moved.view.zoom_text = text;
    moved.view.rotation = view->rotation;
    moved.view.stretch = view->stretch;
    moved.view.stretch_angle = view->stretch_angle;
    scene_forget_chosen_limit(&moved);
    bool ok = true;
    if (max_norm(centre.re.value, centre.im.value) > FARTHEST_CENTRE)
        ok = REFUSE(error, "the centre would lie beyond 1e50");
    else
        scene_assign(scene, &moved);
    decimal_point_free(&centre);
    return ok;
}

bool move_to(struct scene *scene, double x, double y, struct floatexp zoom_factor,
             struct error *error)
{
    struct view view = scene->view;
    const struct floatexp_complex offset = offset_of_position(&view, x, y);
    view.zoom = floatexp_multiply(view.zoom, zoom_factor);
    return place_set(scene, &view, offset, TYPED_ZOOM_DIGITS, error);
}

void move_turn(struct view *view, double rotation)
{
    if (view_distortion(view) > 1)
        view->stretch_angle = remainder(view->stretch_angle + view->rotation - rotation, 180);
    view->rotation = rotation;
}

double round_angle(double degrees)
{
    return round(10 * remainder(degrees, 360)) / 10 + 0.0; /* the sum turns -0 into 0 */
}

void turn_to_point(struct view *view, struct floatexp_complex offset, double degrees)
{
    const struct floatexp_complex pixels = floatexp_matrix_solve(pixel_map(view), offset);
    const double turn = atan2(pixels.im, pixels.re) * (180 / M_PI) - degrees;
    move_turn(view, round_angle(view->rotation + (view->flip ? -turn : turn)));
}

bool move_zoom(struct scene *scene, struct floatexp zoom_factor, struct error *error)
{
    struct floatexp zoom = floatexp_multiply(scene->view.zoom, zoom_factor);
    char text[DECIMAL_TEXT_SIZE];
    if (!round_zoom(&zoom, TYPED_ZOOM_DIGITS, text, error))
        return false;
    scene_set_zoom(scene, zoom, text);
    scene_forget_chosen_limit(scene);
    return true;
}
