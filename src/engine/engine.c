#include "engine.h"

#include <assert.h>
#include <stdlib.h>

#include "engine/cpu/revisit.h"
#include "engine/inner.h"

enum { LEAST_SEARCH_LIMIT = 1 << 19 };

struct engine {
    struct engine_options options;
    char *cache_folder;
    const struct backend *backend;
    void *state;
    struct anchor_cache own_anchors, *anchors; /* a standard engine may use its owner's */
    double reference_seconds;
    struct engine *standard; /* if this one is not that itself; opened when first needed */
};

struct engine_worker {
    const struct backend *backend;
    size_t capacity;
    void *state;
    struct inner_scratch inner;
    const struct samples *inner_samples; /* of the last batch, or NULL */
    struct revisit_scratch revisit;
};

struct engine *engine_open(const struct engine_options *options, struct error *error)
{
    struct engine *engine = allocate_zeroed(sizeof *engine);
    engine->options = *options;
    engine->backend = options->kernel->backend;
    engine->anchors = &engine->own_anchors;
    engine->cache_folder = copy_text(options->means.cache.folder);
    engine->options.means.cache.folder = engine->cache_folder;
    engine->anchors->means = engine->options.means;
    if (engine->backend->open(options, &engine->state, error))
        return engine;
    engine_close(engine);
    return NULL;
}

void engine_close(struct engine *engine)
{
    if (!engine)
        return;
    engine_close(engine->standard);
    anchor_cache_clear(&engine->own_anchors);
    engine->backend->close(engine->state);
    free(engine->cache_folder);
    free(engine);
}

struct engine *standard_engine(struct engine *engine, struct error *error)
{
    const struct engine_options *own = &engine->options;
    if (own->kernel == kernel_fastest() && own->shortcuts)
        return engine;
    if (engine->standard)
        return engine->standard;
    const struct engine_options options = {
        .kernel = kernel_fastest(), .shortcuts = true, .means = own->means};
    engine->standard = engine_open(&options, error);
    /* Without shortcuts, a reference orbit ends elsewhere. */
    if (engine->standard && own->shortcuts)
        engine->standard->anchors = engine->anchors;
    return engine->standard;
}

void engine_expect_zoom(struct engine *engine, int doublings)
{
    engine->anchors->spare_bits = doublings;
}

void engine_forecast_orbits(struct engine *engine, struct orbit_forecast *forecast)
{
    engine->options.means.forecast = engine->anchors->means.forecast = forecast;
}

struct engine_stats engine_stats(const struct engine *engine)
{
    struct engine_stats stats = {.reference_seconds = engine->reference_seconds};
    if (engine->standard)
        stats.reference_seconds += engine->standard->reference_seconds;
    engine->backend->add_stats(engine->state, &stats);
    return stats;
}

bool engine_measure_peak(struct engine *engine, double *rate, struct error *error)
{
    return engine->backend->measure_peak(engine->state, rate, error);
}

enum obstacle engine_obstacle(const struct kernel *kernel, const struct view *view,
                              const struct formula *formula)
{
    if (!needs_perturbation(view, formula, 0))
        return OBSTACLE_NONE;
    if (!kernel->is_exact)
        return OBSTACLE_KERNEL_TOO_SHALLOW;
    return precise_library() ? OBSTACLE_NONE : OBSTACLE_NO_MPFR;
}

static bool covers(const struct view *outer, const struct view *view)
{
    return view->height <= outer->height &&
           (double)view->width * outer->height <= (double)outer->width * view->height;
}

/* A view takes the reference orbit of its standard view, and its BLA table too if that is wide and
 * fine enough. So a survey of the standard view neither costs a second one, nor changes the picture
 * by having come first. */
static struct deep_view *open_deep_view(struct anchor_cache *anchors, const struct view *view,
                                        const struct escape_rule *rule,
                                        const struct control *control, struct error *error)
{
    if (rule->is_linear)
        return deep_open(anchors, view, rule, control, error);
    struct view standard = standard_view(view);
    struct placement placement;
    if (!anchor_for(anchors, &standard, rule, &placement, error))
        return NULL;
    standard.antialias = view->antialias;
    return deep_open(anchors, covers(&standard, view) ? &standard : view, rule, control, error);
}

static bool plan_perturbation(struct plan *plan, const struct view *view,
                              const struct control *control, struct error *error)
{
    struct engine *engine = plan->engine;
    struct plan_facts *facts = &plan->facts;
    double mark = clock_now();
    plan->deep = open_deep_view(engine->anchors, view, &facts->rule, control, error);
    engine->reference_seconds += clock_lap(&mark);
    if (!plan->deep)
        return false;
    facts->is_deep = true;
    facts->reference_length = plan->deep->reference_length;
    facts->map = view_offsets_map(view, plan->deep->origin, plan->deep->unit);
    if (plan->deep->search_limit > facts->search_limit)
        facts->search_limit = plan->deep->search_limit;
    const bool ok = inner_plan(plan, control, error);
    engine->reference_seconds += clock_lap(&mark);
    return ok;
}

static unsigned channels_for(const struct plan_request *request)
{
    unsigned channels = CHANNELS_POINT | CHANNELS_COUNT | CHANNELS_Z;
    if (request->wants_derivative)
        channels |= CHANNELS_GRADIENT;
    if (texture_needs_tail(request->texture))
        channels |= CHANNELS_FRACTION | CHANNELS_TAIL;
    if (request->wants_cycles)
        channels |= CHANNELS_CYCLE;
    return channels;
}

