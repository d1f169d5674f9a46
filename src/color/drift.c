/* Turns hues. Recipes rely on these numbers. */
#include "color.h"
#include "numeric/clamp.h"
#include "numeric/turns.h"

/* The shares of red, green and blue in a colour's brightness, as Rec. 601 has them. */
static const float RED_SHARE = 0.299F, GREEN_SHARE = 0.587F, BLUE_SHARE = 0.114F;

/* 1 / sqrt(3), each part of the unit vector along the greys. */
static const float GREY_AXIS = 0.57735027F;

ALWAYS_INLINE float luma_of(float red, float green, float blue)
{
    return RED_SHARE * red + GREEN_SHARE * green + BLUE_SHARE * blue;
}

ALWAYS_INLINE float light_of_root(float root)
{
    root = at_most(at_least(root, 0), 1);
    return root * root;
}

/* The colour is turned about the grey axis, among the square roots of its light, which are nearly
 * even to the eye. Grey is then added or taken away, to bring back its luma. */
VECTORISED static void turn_hues(const struct samples *samples, struct light *colors)
{
    KEEP_FRAME();
#pragma omp simd
    for (size_t i = 0; i < samples->length; i++) {
        float *channel = colors[i].channel;
        const float red = sqrtf(channel[0]), green = sqrtf(channel[1]), blue = sqrtf(channel[2]);
        const float cosine = quick_sine(samples->drift[i] + 0.25F);
        const float sine = quick_sine(samples->drift[i]) * GREY_AXIS;
        const float new_red = red * cosine + (blue - green) * sine;
        const float new_green = green * cosine + (red - blue) * sine;
        const float new_blue = blue * cosine + (green - red) * sine;
        const float grey = luma_of(red, green, blue) - luma_of(new_red, new_green, new_blue);
        const bool escapes = (float)samples->count[i] >= 0;
        channel[0] = escapes ? light_of_root(new_red + grey) : channel[0];
        channel[1] = escapes ? light_of_root(new_green + grey) : channel[1];
        channel[2] = escapes ? light_of_root(new_blue + grey) : channel[2];
    }
}

void drift_apply(const struct samples *samples, struct light *colors)
{
    turn_hues(samples, colors);
}
