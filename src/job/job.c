/* A job as a value. */
#include "job.h"

#include <stdlib.h>

void job_set_path(struct job *job, const char *path)
{
    keep_text(&job->owned.path, &job->path, path);
}

void job_set_samples_path(struct job *job, const char *path)
{
    keep_text(&job->owned.samples_path, &job->samples_path, path);
}

void job_set_zoom_from_text(struct job *job, const char *text)
{
    keep_text(&job->owned.zoom_from, &job->video.zoom_from_text, text);
}

void job_set_pace_text(struct job *job, const char *text)
{
    keep_text(&job->owned.pace, &job->video.pace_text, text);
}

void job_set_julia_from_text(struct job *job, const char *text)
{
    keep_text(&job->owned.julia_from, &job->video.julia_from_text, text);
}

struct job job_copy(const struct job *from)
{
    struct job copy = *from;
    copy.scene = scene_copy(&from->scene);
    copy.owned = (struct job_memory){0};
    job_set_path(&copy, from->path);
    job_set_samples_path(&copy, from->samples_path);
    job_set_zoom_from_text(&copy, from->video.zoom_from_text);
    job_set_pace_text(&copy, from->video.pace_text);
    job_set_julia_from_text(&copy, from->video.julia_from_text);
    return copy;
}

void job_free(struct job *job)
{
    scene_free(&job->scene);
    free(job->owned.path);
    free(job->owned.samples_path);
    free(job->owned.zoom_from);
    free(job->owned.pace);
    free(job->owned.julia_from);
    *job = (struct job){0};
}

struct image_spec job_image_spec(const struct job *job)
{
    const struct region region = scene_region(&job->scene);
    const enum content levels = scene_content(&job->scene);
    const enum content samples = has_alpha(levels) ? CONTENT_SAMPLES_ALPHA : CONTENT_SAMPLES;
    const enum content color = job->format->holds_samples ? samples : levels;
    const bool has_location =
        job->format->holds_samples && job->describer->has_foreign_location(job);
    return (struct image_spec){.format = job->format,
                               .width = region.width,
                               .height = region.height,
                               .content = job->format->holds_numbers ? job->data : color,
                               .compression = job->compression,
                               .quality = job->quality,
                               .dpi = job->dpi,
                               .wants_checksum = job->wants_checksum,
                               .antialias = job->scene.view.antialias,
                               .iteration_limit = job->scene.iterations,
                               .texture = job->scene.look.texture,
                               .has_cycles = job->scene.look.interior != INTERIOR_FLAT,
                               .foreign_location =
                                   has_location ? job->describer->foreign_location : NULL,
                               .job = job,
                               .rate = job->video.rate};
}

uint32_t job_frame_count(const struct job *job)
{
    return job->video.frames ? job->video.last - job->video.first + 1 : 1;
}
