#include "job.h"

#include <stdlib.h>
#include <string.h>

struct image_spec job_image_spec(const struct job *job)
{
    const struct region region = scene_region(&job->scene);
    const enum content color = job->scene.is_16_bit ? CONTENT_RGB16 : CONTENT_RGB;
    return (struct image_spec){.format = job->format,
                               .width = region.width,
                               .height = region.height,
                               .content = job->format->holds_numbers ? job->data : color,
                               .compression = job->compression,
                               .dpi = job->dpi};
}

bool job_check(const struct job *job, struct error *error)
{
    const struct image_spec spec = job_image_spec(job);
    return image_check(&spec, error) && sampler_check(&job->scene, &job->method, error);
}

bool job_resolve_limit(struct job *job, const struct progress *progress, struct error *error)
{
    if (job->scene.iterations != AUTO_ITERATIONS)
        return true;
    struct renderer renderer = {0};
    bool done = renderer_open(&renderer, &job->scene, &job->method, CONTENT_COUNT, progress, error);
    job->scene.iterations = renderer.sampler.rule.limit;
    renderer_close(&renderer);
    return done;
}

static bool begin_image(const struct job *job, int64_t limit, struct image_writer *writer,
                        struct output *output, struct error *error)
{
    struct job resolved = *job;
    resolved.scene.iterations = limit;
    struct image_spec spec = job_image_spec(job);
    spec.recipe = job->describe ? job->describe(&resolved) : NULL;
    bool done = job->describe && !spec.recipe ? FAIL(error, "out of memory")
                                              : image_begin(writer, &spec, output, error);
    free(spec.recipe);
    return done;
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
    done = done && begin_image(job, stats->limit, &writer, output, error) &&
           pipeline_run(&renderer, &job->method, &writer, progress, &stats->pipeline, error) &&
           image_finish(&writer, error);
    renderer_close(&renderer);
    return done;
}

/* Closes the output, which is not open for the format `none`. */
static bool run_into(struct output *output, const struct job *job, const struct progress *progress,
                     struct job_stats *stats, struct error *error)
{
    const double start = clock_now();
    const struct image_spec spec = job_image_spec(job);
    memset(stats, 0, sizeof *stats);
    if (!output_refuse_terminal(output, error) ||
        !render_image(job, &spec, output, progress, stats, error)) {
        output_discard(output);
        return false;
    }
    double mark = clock_now();
    if (output->stream && !output_commit(output, error))
        return false;

    stats->seconds[STAGE_WRITE] = clock_lap(&mark);
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        stats->seconds[stage] += stats->pipeline.tally.seconds[stage] / stats->pipeline.threads;
    stats->total_seconds = mark - start;
    stats->file_size = output->length;
    return true;
}

bool job_run(const struct job *job, const struct progress *progress, struct job_stats *stats,
             struct error *error)
{
    struct output output = {0};
    return job_check(job, error) &&
           (job->format == &format_none || output_open(&output, job->path, error)) &&
           run_into(&output, job, progress, stats, error);
}

bool job_run_to_memory(const struct job *job, const struct progress *progress,
                       struct job_stats *stats, char **bytes, struct error *error)
{
    size_t length;
    *bytes = NULL;
    if (!job_check(job, error))
        return false;
    struct output output = {.name = "the picture to memory",
                            .stream = open_memstream(bytes, &length)};
    return output.stream ? run_into(&output, job, progress, stats, error)
                         : FAIL(error, "out of memory");
}
