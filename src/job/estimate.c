/* What a job would cost, from rendering small patches all over it. */
#include <stdlib.h>

#include "job/running.h"
#include "render.h"

/* Longer times would give a better estimate, but together these make about a second. */
static const double PATCH_SECONDS = 0.4;           /* for all the patches */
static const double PILOT_SECONDS = 0.05;          /* after which the limit grows no further */
static const double ORBIT_SECONDS = 0.4;           /* after which a reference orbit is forecast */
static const double WORKER_BYTES_PER_SAMPLE = 150; /* of its batch */

/* Resampling a pixel takes about as long as colouring this many. Slanted rows take longer, and
 * so does the third layer of a look that changes. */
static const double RESAMPLING_COST = 2, SPINNING_FACTOR = 2, THIRD_LAYER_FACTOR = 1.5;

/* The first limit is quick in any view, and six steps from it pass 1e9. */
enum { MOST_PATCHES = 64, VIDEO_STOPS = 8, FIRST_PILOT_LIMIT = 1 << 14, PILOT_GROWTH = 8 };

struct trial {
    struct job job; /* with a limit that is quick enough to try */
    struct surveyor surveyor;
    struct frame frame;
    struct writer writer;
    double preparing_seconds;
    double planning_seconds; /* for one view, on average */
    double slowdown;         /* of iterating, from that limit to the real one */
    struct orbit_forecast forecast;
    double unspent_seconds, unspent_bytes; /* of the reference orbits that were cut short */
    struct tally tally;
    double seconds, bytes; /* for one pixel, on average */
    double pixels;
    int patches;
};

static double reference_seconds(const struct trial *trial)
{
    return engine_stats(trial->surveyor.engine).reference_seconds;
}

static bool try_survey(const struct trial *trial, const struct scene *scene, struct error *error)
{
    struct color_fit fit;
    const bool ok = survey_colors(&trial->surveyor, scene, &fit, error);
    color_fit_free(&fit);
    return ok;
}

/* At the real limit, so that the reference orbits count even if the pixels are tried at a lower. */
static bool try_planning(const struct trial *trial, struct error *error)
{
    const struct scene scene = deepest_scene(&trial->job);
    const struct plan_request request = request_for_scene(&scene);
    if (!view_is_deep(&scene.view) || trial->job.samples_path)
        return true;
    struct plan *plan =
        engine_plan(trial->surveyor.engine, &request, trial->surveyor.control, error);
    const bool ok = plan != NULL;
    plan_free(plan);
    return ok;
}

/* A limit of 1e9 could make one patch take minutes. So surveys are timed at growing limits, and if
 * they become slow, the rest of the way is taken to cost as much an iteration as the last step. */
static bool lower_limit_if_slow(struct trial *trial, struct error *error)
{
    const int64_t wanted = trial->job.scene.iterations;
    struct scene scene = deepest_scene(&trial->job);
    double earlier_seconds = 0;
    trial->slowdown = 1;
    for (int64_t limit = FIRST_PILOT_LIMIT; limit < wanted / PILOT_GROWTH; limit *= PILOT_GROWTH) {
        const double start = clock_now() - reference_seconds(trial);
        scene.iterations = limit;
        if (!try_survey(trial, &scene, error))
            return false;
        const double seconds = clock_now() - reference_seconds(trial) - start;
        if (seconds > PILOT_SECONDS && seconds > 2 * earlier_seconds) {
            const double steps =
                (double)(wanted - limit) / ((double)limit * (1 - 1.0 / PILOT_GROWTH));
            trial->slowdown = 1 + steps * (seconds - earlier_seconds) / seconds;
            trial->job.scene.iterations = limit;
            break;
        }
        earlier_seconds = seconds;
    }
    return true;
}

static struct bands plan_bands(struct trial *trial)
{
    return bands_plan(frame_painter(&trial->frame), writer_sink(&trial->writer),
                      &trial->job.method);
}

/* The fractional parts of an irrational number's multiples are evenly spread, however few. The
 * start is chosen so that the first patch lies near the middle. */
static uint32_t spread(int index, double irrational, uint32_t room)
{
    return (uint32_t)(fmod(0.4 + index * irrational, 1) * (room + 1));
}

