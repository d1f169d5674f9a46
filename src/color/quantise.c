/* From linear light to the sRGB levels of a file. */
#include <math.h>
#include <string.h>

#include "color.h"
#include "system.h"

/* Sets each channel to its share of the way from one step of the curve to the next. */
VECTORISED static void find_curve_steps(float *channels, size_t length, int32_t *steps)
{
    KEEP_FRAME();
#pragma omp simd
    for (size_t i = 0; i < length; i++) {
        /* Light is never negative. With a branch for that, this would not vectorise. */
        const float position = sqrtf(fabsf(channels[i])) * SRGB_CURVE_STEPS;
        const int32_t step = (int32_t)position;
        steps[i] = (uint32_t)step < SRGB_CURVE_STEPS ? step : SRGB_CURVE_STEPS;
        channels[i] = position - (float)step;
    }
}

/* The values of the curve at a step and at the next, which lie side by side. */
struct curve_ends {
    float below, above;
};

/* Vectors would need gathers for this, which are slow on many processors. */
static void fetch_curve_ends(const float *curve, const int32_t *steps, size_t pixels,
                             struct curve_ends *ends)
{
    KEEP_FRAME();
#pragma GCC unroll 4
    for (size_t i = 0; i < 4 * pixels; i += 4) {
        memcpy(&ends[i], curve + steps[i], sizeof *ends);
        memcpy(&ends[i + 1], curve + steps[i + 1], sizeof *ends);
        memcpy(&ends[i + 2], curve + steps[i + 2], sizeof *ends);
    }
}

VECTORISED static void follow_curve(const struct curve_ends *ends, size_t length, float *channels)
{
    KEEP_FRAME();
#pragma omp simd
    for (size_t i = 0; i < length; i++)
        channels[i] = ends[i].below + channels[i] * (ends[i].above - ends[i].below);
}

/* From the light of a whole pixel to that of its opaque part. Otherwise edges would be dark. */
static void divide_by_opacity(struct light *colors, size_t length, float *transparencies)
{
    for (size_t i = 0; i < length; i++) {
        transparencies[i] = colors[i].channel[TRANSPARENCY];
        const float opacity = 1 - transparencies[i];
        for (int c = 0; c < 3; c++) {
            const float light = opacity > 0 ? colors[i].channel[c] / opacity : 0;
            colors[i].channel[c] = light < 1 ? light : 1;
        }
    }
}

void encode_srgb(const struct color_table *table, struct light *colors, size_t length)
{
    enum { PIXELS = 128 }; /* whose 6 KiB of steps and ends stay in the cache */
    int32_t steps[4 * PIXELS];
    struct curve_ends ends[4 * PIXELS] = {{0}}; /* the fourth channel's stay so */
    float transparencies[PIXELS];
    const bool has_transparency = table->has_transparency;
    for (size_t first = 0; first < length; first += PIXELS) {
        const size_t count = smaller(length - first, PIXELS);
        if (has_transparency)
            divide_by_opacity(colors + first, count, transparencies);
        find_curve_steps((float *)(colors + first), 4 * count, steps);
        fetch_curve_ends(table->srgb_curve, steps, count, ends);
        follow_curve(ends, 4 * count, (float *)(colors + first));
        for (size_t i = 0; has_transparency && i < count; i++)
            colors[first + i].channel[TRANSPARENCY] = transparencies[i];
    }
}

/* From 0 to 1, and evenly spread over any small patch: the steps are 2^32 over the plastic number
 * and over its square. */
static float dither_threshold(uint32_t x, uint32_t y)
{
    const uint32_t phase = x * 3242174889U + y * 2447445414U;
    return ((float)(phase >> 24) + 0.5F) / 256;
}

VECTORISED static void round_to_bytes(const float *channels, size_t length, uint8_t *bytes)
{
    KEEP_FRAME();
#pragma omp simd
    for (size_t i = 0; i < length; i++) {
        const float level = channels[i] * 255 + 0.5F;
        bytes[i] = (uint8_t)(int32_t)(level < 255 ? level : 255);
    }
}

/* Eight bits with no dither, in vectors. It overwrites one byte past the row. */
static void quantise_quickly(const struct light *colors, size_t length, uint8_t *rgb)
{
    uint8_t padded[4 * COLOR_CHUNK];
    for (size_t first = 0; first < length; first += COLOR_CHUNK) {
        const size_t count = smaller(length - first, COLOR_CHUNK);
        round_to_bytes((const float *)(colors + first), 4 * count, padded);
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++, rgb += 3)
            memcpy(rgb, padded + 4 * i, 4);
    }
}

/* Returns the place after it. */
ALWAYS_INLINE uint8_t *put_level(uint8_t *bytes, float share, float threshold, bool is_16_bit)
{
    const float top = is_16_bit ? 65535 : 255, level = share * top + threshold;
    const int32_t whole = (int32_t)(level < top ? level : top);
    if (is_16_bit)
        *bytes++ = (uint8_t)(whole >> 8);
    *bytes++ = (uint8_t)whole;
    return bytes;
}

/* The bytes begin at pixel `first`. This is inlined so that each usual kind of pixel has its own
 * loop. */
ALWAYS_INLINE void quantise_pixels(struct quantiser quantiser, const struct light *colors,
                                   uint32_t first, size_t end, uint8_t *bytes)
{
    for (uint32_t i = first; i < end; i++) {
        const float *channel = colors[i].channel;
        const float threshold =
            quantiser.dithers ? dither_threshold(quantiser.x + i, quantiser.y) : 0.5F;
        for (int c = 0; c < 3; c++)
            bytes = put_level(bytes, channel[c], threshold, quantiser.is_16_bit);
        if (quantiser.has_alpha)
            bytes = put_level(bytes, 1 - channel[TRANSPARENCY], 0.5F, quantiser.is_16_bit);
    }
}

void quantise_row(struct quantiser quantiser, const struct light *colors, size_t length,
                  uint8_t *bytes)
{
    KEEP_FRAME();
    if (quantiser.has_alpha) {
        quantise_pixels(quantiser, colors, 0, length, bytes);
        return;
    }
    if (quantiser.is_16_bit) {
        quantise_pixels(quantiser, colors, 0, length, bytes);
        return;
    }
    /* The last pixel is left to the slow loop, since the byte after it may be another tile's. */
    const uint32_t quick = quantiser.dithers ? 0 : (uint32_t)length - 1;
    quantise_quickly(colors, quick, bytes);
    quantise_pixels(quantiser, colors, quick, length, bytes + 3 * (size_t)quick);
}
