#include "scene.h"

#include <stdlib.h>
#include <string.h>

/* Each setter copies before it frees, so its argument may be the scene's own value. */

/* Makes *to_re and *to_im copies that borrow from *owned. */
static void keep_digits(char **owned, struct decimal *to_re, struct decimal *to_im,
                        struct decimal re, struct decimal im)
{
    char *digits = allocate_zeroed(re.length + 1 + im.length + 1);
    re.text = memcpy(digits, re.text, re.length);
    im.text = memcpy(digits + re.length + 1, im.text, im.length);
    free(*owned);
    *owned = digits;
    *to_re = re;
    *to_im = im;
}

void scene_set_centre(struct scene *scene, const struct decimal *re, const struct decimal *im)
{
    keep_digits(&scene->owned.centre, &scene->view.centre_re, &scene->view.centre_im, *re, *im);
}

void scene_set_julia(struct scene *scene, const struct decimal *re, const struct decimal *im)
{
    keep_digits(&scene->owned.julia, &scene->formula.julia_re, &scene->formula.julia_im, *re, *im);
}

void scene_set_cycle(struct scene *scene, const struct cycle *cycle)
{
    struct cycle *copy = cycle ? copy_bytes(cycle, sizeof *cycle) : NULL;
    free(scene->owned.cycle);
    scene->formula.cycle = scene->owned.cycle = copy;
}

void scene_set_zoom(struct scene *scene, struct floatexp zoom, const char *text)
{
    keep_text(&scene->owned.zoom, &scene->view.zoom_text, text);
    scene->view.zoom = zoom;
}

void scene_set_palette(struct scene *scene, const struct palette *palette)
{
    hex_color *stops = copy_bytes(palette->stops, palette->length * sizeof *stops);
    const size_t positions_size = (palette->length + palette->is_ring) * sizeof(double);
    double *positions = palette->positions ? copy_bytes(palette->positions, positions_size) : NULL;
    free(scene->owned.positions);
    scene->owned.positions = positions;
    free(scene->owned.stops);
    scene->owned.stops = stops;
    scene->look.palette = *palette;
    scene->look.palette.stops = stops;
    scene->look.palette.positions = positions;
}

void scene_set_fit(struct scene *scene, struct stored_fit fit)
{
    keep_text(&scene->owned.fit, &fit.text, fit.text);
    scene->fit = fit;
}

/* A Julia set's measured home is a disc that holds it, whatever its c. */
double scene_home_width(const struct scene *scene)
{
    if (!starts_at_pixel(&scene->formula))
        return HOME_WIDTH;
    const struct home disc = formula_measured_home(&scene->formula);
    struct decimal disc_zoom;
    decimal_parse(disc.zoom, &disc_zoom);
    return floatexp_to_double(scene->view.zoom) / disc_zoom.value;
}

/* The subject is taken as an ellipse. */
void scene_suit_tall_picture(struct scene *scene, double subject_width)
{
    const struct view *view = &scene->view;
    if (view->width >= view->height)
        return;
    const struct point turn = view_matrix(&(struct view){.rotation = view->rotation}).right;
    const double across = point_abs(point_at(subject_width * turn.re, turn.im));
    const double upward = point_abs(point_at(turn.re, subject_width * turn.im));
    const double share = fmin(view->width / (across * view->height), 1 / upward);
    char text[DECIMAL_TEXT_SIZE];
    struct decimal zoom;
    decimal_print(floatexp_scale(view->zoom, share), 3, text);
    decimal_parse(text, &zoom);
    scene_set_zoom(scene, decimal_to_floatexp(&zoom), text);
}

/* A stretch suited only the place that is left. */
static void change_plane(struct scene *scene, bool is_julia)
{
    scene->formula.is_julia = is_julia;
    scene->view.stretch = 1;
    scene->view.stretch_angle = 0;
    scene_forget_chosen_limit(scene);
    const struct home home = formula_measured_home(&scene->formula);
    struct decimal zoom;
    decimal_parse(home.zoom, &zoom);
    scene_set_zoom(scene, decimal_to_floatexp(&zoom), home.zoom);
    scene_suit_tall_picture(scene, scene_home_width(scene));
}

void scene_enter_julia_set(struct scene *scene)
{
    struct decimal zero;
    decimal_parse("0", &zero);
    scene_set_julia(scene, &scene->view.centre_re, &scene->view.centre_im);
    scene_set_centre(scene, &zero, &zero);
    change_plane(scene, true);
}

void scene_leave_julia_set(struct scene *scene)
{
    scene_set_centre(scene, &scene->formula.julia_re, &scene->formula.julia_im);
    change_plane(scene, false);
}

void scene_drop_fit(struct scene *scene, uint32_t place)
{
    scene_set_fit(scene, (struct stored_fit){.place = place});
}

struct scene scene_copy(const struct scene *from)
{
    struct scene copy = *from;
    copy.owned = (struct scene_memory){0};
    scene_set_centre(&copy, &from->view.centre_re, &from->view.centre_im);
    scene_set_julia(&copy, &from->formula.julia_re, &from->formula.julia_im);
    scene_set_cycle(&copy, from->formula.cycle);
    scene_set_zoom(&copy, from->view.zoom, from->view.zoom_text);
    scene_set_fit(&copy, from->fit);
    scene_set_palette(&copy, &from->look.palette);
    return copy;
}

void scene_assign(struct scene *to, const struct scene *from)
{
    const struct scene copy = scene_copy(from);
    scene_free(to);
    *to = copy;
}

void scene_free(struct scene *scene)
{
    free(scene->owned.centre);
    free(scene->owned.julia);
    free(scene->owned.cycle);
    free(scene->owned.zoom);
    free(scene->owned.fit);
    free(scene->owned.stops);
    free(scene->owned.positions);
    *scene = (struct scene){0};
}