static bool fill_plan(struct plan *plan, const struct plan_request *request,
                      const struct control *control, struct error *error)
{
    const struct engine *engine = plan->engine;
    plan->facts = (struct plan_facts){.map = view_map(request->view),
                                      .rule = {.limit = request->iteration_limit,
                                               .bailout = request->bailout,
                                               .shortcuts = engine->options.shortcuts,
                                               .wants_derivative = request->wants_derivative,
                                               .wants_cycles = request->wants_cycles,
                                               .texture = request->texture,
                                               .is_linear = request->is_linear,
                                               .formula = *request->formula},
                                      .search_limit = LEAST_SEARCH_LIMIT};
    plan->facts.channels = channels_for(request);
    plan->centre = point_at(request->view->centre_re.value, request->view->centre_im.value);
    if (needs_perturbation(request->view, request->formula, request->iteration_limit)) {
        if (!engine->options.kernel->is_exact)
            return REFUSE(error, "the view is too deep for the %s kernel",
                          engine->options.kernel->name);
        if (!plan_perturbation(plan, request->view, control, error))
            return false;
    }
    /* The digits are the request's, and only their values are needed from here on. */
    struct formula *formula = &plan->facts.rule.formula;
    formula->julia_re = (struct decimal){.value = formula->julia_re.value};
    formula->julia_im = (struct decimal){.value = formula->julia_im.value};
    formula_copy_cycle(formula, &plan->cycle);
    for (struct plan *part = plan; part; part = part->inner) {
        if (!engine->backend->prepare(engine->state, part, error))
            return false;
    }
    return true;
}

struct plan *engine_plan(struct engine *engine, const struct plan_request *request,
                         const struct control *control, struct error *error)
{
    assert(request->iteration_limit > 0);
    struct plan *plan = allocate_zeroed(sizeof *plan);
    plan->engine = engine;
    if (fill_plan(plan, request, control, error))
        return plan;
    plan_free(plan);
    return NULL;
}

void plan_free(struct plan *plan)
{
    if (!plan)
        return;
    plan_free(plan->inner);
    plan->engine->backend->release(plan->prepared);
    deep_close(plan->deep);
    free(plan);
}

const struct plan_facts *plan_facts(const struct plan *plan)
{
    return &plan->facts;
}

size_t engine_batch_size(const struct engine *engine)
{
    return engine->backend->batch_size;
}

struct engine_worker *engine_worker_open(struct engine *engine, size_t capacity,
                                         struct error *error)
{
    struct engine_worker *worker = allocate_zeroed(sizeof *worker);
    worker->backend = engine->backend;
    worker->capacity = worker->inner.capacity = capacity;
    if (worker->backend->open_worker(engine->state, capacity, &worker->state, error))
        return worker;
    engine_worker_close(worker);
    return NULL;
}

void engine_worker_close(struct engine_worker *worker)
{
    if (!worker)
        return;
    worker->backend->close_worker(worker->state);
    samples_free(&worker->inner.samples[0]);
    samples_free(&worker->inner.samples[1]);
    revisit_scratch_free(&worker->revisit);
    free(worker);
}

bool engine_sample(struct engine_worker *worker, const struct plan *plan, struct samples *samples,
                   const struct control *control, struct error *error)
{
    const double start = clock_now();
    assert(samples->length <= worker->capacity);
    samples->iterations = 0;
    samples->seconds = 0;
    samples->lanes = (struct lane_steps){0};
    if (samples->length == 0 || is_all_inside(plan)) {
        for (size_t i = 0; i < samples->length; i++)
            samples->count[i] = COUNT_PROVED_INSIDE;
        return control_check(control, error);
    }
    if (!worker->backend->makes_points)
        view_place_samples(&plan->facts.map, samples);
    const struct samples *inner = NULL;
    if (plan->inner) {
        inner = inner_sample(worker->backend, worker->state, &worker->inner, plan->inner, samples,
                             control, error);
        if (!inner)
            return false;
        samples->iterations = inner->iterations;
    }
    worker->inner_samples = inner;
    if (!worker->backend->sample(worker->state, plan, inner, samples, control, error))
        return false;
    if (plan->facts.rule.wants_derivative)
        view_rotate_gradients(&plan->facts.map, samples);
    samples->seconds = clock_now() - start;
    return control_check(control, error);
}

bool engine_revisit(struct engine_worker *worker, const struct plan *plan, struct samples *samples,
                    float steepest, const struct control *control, struct error *error)
{
    const unsigned channels = plan->facts.channels & REVISITED_CHANNELS;
    if (!channels || samples->length == 0)
        return true;
    const double start = clock_now();
    if (!revisit_scratch_reserve(&worker->revisit, worker->capacity))
        return FAIL_WITH_REMEDY(error, REMEDY_FEWER_THREADS, "out of memory");
    if (worker->backend->makes_points || is_all_inside(plan))
        view_place_samples(&plan->facts.map, samples);
    const struct kernel *kernel = plan->engine->options.kernel;
    const struct revisit revisit = {.routines =
                                        (kernel->is_device ? kernel_fastest() : kernel)->routines,
                                    .plan = plan,
                                    .samples = samples,
                                    .inner = worker->inner_samples,
                                    .scratch = &worker->revisit,
                                    .control = control};
    if (channels & CHANNELS_TAIL)
        find_tails(&revisit, steepest);
    if (channels & CHANNELS_CYCLE)
        find_attractors(&revisit);
    samples->seconds += clock_now() - start;
    return control_check(control, error);
}
