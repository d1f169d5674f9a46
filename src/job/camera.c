#include "job/camera.h"

#include <stdlib.h>

#include "numeric/newton.h"
#include "numeric/smoothstep.h"

/* A drifting camera has its target in the middle after this many doublings of the zoom. Fewer would
 * make the picture slide sideways, and more would leave the target off centre for long. */
static const double DRIFT_OCTAVES = 6;

static double octaves_from_start(const struct job *job, struct floatexp zoom)
{
    const struct floatexp ratio = floatexp_divide(zoom, job->video.zoom_from);
    return precise_log2(ratio.mantissa) + (double)ratio.exponent;
}

double video_octaves(const struct job *job)
{
    return octaves_from_start(job, job->scene.view.zoom);
}

bool job_zooms_endlessly(const struct job *job)
{
    return job->video.loops && video_octaves(job) != 0 && !colormap_needs_fit(&job->scene.look);
}

double camera_end(const struct job *job)
{
    const struct video *video = &job->video;
    return video->frames == 0 || video->loops ? video->frames : video->frames - 1;
}

double position_of_zoom(const struct job *job, struct floatexp zoom)
{
    return camera_end(job) * octaves_from_start(job, zoom) / video_octaves(job);
}

bool camera_zooms_out(const struct job *job)
{
    return camera_end(job) > 0 && floatexp_is_less(job->scene.view.zoom, job->video.zoom_from);
}

double camera_octaves(const struct job *job)
{
    return camera_end(job) > 0 ? fabs(video_octaves(job)) : 0;
}

/* A camera that opens on the whole set shows it unstretched, and the stretch grows on the way. */
static bool stretch_grows(const struct job *job)
{
    return job->video.drifts || job->video.unstretches;
}

double camera_stretch_octaves(const struct job *job)
{
    return stretch_grows(job) ? precise_log2(view_distortion(&job->scene.view)) : 0;
}

/* ---- The pose at a position. */

/* From 1 at the start of the path to 0 at its end. */
static double share_left(const struct job *job, double position)
{
    return 1 - position / camera_end(job);
}

static struct floatexp zoom_at(const struct job *job, double position)
{
    if (position >= camera_end(job))
        return job->scene.view.zoom;
    const double octaves = video_octaves(job) * position / camera_end(job), whole = floor(octaves);
    return floatexp_multiply(job->video.zoom_from,
                             floatexp_make(exp2(octaves - whole), (int64_t)whole));
}

/* In degrees, to be added to the last frame's rotation. */
static double turn_at(const struct job *job, double position)
{
    return -job->video.spin * share_left(job, position);
}

static double stretch_at(const struct job *job, double position)
{
    const double stretch = job->scene.view.stretch == 0 ? 1 : job->scene.view.stretch;
    if (!stretch_grows(job))
        return stretch;
    return stretch * exp2(-precise_log2(stretch) * share_left(job, position));
}

/* From the target to the frame's middle, along the plane's axes, in that frame's pixels. So the
 * target keeps its place on the screen at first, and then glides to the middle. */
static struct point drift_at(const struct job *job, double position)
{
    const struct video *video = &job->video;
    const struct view *view = &job->scene.view;
    const double t = position / camera_end(job) * fmax(1, camera_octaves(job) / DRIFT_OCTAVES);
    if (!video->drifts || t >= 1)
        return (struct point){0};
    const double pixels_in_a_unit = view->height * floatexp_to_double(video->zoom_from) / 4;
    const double scale = (1 - smoothstep(t)) * pixels_in_a_unit;
    return (struct point){.re = (video->drift_from.re - view->centre_re.value) * scale,
                          .im = (video->drift_from.im - view->centre_im.value) * scale};
}

/* ---- A frame's points reach the plane by its flip and turn, which bring them to the last frame's
 * axes; then by its stretch; and then by the last frame's rotation. Two frames are compared
 * before the stretch, since undoing a strong one would cost many digits. */

static struct point turned(struct point point, double degrees)
{
    return matrix_apply(view_matrix(&(struct view){.rotation = degrees}), point);
}

static struct point stretched(const struct job *job, struct point point, double stretch)
{
    const struct view view = {.stretch = stretch, .stretch_angle = job->scene.view.stretch_angle};
    return matrix_apply(view_matrix(&view), point);
}

static double upward(const struct job *job)
{
    return job->scene.view.flip ? 1 : -1;
}

static struct point to_last_axes(const struct job *job, double position, struct frame_point point)
{
    return turned(point_at(point.x, point.y * upward(job)), turn_at(job, position));
}

static struct frame_point from_last_axes(const struct job *job, double position, struct point point)
{
    point = turned(point, -turn_at(job, position));
    return (struct frame_point){.x = point.re, .y = point.im * upward(job)};
}

/* Where a step in one frame leads in another of the same zoom. */
static struct frame_point carry_step(const struct job *job, double from, double to,
                                     struct frame_point step)
{
    const double stretch = stretch_at(job, from) / stretch_at(job, to);
    return from_last_axes(job, to, stretched(job, to_last_axes(job, from, step), stretch));
}

struct affine camera_map(const struct job *job, double from, double to)
{
    const double scale = floatexp_to_double(floatexp_divide(zoom_at(job, to), zoom_at(job, from)));
    const struct point there = drift_at(job, from), here = drift_at(job, to);
    struct point between = point_at(there.re * scale - here.re, there.im * scale - here.im);
    between = turned(between, -job->scene.view.rotation);
    between = stretched(job, between, 1 / stretch_at(job, to));
    return (struct affine){.origin = from_last_axes(job, to, between),
                           .right = carry_step(job, from, to, (struct frame_point){.x = scale}),
                           .down = carry_step(job, from, to, (struct frame_point){.y = scale})};
}

