/* What a video's options come to: where it opens, how long it is, and which frames to make. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "options/settings.h"

/* An eased video drifts from the whole set if it opens between these zooms, with the target no more
 * than so many frames' heights from the middle. At the first zoom the set is about one pixel of
 * 1080, and at the second it is more than twice the frame's height. A longer drift is too fast to
 * follow. */
static const double WIDEST_DRIFT_ZOOM = 1e-3, DEEPEST_DRIFT_ZOOM = 4, LONGEST_DRIFT = 2;

/* A frame that is narrower than this, against its height, cuts the view of the whole set. */
static const double LEAST_ASPECT = 1.25;

enum { ZOOM_DIGITS = 10 }; /* in a message */

static bool check_still(const struct settings *settings, struct error *error)
{
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        const struct option_row *row = option_at(id);
        const char *text = row->is_for_video ? settings->provenance[id].text : NULL;
        if (text && (!row->initial || strcasecmp(text, row->initial) != 0))
            return REFUSE(error, "--%s is for a video; add --frames or --seconds", row->name);
    }
    return true;
}

/* The first frame's rightward direction, in the plane. */
static struct point first_turn(const struct job *job)
{
    const double rotation = job->scene.view.rotation - job->video.spin;
    return view_matrix(&(struct view){.rotation = rotation}).right;
}

/* How far the set reaches from the target, either way along a direction. The Mandelbrot set lies
 * within an ellipse of 1.35 by 1.25 about -0.75, and the others are taken as 2 by 1.5 about 0. */
static double reach_along(const struct scene *scene, struct point direction)
{
    const bool is_classic_set = is_classic(&scene->formula);
    const struct point radii = is_classic_set ? point_at(1.35, 1.25) : point_at(2, 1.5);
    const double re = scene->view.centre_re.value + (is_classic_set ? 0.75 : 0);
    const double im = scene->view.centre_im.value;
    return fabs(re * direction.re + im * direction.im) +
           hypot(radii.re * direction.re, radii.im * direction.im);
}

/* A frame that is centred on the target must reach from there to the far side of the set. */
static double zoom_about_target(const struct job *job)
{
    const struct view *view = &job->scene.view;
    const struct point turn = first_turn(job);
    const double across = reach_along(&job->scene, turn);
    const double upward = reach_along(&job->scene, point_at(-turn.im, turn.re));
    return fmax(LEAST_ZOOM, 2 / fmax(upward, across * view->height / view->width));
}

/* A loop or a Julia set's path shows one view, unless it is told to zoom. */
static bool stays_by_default(const struct video *video)
{
    return video->loops || video->julia_from_text;
}

static bool opens_on_whole_set(const struct job *job, struct floatexp first_zoom)
{
    const struct floatexp last_zoom = job->scene.view.zoom;
    if (job->video.loops ||
        (job->video.julia_from_text && !floatexp_is_less(first_zoom, last_zoom)))
        return false;
    return !floatexp_is_less(last_zoom, first_zoom) &&
           floatexp_to_double(first_zoom) <= DEEPEST_DRIFT_ZOOM;
}

static bool can_drift(const struct job *job, struct floatexp first_zoom)
{
    const struct view *view = &job->scene.view;
    const double zoom = floatexp_to_double(first_zoom);
    const double re = view->centre_re.value - job->video.drift_from.re;
    const double im = view->centre_im.value - job->video.drift_from.im;
    return job->video.eases && opens_on_whole_set(job, first_zoom) && zoom >= WIDEST_DRIFT_ZOOM &&
           sqrt(re * re + im * im) * zoom / 4 <= LONGEST_DRIFT;
}

/* The share of the whole set's usual zoom at which the first frame holds all of it. The set is
 * taken as an ellipse, and the frame may be narrow or turned. */
static double share_that_fits(const struct job *job)
{
    const struct view *view = &job->scene.view;
    const struct point turn = first_turn(job);
    const double across = hypot(LEAST_ASPECT * turn.re, turn.im);
    const double upward = hypot(turn.re, LEAST_ASPECT * turn.im);
    return fmin(1 / upward, view->width / (across * view->height));
}

static bool choose_first_zoom(struct settings *settings, const struct home *whole,
                              struct error *error)
{
    const struct job *job = &settings->job;
    const bool has_loop_zoom = loops_round_spiral(settings) && settings->moves.are_applied;
    if (is_users_choice(settings, OPTION_ZOOM_FROM) || has_loop_zoom)
        return true;
    if (stays_by_default(&job->video))
        return settings_set(settings, OPTION_ZOOM_FROM, job->scene.view.zoom_text, error);
    double zoom = strtod(whole->zoom, NULL) * share_that_fits(job);
    if (!can_drift(job, floatexp_make(zoom, 0)))
        zoom = zoom_about_target(job);
    char text[32];
    snprintf(text, sizeof text, "%.2g", zoom);
    return settings_set(settings, OPTION_ZOOM_FROM, text, error);
}

static bool choose_opening(struct settings *settings, const struct home *whole, struct error *error)
{
    struct job *job = &settings->job;
    struct video *video = &job->video;
    char *comma;
    video->drift_from.re = strtod(whole->center, &comma);
    video->drift_from.im = strtod(comma + 1, NULL);
    if (!choose_first_zoom(settings, whole, error))
        return false;
    video->drifts = can_drift(job, video->zoom_from);
    /* A video's recipe says for itself whether its stretch grows. A drift implies that it does. */
    const bool may_unstretch =
        video->unstretches || !settings->provenance[OPTION_ZOOM_FROM].was_preset;
    video->unstretches = may_unstretch && !video->drifts && view_distortion(&job->scene.view) > 1 &&
                         opens_on_whole_set(job, video->zoom_from) && video_octaves(job) > 0;
    return true;
}

