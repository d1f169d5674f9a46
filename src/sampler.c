#include "sampler.h"

enum { LEAST_BLIND_LIMIT = 1 << 19 };

bool sampler_open(struct sampler *sampler, const struct scene *scene, const struct method *method,
                  struct error *error)
{
    *sampler = (struct sampler){.map = view_map(&scene->view),
                                .rule = {.bailout = scene->bailout, .shortcuts = method->shortcuts},
                                .kernel = method->kernel,
                                .is_deep = view_is_deep(&scene->view)};
    if (!sampler->is_deep)
        return true;
    if (!method->kernel->sweeps)
        return REFUSE(error,
                      "--kernel %s has only doubles, and this --zoom is too deep for them; use "
                      "another kernel",
                      method->kernel->name);
    return deep_open(&sampler->deep, &scene->view, method->shortcuts, error);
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

void sampler_close(struct sampler *sampler)
{
    deep_close(&sampler->deep);
}

int64_t sampler_blind_limit(const struct sampler *sampler)
{
    int64_t limit = sampler->is_deep ? deep_blind_limit(&sampler->deep) : 0;
    return limit > LEAST_BLIND_LIMIT ? limit : LEAST_BLIND_LIMIT;
}

bool sampler_worker_open(struct sampler_worker *worker, const struct sampler *sampler)
{
    *worker = (struct sampler_worker){0};
    return samples_allocate(&worker->samples, BATCH_SIZE) &&
           (sampler->is_deep ? deep_scratch_allocate(&worker->deep_scratch, BATCH_SIZE)
                             : kernel_scratch_allocate(&worker->scratch, BATCH_SIZE));
}

void sampler_worker_close(struct sampler_worker *worker)
{
    samples_free(&worker->samples);
    kernel_scratch_free(&worker->scratch);
    deep_scratch_free(&worker->deep_scratch);
}

uint64_t sampler_run(const struct sampler *sampler, struct sampler_worker *worker)
{
    if (sampler->is_deep)
        return deep_iterate(&sampler->deep, sampler->kernel, &sampler->rule, &worker->samples,
                            &worker->deep_scratch);
    return sampler->kernel->iterate(&sampler->rule, &worker->samples, &worker->scratch);
}