/* Renders patches, each a band or a part of one, for a share of the time. */
static bool paint_patches(struct trial *trial, const struct painter *painter, void *state,
                          struct band_worker *worker, double share)
{
    const struct region whole = trial->frame.region;
    const uint32_t width = trial->writer.spec.width, height = worker->band.rows;
    const double start = clock_now();
    double pixels = 0, bytes = 0, seconds = 0;
    for (int i = 0; i < MOST_PATCHES * share && seconds < PATCH_SECONDS * share; i++) {
        trial->frame.region = (struct region){
            .width = width,
            .height = height,
            .x = whole.x + spread(trial->patches, M_SQRT2, whole.width - width),
            .y = whole.y + spread(trial->patches, (sqrt(5) - 1) / 2, whole.height - height)};
        if (!painter->paint(state, worker))
            return false;
        free(worker->piece.bytes);
        trial->patches++;
        seconds = clock_now() - start;
        pixels += (double)width * height;
        bytes += (double)worker->piece.length;
    }
    trial->frame.region = whole;
    trial->pixels += pixels;
    trial->seconds += share * seconds / pixels;
    trial->bytes += share * bytes / pixels;
    return true;
}

static bool try_scene(struct trial *trial, const struct scene *scene, double share,
                      struct error *error)
{
    const double start = clock_now();
    if (!frame_aim(&trial->frame, &trial->surveyor, scene, trial->frame.content, error))
        return false;
    trial->planning_seconds += share * (clock_now() - start);
    const struct bands bands = plan_bands(trial);
    trial->writer.spec.width = (uint32_t)smaller(bands.painter.width, bands.painter.band_pixels);
    struct band_worker worker = {.band.rows = bands.rows, .sink = &bands.sink};
    worker.band.pixels = calloc(bands_size_of_one(&bands), 1);
    if (!check_memory(worker.band.pixels, error))
        return false;
    void *state = bands.painter.open(bands.painter.context, &worker.error);
    bool ok = state != NULL;
    if (ok) {
        ok = paint_patches(trial, &bands.painter, state, &worker, share);
        bands.painter.close(state);
    }
    if (!ok)
        *error = worker.error;
    tally_add(&trial->tally, &worker.tally);
    encoder_free(&worker.encoder);
    free(worker.band.pixels);
    return ok;
}

/* The frames that are rendered in full, where all are. A held frame is rendered once. */
static uint32_t full_frames(const struct job *job)
{
    const uint32_t end = (uint32_t)camera_end(job);
    return (uint32_t)(smaller(job->video.last, end) - smaller(job->video.first, end)) + 1;
}

/* Where the camera is when a share of the iterating is done. Keyframes lie evenly along its path,
 * however slowly it moves. */
static double position_of_stop(const struct job *job, double share)
{
    const struct video *video = &job->video;
    if (video->renders_every_frame)
        return camera_position(job, video->first + (uint32_t)(share * full_frames(job)));
    const double first = camera_position(job, video->first);
    return first + share * (camera_position(job, video->last) - first);
}

/* A video's colours and pace take surveys all along its path, whichever of its frames are wanted.
 */
static bool try_color_surveys(struct trial *trial, struct error *error)
{
    const size_t surveys = zoom_survey_count(&trial->frame, widest_zoom(&trial->job),
                                             most_color_surveys(&trial->job)) +
                           novelty_survey_count(&trial->job);
    const size_t stops = smaller(surveys, VIDEO_STOPS);
    for (size_t stop = 0; stop < stops; stop++) {
        struct shot shot;
        const double start = clock_now();
        camera_shot(&trial->job, camera_end(&trial->job) * ((double)stop + 0.5) / (double)stops,
                    &shot);
        if (!try_survey(trial, &shot.scene, error))
            return false;
        trial->preparing_seconds +=
            (clock_now() - start) * trial->slowdown * (double)surveys / (double)stops;
    }
    return true;
}

