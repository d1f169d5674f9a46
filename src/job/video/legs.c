#include "job/video/legs.h"

#include "job/video/filter.h"

/* A keyframe's pixels to one of the frame at the same zoom, along a side. Over a leg that halves,
 * so near the square root of 2 it is as far above 1 at first as below it at last. Less would blur a
 * frame just before the next keyframe, and the cost grows with the square. */
static const double DENSITY = 1.4;

/* The most that changes in one leg, beside one doubling of the zoom. Up to this turn and this
 * stretch, a frame's rows stay near enough to the keyframe's for the resampler. Colours that are
 * this share of the palette apart can be mixed with no visible loss of contrast. */
static const double LEG_DEGREES = 15, LEG_STRETCH_OCTAVES = 1.0 / 16, LEG_COLOR_CYCLES = 1.0 / 32;

/* A corner's path bulges by under 3e-5 of the frame between so many stops, which a keyframe's
 * margin absorbs. */
enum { STOPS_IN_A_LEG = 64 };

/* Less than this is only rounding, in legs or in pixels. */
static const double ROUNDING = 1e-6;

uint32_t leg_count(const struct job *job)
{
    const struct video *video = &job->video;
    double legs = fmax(camera_octaves(job), fabs(video->spin) / LEG_DEGREES);
    legs = fmax(legs, camera_stretch_octaves(job) / LEG_STRETCH_OCTAVES);
    legs = fmax(legs, fabs(video->color_cycles) / LEG_COLOR_CYCLES);
    /* Evenly spaced frames need no more than a keyframe each. */
    if (!video->eases && !camera_is_paced(job))
        legs = fmin(legs, camera_end(job));
    return (uint32_t)fmax(1, ceil(legs - ROUNDING));
}

double legs_travelled(const struct job *job, uint32_t frame_index)
{
    const double share = camera_position(job, frame_index) / camera_end(job);
    const double legs = leg_count(job) * (camera_zooms_out(job) ? 1 - share : share);
    return fabs(legs - round(legs)) < ROUNDING ? round(legs) : legs;
}

static double position_after(const struct job *job, double legs)
{
    const double share = fmin(legs / leg_count(job), 1);
    return camera_end(job) * (camera_zooms_out(job) ? 1 - share : share);
}

struct box {
    struct frame_point low, high;
};

static void include_frame(struct box *box, const struct view *view, const struct affine *map)
{
    for (int corner = 0; corner < 4; corner++) {
        const struct frame_point point = affine_apply(map, view->width * (corner & 1 ? 0.5 : -0.5),
                                                      view->height * (corner & 2 ? 0.5 : -0.5));
        box->low = (struct frame_point){fmin(box->low.x, point.x), fmin(box->low.y, point.y)};
        box->high = (struct frame_point){fmax(box->high.x, point.x), fmax(box->high.y, point.y)};
    }
}

static uint32_t key_side(double frame_pixels)
{
    return (uint32_t)ceil(frame_pixels * DENSITY - ROUNDING) + 2 * KEYFRAME_MARGIN;
}

uint32_t key_to_draw(const struct job *job, uint32_t key)
{
    return job_zooms_endlessly(job) ? key % leg_count(job) : key;
}

struct key_layout key_layout(const struct job *job, uint32_t key)
{
    /* A loop's last keyframe is followed by its first, and must have the very same samples. */
    const uint32_t leg = job->video.loops ? key % leg_count(job) : key;
    struct box box = {0};
    for (int stop = 0; stop <= STOPS_IN_A_LEG; stop++) {
        const double from = position_after(job, leg + (double)stop / STOPS_IN_A_LEG);
        const struct affine map = camera_map(job, from, position_after(job, leg));
        include_frame(&box, &job->scene.view, &map);
    }
    return (struct key_layout){
        .position = position_after(job, key),
        .middle = {.x = (box.low.x + box.high.x) / 2, .y = (box.low.y + box.high.y) / 2},
        .width = key_side(box.high.x - box.low.x),
        .height = key_side(box.high.y - box.low.y)};
}

void key_shot(const struct job *job, uint32_t key, struct shot *shot)
{
    const struct key_layout layout = key_layout(job, key);
    camera_shot_about(job, layout.position, layout.middle, shot);
    struct scene *scene = &shot->scene;
    struct view *view = &scene->view;
    view->zoom =
        floatexp_multiply(view->zoom, floatexp_make(DENSITY * view->height / layout.height, 0));
    view->width = layout.width;
    view->height = layout.height;
    scene->crop = (struct region){0};
    /* It is the frames that are dithered, and for that they need more than 8 bits to go on. */
    scene->is_16_bit = scene->is_16_bit || scene->dither;
    scene->dither = false;
}

enum obstacle keyframe_obstacle(const struct job *job)
{
    struct shot keyframe;
    key_shot(job, leg_count(job), &keyframe);
    return engine_obstacle(job->method.kernel, &keyframe.scene.view, &job->scene.formula);
}

struct affine key_map(const struct job *job, const struct key_layout *layout, uint32_t frame_index)
{
    const struct view *view = &job->scene.view;
    const struct affine map = camera_map(job, camera_position(job, frame_index), layout->position);
    const struct frame_point first =
        affine_apply(&map, 0.5 - view->width / 2.0, 0.5 - view->height / 2.0);
    return (struct affine){
        .origin = {.x = (first.x - layout->middle.x) * DENSITY + layout->width / 2.0 - 0.5,
                   .y = (first.y - layout->middle.y) * DENSITY + layout->height / 2.0 - 0.5},
        .right = {.x = map.right.x * DENSITY, .y = map.right.y * DENSITY},
        .down = {.x = map.down.x * DENSITY, .y = map.down.y * DENSITY}};
}

struct point key_step(const struct job *job, const struct key_layout *layout, double position)
{
    /* The mean of the two axes, which differ a little while a stretch grows. */
    const struct affine map = camera_map(job, position, layout->position);
    return point_at(DENSITY * (map.right.x + map.down.y) / 2,
                    DENSITY * (map.down.x - map.right.y) / 2);
}

bool look_changes_between_keys(const struct job *job)
{
    return job->video.color_cycles != 0 || look_needs_distance(&job->scene.look) ||
           job->scene.look.texture.kind != TEXTURE_NONE;
}
