#include "job.h"

static struct image_spec image_spec_of(const struct job *job)
{
    return (struct image_spec){.format = job->format,
                               .width = job->scene.view.width,
                               .height = job->scene.view.height,
                               .content = job->format->holds_numbers ? job->data : CONTENT_RGB,
                               .compression = job->compression};
}

static bool render_image(const struct job *job, const struct image_spec *spec,
                         struct output *output, const struct progress *progress,
                         struct job_stats *stats, struct error *error)
{
    struct renderer renderer = {.wants_checksum = job->wants_checksum};
    struct image_writer writer;
    double mark = clock_now();
    bool done = renderer_open(&renderer, &job->scene, &job->method, spec->content, progress, error);
    stats->seconds[STAGE_REFERENCE] = renderer.sampler.reference_seconds;
    stats->seconds[STAGE_PREPARE] = clock_lap(&mark) - renderer.sampler.reference_seconds;
    stats->reference_length = renderer.sampler.deep.reference.length;
    stats->limit = renderer.sampler.rule.limit;
    done = done && image_begin(&writer, spec, output, error) &&
           pipeline_run(&renderer, &job->method, &writer, progress, &stats->pipeline, error) &&
           image_finish(&writer, error);
    renderer_close(&renderer);
    return done;
}

bool job_run(const struct job *job, const struct progress *progress, struct job_stats *stats,
             struct error *error)
{
    const double start = clock_now();
    const struct image_spec spec = image_spec_of(job);
    const bool has_file = job->format != &format_none;
    struct output output = {0};
    *stats = (struct job_stats){0};
    if (!image_check(&spec, error) || (has_file && !output_open(&output, job->path, error)))
        return false;
    if (!render_image(job, &spec, &output, progress, stats, error)) {
        output_discard(&output);
        return false;
    }
    double mark = clock_now();
    if (has_file && !output_commit(&output, error))
        return false;

    stats->seconds[STAGE_WRITE] = clock_lap(&mark);
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        stats->seconds[stage] += stats->pipeline.tally.seconds[stage] / stats->pipeline.threads;
    stats->total_seconds = mark - start;
    stats->file_size = output.length;
    return true;
}
