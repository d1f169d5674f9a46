/* A job, which describes one image or video; and running it, alone or on all of MPI's ranks. */
#ifndef JOB_H
#define JOB_H

#include "find.h"
#include "frame.h"
#include "writer.h"

enum { MAX_FRAMES = 1000000 }; /* over four hours at 60 a second */

enum video_pace { PACE_EVEN, PACE_AUTO, PACE_STATED };

/* How new the picture is on each of some equal stretches of a video's path. The grades are letters,
 * from 'a' for a repeat to 'z'. There are none if the zoom is short. */
enum { MOST_STRETCHES = 1000, TOP_NOVELTY = 'z' - 'a' };

struct novelty {
    uint32_t stamp; /* a hash of the path that was surveyed, or 0 if none was */
    char grades[MOST_STRETCHES + 1];
};

/* A zoom that ends at the scene's. */
struct video {
    uint32_t frames;      /* in which the camera moves; 0 for a still */
    uint32_t length;      /* those, and the ones that then hold the last */
    uint32_t first, last; /* the ones to make, counted from 0 */
    struct floatexp zoom_from;
    const char *zoom_from_text;
    struct frame_rate rate;
    bool renders_every_frame; /* rather than resampling keyframes */
    bool eases;
    bool loops;       /* it stops one frame short of the scene, which looks like its first frame */
    bool unstretches; /* it opens with no stretch, and the scene's grows on the way */
    bool drifts;      /* to the scene's centre... */
    struct point drift_from; /* ...from the middle of the whole set */
    double hold_seconds;
    double spin, color_cycles; /* on the way: in degrees, and in cycles of the palette */
    enum video_pace pace;
    const char *pace_text;       /* the stops, if they are stated */
    struct novelty novelty;      /* for an automatic pace */
    const char *julia_from_text; /* "RE,IM", if the Julia set's c moves from there; or NULL */
};

/* What its files say about a job. That is spelt by the layers above, which supply these. Each text
 * is to be freed. */
struct job_describer {
    const char *version; /* of the program */
    char *(*recipe)(const struct job *job);
    bool (*file_has_recipe)(const struct job *job, const char *path);
    bool (*has_foreign_location)(const struct job *job);
    char *(*foreign_location)(const struct job *job, const char *ending);
};

/* It owns its scene and its texts. As with a scene, a plain assignment makes a variant that borrows
 * them, and which must not be freed or given to a setter. */
struct job {
    struct scene scene;
    struct video video;
    struct method method;
    bool has_chosen_threads, wants_fastest_kernel; /* for ranks on other machines */
    const char *path;                              /* "-" is standard output */
    const char *samples_path; /* of a file that holds the scene's samples, or NULL */
    unsigned unread_parts;    /* of that file's location, which the scene therefore lacks */
    const struct image_format *format;
    enum content data; /* for a format that holds numbers */
    enum compression compression;
    int quality; /* of a JPEG */
    double dpi;  /* 0 if there is none */
    bool wants_checksum;
    bool keeps_part;     /* if it turns out long: in OUTPUT.part, from which the same job goes on */
    bool inherits_limit; /* which was chosen for another view */
    /* The first is for the job of a recipe that is too old to hold a fit, and the second for a job
     * that has taken its colours. */
    bool fits_as_version_2, has_recovered_colors;
    struct found found;                    /* its period is 0 unless the place was found */
    const struct job_describer *describer; /* may be NULL if the format is `none` */
    struct job_memory {
        char *path, *samples_path, *zoom_from, *pace, *julia_from;
    } owned;
};

/* These copy what they are given. */
struct job job_copy(const struct job *from);
void job_set_path(struct job *job, const char *path);
void job_set_samples_path(struct job *job, const char *path);
void job_set_zoom_from_text(struct job *job, const char *text);
void job_set_pace_text(struct job *job, const char *text);
void job_set_julia_from_text(struct job *job, const char *text);
void job_free(struct job *job);

struct image_spec job_image_spec(const struct job *job);
uint32_t job_frame_count(const struct job *job);

/* Does the job write numbered images? The last part of its path then has one %d or %0Nd, and any
 * other percent sign stands for itself. */
bool job_is_sequence(const struct job *job);

/* The name of one of those images, to be freed. */
char *sequence_path(const char *text, uint32_t index);

/* ---- A video's camera. */

double frames_a_second(const struct video *video);

/* The doublings of the zoom from the first frame to the scene; negative if it zooms out. */
double video_octaves(const struct job *job);

/* Is it a loop that zooms, in colours that can repeat as the picture does? */
bool job_zooms_endlessly(const struct job *job);

/* A stated pace is a list of these, as "SECONDS:ZOOM,...". */
struct pace_stop {
    double seconds;
    struct floatexp zoom;
};

/* Returns the rest of the list, or NULL if it does not begin with a stop. */
const char *scan_pace_stop(const char *text, struct pace_stop *stop);

/* A Julia set's c cannot move by less than this, since a frame's has only so many digits. */
#define SHORTEST_JULIA_PATH 1e-200

/* From the scene's c to the first frame's. */
struct floatexp_complex julia_path(const struct job *job);

