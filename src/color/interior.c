/* Colours the inside by the cycles that attract it. Recipes rely on these numbers. */
#include <stdlib.h>

#include "color.h"
#include "numeric.h"

/* In cycles of the palette for each doubling of the period. A bulb's period is a small multiple of
 * its parent's, so the bulbs of every minibrot then differ from it, and from each other, alike. */
static const double CYCLES_PER_DOUBLING = 0.382;

/* The inside stays darker than its surroundings, so that the set keeps its outline. */
static const float PERIOD_OPACITY = 0.6F;

/* A glow passes through so many cycles of the palette, from a component's edge to its nucleus. */
static const float GLOW_CYCLES = 0.22F;

static int brightness_of(const uint8_t rgb[3])
{
    return rgb[0] + 2 * rgb[1] + rgb[2];
}

static int chroma_of(const uint8_t rgb[3])
{
    return abs(rgb[0] - rgb[1]) + abs(rgb[1] - rgb[2]) + abs(rgb[2] - rgb[0]);
}

/* Where on the palette that measure is greatest, in cycles. */
static float place_of_greatest(const struct color_table *table,
                               int (*measure)(const uint8_t rgb[3]))
{
    enum { STRIDE = COLOR_TABLE_SIZE / 64 };
    int best = 0;
    for (int entry = 0; entry < COLOR_TABLE_SIZE; entry += STRIDE) {
        if (measure(table->rgb[entry]) > measure(table->rgb[best]))
            best = entry;
    }
    return (float)best / COLOR_TABLE_SIZE;
}

static void mix_in(struct light *color, const struct color_table *table, double cycles,
                   float opacity)
{
    const float index = (float)(cycles - floor(cycles)) * COLOR_TABLE_SIZE;
    const int32_t entry = (int32_t)index % COLOR_TABLE_SIZE;
    for (int c = 0; c < 4; c++)
        color->channel[c] += opacity * (table->lights[entry].channel[c] - color->channel[c]);
}

void interior_apply(enum interior interior, const struct color_table *table, float offset,
                    const struct samples *samples, struct light *colors)
{
    /* Period 1 has the palette's purest colour, and a nucleus its brightest. */
    const float start =
        place_of_greatest(table, interior == INTERIOR_PERIOD ? chroma_of : brightness_of);
    for (size_t i = 0; i < samples->length; i++) {
        if (sample_escapes(samples, i) || samples->period[i] < 1)
            continue;
        if (interior == INTERIOR_PERIOD) {
            const double doublings = (double)quick_log2(samples->period[i]);
            mix_in(&colors[i], table, (double)(offset + start) + CYCLES_PER_DOUBLING * doublings,
                   PERIOD_OPACITY);
        } else {
            const float size = samples->multiplier[i], depth = 1 - size * size;
            mix_in(&colors[i], table, (double)(start + GLOW_CYCLES * size), depth * depth);
        }
    }
}
