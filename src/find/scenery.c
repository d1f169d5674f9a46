#include "find/scenery.h"

/* Each share is then known to within about 0.02. */
enum { COLUMNS = 32, ROWS = 18, PROBES = COLUMNS * ROWS };

/* Any will do, but not the user's, which must not change the place. */
static const double BAILOUT = 256;

/* Distances to the set, in heights of the view. */
static const double OPEN_DISTANCE = 4e-3, EMPTY_DISTANCE = 0.15, DENSE_DISTANCE = 2e-5;

static struct scenery scenery_of(const struct samples *samples, uint32_t height)
{
    float distances[PROBES];
    quick_distances(samples, distances);
    struct scenery scenery = {0};
    for (size_t i = 0; i < PROBES; i++) {
        const double distance = (double)distances[i] / height;
        if (!sample_escapes(samples, i)) {
            scenery.inside += 1.0 / PROBES;
            continue;
        }
        scenery.open += distance > OPEN_DISTANCE ? 1.0 / PROBES : 0;
        scenery.empty += distance > EMPTY_DISTANCE ? 1.0 / PROBES : 0;
        scenery.dense += distance < DENSE_DISTANCE ? 1.0 / PROBES : 0;
    }
    return scenery;
}

static bool probe(struct engine *engine, const struct plan *plan, const struct control *control,
                  struct samples *samples, struct error *error)
{
    const struct plan_facts *facts = plan_facts(plan);
    if (!samples_allocate(samples, PROBES, facts->channels | CHANNELS_AWAY))
        return FAIL(error, "out of memory");
    const double across = (double)facts->map.width / COLUMNS,
                 down = (double)facts->map.height / ROWS;
    for (int row = 0; row < ROWS; row++) {
        const struct sample_run run = {.x = across / 2, .y = (row + 0.5) * down, .x_step = across};
        samples_append(samples, run, COLUMNS);
    }
    struct engine_worker *worker = engine_worker_open(engine, PROBES, error);
    if (!worker)
        return false;
    const bool ok = engine_sample(worker, plan, samples, control, error);
    engine_worker_close(worker);
    return ok;
}

bool measure_scenery(const struct scene *scene, int64_t limit, const struct control *control,
                     struct scenery *scenery, struct error *error)
{
    const struct engine_options options = {.kernel = kernel_fastest(), .shortcuts = true};
    struct engine *engine = engine_open(&options, error);
    if (!engine)
        return false;
    const struct plan_request request = {.view = &scene->view,
                                         .formula = &scene->formula,
                                         .iteration_limit = limit,
                                         .bailout = BAILOUT,
                                         .wants_derivative = true};
    struct samples samples = {0};
    struct plan *plan = engine_plan(engine, &request, control, error);
    const bool ok = plan ? probe(engine, plan, control, &samples, error) : false;
    if (ok) {
        find_ways_away(&samples);
        *scenery = scenery_of(&samples, scene->view.height);
    }
    samples_free(&samples);
    plan_free(plan);
    engine_close(engine);
    return ok;
}
