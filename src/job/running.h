/* A job under way: its engine, its first frame and its output. */
#ifndef JOB_RUNNING_H
#define JOB_RUNNING_H

#include "job/video/keyframes.h"

struct running_job {
    struct job job; /* a variant of the caller's, whose limit and colours get settled */
    char *fit_text; /* which its scene then borrows */
    const struct control *control;
    struct surveyor surveyor;
    struct frame frame; /* at first the deepest */
    struct job_stats *stats;
    double start;
    struct output file; /* closed for the format `none`, and between numbered images */
    char *frame_path;
    struct ffmpeg ffmpeg;
    struct output *output; /* where the bytes go: the file, or ffmpeg */

    /* For a video. */
    struct control silenced; /* the surveyor's, since only the video as a whole reports progress */
    struct keyframes keyframes;
    struct picture held; /* the last frame, once rendered in full for a hold */
    bool *is_finished;   /* by an earlier run, for each frame of the job's range */
};

/* job_close() must follow. */
void job_open(struct running_job *run, const struct job *job, const struct control *control,
              struct job_stats *stats);

/* An output that cannot be written is reported now, not after the render. */
bool job_open_output(struct running_job *run, struct error *error);

/* job_resolve_limit(), with an engine that is already open. */
bool resolve_limit(const struct surveyor *surveyor, struct job *job, struct limit_search *search,
                   struct error *error);

/* novelty.c: surveys the path of a video whose pace is automatic, unless that is done. The limit
 * must be resolved. */
bool survey_novelty(const struct surveyor *surveyor, struct job *job, struct error *error);
bool job_lacks_novelty(const struct job *job);
size_t novelty_survey_count(const struct job *job);

/* Settles the iteration limit and the colours, and makes the first frame ready. */
bool job_prepare(struct running_job *run, struct error *error);

/* Keeps the output if all is ok, and completes the statistics. */
bool job_close(struct running_job *run, bool ok, struct error *error);

/* These go round the writing of a video's frame. They do nothing unless it has a file of its own.
 */
bool open_frame_file(struct running_job *run, uint32_t index, struct error *error);
bool commit_frame_file(struct running_job *run, struct error *error);

/* ---- still.c: one image, which may be a frame of a video. */

/* In these, `image` is the run's own job, or the job_of_frame() whose recipe the file is to hold.
 */
struct writer writer_for(struct running_job *run, const struct job *image, struct output *output);

/* Writes the head of the file. Free the writer even if this fails. */
bool begin_image(struct writer *writer, const struct job *image, struct error *error);

/* Writes the whole file. */
bool draw_still(struct running_job *run, const struct job *image, struct painter painter,
                struct output *output, struct error *error);

/* ---- video/video.c: all frames share one reference orbit, one limit and one colormap. */

/* Only the process that writes looks for finished frames. */
bool begin_video(struct running_job *run, bool writes, struct error *error);

/* Writes the frame as a whole file of the job's format, or as the next part of a movie. */
bool draw_frame(struct running_job *run, uint32_t index, struct output *output,
                struct error *error);

bool draw_video(struct running_job *run, struct error *error);

/* ---- video/resume.c: taking up a run of numbered images, such as f%05d.png, where it stopped. */

/* The job that draws only this frame. Its recipe is the one that the frame holds. */
struct job job_of_frame(const struct job *job, uint32_t index);

/* Sets is_finished[i] for each frame `first + i` of the job's range that is already there. Fails if
 * any frame of the video was made from another recipe. The job's limit must be resolved. */
bool find_finished_frames(const struct job *job, bool *is_finished, struct error *error);

#endif
