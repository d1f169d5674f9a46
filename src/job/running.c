#include "job/running.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "job/ranks/ranks.h"

void job_open(struct running_job *run, const struct job *job, const struct control *control,
              struct job_stats *stats)
{
    *run = (struct running_job){.given = job,
                                .job = *job,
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

struct settled *job_settled(const struct running_job *run)
{
    const struct scene *scene = &run->job.scene;
    const char *fit = scene->fit.text ? scene->fit.text : "";
    struct settled *settled = allocate_zeroed(sizeof *settled + strlen(fit) + 1);
    *settled = (struct settled){.limit = scene->iterations,
                                .search = run->stats->search,
                                .novelty = run->job.video.novelty,
                                .place = scene->fit.place,
                                .opening = scene->fit.opening};
    memcpy(settled->fit, fit, strlen(fit) + 1);
    return settled;
}

static void take_fit(struct running_job *run, struct stored_fit fit)
{
    run->job.scene.fit = fit;
    keep_text(&run->fit_text, &run->job.scene.fit.text, fit.text);
}

void job_take_settled(struct running_job *run, const struct settled *settled)
{
    run->job.scene.iterations = settled->limit;
    run->stats->search = settled->search;
    run->job.video.novelty = settled->novelty;
    take_fit(run, (struct stored_fit){.text = settled->fit[0] ? settled->fit : NULL,
                                      .place = settled->place,
                                      .opening = settled->opening});
}

static bool open_part(struct running_job *run, struct error *error)
{
    struct part *part = &run->part;
    part->job = run->given;
    part->control = run->control;
    if (!part->file)
        part->file = &run->file;
    if (!part_open(part, error))
        return false;
    if (part->ledger.settled)
        job_take_settled(run, part->ledger.settled);
    run->surveyor.omits_extras = part_progress(part).done > 0;
    return true;
}

static bool check_first_frame_file(const struct job *job, struct error *error)
{
    char *path = sequence_path(job->path, job->video.first);
    const bool is_writable = output_check(path, error);
    free(path);
    return is_writable;
}

bool job_open_output(struct running_job *run, struct error *error)
{
    const struct job *job = &run->job;
    if (job->format == &format_none)
        return true;
    if (job_is_sequence(job))
        return check_first_frame_file(job, error);
    if (!output_open(&run->file, job->path, error))
        return false;
    if (isatty(fileno(run->file.stream)))
        return refuse_terminal(&run->file, error);
    if (job->format->ffmpeg_encoder && !movie_open(run, error))
        return false;
    return job_keeps_part(run) ? open_part(run, error) : true;
}

bool job_open_engine(struct running_job *run, struct error *error)
{
    if (!run->surveyor.engine)
        run->surveyor.engine = engine_for(&run->job.method, error);
    return run->surveyor.engine != NULL;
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
    if (!job_open_engine(run, error))
        return false;
    if (!resolve_limit(&run->surveyor, job, &run->stats->search, error))
        return false;
    part_settle(&run->part, job_settled(run));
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
    take_fit(run, run->frame.scene.fit);
    part_settle(&run->part, job_settled(run));
    run->frame.wants_checksum = job->wants_checksum;
    run->stats->limit = job->scene.iterations;
    run->stats->seconds[STAGE_PREPARE] = clock_now() - run->start;
    if (run->surveyor.engine)
        run->stats->seconds[STAGE_PREPARE] -= engine_stats(run->surveyor.engine).reference_seconds;
    return true;
}

bool commit_file(struct running_job *run, struct error *error)
{
    double mark = clock_now();
    const bool ok = output_commit(&run->file, error);
    run->stats->file_size += run->file.length;
    run->stats->seconds[STAGE_WRITE] += clock_lap(&mark);
    return ok;
}

static bool close_output(struct running_job *run, bool ok, struct error *error)
{
    double mark = clock_now();
    keeper_stop(&run->part);
    if (ok)
        ok = keeper_check(&run->part, error);
    if (run->output == &run->movie.ffmpeg.frames)
        ok = movie_finish(run, ok, error);
    run->stats->seconds[STAGE_WRITE] += clock_lap(&mark);
    run->file.is_durable |= part_is_kept(&run->part);
    if (ok && run->file.stream)
        ok = commit_file(run, error);
    if (ok)
        cleanup_set_notice(NULL);
    part_close(&run->part, ok);
    output_discard(&run->movie.segments);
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
