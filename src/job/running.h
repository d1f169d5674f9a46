/* A job under way: its engine, its first frame and its output. */
#ifndef JOB_RUNNING_H
#define JOB_RUNNING_H

#include "job/part/part.h"
#include "job/video/keyframes.h"

/* A video on its way through ffmpeg. */
struct movie {
    struct output segments; /* the finished ones, which are the part's file */
    pthread_mutex_t turn;
    pthread_mutex_t lock; /* held while a frame is written; guards all that follows */
    struct ffmpeg ffmpeg;
    uint32_t open_frames; /* that it has been given since it started */
    bool has_broken_frame;
    enum { JOINS_UNKNOWN, JOINS, CANNOT_JOIN } joining; /* the keeper's own */
};

struct running_job {
    const struct job *given;
    struct job job; /* a variant of that, whose limit and colours get settled */
    char *fit_text; /* which its scene then borrows */
    const struct control *control;
    struct surveyor surveyor;
    struct frame frame; /* at first the deepest */
    struct job_stats *stats;
    double start;
    struct output file; /* closed for the format `none`, and between numbered images */
    char *frame_path;
    struct output *output; /* where the bytes go: the file, or ffmpeg */
    struct part part;

    /* For a video. */
    struct control silenced; /* the surveyor's, since only the video as a whole reports progress */
    struct keyframes keyframes;
    struct blend blend; /* of the present frame */
    struct movie movie;
    uint32_t frames_written;
    struct picture held; /* the last frame, once rendered in full for a hold */
    bool *is_finished;   /* by an earlier run, for each frame of the job's range */
};

/* job_close() must follow. */
void job_open(struct running_job *run, const struct job *job, const struct control *control,
              struct job_stats *stats);

/* An output that cannot be written is reported now, not after the render. It takes up any part. */
bool job_open_output(struct running_job *run, struct error *error);

/* Of a job whose file is open. */
static inline bool job_keeps_part(const struct running_job *run)
{
    return run->job.keeps_part && run->file.kind != OUTPUT_STREAMED;
}

/* Its limit, colours and pace as they stand, to be freed; and those of another run, for its own. */
struct settled *job_settled(const struct running_job *run);
void job_take_settled(struct running_job *run, const struct settled *settled);

/* Unless it is open already. */
bool job_open_engine(struct running_job *run, struct error *error);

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

/* Writes the numbered image or the job's one file. */
bool commit_file(struct running_job *run, struct error *error);

/* ---- still.c: one image, which may be a frame of a video. */

struct still {
    struct running_job *run;
    const struct job *image; /* the run's own job, or the job_of_frame() for the file's recipe */
    struct part *part;       /* NULL for a frame */
    struct writer writer;
    struct bands bands;     /* those that are left to draw; their sink writes the file */
    struct control control; /* for them */
    uint32_t done, total;
};

/* Do not copy the still, and free its writer. */
void still_plan(struct still *still, struct running_job *run, const struct job *image,
                struct painter painter, struct output *output);

/* Writes the head of the file, or skips the bands that an earlier run has kept. */
bool still_begin(struct still *still, struct error *error);

/* Writes the whole file. */
bool draw_still(struct running_job *run, const struct job *image, struct painter painter,
                struct output *output, struct error *error);

/* ---- video/video.c: all frames share one reference orbit, one limit and one colormap. */

/* Only the process that writes looks for finished frames. */
bool begin_video(struct running_job *run, bool writes, struct error *error);

/* Renders whatever the frame is made from. The painter serves until the next call. */
bool prepare_frame(struct running_job *run, uint32_t index, struct painter *painter,
                   struct error *error);

/* Writes the frame as a whole file of the job's format, or as the next part of a movie. */
bool draw_frame(struct running_job *run, uint32_t index, struct painter painter,
                struct output *output, struct error *error);

/* These go round the writing of a frame to the run's output. If the first succeeds, the second must
 * follow, and is told whether all is ok. */
bool begin_frame(struct running_job *run, uint32_t index, struct error *error);
bool end_frame(struct running_job *run, bool ok, struct error *error);

bool draw_video(struct running_job *run, struct error *error);

/* ---- video/movie.c: the formats that ffmpeg writes. */

/* Starts ffmpeg on the run's open file. Finish the movie even if this fails. */
bool movie_open(struct running_job *run, struct error *error);

bool movie_begin_frame(struct running_job *run, struct error *error);
void movie_end_frame(struct running_job *run, bool is_whole);

/* Leaves the whole video in the run's file, if all is ok. Stop the keeper first. */
bool movie_finish(struct running_job *run, bool ok, struct error *error);

/* ---- video/resume.c: taking up a run of numbered images, such as f%05d.png, where it stopped. */

/* The job that draws only this frame. Its recipe is the one that the frame holds. */
struct job job_of_frame(const struct job *job, uint32_t index);

/* Sets is_finished[i] for each frame `first + i` of the job's range that is already there. Fails if
 * any frame of the video was made from another recipe. The job's limit must be resolved. */
bool find_finished_frames(const struct job *job, bool *is_finished, struct error *error);

#endif
