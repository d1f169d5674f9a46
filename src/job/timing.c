/* When the camera is where. Easing turns a frame's number into a time, and the pace turns that time
 * into a position. Both run from 0 to camera_end(), and without them frame i is at position i. */
#include <stdlib.h>

#include "job/camera.h"

/* At this many doublings a frame, the picture's edge jumps by a tenth of its side. The eye then no
 * longer follows a detail from one frame to the next. */
static const double STROBING_OCTAVES = 0.25;

/* An eased video takes this long to gather speed and to stop, or a third of its time if less. A
 * shorter start looks like a jolt, and a longer one like a still. */
static const double EASING_SECONDS = 3;

/* An automatic pace hurries at up to so many times the mean speed: as fast as it can without
 * strobing, but between these. With less it would hardly differ from an even one. */
static const double LEAST_HURRY = 1.5, MOST_HURRY = 2.5;

/* What is new gets up to this many times as long as a repeat. More would look like a stop. */
static const double MOST_LINGERING = 6;

double frames_a_second(const struct video *video)
{
    return (double)video->rate.frames / video->rate.seconds;
}

/* ---- Easing. */

/* The frames in which an eased camera gathers speed, and again those in which it stops. */
static double ramp_frames(const struct job *job)
{
    const struct video *video = &job->video;
    if (!video->eases)
        return 0;
    return fmin(EASING_SECONDS * frames_a_second(video), camera_end(job) / 3);
}

/* In time a frame. Each ramp covers half of what it would at full speed. */
static double top_speed(const struct job *job)
{
    return camera_end(job) / (camera_end(job) - ramp_frames(job));
}

/* How many frames' worth of full speed a start from rest has covered. On the ramp, the speed is
 * 3t^2 - 2t^3, so that the acceleration has no jump either, and this is its integral. */
static double distance_covered(double frames, double ramp)
{
    if (frames >= ramp)
        return frames - ramp / 2;
    const double t = frames / ramp;
    return ramp * t * t * t * (1 - t / 2);
}

static double eased_time(const struct job *job, double frame)
{
    const double end = camera_end(job), ramp = ramp_frames(job);
    if (frame >= end || ramp == 0)
        return fmin(frame, end);
    if (frame <= end / 2)
        return top_speed(job) * distance_covered(frame, ramp);
    return end - top_speed(job) * distance_covered(end - frame, ramp);
}

/* ---- The pace: a smooth curve through some points, which never falls. */

struct waypoint {
    double time, position;
};

/* The times rise, and the positions never fall. */
struct waypoints {
    struct waypoint *at;
    size_t length;
};

const char *scan_pace_stop(const char *text, struct pace_stop *stop)
{
    struct decimal seconds, zoom;
    if (!decimal_scan(text + strspn(text, " "), &seconds) || seconds.text[seconds.length] != ':')
        return NULL;
    text = seconds.text + seconds.length + 1;
    if (!decimal_scan(text + strspn(text, " "), &zoom) || !zoom_is_allowed(&zoom))
        return NULL;
    *stop = (struct pace_stop){.seconds = seconds.value, .zoom = decimal_to_floatexp(&zoom)};
    text = zoom.text + zoom.length;
    if (text[0] == ',' && text[1])
        return text + 1;
    return text[0] ? NULL : text;
}

/* A stop at either end of the video says nothing new. */
static struct waypoints stated_waypoints(const struct job *job)
{
    const double end = camera_end(job);
    const char *text = job->video.pace_text;
    const size_t room = strlen(text) / strlen("1:1,") + 3;
    struct waypoints points = {.at = allocate_zeroed(room * sizeof *points.at), .length = 1};
    while (text && *text) {
        struct pace_stop stop = {0};
        text = scan_pace_stop(text, &stop);
        const struct waypoint last = points.at[points.length - 1];
        const double time = eased_time(job, stop.seconds * frames_a_second(&job->video));
        const double position = fmin(fmax(position_of_zoom(job, stop.zoom), last.position), end);
        if (time > last.time && time < end)
            points.at[points.length++] = (struct waypoint){.time = time, .position = position};
    }
    points.at[points.length++] = (struct waypoint){.time = end, .position = end};
    return points;
}

/* Each stretch of the path takes a time of 1, and more in proportion to its novelty. */
static struct waypoints surveyed_waypoints(const struct job *job)
{
    const char *grades = job->video.novelty.grades;
    const size_t count = strlen(grades);
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += (grades[i] - 'a') / (double)TOP_NOVELTY;
    const double end = camera_end(job), mean_speed = camera_octaves(job) / end * top_speed(job);
    const double hurry = fmin(fmax(STROBING_OCTAVES / mean_speed, LEAST_HURRY), MOST_HURRY);
    const double extra = fmin(MOST_LINGERING - 1, (hurry - 1) * (double)count / sum);

