/* The frames of a zoom. */
#include <stdlib.h>
#include <string.h>

#include "job/running.h"
#include "render.h"

bool begin_video(struct running_job *run, bool writes, struct error *error)
{
    const struct job *job = &run->job;
    run->is_finished = allocate_zeroed(job_frame_count(job) * sizeof(bool));
    if (writes && job_is_sequence(job) && !find_finished_frames(job, run->is_finished, error))
        return false;
    const uint32_t in_part = part_progress(&run->part).done;
    for (uint32_t i = 0; i < job_frame_count(job); i++) {
        run->is_finished[i] |= i < in_part;
        run->stats->frames_kept += run->is_finished[i];
    }
    /* The deepest view comes first, since it decides the reference orbit's precision. */
    if (!job->video.renders_every_frame && !aim_at_keyframe(run, leg_count(job), error))
        return false;
    run->silenced = control_silenced(run->control);
    run->surveyor.control = &run->silenced;
    return true;
}

static bool aim_at_frame(struct running_job *run, uint32_t index, struct error *error)
{
    const double position = camera_position(&run->job, index);
    struct shot shot;
    camera_shot(&run->job, position, &shot);
    if (!frame_aim(&run->frame, &run->surveyor, &shot.scene, run->frame.content, error))
        return false;
    run->frame.colormap.offset = camera_color_offset(&run->job, position);
    return true;
}

/* ---- A frame that is rendered in full and then held is rendered only once. */

static bool copy_band(void *state, struct band_worker *worker)
{
    (void)state;
    const struct picture *picture = worker->bands->painter.context;
    const size_t row_size = picture->width * content_size(picture->content);
    if (!control_check(&worker->control, &worker->error))
        return false;
    memcpy(worker->band.pixels, picture->pixels + worker->band.first_row * row_size,
           worker->band.rows * row_size);
    return send_to_sink(worker);
}

static bool have_held_frame(struct running_job *run, uint32_t index, struct error *error)
{
    if (run->held.pixels)
        return true;
    if (!aim_at_frame(run, index, error))
        return false;
    return render_picture(&run->frame, &run->job.method, run->surveyor.control, &run->held,
                          &run->stats->bands, error);
}

static struct painter held_painter(const struct running_job *run)
{
    struct painter copier = frame_painter(&run->frame);
    copier.context = &run->held;
    copier.open = NULL;
    copier.paint = copy_band;
    return copier;
}

bool prepare_frame(struct running_job *run, uint32_t index, struct painter *painter,
                   struct error *error)
{
    const struct video *video = &run->job.video;
    if (!video->renders_every_frame) {
        if (!keyframes_for_frame(run, index, &run->blend, error))
            return false;
        *painter = blend_painter(&run->blend);
    } else if (video->length > video->frames && index + 1 >= video->frames) {
        if (!have_held_frame(run, index, error))
            return false;
        *painter = held_painter(run);
    } else {
        if (!aim_at_frame(run, index, error))
            return false;
        *painter = frame_painter(&run->frame);
    }
    return true;
}

bool draw_frame(struct running_job *run, uint32_t index, struct painter painter,
                struct output *output, struct error *error)
{
    const struct job image = job_of_frame(&run->job, index);
    return draw_still(run, &image, painter, output, error);
}

/* ---- Where the frames go: to files of their own, through ffmpeg, or into one file. */

bool begin_frame(struct running_job *run, uint32_t index, struct error *error)
{
    if (run->job.format->ffmpeg_encoder)
        return movie_begin_frame(run, error);
    if (!job_is_sequence(&run->job))
        return true;
    free(run->frame_path);
    run->frame_path = sequence_path(run->job.path, index);
    return output_open(&run->file, run->frame_path, error);
}

bool end_frame(struct running_job *run, bool ok, struct error *error)
{
    const struct job *job = &run->job;
    if (job->format->ffmpeg_encoder)
        movie_end_frame(run, ok);
    if (job->format->ffmpeg_encoder || !ok)
        return ok;
    run->frames_written++;
    const uint32_t done = run->stats->frames_kept + run->frames_written;
    part_advance(&run->part, done, job_frame_count(job), 0);
    if (!job_is_sequence(job))
        return true;
    if (!commit_file(run, error))
        return false;
    if (job->keeps_part && clock_now() - run->start > long_job_seconds())
        announce_kept_work(job, job->path, done, job_frame_count(job));
    return true;
}

static bool draw_to_output(struct running_job *run, uint32_t index, struct error *error)
{
    struct painter painter;
    if (!prepare_frame(run, index, &painter, error))
        return false;
    if (!begin_frame(run, index, error))
        return false;
    const bool ok = draw_frame(run, index, painter, run->output, error);
    return end_frame(run, ok, error);
}

bool draw_video(struct running_job *run, struct error *error)
{
    if (!begin_video(run, true, error))
        return false;
    const uint32_t count = job_frame_count(&run->job);
    for (uint32_t i = 0; i < count; i++) {
        if (run->is_finished[i])
            continue;
        control_report(run->control, "rendering", (double)i / count);
        if (!draw_to_output(run, run->job.video.first + i, error))
            return false;
    }
    return true;
}
