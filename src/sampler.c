#include "sampler.h"

enum { LEAST_BLIND_LIMIT = 1 << 19 };

bool sampler_check(const struct scene *scene, const struct method *method, struct error *error)
{
    const struct view *view = &scene->view;
    if (!view_is_deep(view))
        return true;
    if (!is_classic(&scene->formula))
        return REFUSE(error,
                      "--zoom is too deep: this fractal goes to %.2g at this size and "
                      "antialiasing; only --fractal mandelbrot with --power 2 goes further",
                      view_deepest_plain_zoom(view));
    if (!method->kernel->sweeps)
        return REFUSE(error,
                      "--zoom is too deep: --kernel %s goes to %.2g at this size; use another",
                      method->kernel->name, view_deepest_plain_zoom(view));
    return precise_library() ||
           REFUSE(error,
                  "--zoom is too deep for this build, which lacks GMP and MPFR; install "
                  "libmpfr-dev (apt) or mpfr-devel (dnf), as `make deps` does, and build again");
}

bool sampler_open(struct sampler *sampler, const struct scene *scene, const struct method *method,
                  struct error *error)
{
    *sampler = (struct sampler){.map = view_map(&scene->view),
                                .rule = {.bailout = scene->bailout,
                                         .shortcuts = method->shortcuts,
                                         .formula = scene->formula},
                                .kernel = method->kernel,
                                .batch_size = BATCH_SIZE,
                                .is_deep = view_is_deep(&scene->view)};
    return sampler_check(scene, method, error) &&
           (!sampler->is_deep || deep_open(&sampler->deep, &scene->view, method->shortcuts, error));
}

bool sampler_set_limit(struct sampler *sampler, int64_t limit, const struct progress *progress,
                       struct error *error)
{
    sampler->rule.limit = limit;
    if (!sampler->is_deep)
        return true;
    double mark = clock_now();
    bool is_ready = deep_prepare(&sampler->deep, &sampler->rule, progress, error);
    sampler->reference_seconds += clock_lap(&mark);
    return is_ready;
}

bool sampler_aim(struct sampler *sampler, const struct view *view, const struct progress *progress,
                 struct error *error)
{
    sampler->map = view_map(view);
    sampler->is_deep = view_is_deep(view);
    if (sampler->is_deep && !sampler->deep.reference.precise &&
        !deep_open(&sampler->deep, view, sampler->rule.shortcuts, error))
        return false;
    if (sampler->is_deep)
        deep_aim(&sampler->deep, view);
    return sampler_set_limit(sampler, sampler->rule.limit, progress, error);
}

void sampler_close(struct sampler *sampler)
{
    deep_close(&sampler->deep);
}

int64_t sampler_blind_limit(const struct sampler *sampler)
{
    int64_t limit = sampler->is_deep ? deep_blind_limit(&sampler->deep) : 0;
    return limit > LEAST_BLIND_LIMIT ? limit : LEAST_BLIND_LIMIT;
}

bool sampler_worker_open(struct sampler_worker *worker, const struct sampler *sampler,
                         size_t capacity, struct error *error)
{
    *worker = (struct sampler_worker){0};
    bool has_memory = samples_allocate(&worker->samples, capacity) &&
                      (sampler->is_deep ? deep_scratch_allocate(&worker->deep_scratch, capacity)
                                        : kernel_scratch_allocate(&worker->scratch, capacity));
    return has_memory || FAIL(error, "out of memory; try fewer --threads");
}

void sampler_worker_close(struct sampler_worker *worker)
{
    samples_free(&worker->samples);
    kernel_scratch_free(&worker->scratch);
    deep_scratch_free(&worker->deep_scratch);
}

bool sampler_run(const struct sampler *sampler, struct sampler_worker *worker, uint64_t *iterations,
                 struct error *error)
{
    (void)error;
    const struct kernel *kernel = sampler->kernel;
    const struct escape_rule *rule = &sampler->rule;
    struct samples *samples = &worker->samples;
    *iterations += sampler->is_deep
                       ? deep_iterate(&sampler->deep, kernel, rule, samples, &worker->deep_scratch)
                       : kernel->iterate(rule, samples, &worker->scratch);
    if (rule->wants_slopes && !sampler->is_deep)
        (kernel->trace_slopes ? kernel : &kernel_scalar)->trace_slopes(&rule->formula, samples);
    if (rule->wants_slopes)
        view_turn_slopes(&sampler->map, samples);
    return true;
}
