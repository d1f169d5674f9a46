/* The colour table, as bytes for plain pictures and as light for those that mix colours. */
#include <stdlib.h>
#include <string.h>

#include "color.h"
#include "system.h"

enum {
    INSIDE_ENTRY = COLOR_TABLE_SIZE,
    INSIDE_LIGHT = COLOR_TABLE_SIZE + 1,
    ENTRY_MASK = COLOR_TABLE_SIZE - 1
};

static void set_rgb(uint8_t rgb[4], struct color color)
{
    rgb[0] = (uint8_t)(color.r * 255 + 0.5);
    rgb[1] = (uint8_t)(color.g * 255 + 0.5);
    rgb[2] = (uint8_t)(color.b * 255 + 0.5);
    rgb[3] = UINT8_MAX;
}

struct light light_of(struct color color)
{
    return (struct light){.channel = {(float)srgb_to_linear(color.r),
                                      (float)srgb_to_linear(color.g),
                                      (float)srgb_to_linear(color.b)}};
}

struct light light_of_inside(const struct look *look)
{
    struct light light = light_of(color_from_hex(look->inside));
    light.channel[TRANSPARENCY] = look->is_inside_transparent ? 1 : 0;
    return light;
}

struct color_table *color_table_make(const struct look *look)
{
    struct color_table *table = allocate_zeroed(sizeof *table);
    struct color *colors = allocate_zeroed(COLOR_TABLE_SIZE * sizeof *colors);
    look_colors(look, colors, COLOR_TABLE_SIZE);
    for (size_t i = 0; i < COLOR_TABLE_SIZE; i++) {
        set_rgb(table->rgb[i], colors[i]);
        table->lights[i] = light_of(colors[i]);
    }
    free(colors);
    table->lights[COLOR_TABLE_SIZE] = table->lights[0];
    table->has_transparency = look->is_inside_transparent;
    if (!table->has_transparency)
        set_rgb(table->rgb[INSIDE_ENTRY], color_from_hex(look->inside));
    table->lights[INSIDE_LIGHT] = table->lights[INSIDE_LIGHT + 1] = light_of_inside(look);
    for (int i = 0; i < SRGB_CURVE_STEPS + 2; i++)
        table->srgb_curve[i] =
            (float)linear_to_srgb((double)i * i / SRGB_CURVE_STEPS / SRGB_CURVE_STEPS);
    return table;
}

VECTORISED static void find_nearest_entries(const float *indices, size_t length, int32_t *entries)
{
    KEEP_FRAME();
#pragma omp simd
    for (size_t i = 0; i < length; i++) {
        const int32_t entry = (int32_t)(indices[i] + 0.5F) & ENTRY_MASK;
        entries[i] = indices[i] == INSIDE_INDEX ? INSIDE_ENTRY : entry;
    }
}

/* Four bytes are one store. The next pixel overwrites an alpha that is not wanted. */
ALWAYS_INLINE void copy_entries(const struct color_table *table, const int32_t *entries,
                                size_t length, size_t pixel_size, uint8_t *rgb)
{
#pragma GCC unroll 4
    for (size_t i = 0; i + 1 < length; i++, rgb += pixel_size)
        memcpy(rgb, table->rgb[entries[i]], 4);
    memcpy(rgb, table->rgb[entries[length - 1]], pixel_size);
}

void color_table_rgb(const struct color_table *table, const float *indices, size_t length,
                     uint8_t *rgb)
{
    int32_t entries[COLOR_CHUNK];
    for (size_t first = 0; first < length; first += COLOR_CHUNK) {
        const size_t count = smaller(length - first, COLOR_CHUNK);
        find_nearest_entries(indices + first, count, entries);
        if (table->has_transparency)
            copy_entries(table, entries, count, 4, rgb + 4 * first);
        else
            copy_entries(table, entries, count, 3, rgb + 3 * first);
    }
}

/* The entry below each index, and the share of the way from it to the next. */
VECTORISED static void split_indices(const float *indices, size_t length, int32_t *entries,
                                     float *shares)
{
    KEEP_FRAME();
#pragma omp simd
    for (size_t i = 0; i < length; i++) {
        const int32_t whole = (int32_t)indices[i];
        entries[i] = indices[i] == INSIDE_INDEX ? INSIDE_LIGHT : whole & ENTRY_MASK;
        shares[i] = indices[i] - (float)whole;
    }
}

VECTORISED static void blend_entries(const struct light *lights, const int32_t *entries,
                                     const float *shares, size_t length, struct light *colors)
{
    KEEP_FRAME();
#pragma GCC unroll 4
    for (size_t i = 0; i < length; i++) {
        const struct light *below = &lights[entries[i]], *above = below + 1;
        struct light mixed;
        for (int c = 0; c < 4; c++)
            mixed.channel[c] =
                below->channel[c] + shares[i] * (above->channel[c] - below->channel[c]);
        colors[i] = mixed;
    }
}

void color_table_lights(const struct color_table *table, const float *indices, size_t length,
                        struct light *colors)
{
    int32_t entries[COLOR_CHUNK];
    float shares[COLOR_CHUNK];
    for (size_t first = 0; first < length; first += COLOR_CHUNK) {
        const size_t count = smaller(length - first, COLOR_CHUNK);
        split_indices(indices + first, count, entries, shares);
        blend_entries(table->lights, entries, shares, count, colors + first);
    }
}