/* ---- A Julia set's c. */

static void scan_julia_from(const struct job *job, struct decimal *re, struct decimal *im)
{
    decimal_scan(job->video.julia_from_text, re);
    decimal_scan(re->text + re->length + 1, im);
}

static struct floatexp difference_of(const struct decimal *a, const struct decimal *b)
{
    enum { BITS_IN_A_PLACE = 4, SPARE_BITS = 64 };
    if (!precise_library())
        return floatexp_make(a->value - b->value, 0);
    const size_t places = larger((size_t)decimal_places(a), (size_t)decimal_places(b));
    return precise_difference(a, b, BITS_IN_A_PLACE * (int64_t)places + SPARE_BITS);
}

struct floatexp_complex julia_path(const struct job *job)
{
    struct decimal from_re, from_im;
    scan_julia_from(job, &from_re, &from_im);
    const struct floatexp re = difference_of(&from_re, &job->scene.formula.julia_re);
    const struct floatexp im = difference_of(&from_im, &job->scene.formula.julia_im);
    return complex_add(complex_make(re.mantissa, 0, re.exponent),
                       complex_make(0, im.mantissa, im.exponent));
}

/* A loop goes there and back, and slows down to turn. */
static double julia_share_left(const struct job *job, double position)
{
    const double left = share_left(job, position);
    return job->video.loops ? smoothstep(fabs(2 * left - 1)) : left;
}

static void move_julia_part(struct decimal *part, struct floatexp by, int64_t places, char *digits,
                            size_t size)
{
    char *sum = precise_sum(part, by, places);
    snprintf(digits, size, "%s", sum);
    free(sum);
    decimal_parse(digits, part);
}

/* Both ends keep all their digits. Between them, c is placed to a trillionth of the path. */
static void move_julia(const struct job *job, double position, struct shot *shot)
{
    enum { PLACES_IN_PATH = 12 };
    struct formula *formula = &shot->scene.formula;
    const double left = julia_share_left(job, position);
    const struct floatexp_complex path = julia_path(job);
    if (left == 1)
        scan_julia_from(job, &formula->julia_re, &formula->julia_im);
    if (left == 1 || left == 0 || complex_abs(path).mantissa == 0)
        return;
    const int64_t order = decimal_order(complex_abs(path));
    const int64_t places = PLACES_IN_PATH - (order < 0 ? order : 0);
    move_julia_part(&formula->julia_re, floatexp_make(path.re * left, path.exponent), places,
                    shot->julia_digits[0], sizeof shot->julia_digits[0]);
    move_julia_part(&formula->julia_im, floatexp_make(path.im * left, path.exponent), places,
                    shot->julia_digits[1], sizeof shot->julia_digits[1]);
}

/* ---- Scenes. */

/* Centred on the target, and with the scene's own c. */
static struct scene scene_at(const struct job *job, double position)
{
    struct scene scene = job->scene;
    if (position >= camera_end(job))
        return scene;
    scene.view.zoom = zoom_at(job, position);
    scene.view.rotation += turn_at(job, position);
    scene.view.stretch = stretch_at(job, position);
    scene.view.stretch_angle -= turn_at(job, position); /* so that it stays fixed in the plane */
    scene.look.offset -= job->video.color_cycles * share_left(job, position);
    return scene;
}

/* Fourteen places are far finer than a drifting frame's pixels, and give the opening centre back as
 * it was written, free of the rounding in drift_at(). */
static void move_coordinate(struct decimal *coordinate, double by, char digits[32])
{
    snprintf(digits, 32, "%.14f", coordinate->value + by);
    decimal_parse(digits, coordinate);
}

void camera_shot_about(const struct job *job, double position, struct frame_point middle,
                       struct shot *shot)
{
    shot->scene = scene_at(job, position);
    if (job->video.julia_from_text && camera_end(job) > 0)
        move_julia(job, position, shot);
    if (position >= camera_end(job) && middle.x == 0 && middle.y == 0)
        return;
    struct view *view = &shot->scene.view;
    const struct point drift = drift_at(job, position);
    const struct point aside = matrix_apply(view_matrix(view), point_at(middle.x, -middle.y));
    const struct point pixels = {.re = drift.re + aside.re, .im = drift.im + aside.im};
    if (pixels.re == 0 && pixels.im == 0)
        return;
    assert(job->video.drifts);
    const double spacing = floatexp_to_double(view_spacing(view));
    move_coordinate(&view->centre_re, pixels.re * spacing, shot->digits[0]);
    move_coordinate(&view->centre_im, pixels.im * spacing, shot->digits[1]);
}

void camera_shot(const struct job *job, double position, struct shot *shot)
{
    camera_shot_about(job, position, (struct frame_point){0}, shot);
}

struct scene deepest_scene(const struct job *job)
{
    return scene_at(job, camera_zooms_out(job) ? 0 : camera_end(job));
}

struct floatexp widest_zoom(const struct job *job)
{
    return camera_zooms_out(job) ? job->scene.view.zoom : job->video.zoom_from;
}

float camera_color_offset(const struct job *job, double position)
{
    const double offset = scene_at(job, position).look.offset;
    return (float)(offset - floor(offset));
}

uint32_t job_place_stamp(const struct job *job)
{
    const struct scene deepest = deepest_scene(job);
    return scene_place_stamp(&deepest);
}