    struct waypoints points = {.at = allocate_zeroed((count + 1) * sizeof *points.at),
                               .length = count + 1};
    const double unit = end / ((double)count + extra * sum);
    for (size_t i = 0; i < count; i++) {
        const double time = unit * (1 + extra * (grades[i] - 'a') / TOP_NOVELTY);
        points.at[i + 1] = (struct waypoint){.time = points.at[i].time + time,
                                             .position = end * (double)(i + 1) / (double)count};
    }
    return points;
}

/* From this point to the next. */
static double mean_speed_after(const struct waypoint *point)
{
    return (point[1].position - point[0].position) / (point[1].time - point[0].time);
}

/* The harmonic mean of the speeds on either side. It is at most twice the slower one, so the camera
 * keeps at least half of its mean speed between two points, and stays put between equal ones. */
static double speed_at(struct waypoints points, size_t i)
{
    const double before = mean_speed_after(&points.at[i > 0 ? i - 1 : 0]);
    const double after = mean_speed_after(&points.at[smaller(i, points.length - 2)]);
    return before > 0 && after > 0 ? 2 * before * after / (before + after) : 0;
}

/* Between two points it is the cubic that has their positions and speeds. */
static double position_at(struct waypoints points, double time)
{
    size_t i = 0;
    while (i + 2 < points.length && points.at[i + 1].time <= time)
        i++;
    const struct waypoint from = points.at[i], to = points.at[i + 1];
    const double span = to.time - from.time, t = (time - from.time) / span;
    const double rise = to.position - from.position;
    const double early = speed_at(points, i) * span - rise;
    const double late = speed_at(points, i + 1) * span - rise;
    return from.position + t * (rise + (1 - t) * ((1 - t) * early - t * late));
}

bool camera_is_paced(const struct job *job)
{
    const struct video *video = &job->video;
    if (camera_octaves(job) == 0)
        return false;
    return video->pace == PACE_STATED || (video->pace == PACE_AUTO && video->novelty.grades[0]);
}

double camera_position(const struct job *job, uint32_t frame_index)
{
    const double time = eased_time(job, frame_index);
    if (time >= camera_end(job) || !camera_is_paced(job))
        return time;
    const struct waypoints points =
        job->video.pace == PACE_STATED ? stated_waypoints(job) : surveyed_waypoints(job);
    const double position = position_at(points, time);
    free(points.at);
    return position;
}

void job_move_to_first_frame(struct job *job)
{
    enum { ZOOM_DIGITS = 13 }; /* more would show the rounding of a frame's zoom */
    struct shot shot;
    camera_shot(job, camera_position(job, job->video.first), &shot);
    char zoom[DECIMAL_TEXT_SIZE];
    decimal_print(shot.scene.view.zoom, ZOOM_DIGITS, zoom);
    shot.scene.view.zoom_text = zoom;
    scene_assign(&job->scene, &shot.scene);
}

/* ---- Speeds. */

/* The rate is that of full speed, and the two ramps of an eased video together lose one ramp's
 * time. A ramp is at most a third of the whole, which is half of the time at full speed. */
double frames_at_zoom_rate(const struct job *job, double rate)
{
    double seconds = fabs(video_octaves(job)) / rate;
    if (job->video.eases)
        seconds += fmin(EASING_SECONDS, seconds / 2);
    const double steps = round(seconds * frames_a_second(&job->video));
    return job->video.loops ? fmax(2, steps) : fmax(1, steps) + 1;
}

double job_smooth_frames(const struct job *job)
{
    const double hurry = job->video.pace == PACE_AUTO ? LEAST_HURRY : 1;
    return frames_at_zoom_rate(job, STROBING_OCTAVES / hurry * frames_a_second(&job->video));
}

bool job_has_strobing_stops(const struct job *job)
{
    if (job->video.pace != PACE_STATED || !camera_is_paced(job))
        return false;
    const struct waypoints points = stated_waypoints(job);
    double fastest = 0;
    for (size_t i = 0; i + 1 < points.length; i++)
        fastest = fmax(fastest, mean_speed_after(&points.at[i]));
    free(points.at);
    return fastest * top_speed(job) * camera_octaves(job) / camera_end(job) > STROBING_OCTAVES;
}
