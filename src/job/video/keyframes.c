#include <stdlib.h>

#include "job/running.h"
#include "numeric/smoothstep.h"
#include "render.h"

/* Smaller shares make the inner keyframe pop or show its edge, and larger ones hide its detail. */
static const double FADE_IN = 0.55; /* the share of a leg in which the inner keyframe appears */
static const double FEATHER = 0.12; /* the width of its soft edge at first, against its side */

bool aim_at_keyframe(struct running_job *run, uint32_t key, struct error *error)
{
    struct shot shot;
    key_shot(&run->job, key, &shot);
    return frame_aim(&run->frame, &run->surveyor, &shot.scene, scene_content(&shot.scene), error);
}

void keyframes_free(struct keyframes *keyframes)
{
    free(keyframes->own_look[0].keyframe.levels);
    free(keyframes->own_look[1].keyframe.levels);
    free(keyframes->next_look.keyframe.levels);
}

static bool make_room(struct key_slot *slot, struct error *error)
{
    struct keyframe *keyframe = &slot->keyframe;
    keyframe->width = slot->layout.width;
    keyframe->height = slot->layout.height;
    const size_t length = 3 * (size_t)keyframe->width * keyframe->height;
    if (length + 1 > slot->room) {
        free(keyframe->levels);
        keyframe->levels = allocate_large(length + 1, sizeof *keyframe->levels);
        slot->room = keyframe->levels ? length + 1 : 0;
    }
    if (!keyframe->levels)
        return FAIL_WITH_REMEDY(error, REMEDY_NO_KEYFRAMES, "out of memory for keyframes");
    keyframe->levels[length] = 0;
    return true;
}

/* A byte becomes 16 bits by being repeated. */
static bool keep_levels(void *context, struct encoder *encoder, const struct band *band,
                        struct piece *piece)
{
    (void)encoder, (void)piece;
    const struct key_slot *slot = context;
    const size_t row_length = 3 * (size_t)slot->keyframe.width;
    const size_t size = slot->is_16_bit ? 2 : 1;
    const uint8_t *bytes = band->pixels;
    uint16_t *levels = slot->keyframe.levels + band->first_row * row_length;
    for (size_t i = 0; i < band->rows * row_length; i++)
        levels[i] = (uint16_t)(bytes[size * i] << 8 | bytes[size * i + size - 1]);
    return true;
}

/* Gives the keyframe the colours, the widths and the light of the frame at that position. */
static void take_look(struct running_job *run, const struct key_layout *layout, double position)
{
    const struct scene *scene = &run->job.scene;
    const struct point step = key_step(&run->job, layout, position);
    const struct lighting lighting =
        lighting_transformed(lighting_for(&scene->look, scene->view.height), step);
    run->frame.lighting = lighting;
    run->frame.colormap.image_height = (uint32_t)fmaxf(roundf(lighting.height), 1);
    run->frame.colormap.offset = camera_color_offset(&run->job, position);
}

/* Keyframe `key`, with the look that the video has at keyframe `look_key`. */
static bool have_keyframe(struct key_slot *slot, struct running_job *run, uint32_t key,
                          uint32_t look_key, struct error *error)
{
    if (slot->keyframe.levels && slot->key == key)
        return true;
    slot->key = key;
    slot->layout = key_layout(&run->job, key);
    if (!make_room(slot, error))
        return false;
    const uint32_t drawn = key_to_draw(&run->job, key);
    const struct key_layout drawn_layout = key_layout(&run->job, drawn);
    if (!aim_at_keyframe(run, drawn, error))
        return false;
    take_look(run, &drawn_layout, key_layout(&run->job, drawn + look_key - key).position);
    slot->is_16_bit = run->frame.scene.is_16_bit;
    const struct sink sink = {.context = slot, .encode = keep_levels};
    const struct bands bands = bands_plan(frame_painter(&run->frame), sink, &run->job.method);
    return bands_run(&bands, run->surveyor.control, &run->stats->bands, error);
}

static struct layer layer_of(const struct key_slot *slot, const struct job *job, uint32_t index)
{
    return (struct layer){
        .keyframe = &slot->keyframe, .map = key_map(job, &slot->layout, index), .opacity = 1};
}

bool keyframes_for_frame(struct running_job *run, uint32_t index, struct blend *blend,
                         struct error *error)
{
    const struct job *job = &run->job;
    struct keyframes *keyframes = &run->keyframes;
    const double legs = legs_travelled(job, index), along = legs - floor(legs);
    const uint32_t key = (uint32_t)legs;
    struct key_slot *outer = &keyframes->own_look[key % 2];
    struct key_slot *inner = &keyframes->own_look[(key + 1) % 2];

    if (!have_keyframe(outer, run, key, key, error))
        return false;
    *blend = (struct blend){
        .scene = &job->scene, .layer_count = 1, .layers = {layer_of(outer, job, index)}};
    if (along == 0)
        return true;

    if (!have_keyframe(inner, run, key + 1, key + 1, error))
        return false;
    blend->layer_count = 2;
    blend->layers[1] = layer_of(inner, job, index);
    blend->layers[1].opacity = (float)smoothstep(fmin(along / FADE_IN, 1));
    blend->layers[1].feather = (float)(FEATHER * (1 - along));
    if (!look_changes_between_keys(job))
        return true;

    /* The inner keyframe would show as a patch of later colours or narrower relief. So the two are
     * blended with its look, and the outer one with its own fades away on top, all over the frame.
     */
    if (!have_keyframe(&keyframes->next_look, run, key, key + 1, error))
        return false;
    blend->layer_count = 3;
    blend->layers[2] = blend->layers[0];
    blend->layers[2].opacity = (float)(1 - along);
    blend->layers[0].keyframe = &keyframes->next_look.keyframe;
    return true;
}
