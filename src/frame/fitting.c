/* Gives a frame's scene its fitted colours, for one view or for a whole zoom. The colormap is
 * always made from the fit's text, so a recipe gives the very same one. */
#include <stdlib.h>

#include "frame/survey.h"

/* On the way to a view. More would add little, and each takes a plan of its own. */
enum { MOST_VIEWS = 1000 };

static bool needs_fit(const struct frame *frame)
{
    return is_color(frame->content) && colormap_needs_fit(&frame->scene.look);
}

static void store_fit(struct scene *scene, const struct color_fit *fit, uint32_t opening)
{
    char *text = color_fit_text(fit);
    const struct stored_fit stored = {
        .text = text, .place = scene_place_stamp(scene), .opening = opening};
    scene_set_fit(scene, stored);
    free(text);
}

void frame_scale_look(struct frame *frame)
{
    frame->colormap.image_height = frame->scene.view.height;
    frame->lighting = lighting_for(&frame->scene.look, frame->scene.view.height);
}

static bool make_colormap(struct frame *frame, struct error *error)
{
    const struct scene *scene = &frame->scene;
    const struct smoothing smoothing = smoothing_for(scene->bailout, &scene->formula);
    colormap_free(&frame->colormap);
    if (!colormap_init(&frame->colormap, &scene->look, smoothing, scene->fit.text, error))
        return false;
    frame_scale_look(frame);
    return true;
}

static bool take_survey(struct frame *frame, const struct surveyor *surveyor, struct error *error)
{
    frame->extras.survey = allocate_zeroed(sizeof *frame->extras.survey);
    if (frame->file)
        return survey_file(frame->file, frame->extras.survey, error);
    return survey_view(surveyor, &frame->scene, frame->extras.survey, error);
}

bool frame_settle_colors(struct frame *frame, const struct surveyor *surveyor, struct error *error)
{
    const bool lacks_fit = needs_fit(frame) && !scene_has_fit(&frame->scene);
    if (!needs_fit(frame))
        scene_drop_fit(&frame->scene, scene_place_stamp(&frame->scene));
    /* A file of samples keeps a survey for whatever look it is given later. */
    const bool keeps_survey = has_samples(frame->content) && !surveyor->omits_extras;
    if ((lacks_fit || keeps_survey) && !take_survey(frame, surveyor, error))
        return false;
    if (lacks_fit) {
        struct color_fit fit = fit_to_survey(surveyor, &frame->scene, frame->extras.survey);
        store_fit(&frame->scene, &fit, 0);
        color_fit_free(&fit);
    }
    return make_colormap(frame, error);
}

/* ---- The views on the way to a video's deepest. */

static bool lacks_zoom_colors(const struct frame *frame, struct floatexp widest)
{
    return needs_fit(frame) && !fit_covers_zoom(&frame->scene.fit, widest);
}

static int64_t doublings_from(struct floatexp widest, const struct scene *deepest)
{
    return floatexp_divide(deepest->view.zoom, widest).exponent + 1;
}

size_t zoom_survey_count(const struct frame *frame, struct floatexp widest, size_t most_views)
{
    const int64_t doublings = doublings_from(widest, &frame->scene);
    const bool is_automatic = coloring_to_fit(&frame->scene.look) == COLORING_AUTO;
    if (!lacks_zoom_colors(frame, widest) || !is_automatic || doublings <= 0)
        return 0;
    return smaller(smaller(larger(most_views, 1), MOST_VIEWS), (size_t)doublings);
}

/* The fits of evenly spaced views, the widest first. */
struct views {
    struct color_fit *fits;
    size_t count;
    int64_t doublings; /* that they span */
};

/* The deepest comes first, so that they all share its reference orbit. */
static bool survey_the_way(const struct scene *deepest, const struct surveyor *surveyor,
                           struct views views, struct error *error)
{
    struct surveyor quiet = *surveyor;
    const struct control silenced = control_silenced(surveyor->control);
    quiet.control = &silenced;
    struct scene scene = *deepest;
    for (size_t i = 0; i < views.count; i++) {
        control_report(surveyor->control, "surveying", (double)i / (double)views.count);
        scene.view.zoom.exponent =
            deepest->view.zoom.exponent - views.doublings * (int64_t)(i + 1) / (int64_t)views.count;
        if (!survey_colors(&quiet, &scene, &views.fits[views.count - 1 - i], error))
            return false;
    }
    return true;
}

/* A view that is all but inside the set has no colours to keep. The deepest one on the way that
 * does show something then takes its place. */
static bool join_views(struct color_fit *fit, struct views views, struct error *error)
{
    size_t seen = views.count;
    while (seen > 0 && views.fits[seen - 1].ripples.length == 0)
        seen--;
    const bool is_replaced = fit->ripples.length == 0 && seen > 0;
    if (is_replaced) {
        color_fit_free(fit);
        char *text = color_fit_text(&views.fits[seen - 1]);
        const bool ok = color_fit_parse(fit, text, error);
        free(text);
        if (!ok)
            return false;
    }
    for (size_t i = 0; i < views.count; i++)
        color_fit_set_density(&views.fits[i], fit->density);
    const double apart = (double)views.doublings / (double)views.count;
    color_fit_add_zoom_knots(fit, views.fits, is_replaced ? seen : views.count, apart);
    return true;
}

static bool fit_zoom_knots(struct color_fit *fit, const struct scene *deepest,
                           const struct surveyor *surveyor, struct views views, struct error *error)
{
    views.fits = allocate_zeroed(views.count * sizeof *views.fits);
    bool ok = survey_the_way(deepest, surveyor, views, error);
    if (ok)
        ok = join_views(fit, views, error);
    for (size_t i = 0; i < views.count; i++)
        color_fit_free(&views.fits[i]);
    free(views.fits);
    return ok;
}

bool frame_color_zoom(struct frame *frame, const struct surveyor *surveyor, struct floatexp widest,
                      size_t most_views, struct error *error)
{
    if (!lacks_zoom_colors(frame, widest))
        return true;
    struct scene *scene = &frame->scene;
    const struct views views = {.count = zoom_survey_count(frame, widest, most_views),
                                .doublings = doublings_from(widest, scene)};
    struct color_fit fit;
    bool ok = color_fit_parse(&fit, scene->fit.text, error);
    if (ok && views.count > 0)
        ok = fit_zoom_knots(&fit, scene, surveyor, views, error);
    else if (coloring_to_fit(&scene->look) != COLORING_AUTO)
        color_fit_add_zoom_ramp(&fit, (double)scene->view.zoom.exponent);
    if (ok)
        store_fit(scene, &fit, zoom_stamp(widest));
    color_fit_free(&fit);
    return ok ? make_colormap(frame, error) : false;
}
