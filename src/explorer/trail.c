#include "explorer/trail.h"

#include <stdlib.h>

/* The stop gets a copy of the scene. */
static void add_stop(struct trail *trail, struct stop stop)
{
    stop.scene = scene_copy(&stop.scene);
    trail->stops = reallocate(trail->stops, (trail->length + 1) * sizeof stop);
    trail->stops[trail->length++] = stop;
}

/* The same, for a stop at a new place, which the job's kernel and fractal may not reach. */
static bool add_place(struct trail *trail, struct stop stop, struct error *error)
{
    struct job job = *trail->job;
    job.scene = stop.scene;
    if (!job_check(&job, error))
        return false;
    if (trail->length > 0)
        scene_forget_chosen_limit(&stop.scene);
    trail->places++;
    stop.place = trail->places;
    add_stop(trail, stop);
    return true;
}

void trail_free(struct trail *trail)
{
    for (size_t i = 0; i < trail->length; i++)
        scene_free(&trail->stops[i].scene);
    free(trail->stops);
}

bool trail_move(struct trail *trail, struct placement placement, struct error *error)
{
    const struct stop *last = trail_end(trail);
    struct stop stop = {.period = last->period, .step = STEP_MOVE, .placement = placement};
    stop.scene = scene_copy(&last->scene);
    const struct floatexp factor = floatexp_make(1 / placement.size, 0);
    const double x = (0.5 + placement.x) * stop.scene.view.width;
    const double y = (0.5 + placement.y) * stop.scene.view.height;
    bool ok = placement.x == 0 && placement.y == 0 ? move_zoom(&stop.scene, factor, error)
                                                   : move_to(&stop.scene, x, y, factor, error);
    if (ok)
        ok = add_place(trail, stop, error);
    scene_free(&stop.scene);
    return ok;
}

bool trail_jump(struct trail *trail, const struct scene *scene, int64_t period, struct error *error)
{
    const struct stop stop = {
        .scene = *scene, .period = period, .step = STEP_JUMP, .placement = SAME_PLACEMENT};
    return add_place(trail, stop, error);
}

/* The last view of the fractal's own plane, or NULL if the trail began in a Julia set. */
static const struct stop *stop_before_julia_set(const struct trail *trail)
{
    for (size_t i = trail->length; i > 0; i--) {
        if (!starts_at_pixel(&trail->stops[i - 1].scene.formula))
            return &trail->stops[i - 1];
    }
    return NULL;
}

bool trail_switch_julia_set(struct trail *trail, struct error *error)
{
    assert(trail->stops);
    const struct scene *present = &trail_end(trail)->scene;
    const bool is_julia = starts_at_pixel(&present->formula);
    const struct stop *before = is_julia ? stop_before_julia_set(trail) : NULL;
    if (before) {
        struct scene scene = before->scene;
        scene.look = present->look;
        return trail_jump(trail, &scene, before->period, error);
    }
    struct scene scene = scene_copy(present);
    if (is_julia)
        scene_leave_julia_set(&scene);
    else
        scene_enter_julia_set(&scene);
    const bool ok = trail_jump(trail, &scene, 0, error);
    scene_free(&scene);
    return ok;
}

void trail_change_look(struct trail *trail, const struct look *look)
{
    struct stop stop = *trail_end(trail);
    stop.scene.look = *look;
    stop.step = STEP_RECOLOR;
    stop.placement = SAME_PLACEMENT;
    add_stop(trail, stop);
}

void trail_keep_fit(struct trail *trail, struct stored_fit fit)
{
    struct scene *scene = &trail->stops[trail->length - 1].scene;
    if (fit.text && fit.place == scene_place_stamp(scene))
        scene_set_fit(scene, fit);
}

void trail_undo(struct trail *trail)
{
    assert(trail->length > 1);
    trail->length--;
    scene_free(&trail->stops[trail->length].scene);
}
