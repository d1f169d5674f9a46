/* A video that ffmpeg encodes. An encoder holds frames back and an MP4 has its index at the end, so
 * only a finished file can be kept. The keeper therefore has ffmpeg finish one now and then, and
 * adds it to the part as a segment. At the end they are joined, without being encoded again. A
 * short job has only one, which is the output. */
#include <stdlib.h>

#include "job/running.h"

enum { COPY_SIZE = 1 << 17 };

static bool start_ffmpeg(struct running_job *run, struct error *error)
{
    const struct image_spec spec = job_image_spec(run->given);
    return ffmpeg_start(&run->movie.ffmpeg, &spec, &run->file, error);
}

static void pass_remark_on(struct running_job *run)
{
    const char *remark = run->movie.ffmpeg.remark;
    if (remark[0])
        snprintf(run->stats->remark, sizeof run->stats->remark, "ffmpeg said: %s", remark);
}

static bool stop_ffmpeg(struct running_job *run, bool ok, struct error *error)
{
    ok = ffmpeg_stop(&run->movie.ffmpeg, ok, error);
    pass_remark_on(run);
    run->movie.open_frames = 0;
    return ok;
}

static bool append_file(struct output *to, const struct output *from, struct error *error)
{
    uint8_t *block = reallocate(NULL, COPY_SIZE);
    bool ok = true;
    for (uint64_t at = 0; ok && at < from->length; at += COPY_SIZE) {
        const size_t length = smaller(COPY_SIZE, from->length - at);
        ok = output_read(from, at, block, length, error);
        if (ok)
            ok = output_write(to, block, length, error);
    }
    free(block);
    return ok;
}

static bool finish_segment(struct running_job *run, struct error *error)
{
    struct movie *movie = &run->movie;
    if (movie->open_frames == 0)
        return true;
    const uint32_t done = part_progress(&run->part).done + movie->open_frames;
    if (!stop_ffmpeg(run, true, error))
        return false;
    if (!append_file(&movie->segments, &run->file, error))
        return false;
    part_advance(&run->part, done, job_frame_count(run->given), 0);
    return true;
}

/* A thread that waits holds `turn`, so the other cannot take `lock` twice running. */
static void wait_for_turn(struct movie *movie)
{
    pthread_mutex_lock(&movie->turn);
    pthread_mutex_lock(&movie->lock);
    pthread_mutex_unlock(&movie->turn);
}

/* Asking starts a process, so a short job does not. */
static bool can_join(struct running_job *run)
{
    struct movie *movie = &run->movie;
    if (movie->joining != JOINS_UNKNOWN)
        return movie->joining == JOINS;
    movie->joining = ffmpeg_can_join() ? JOINS : CANNOT_JOIN;
    if (movie->joining == CANNOT_JOIN)
        control_warn(run->control,
                     "this ffmpeg cannot join segments, so an interruption would lose every frame; "
                     "use version 4.4 or later, or numbered images");
    return movie->joining == JOINS;
}

static bool flush_between_frames(void *context, struct error *error)
{
    struct running_job *run = context;
    if (!can_join(run))
        return true;
    wait_for_turn(&run->movie);
    const bool ok = run->movie.has_broken_frame ? true : finish_segment(run, error);
    pthread_mutex_unlock(&run->movie.lock);
    return ok;
}

bool movie_open(struct running_job *run, struct error *error)
{
    struct movie *movie = &run->movie;
    pthread_mutex_init(&movie->turn, NULL);
    pthread_mutex_init(&movie->lock, NULL);
    run->output = &movie->ffmpeg.frames;
    if (!start_ffmpeg(run, error))
        return false;
    if (!job_keeps_part(run))
        return true;
    run->part.file = &movie->segments;
    run->part.flush = flush_between_frames;
    run->part.context = run;
    return output_open(&movie->segments, run->job.path, error);
}

bool movie_begin_frame(struct running_job *run, struct error *error)
{
    struct movie *movie = &run->movie;
    wait_for_turn(movie);
    bool ok = keeper_check(&run->part, error);
    if (ok && !movie->ffmpeg.process)
        ok = start_ffmpeg(run, error);
    if (!ok)
        pthread_mutex_unlock(&movie->lock);
    return ok;
}

void movie_end_frame(struct running_job *run, bool is_whole)
{
    struct movie *movie = &run->movie;
    movie->open_frames++;
    movie->has_broken_frame = !is_whole;
    if (run->job.format->cannot_go_on) /* only its pace is watched */
        part_advance(&run->part, movie->open_frames, job_frame_count(&run->job), 0);
    pthread_mutex_unlock(&movie->lock);
}

static bool join_segments(struct running_job *run, struct error *error)
{
    const struct checkpoint *checkpoints = run->part.ledger.checkpoints.items;
    const size_t count = run->part.ledger.checkpoints.length;
    struct movie_segment *segments = allocate_large(count, sizeof *segments);
    if (!check_memory(segments, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        const struct checkpoint before = i > 0 ? checkpoints[i - 1] : (struct checkpoint){0};
        segments[i] = (struct movie_segment){.bytes = {before.length, checkpoints[i].length},
                                             .frames = checkpoints[i].done - before.done};
    }
    control_report(run->control, "joining", 0);
    const struct image_spec spec = job_image_spec(&run->job);
    const struct segment_list list = {
        .file = &run->movie.segments, .items = segments, .count = count};
    const bool ok = ffmpeg_join(&run->movie.ffmpeg, &spec, list, error);
    pass_remark_on(run);
    free(segments);
    return ok;
}

bool movie_finish(struct running_job *run, bool ok, struct error *error)
{
    struct movie *movie = &run->movie;
    if (!ok || movie->segments.length == 0)
        return stop_ffmpeg(run, ok, error);
    if (movie->open_frames == 0) /* any ffmpeg has nothing to write */
        stop_ffmpeg(run, false, error);
    if (!finish_segment(run, error))
        return false;
    if (!keep_progress(&run->part, error))
        return false;
    return join_segments(run, error);
}