static bool try_job(struct trial *trial, struct estimate *estimate, struct error *error)
{
    struct job *job = &trial->job;
    double mark = clock_now();
    if (!resolve_limit(&trial->surveyor, job, &estimate->search, error))
        return false;
    trial->preparing_seconds = clock_lap(&mark) - reference_seconds(trial);
    if (estimate->reference_length == 0)
        estimate->limit = job->scene.iterations;
    if (!try_planning(trial, error))
        return false;
    if (!lower_limit_if_slow(trial, error))
        return false;
    const struct scene deepest = deepest_scene(job);
    const double start = clock_now() - reference_seconds(trial);
    if (!frame_open(&trial->frame, &trial->surveyor, &deepest, trial->writer.spec.content, error))
        return false;
    const double survey_seconds = clock_now() - reference_seconds(trial) - start;
    trial->preparing_seconds += reference_seconds(trial) + survey_seconds * trial->slowdown;
    if (job->video.frames && !try_color_surveys(trial, error))
        return false;

    const uint32_t stops = job->video.frames ? VIDEO_STOPS : 1;
    for (uint32_t stop = 0; stop < stops; stop++) {
        struct shot shot;
        camera_shot(job, position_of_stop(job, (stop + 0.5) / stops), &shot);
        if (!try_scene(trial, &shot.scene, 1.0 / stops, error))
            return false;
    }
    return true;
}

/* Where a reference orbit takes too long, the rest of it is forecast, and the job is tried again
 * with the part that there is. A later orbit, as a hybrid has, may then be cut shorter still. */
static bool try_within_time(struct trial *trial, struct estimate *estimate, struct error *error)
{
    struct orbit_forecast *forecast = &trial->forecast;
    struct scene *scene = &trial->job.scene;
    *forecast =
        (struct orbit_forecast){.allowed_seconds = ORBIT_SECONDS, .limit = scene->iterations};
    engine_forecast_orbits(trial->surveyor.engine, forecast);
    while (!try_job(trial, estimate, error)) {
        if (forecast->reached == 0)
            return false;
        if (estimate->reference_length == 0) { /* the first forecast is for all the orbits */
            estimate->reference_length = forecast->final_length;
            estimate->limit = forecast->limit > 0 ? forecast->limit : forecast->final_length;
            estimate->is_upper_bound = forecast->is_upper_bound;
            trial->unspent_seconds = forecast->more_seconds;
            trial->unspent_bytes = forecast->more_bytes;
        }
        frame_close(&trial->frame);
        scene->iterations = forecast->reached;
        scene->is_limit_automatic = false;
        forecast->reached = 0;
        forecast->allowed_seconds = forecast->spent_seconds + PILOT_SECONDS;
    }
    return true;
}

/* For one pixel, on one thread. */
static double iterating_seconds(const struct trial *trial)
{
    return trial->tally.seconds[STAGE_ITERATE] / trial->pixels * trial->slowdown;
}

static double pixel_seconds(const struct trial *trial)
{
    return trial->seconds + iterating_seconds(trial) * (1 - 1 / trial->slowdown);
}

struct keyframe_totals {
    double count, pixels, most_pixels;
};

/* Of those that the job's frames need. */
static struct keyframe_totals total_keyframes(const struct job *job)
{
    const double one = legs_travelled(job, job->video.first);
    const double other = legs_travelled(job, job->video.last);
    const double first = floor(fmin(one, other)), legs = ceil(fmax(one, other)) - first;
    struct keyframe_totals totals = {.count = fmin(legs + 1, 2.0 * full_frames(job))};
    for (int stop = 0; stop < VIDEO_STOPS; stop++) {
        const double key = first + round(legs * stop / (VIDEO_STOPS - 1));
        const struct key_layout layout = key_layout(job, (uint32_t)key);
        const double pixels = (double)layout.width * layout.height;
        totals.most_pixels = fmax(totals.most_pixels, pixels);
        totals.pixels += pixels * totals.count / VIDEO_STOPS;
    }
    return totals;
}

/* Each view is planned on one thread. */
static double planning_seconds(const struct trial *trial)
{
    const struct job *job = &trial->job;
    if (!job->video.frames)
        return 0;
    return trial->planning_seconds *
           (job->video.renders_every_frame ? full_frames(job) : total_keyframes(job).count);
}

