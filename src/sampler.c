#include "sampler.h"

bool sampler_open(struct sampler *sampler, const struct scene *scene, const struct method *method,
                  struct error *error)
{
    *sampler = (struct sampler){.map = view_map(&scene->view),
                                .rule = {.bailout = scene->bailout, .shortcuts = method->shortcuts},
                                .kernel = method->kernel};
    if (view_is_deep(&scene->view))
        return REFUSE(error, "--zoom: too deep for doubles; pixels must be at least 2^-44 apart");
    return true;
}

bool sampler_set_limit(struct sampler *sampler, int64_t limit, const struct progress *progress,
                       struct error *error)
{
    (void)progress;
    (void)error;
    sampler->rule.limit = limit;
    return true;
}

void sampler_close(struct sampler *sampler)
{
    (void)sampler;
}

bool sampler_worker_open(struct sampler_worker *worker, const struct sampler *sampler)
{
    (void)sampler;
    *worker = (struct sampler_worker){0};
    return samples_allocate(&worker->samples, BATCH_SIZE) &&
           kernel_scratch_allocate(&worker->scratch, BATCH_SIZE);
}

void sampler_worker_close(struct sampler_worker *worker)
{
    samples_free(&worker->samples);
    kernel_scratch_free(&worker->scratch);
}

uint64_t sampler_run(const struct sampler *sampler, struct sampler_worker *worker)
{
    return sampler->kernel->iterate(&sampler->rule, &worker->samples, &worker->scratch);
}