static bool count_frames(struct settings *settings, struct error *error)
{
    struct video *video = &settings->job.video;
    const enum option_id id = settings->length_option;
    if (id != OPTION_SECONDS && id != OPTION_ZOOM_RATE)
        return true;
    const bool never_zooms = stays_by_default(video) && !loops_round_spiral(settings) &&
                             !is_users_choice(settings, OPTION_ZOOM_FROM);
    if (id == OPTION_ZOOM_RATE && never_zooms)
        return REFUSE(error, "--zoom-rate gives no length to a video that does not zoom; use "
                             "--seconds, or add --zoom-from");
    const double value = id == OPTION_SECONDS ? settings->seconds : settings->zoom_rate;
    const double frames = id == OPTION_SECONDS ? round(value * frames_a_second(video))
                                               : frames_at_zoom_rate(&settings->job, value);
    if (frames < 1 || frames > MAX_FRAMES)
        return REFUSE(error, "--%s %g comes to %.0f frames; 1 to 1000000 are accepted",
                      option_at(id)->name, value, frames);
    video->frames = (uint32_t)frames;
    return true;
}

static bool choose_range(struct settings *settings, struct error *error)
{
    struct video *video = &settings->job.video;
    const double length = video->frames + round(video->hold_seconds * frames_a_second(video));
    if (length > MAX_FRAMES)
        return REFUSE(error, "--hold %g brings the video to %.0f frames; 1 to 1000000 are accepted",
                      video->hold_seconds, length);
    video->length = (uint32_t)length;
    if (!settings->has_frame_range) {
        video->first = 0;
        video->last = video->length - 1;
    }
    /* A length that follows from the zoom may yet grow, when the scene is moved. */
    const bool is_final =
        settings->length_option != OPTION_ZOOM_RATE || settings->moves.are_applied;
    if (is_final && video->last >= video->length)
        return REFUSE(error, "--frame-range %" PRIu32 "-%" PRIu32 " must lie within 0-%" PRIu32,
                      video->first, video->last, video->length - 1);
    return true;
}

/* Refuses a stop that lies beyond the video's end or its zooms, or that would turn it back. */
static bool check_stop(const struct job *job, struct pace_stop stop, struct floatexp earlier,
                       struct error *error)
{
    const struct video *video = &job->video;
    const double rate = frames_a_second(video), last = (video->frames - !video->loops) / rate;
    const struct floatexp end = job->scene.view.zoom;
    const bool zooms_in = video_octaves(job) > 0;
    char zoom[DECIMAL_TEXT_SIZE], from[DECIMAL_TEXT_SIZE], to[DECIMAL_TEXT_SIZE];
    decimal_print(stop.zoom, ZOOM_DIGITS, zoom);
    decimal_print(earlier, ZOOM_DIGITS, from);
    decimal_print(end, ZOOM_DIGITS, to);
    if (floatexp_is_less(stop.zoom, zooms_in ? earlier : end) ||
        floatexp_is_less(zooms_in ? end : earlier, stop.zoom))
        return REFUSE(error,
                      "--pace %g:%s: a video never turns back, so expected a zoom from %s to %s",
                      stop.seconds, zoom, from, to);
    if (stop.seconds == 0 && strcmp(zoom, from) != 0)
        return REFUSE(error, "--pace 0:%s: the video begins at %s; change that with --zoom-from",
                      zoom, from);
    if (stop.seconds > video->frames / rate || (stop.seconds >= last && strcmp(zoom, to) != 0))
        return REFUSE(error, "--pace %g:%s: the video ends at %s after %g seconds; make it longer",
                      stop.seconds, zoom, to, video->frames / rate);
    return true;
}

static bool check_pace(const struct job *job, struct error *error)
{
    struct pace_stop stop = {.zoom = job->video.zoom_from};
    for (const char *text = job->video.pace_text; text && *text;) {
        const struct floatexp earlier = stop.zoom;
        text = scan_pace_stop(text, &stop);
        if (!check_stop(job, stop, earlier, error))
            return false;
    }
    return true;
}

static bool check_julia_path(const struct job *job, struct error *error)
{
    if (!job->video.julia_from_text)
        return true;
    if (!starts_at_pixel(&job->scene.formula))
        return REFUSE(error, "--julia-from is for a Julia set; add --julia C, where it is to end");
    const struct floatexp length = complex_abs(julia_path(job));
    if (length.mantissa != 0 && floatexp_to_double(length) < SHORTEST_JULIA_PATH)
        return REFUSE(error, "--julia-from must be at least %g from --julia", SHORTEST_JULIA_PATH);
    return true;
}

bool settings_finish_video(struct settings *settings, const struct home *whole, struct error *error)
{
    struct job *job = &settings->job;
    if (!job->video.frames)
        return check_still(settings, error);
    if (!check_loop(settings, error))
        return false;
    if (!choose_opening(settings, whole, error))
        return false;
    if (!count_frames(settings, error))
        return false;
    if (!choose_range(settings, error))
        return false;
    /* Moves may yet change the zoom, and enter a Julia set. */
    if (!settings->moves.are_applied)
        return true;
    if (!check_pace(job, error))
        return false;
    return check_julia_path(job, error);
}
