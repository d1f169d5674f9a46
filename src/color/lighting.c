/* The colouring and the lighting that are made from distance estimates. */
#include "color.h"

#include "engine/view.h"
#include "numeric.h"
#include "numeric/clamp.h"

/* A stated width is in pixels of an image of this height. Otherwise outlines fade out over half a
 * pixel, whatever the size. */
static const double STANDARD_HEIGHT = 1080, FINEST_OUTLINE = 0.5;

/* As shares of the image's height: the relief is at half its steepest this far from the set, and
 * lies in the shade of the crevices this near to it. */
static const float RELIEF_WIDTH = 0.025F, CREVICE_WIDTH = 0.0002F;
/* At 1, a shadow would be black and lose its hue. Much lower, the relief looks flat. */
static const float DEEPEST_SHADOW = 0.9F, CREVICE_SHADOW = 0.2F, BRIGHTEST_LIGHT = 0.8F;

/* Colouring by distance covers the octaves between these shares of the image's height. Nearer
 * points tend to one colour, so detail that is too fine to see is not noise. */
static const float FARTHEST = 0.1F, NEAREST = 0.0002F;

/* Shading works on this many samples at a time, in passes that vectorise and stay in the cache. */
enum { TERRAIN_CHUNK = 256 };

/* The outside of the set, as a surface that rises towards it. */
struct terrain {
    float distance[TERRAIN_CHUNK];
    float right[TERRAIN_CHUNK],
        up[TERRAIN_CHUNK]; /* the unit vector that points away from the set */
};

static struct samples terrain_chunk_at(const struct samples *samples, size_t first)
{
    return samples_slice(samples, first, smaller(samples->length - first, TERRAIN_CHUNK));
}

/* A gradient beyond a float's range, or a NaN, means a distance of 0 and no direction. */
VECTORISED static void measure_from_gradients(struct samples samples, struct terrain *terrain)
{
    KEEP_FRAME();
#pragma omp simd
    for (size_t i = 0; i < samples.length; i++) {
        /* Scaled, since z may be anything from 2 to 1e300. */
        const double re = samples.z_re[i] * 0x1p-500, im = samples.z_im[i] * 0x1p-500;
        const float log_size = (quick_log2(re * re + im * im) + 1000) * (float)(M_LN2 / 2);
        const float right = (float)samples.gradient_re[i], up = (float)samples.gradient_im[i];
        const float length = at_least(at_most(sqrtf(right * right + up * up), 1e15F), 1e-15F);
        const float per_length = 1 / length;
        terrain->distance[i] = log_size * per_length;
        terrain->right[i] = at_least(at_most(right * per_length, 1), -1);
        terrain->up[i] = at_least(at_most(up * per_length, 1), -1);
    }
}

void find_ways_away(const struct samples *samples)
{
    struct terrain terrain;
    for (size_t first = 0; first < samples->length; first += TERRAIN_CHUNK) {
        const struct samples chunk = terrain_chunk_at(samples, first);
        measure_from_gradients(chunk, &terrain);
#pragma omp simd
        for (size_t i = 0; i < chunk.length; i++) {
            chunk.away_right[i] = terrain.right[i] * terrain.distance[i];
            chunk.away_up[i] = terrain.up[i] * terrain.distance[i];
        }
    }
}

VECTORISED static void measure_terrain(const struct samples *samples, struct terrain *terrain)
{
    KEEP_FRAME();
#pragma omp simd
    for (size_t i = 0; i < samples->length; i++) {
        const float right = samples->away_right[i], up = samples->away_up[i];
        const float distance = at_most(at_least(sqrtf(right * right + up * up), 1e-18F), 1e18F);
        terrain->distance[i] = distance;
        const float per_distance = 1 / distance;
        terrain->right[i] = at_least(at_most(right * per_distance, 1), -1);
        terrain->up[i] = at_least(at_most(up * per_distance, 1), -1);
    }
}

void quick_distances(const struct samples *samples, float *distances)
{
    struct terrain terrain;
    for (size_t first = 0; first < samples->length; first += TERRAIN_CHUNK) {
        const struct samples chunk = terrain_chunk_at(samples, first);
        measure_terrain(&chunk, &terrain);
        memcpy(distances + first, terrain.distance, chunk.length * sizeof *distances);
    }
}

VECTORISED static void take_octaves(float cycles, float height, size_t length, float *positions)
{
    KEEP_FRAME();
    const float cycles_per_octave = cycles / quick_log2f(1 + FARTHEST / NEAREST);
#pragma omp simd
    for (size_t i = 0; i < length; i++)
        positions[i] =
            cycles_per_octave * quick_log2f(1 + FARTHEST / (positions[i] / height + NEAREST));
}

void position_by_distance(float cycles, uint32_t image_height, const struct samples *samples,
                          float *positions)
{
    quick_distances(samples, positions);
    take_octaves(cycles, (float)image_height, samples->length, positions);
}

