/* Where a video's keyframes lie. The camera's path is cut into equal legs, with a keyframe at each
 * end of each. Keyframe 0 is at the shallow end. A keyframe is turned as the frame at its place is,
 * and is large enough for every frame from there to the next. */
#ifndef JOB_VIDEO_LEGS_H
#define JOB_VIDEO_LEGS_H

#include "job/camera.h"

struct key_layout {
    double position;           /* of the camera */
    struct frame_point middle; /* in the frame at that position */
    uint32_t width, height;
};

/* The deepest keyframe has this number. */
uint32_t leg_count(const struct job *job);

/* A frame's place among the keyframes: 2.5 is halfway from keyframe 2 to keyframe 3. */
double legs_travelled(const struct job *job, uint32_t frame_index);

/* The keyframe whose picture serves for this one. An endless zoom ends with the one that it begins
 * with, since drawing that again from deeper in would give fine lace other noise. */
uint32_t key_to_draw(const struct job *job, uint32_t key);

struct key_layout key_layout(const struct job *job, uint32_t key);
void key_shot(const struct job *job, uint32_t key, struct shot *shot);

/* From the column and row of a pixel of the frame, to the column and row of the keyframe. */
struct affine key_map(const struct job *job, const struct key_layout *layout, uint32_t frame_index);

/* One pixel rightwards in the frame at that position, as pixels of the keyframe to the right and
 * upwards. */
struct point key_step(const struct job *job, const struct key_layout *layout, double position);

/* Does a point look different in each keyframe? So it does if colours cycle, or if the look goes by
 * distances, whose widths and light follow the frame. Each keyframe is then rendered twice. */
bool look_changes_between_keys(const struct job *job);

#endif
