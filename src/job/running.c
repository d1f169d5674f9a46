#include "job/running.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "job/ranks/ranks.h"

bool open_frame_file(struct running_job *run, uint32_t index, struct error *error)
{
    if (!job_is_sequence(&run->job))
        return true;
    free(run->frame_path);
    run->frame_path = sequence_path(run->job.path, index);
    return output_open(&run->file, run->frame_path, error);
}

static bool commit_file(struct running_job *run, struct error *error)
{
    double mark = clock_now();
    const bool ok = output_commit(&run->file, error);
    run->stats->file_size += run->file.length;
    run->stats->seconds[STAGE_WRITE] += clock_lap(&mark);
    return ok;
}

bool commit_frame_file(struct running_job *run, struct error *error)
{
    if (!job_is_sequence(&run->job))
        return true;
    return commit_file(run, error);
}

void job_open(struct running_job *run, const struct job *job, const struct control *control,
              struct job_stats *stats)
{
    *run = (struct running_job){.job = *job,
                                .control = control,
                                .surveyor = {.method = &job->method,
                                             .control = control,
                                             .fits_as_version_2 = job->fits_as_version_2},
                                .stats = stats,
                                .output = &run->file};
    memset(stats, 0, sizeof *stats);
}

static bool refuse_terminal(const struct output *output, struct error *error)
{
    const bool is_imposed = ranks_impose_terminal();
    error_set(error, ERROR_USAGE,
              is_imposed ? "under Open MPI, %.400s is always a terminal" : "%.400s is a terminal",
              output->name);
    error->remedy = is_imposed ? REMEDY_NAMED_OUTPUT : REMEDY_ANOTHER_OUTPUT;
    return false;
}

bool job_open_output(struct running_job *run, struct error *error)
{
    const struct job *job = &run->job;
    if (job->format == &format_none)
        return true;
    if (job_is_sequence(job)) {
        const bool is_writable = open_frame_file(run, job->video.first, error);
        output_discard(&run->file);
        return is_writable;
    }
    if (!output_open(&run->file, job->path, error))
        return false;
    if (isatty(fileno(run->file.stream)))
        return refuse_terminal(&run->file, error);
    if (!job->format->ffmpeg_encoder)
        return true;
    const struct image_spec spec = job_image_spec(job);
    run->output = &run->ffmpeg.frames;
    return ffmpeg_start(&run->ffmpeg, &spec, &run->file, error);
}

static bool open_first_frame(struct running_job *run, struct error *error)
{
    struct job *job = &run->job;
    const enum content content = job_image_spec(job).content;
    if (job->samples_path) {
        if (job->scene.iterations == AUTO_ITERATIONS) /* the file does not say */
            job->scene.iterations = MAX_ITERATIONS;
        return frame_open_file(&run->frame, &run->surveyor, job->samples_path, &job->scene, content,
                               error);
    }
    run->surveyor.engine = engine_for(&job->method, error);
    if (!run->surveyor.engine)
        return false;
    if (!resolve_limit(&run->surveyor, job, &run->stats->search, error))
        return false;
    run->surveyor.color_limit = run->stats->search.grid_limit;
    const struct scene deepest = deepest_scene(job);
    if (!frame_open(&run->frame, &run->surveyor, &deepest, content, error))
        return false;
    run->stats->reference_length = plan_facts(run->frame.plan)->reference_length;
    if (!survey_novelty(&run->surveyor, job, error))
        return false;
    if (!needs_zoom_colors(job))
        return true;
    /* One colormap serves every frame, so a point keeps its colour all the way. */
    return frame_color_zoom(&run->frame, &run->surveyor, widest_zoom(job), most_color_surveys(job),
                            error);
}

bool job_prepare(struct running_job *run, struct error *error)
{
    struct job *job = &run->job;
    run->start = clock_now();
    if (!open_first_frame(run, error))
        return false;
    job->scene.fit = run->frame.scene.fit;
    keep_text(&run->fit_text, &job->scene.fit.text, job->scene.fit.text);
    run->frame.wants_checksum = job->wants_checksum;
    run->stats->limit = job->scene.iterations;
    run->stats->seconds[STAGE_PREPARE] = clock_now() - run->start;
    if (run->surveyor.engine)
        run->stats->seconds[STAGE_PREPARE] -= engine_stats(run->surveyor.engine).reference_seconds;
    return true;
}

static bool close_output(struct running_job *run, bool ok, struct error *error)
{
    if (run->output == &run->ffmpeg.frames) {
        double mark = clock_now();
        ok = ffmpeg_stop(&run->ffmpeg, ok, error);
        run->stats->seconds[STAGE_WRITE] += clock_lap(&mark);
    }
    if (run->ffmpeg.remark[0])
        snprintf(run->stats->remark, sizeof run->stats->remark, "ffmpeg said: %s",
                 run->ffmpeg.remark);
    if (ok && run->file.stream)
        ok = commit_file(run, error);
    output_discard(&run->file);
    free(run->frame_path);
    return ok;
}

bool job_close(struct running_job *run, bool ok, struct error *error)
{
    struct job_stats *stats = run->stats;
    if (run->surveyor.engine)
        stats->engine = engine_stats(run->surveyor.engine);
    frame_close(&run->frame);
    engine_close(run->surveyor.engine);
    ok = close_output(run, ok, error);
    keyframes_free(&run->keyframes);
    free(run->held.pixels);
    free(run->is_finished);
    free(run->fit_text);

    if (stats->bands.threads == 0) /* every frame was there already */
        stats->bands.threads = 1;
    stats->seconds[STAGE_REFERENCE] = stats->engine.reference_seconds;
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        stats->seconds[stage] += stats->bands.tally.seconds[stage] / stats->bands.threads;
    stats->total_seconds = clock_now() - run->start;
    return ok;
}