/* Slopes that face the light are lit and the others shaded, each by a share from 0 to 1 that is
 * given for all four channels. Level ground and the inside get neither, and keep their colours. */
VECTORISED static void light_slopes(const struct terrain *terrain, const struct lighting *lighting,
                                    const double *counts, size_t length, float *light,
                                    float *shadow)
{
    KEEP_FRAME();
    const float width = RELIEF_WIDTH * lighting->height, crevice = CREVICE_WIDTH * lighting->height;
    const float right = lighting->towards_right, up = lighting->towards_up;
    const float strength = lighting->strength;
#pragma omp simd
    for (size_t i = 0; i < length; i++) {
        const float distance = terrain->distance[i];
        /* Deep in a crevice the directions are random, and would only be grain. */
        const float openness = distance / (crevice + distance);
        const float tilt = strength * openness * width / (width + distance);
        const float facing = (terrain->right[i] * right + terrain->up[i] * up) * tilt;
        const float depth = at_most(strength * CREVICE_SHADOW * (1 - openness), 1);
        const float lit = at_most(at_least(facing, 0) * BRIGHTEST_LIGHT, 1) * (1 - depth);
        const float shaded =
            1 - (1 - at_most(at_least(-facing, 0) * DEEPEST_SHADOW, 1)) * (1 - depth);
        const float outside = (float)counts[i] < 0 ? 0.0F : 1.0F;
        light[4 * i] = light[4 * i + 1] = light[4 * i + 2] = light[4 * i + 3] = lit * outside;
        shadow[4 * i] = shadow[4 * i + 1] = shadow[4 * i + 2] = shadow[4 * i + 3] =
            shaded * outside;
    }
}

/* Mixing with black would turn pale colours grey, and mixing with white dark ones. So a shadow
 * tends to a deeper form of the colour, its cube, and light to a paler one, its square root. */
VECTORISED static void blend_light(const float *light, const float *shadow, size_t length,
                                   float *channels)
{
    KEEP_FRAME();
#pragma omp simd
    for (size_t i = 0; i < length; i++) {
        const float color = channels[i], kept = 1 - shadow[i];
        const float lit = color + light[i] * (sqrtf(color) - color);
        channels[i] = lit * kept * (kept + shadow[i] * color * color);
    }
}

static void draw_relief(const struct samples *samples, const struct terrain *terrain,
                        const struct lighting *lighting, struct light *colors)
{
    float light[4 * TERRAIN_CHUNK], shadow[4 * TERRAIN_CHUNK];
    light_slopes(terrain, lighting, samples->count, samples->length, light, shadow);
    blend_light(light, shadow, 4 * samples->length, (float *)colors);
}

VECTORISED static void split_shares(const float *shares, size_t length, float *light, float *shadow)
{
    KEEP_FRAME();
#pragma omp simd
    for (size_t i = 0; i < length; i++) {
        const float lit = at_least(shares[i], 0), shaded = at_least(-shares[i], 0);
        light[4 * i] = light[4 * i + 1] = light[4 * i + 2] = light[4 * i + 3] = lit;
        shadow[4 * i] = shadow[4 * i + 1] = shadow[4 * i + 2] = shadow[4 * i + 3] = shaded;
    }
}

void lighten(const float *shares, size_t length, struct light *colors)
{
    float light[4 * TERRAIN_CHUNK], shadow[4 * TERRAIN_CHUNK];
    for (size_t first = 0; first < length; first += TERRAIN_CHUNK) {
        const size_t count = smaller(length - first, TERRAIN_CHUNK);
        split_shares(shares + first, count, light, shadow);
        blend_light(light, shadow, 4 * count, (float *)(colors + first));
    }
}

static void draw_outlines(const struct samples *samples, const struct terrain *terrain,
                          const struct lighting *lighting, struct light *colors)
{
    const struct light ink = lighting->ink;
    for (size_t i = 0; i < samples->length; i++) {
        const float t = terrain->distance[i] / lighting->outline_width;
        for (int c = 0; t < 1 && samples->count[i] >= 0 && c < 4; c++)
            colors[i].channel[c] =
                ink.channel[c] + (colors[i].channel[c] - ink.channel[c]) * t * (2 - t);
    }
}

/* ---- The relief of version 1 recipes: a lamp on a glossy surface. They rely on these numbers. */

/* The relief is at half its steepest this share of the image's height from the set. */
static const float GLOSSY_WIDTH = 0.1F, STEEPEST = 1.1F;

/* The lamp is at the upper left; HALFWAY lies between it and the eye. Both have length 1. */
static const float LAMP[3] = {-0.45F, 0.55F, 0.7036F}, HALFWAY[3] = {-0.2438F, 0.298F, 0.9229F};
static const float AMBIENT = 0.12F, GLOSS = 0.4F;

