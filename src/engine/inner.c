#include "engine/inner.h"

#include <string.h>

static bool plan_deep_inner(struct plan *inner, const struct view *view,
                            const struct control *control, struct error *error)
{
    /* A reference that takes whole periods as steps is too cheap to be worth keeping. */
    struct anchor_cache anchors = {0};
    inner->deep = deep_open(&anchors, view, &inner->facts.rule, control, error);
    anchor_cache_clear(&anchors);
    if (!inner->deep)
        return false;
    return inner_plan(inner, control, error);
}

/* The CPU moves the samples' points, and a device makes its own from the map. */
static void place_inner(struct plan *inner, const struct plan *outer,
                        const struct transform *transform)
{
    const struct matrix turn = matrix_of(transform->minibrot_exit.k_per_c);
    const struct view *view = &transform->view;
    struct plane_map map = outer->facts.map;
    inner->centre = point_at(view->centre_re.value, view->centre_im.value);
    if (view_is_deep(view)) {
        inner->anchor_point = point_at(0, 0);
        map.exponent = view_spacing(view).exponent;
    } else {
        inner->anchor_point = inner->centre;
        map.exponent = 0;
    }
    inner->from_samples = outer->is_inner ? matrix_multiply(turn, outer->from_samples) : turn;
    map.origin = place_point(inner->anchor_point, turn, map.origin.re, map.origin.im);
    map.axes = matrix_multiply(turn, map.axes);
    inner->facts.map = map;
}

bool inner_plan(struct plan *plan, const struct control *control, struct error *error)
{
    const struct transform *transform = &plan->deep->transform;
    const struct minibrot_exit *minibrot_exit = &transform->minibrot_exit;
    if (minibrot_exit->period == 0)
        return true;
    struct plan *inner = allocate_zeroed(sizeof *inner);
    plan->inner = inner;
    inner->engine = plan->engine;
    inner->is_inner = true;
    place_inner(inner, plan, transform);
    inner->facts.rule = plan->facts.rule;
    inner->facts.rule.limit /= minibrot_exit->period;
    inner->facts.rule.bailout = transform->bailout;
    if (!view_is_deep(&transform->view))
        return true;
    if (!plan_deep_inner(inner, &transform->view, control, error))
        return false;
    plan->deep->is_all_inside = inner->deep->is_all_inside;
    return true;
}

static void move_points(const struct plan *inner, const struct samples *outer,
                        struct samples *moved)
{
    const struct point origin = inner->anchor_point;
    const struct matrix axes = inner->from_samples;
    for (size_t i = 0; i < outer->length; i++) {
        const struct point point = place_point(origin, axes, outer->c_re[i], outer->c_im[i]);
        moved->c_re[i] = point.re;
        moved->c_im[i] = point.im;
    }
}

const struct samples *inner_sample(const struct backend *backend, void *worker,
                                   struct inner_scratch *scratch, const struct plan *plan,
                                   const struct samples *outer, const struct control *control,
                                   struct error *error)
{
    const struct samples *deeper = NULL;
    if (plan->inner) {
        deeper = inner_sample(backend, worker, scratch, plan->inner, outer, control, error);
        if (!deeper)
            return NULL;
    }
    struct samples *own = &scratch->samples[deeper == &scratch->samples[0]];
    if (!own->memory && !samples_allocate(own, scratch->capacity, ENGINE_CHANNELS)) {
        error_set(error, ERROR_RUNTIME, "out of memory");
        error->remedy = REMEDY_FEWER_THREADS;
        return NULL;
    }
    own->length = outer->length;
    own->iterations = deeper ? deeper->iterations : 0;
    if (backend->makes_points) {
        own->run_count = outer->run_count;
        memcpy(own->runs, outer->runs, outer->run_count * sizeof *own->runs);
    } else {
        move_points(plan, outer, own);
    }
    if (!backend->sample(worker, plan, deeper, own, control, error))
        return NULL;
    return control_check(control, error) ? own : NULL;
}