/* Keyframes replace the iterating and colouring of frames, and resampling is added. */
static void allow_for_keyframes(const struct trial *trial, double pixels, double *seconds,
                                double *memory)
{
    const struct job *job = &trial->job;
    const bool has_two_looks = look_changes_between_keys(job);
    const struct keyframe_totals keyframes = total_keyframes(job);
    const double key_pixels = keyframes.pixels * (has_two_looks ? 2 : 1);
    const double encoding = trial->tally.seconds[STAGE_ENCODE] / trial->pixels;
    const double coloring = fmax(0, pixel_seconds(trial) - iterating_seconds(trial) - encoding) *
                            trial->pixels / (double)trial->tally.samples;
    const double resampling = RESAMPLING_COST * (job->video.spin != 0 ? SPINNING_FACTOR : 1) *
                              (has_two_looks ? THIRD_LAYER_FACTOR : 1);
    *seconds = key_pixels * (pixel_seconds(trial) - encoding) +
               pixels * (encoding + resampling * coloring);
    *memory += (has_two_looks ? 3 : 2) * keyframes.most_pixels * 3 * sizeof(uint16_t);
}

static void allow_for_hold(const struct trial *trial, double frame_pixels, double *seconds,
                           double *memory)
{
    const double encoding = trial->tally.seconds[STAGE_ENCODE] / trial->pixels;
    const double copies = job_frame_count(&trial->job) - full_frames(&trial->job);
    *seconds -= copies * frame_pixels * (pixel_seconds(trial) - encoding);
    *memory += frame_pixels * (double)content_size(trial->frame.content);
}

/* From the threads. They all share one GPU. */
static double speedup_of(const struct trial *trial)
{
    const struct method *method = &trial->job.method;
    const double cores = fmin(method->threads, threads_default());
    const double on_device = method->kernel->is_device ? iterating_seconds(trial) : 0;
    return fmax(1, pixel_seconds(trial) / fmax(on_device, pixel_seconds(trial) / cores));
}

static void extrapolate(struct trial *trial, struct estimate *estimate)
{
    const struct job *job = &trial->job;
    const struct bands bands = plan_bands(trial);
    const double frame_pixels = (double)bands.painter.width * bands.painter.height;
    const double pixels = frame_pixels * job_frame_count(job);
    const double batch = (double)trial->frame.source.batch_size;
    double seconds = pixel_seconds(trial) * pixels;
    double memory =
        (double)peak_memory() + (bands.threads - 1) * WORKER_BYTES_PER_SAMPLE * batch +
        bands_memory(&bands, trial->bytes / (double)content_size(trial->frame.content)) +
        frame_pixels * job->format->held_bytes_per_pixel;
    if (job->video.frames && !job->video.renders_every_frame)
        allow_for_keyframes(trial, pixels, &seconds, &memory);
    else if (job->video.length > job->video.frames)
        allow_for_hold(trial, frame_pixels, &seconds, &memory);
    estimate->seconds =
        trial->preparing_seconds + trial->unspent_seconds +
        (planning_seconds(trial) + seconds / speedup_of(trial)) * (1 - estimate->kept_share);
    estimate->is_upper_bound |= trial->slowdown > 1;
    estimate->memory_bytes = memory + trial->unspent_bytes;
    if (estimate->reference_length > 0) /* the patches were dark */
        trial->bytes = fmax(trial->bytes, (double)content_size(trial->frame.content));
    estimate->file_bytes = job->format->ffmpeg_encoder ? UNKNOWN_SIZE : trial->bytes * pixels;
}

bool estimate_job(const struct job *job, const struct control *control, struct estimate *estimate,
                  struct error *error)
{
    struct trial trial = {.job = *job,
                          .surveyor = {.engine = engine_for(&job->method, error),
                                       .method = &job->method,
                                       .control = control},
                          .writer.spec = job_image_spec(job)};
    if (!trial.surveyor.engine)
        return false;
    *estimate = (struct estimate){.kept_share = job_kept_share(job)};
    const bool ok = try_within_time(&trial, estimate, error);
    if (ok)
        extrapolate(&trial, estimate);
    frame_close(&trial.frame);
    engine_close(trial.surveyor.engine);
    return ok;
}
