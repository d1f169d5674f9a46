#include "shade.h"

#include "logarithm.h"
#include "wide.h"

/* Outlines fade out over this many pixels. */
static const float OUTLINE_WIDTH = 0.5F;

/* The relief is at half its steepest this share of the image's height from the set. */
static const float RELIEF_WIDTH = 0.1F, STEEPEST = 1.1F;

/* The lamp is at the upper left; HALFWAY lies between it and the eye. Both have length 1. */
static const float LAMP[3] = {-0.45F, 0.55F, 0.7036F}, HALFWAY[3] = {-0.2438F, 0.298F, 0.9229F};
static const float AMBIENT = 0.12F, GLOSS = 0.4F;

/* The slope's length, which is infinite if the derivative overflowed. */
ALWAYS_INLINE double steepness(const struct samples *samples, size_t i)
{
    double right = samples->slope_re[i], up = samples->slope_im[i];
    double length = sqrt(right * right + up * up);
    return isnan(length) ? HUGE_VAL : length;
}

double distance_estimate(const struct samples *samples, size_t i)
{
    if (samples->count[i] == NEVER_ESCAPES)
        return (double)NAN;
    struct wide size = complex_abs(complex_make(samples->z_re[i], samples->z_im[i], 0));
    double log_size = M_LN2 * (precise_log2(size.mantissa) + (double)size.exponent);
    /* At a critical point the slope is 0, but the distance is no more than the plane is wide. */
    return log_size / fmax(steepness(samples, i), 1e-150);
}

static void draw_outline(struct light *color, struct light ink, float distance)
{
    float t = fminf(distance / OUTLINE_WIDTH, 1), clear = t * (2 - t);
    for (int c = 0; c < 4; c++)
        color->channel[c] = ink.channel[c] + (color->channel[c] - ink.channel[c]) * clear;
}

/* Lights a surface that rises towards the set. (right, up) is the unit vector that points downhill.
 */
static void light_relief(struct light *color, float right, float up, float distance, float width)
{
    /* Detail finer than a pixel has no one direction, so it is lit as flat. */
    float tilt = STEEPEST * width / (width + distance) * distance / (distance + 0.15F);
    float normal_z = 1 / sqrtf(1 + tilt * tilt);
    float normal_x = right * tilt * normal_z, normal_y = up * tilt * normal_z;
    float facing = fmaxf(normal_x * LAMP[0] + normal_y * LAMP[1] + normal_z * LAMP[2], 0) / LAMP[2];
    float shine = fmaxf(normal_x * HALFWAY[0] + normal_y * HALFWAY[1] + normal_z * HALFWAY[2], 0);
    for (int squaring = 0; squaring < 5; squaring++)
        shine *= shine;
    float brightness = AMBIENT + (0.85F - AMBIENT) * facing;
    /* A pure white highlight would turn dark colours grey. */
    for (int c = 0; c < 4; c++)
        color->channel[c] = fminf(
            color->channel[c] * brightness + GLOSS * shine * tilt * sqrtf(color->channel[c]), 1);
}

void shade_apply(enum shade shade, struct light ink, uint32_t image_height,
                 const struct samples *samples, struct light *colors)
{
    KEEP_FRAME();
    for (size_t i = 0; shade != SHADE_NONE && i < samples->length; i++) {
        if (samples->count[i] == NEVER_ESCAPES)
            continue;
        float distance = (float)fmin(distance_estimate(samples, i), 1e9);
        double length = steepness(samples, i);
        if (shade == SHADE_OUTLINE)
            draw_outline(&colors[i], ink, distance);
        else if (length > 0 && length < HUGE_VAL)
            light_relief(&colors[i], (float)(samples->slope_re[i] / length),
                         (float)(samples->slope_im[i] / length), distance,
                         RELIEF_WIDTH * (float)image_height);
        else
            light_relief(&colors[i], 0, 0, 0, 1);
    }
}