/* Lights a surface that rises towards the set. */
VECTORISED static void light_terrain(const struct terrain *terrain, const struct lighting *lighting,
                                     size_t length, float *brightness, float *gloss)
{
    KEEP_FRAME();
    const float width = GLOSSY_WIDTH * lighting->height, steepest = STEEPEST * lighting->strength;
    const float cosine = lighting->towards_right, sine = lighting->towards_up;
    const float finest = 0.15F * lighting->pixel;
#pragma omp simd
    for (size_t i = 0; i < length; i++) {
        /* Detail finer than a pixel has no one direction, so it is lit as flat. */
        const float distance = terrain->distance[i];
        const float tilt = steepest * width / (width + distance) * distance / (distance + finest);
        /* The lamp is fixed, so the slope is rotated by the opposite of the light's angle. */
        const float right = terrain->right[i] * cosine + terrain->up[i] * sine;
        const float up = terrain->up[i] * cosine - terrain->right[i] * sine;
        const float z = 1 / sqrtf(1 + tilt * tilt), x = right * tilt * z, y = up * tilt * z;
        const float facing = at_least(x * LAMP[0] + y * LAMP[1] + z * LAMP[2], 0) / LAMP[2];
        float shine = at_least(x * HALFWAY[0] + y * HALFWAY[1] + z * HALFWAY[2], 0.1F);
        shine *= shine * shine * shine;
        shine *= shine * shine * shine;
        brightness[i] = AMBIENT + (0.85F - AMBIENT) * facing;
        gloss[i] = GLOSS * shine * shine * tilt;
    }
}

static void draw_glossy_relief(const struct samples *samples, const struct terrain *terrain,
                               const struct lighting *lighting, struct light *colors)
{
    float brightness[TERRAIN_CHUNK], gloss[TERRAIN_CHUNK];
    light_terrain(terrain, lighting, samples->length, brightness, gloss);
    for (size_t i = 0; i < samples->length; i++) {
        if (samples->count[i] < 0)
            continue;
        /* A pure white highlight would turn dark colours grey. */
        float *channel = colors[i].channel;
#pragma omp simd
        for (int c = 0; c < 4; c++)
            channel[c] = at_most(channel[c] * brightness[i] + gloss[i] * sqrtf(channel[c]), 1);
    }
}

/* ---- Applying a look. */

struct lighting lighting_for(const struct look *look, uint32_t image_height)
{
    /* The glossy model has a lamp of its own, which is turned from where it stands. */
    const double degrees = look->light_angle - (look->is_glossy ? DEFAULT_LIGHT_ANGLE : 0);
    const struct point towards =
        matrix_apply(view_matrix(&(struct view){.rotation = degrees}), point_at(1, 0));
    const double width = look->outline_width > 0
                             ? look->outline_width * image_height / STANDARD_HEIGHT
                             : FINEST_OUTLINE;
    const struct light ink = look->has_outline_color ? light_of(color_from_hex(look->outline_color))
                                                     : light_of_inside(look);
    return (struct lighting){.shade = look->shade,
                             .is_glossy = look->is_glossy,
                             .height = (float)image_height,
                             .pixel = 1,
                             .towards_right = (float)towards.re,
                             .towards_up = (float)towards.im,
                             .strength = (float)look->light_strength,
                             .outline_width = (float)width,
                             .ink = ink};
}

struct lighting lighting_transformed(struct lighting lighting, struct point step)
{
    const double scale = sqrt(step.re * step.re + step.im * step.im);
    const double right = (double)lighting.towards_right, up = (double)lighting.towards_up;
    lighting.towards_right = (float)((right * step.re - up * step.im) / scale);
    lighting.towards_up = (float)((right * step.im + up * step.re) / scale);
    lighting.height *= (float)scale;
    lighting.pixel *= (float)scale;
    lighting.outline_width *= (float)scale;
    return lighting;
}

void shade_apply(const struct lighting *lighting, const struct samples *samples,
                 struct light *colors)
{
    if (lighting->shade == SHADE_NONE)
        return;
    struct terrain terrain;
    for (size_t first = 0; first < samples->length; first += TERRAIN_CHUNK) {
        const struct samples chunk = terrain_chunk_at(samples, first);
        /* Version 1 pictures, which are all glossy, rounded this way. */
        if (lighting->is_glossy && chunk.channels & CHANNELS_GRADIENT)
            measure_from_gradients(chunk, &terrain);
        else
            measure_terrain(&chunk, &terrain);
        if (lighting->shade & SHADE_RELIEF && lighting->is_glossy)
            draw_glossy_relief(&chunk, &terrain, lighting, colors + first);
        else if (lighting->shade & SHADE_RELIEF)
            draw_relief(&chunk, &terrain, lighting, colors + first);
        if (lighting->shade & SHADE_OUTLINE)
            draw_outlines(&chunk, &terrain, lighting, colors + first);
    }
}
