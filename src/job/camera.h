/* Where a video's frames lie.
 *
 * The camera travels along a path from position 0 to camera_end(), where it shows the job's scene.
 * The zoom's logarithm, the rotation, the palette's offset and a Julia set's c all change in
 * proportion to the position. camera.c says what it sees at each, and timing.c when it is there. */
#ifndef JOB_CAMERA_H
#define JOB_CAMERA_H

#include "job.h"

/* A scene on the path. It borrows from the job's scene and from `digits`, so do not copy a shot. */
struct shot {
    struct scene scene;
    char digits[2][32];        /* of a centre that is not yet the target */
    char julia_digits[2][280]; /* and of a c, whose path may be as short as SHORTEST_JULIA_PATH */
};

/* Points of a frame are in pixels from its middle, rightwards and downwards. */
struct frame_point {
    double x, y;
};

/* Takes the point (x, y) to origin + x * right + y * down. */
struct affine {
    struct frame_point origin, right, down;
};

static inline struct frame_point affine_apply(const struct affine *map, double x, double y)
{
    return (struct frame_point){.x = map->origin.x + x * map->right.x + y * map->down.x,
                                .y = map->origin.y + x * map->right.y + y * map->down.y};
}

/* The position of the last frame, or of the one after it in a loop. It is 0 for a still. */
double camera_end(const struct job *job);
double camera_position(const struct job *job, uint32_t frame_index);

/* Is the speed uneven, other than by easing? */
bool camera_is_paced(const struct job *job);

/* Where on the path of a video that zooms it has this zoom. */
double position_of_zoom(const struct job *job, struct floatexp zoom);

bool camera_zooms_out(const struct job *job);

/* The doublings of the zoom along the whole path, and those of a stretch that grows on the way. */
double camera_octaves(const struct job *job);
double camera_stretch_octaves(const struct job *job);

/* The frame at this position. Both ends of the path are exact. */
void camera_shot(const struct job *job, double position, struct shot *shot);

/* The same, centred on another of that frame's points. Only a drifting camera can do this, since
 * only its frames are shallow enough for a centre of doubles. */
void camera_shot_about(const struct job *job, double position, struct frame_point middle,
                       struct shot *shot);

/* Where the points of the frame at one position are in the frame at another. */
struct affine camera_map(const struct job *job, double from, double to);

struct floatexp widest_zoom(const struct job *job); /* of a video */

/* Where the palette has turned to at this position, from 0 to 1. */
float camera_color_offset(const struct job *job, double position);

/* Are its colours to be fitted to the views on the way as well? Those of one Julia set say nothing
 * of the next, and its fit, left as it is, has colours for all counts. */
static inline bool needs_zoom_colors(const struct job *job)
{
    return job->video.frames && !(job->video.julia_from_text && video_octaves(job) == 0);
}

/* More surveys on the way would cost a fast zoom more than its frames do. */
static inline size_t most_color_surveys(const struct job *job)
{
    return 2 * (size_t)job->video.frames;
}

#endif