/* The frames that the video would take at so many doublings a second. */
double frames_at_zoom_rate(const struct job *job, double rate);

/* With fewer frames than this, a video zooms faster than the eye can follow, and strobes. */
double job_smooth_frames(const struct job *job);

/* Does a stated pace make some part of it as fast as that? */
bool job_has_strobing_stops(const struct job *job);

/* Gives the job the scene of its first frame. */
void job_move_to_first_frame(struct job *job);

/* The last frame, or the first of a video that zooms out, or the still. It borrows from the job. */
struct scene deepest_scene(const struct job *job);

/* What would keep the job's kernel from drawing the deepest keyframe of a video that has them. */
enum obstacle keyframe_obstacle(const struct job *job);

/* ---- Running. The job's format must hold its picture, and its kernel must reach its depth. */

struct rank_stats {
    int threads;
    uint32_t parts;
    uint64_t bytes;
    double working_seconds, waiting_seconds;
    double sink_seconds; /* receiving and writing, on rank 0 */
};

struct job_stats {
    struct band_stats bands;    /* this rank's, but the tally is of all ranks */
    int64_t limit;              /* of iterations, as resolved */
    struct limit_search search; /* all zeros unless that was automatic */
    int64_t reference_length;   /* 0 unless the view is deep */
    uint64_t file_size;
    uint32_t frames_kept; /* that an earlier run had finished */
    double kept_share;    /* likewise, of a still */
    /* Elapsed times. For the stages that threads share, each is the mean over the threads. */
    double seconds[STAGE_COUNT], total_seconds;
    struct engine_stats engine;
    char remark[400];         /* something that the user should be told, or empty */
    struct rank_stats *ranks; /* to be freed; NULL without MPI */
    int rank_count;
};

/* The model behind GFLOP/s and arithmetic intensity. A step is three fused multiply-adds and an
 * addition; the escape test is not counted. The kernel reads a sample's c and writes its count and
 * final z, five doubles. */
enum { FLOPS_PER_ITERATION = 7, BYTES_PER_SAMPLE = 40 };

/* Of the iterate stage, over all threads. */
double stats_iterations_per_second(const struct job_stats *stats);
double stats_flops_per_byte(const struct job_stats *stats);

/* Replaces an automatic iteration limit with the number that it comes to. *search is all zeros if
 * there was no need. */
bool job_resolve_limit(struct job *job, const struct control *control, struct limit_search *search,
                       struct error *error);

/* The same, and gives it its fitted colours and any automatic pace too. Its recipe is then whole.
 */
bool job_settle(struct job *job, const struct control *control, struct limit_search *search,
                struct error *error);

/* survey_view() of the scene, at an automatic limit. */
bool job_survey(const struct job *job, const struct control *control, struct survey *survey,
                struct error *error);

/* scene_place_stamp() of its deepest scene. */
uint32_t job_place_stamp(const struct job *job);

/* Does it have colours that were fitted to its own place? */
bool job_has_fit(const struct job *job);

/* The warning for a format that cannot_go_on, given its name. */
#define CANNOT_GO_ON \
    "a %s cannot go on after an interruption; mp4, webm, y4m and numbered images can"

/* Writes the job's still or video to its path. */
bool job_run(const struct job *job, const struct control *control, struct job_stats *stats,
             struct error *error);

/* Renders its scene into memory instead. Free the picture's pixels even if this fails. */
bool job_run_to_picture(const struct job *job, const struct control *control,
                        struct picture *picture, struct job_stats *stats, struct error *error);

/* ---- What a job would cost, from rendering small patches all over it. */

/* The size of a file that ffmpeg writes. */
#define UNKNOWN_SIZE (-1.0)

struct estimate {
    int64_t limit; /* of iterations, as resolved */
    struct limit_search search;
    double seconds, memory_bytes, file_bytes;
    double kept_share; /* that the job's part holds, and the seconds leave out */
    /* Of an orbit that was too long to finish, so that its pixels could not be tried; or else 0. */
    int64_t reference_length;
    bool is_upper_bound; /* the limit was too slow to try, so the time is extrapolated */
};

/* This takes about a second, beyond a reference orbit and the search for an automatic limit. */
bool estimate_job(const struct job *job, const struct control *control, struct estimate *estimate,
                  struct error *error);

/* ---- MPI. A build without it has one rank. Every rank must call each of these but the first
 * three, in the same order. */

bool ranks_use_mpi(void);
int ranks_count(void);

/* Is this rank bound to fewer cores than its share of the machine, unasked? */
bool ranks_lose_cores_by_binding(const struct job *job);

/* Sets *is_first on the one rank that reads the arguments, writes the output and prints. */
bool ranks_start(bool *is_first, struct error *error);

/* If all is ok on the first rank, tells the others whether it `renders`, and then gives them its
 * job and each its share of the cores. Otherwise it gives them its error. */
bool ranks_share_job(struct job *job, bool *renders, bool ok, struct error *error);

/* As job_run(). The first rank gets the statistics, and the error of any rank. */
bool ranks_run_job(const struct job *job, const struct control *control, struct job_stats *stats,
                   struct error *error);
void ranks_stop(void);

#endif
