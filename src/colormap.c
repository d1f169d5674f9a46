/* The colormap has two halves: a table that holds one cycle of the palette, and a rule that gives
 * each sample an index into it. Every colour of every mode passes through both. */
#include "colormap.h"

#include <math.h>
#include <stdlib.h>

#include "system.h"

/* From a count to a colour, as its index in the table. `cycles` is how far along the palette the
 * chosen colouring puts that count. For a colouring of your own, put something like
 * sqrtf((float)count) / 8 in its place. */
ALWAYS_INLINE float color_of_count(const struct colormap *map, double count, float cycles)
{
    const bool is_inside = (float)count < 0;
    const float index = (cycles + map->offset + map->spare_cycles) * COLOR_TABLE_SIZE;
    return is_inside ? INSIDE_INDEX : index;
}

VECTORISED static void color_counts(const struct colormap *map, const double *counts,
                                    const float *cycles, size_t length, float *indices)
{
    KEEP_FRAME();
#pragma omp simd
    for (size_t i = 0; i < length; i++)
        indices[i] = color_of_count(map, counts[i], cycles[i]);
}

VECTORISED static void position_by_period(double period, const double *counts, size_t length,
                                          float *positions)
{
    KEEP_FRAME();
#pragma omp simd
    for (size_t i = 0; i < length; i++) {
        const double cycles = counts[i] / period;
        positions[i] = (float)(cycles - floor(cycles));
    }
}

static void position_by_count(const struct colormap *map, const struct samples *samples,
                              float *positions)
{
    double counts[COLOR_CHUNK];
    number_samples(&map->numbering, samples, counts);
    if (map->coloring == COLORING_HISTOGRAM)
        position_by_histogram(&map->fit, map->histogram_shares, counts, samples->length, positions);
    else if (map->period == 0)
        position_by_octave(&map->fit, counts, samples->length, positions);
    else
        position_by_period(map->period, counts, samples->length, positions);
    if (map->ripples)
        color_curve_add(map->ripples, counts, samples->length, positions);
    if (map->zoom)
        color_curve_add(map->zoom, counts, samples->length, positions);
}

static void find_drifts(const struct colormap *map, const struct samples *samples)
{
    double counts[COLOR_CHUNK];
    number_samples(&(struct numbering){.is_whole = map->numbering.is_whole}, samples, counts);
    drift_by_octave(&map->fit, map->drift, counts, samples->length, samples->drift);
}

unsigned look_channels(const struct look *look)
{
    unsigned channels = CHANNELS_COUNT | CHANNELS_EXTRA;
    if (look->coloring != COLORING_BANDS && look->coloring != COLORING_DISTANCE)
        channels |= CHANNELS_FRACTION;
    if (look->shade != SHADE_NONE || look->coloring == COLORING_DISTANCE)
        channels |= CHANNELS_AWAY;
    if (look_has_details(look))
        channels |= CHANNELS_STEEPNESS | CHANNELS_FRACTION | texture_channels(look->texture);
    if (look->interior != INTERIOR_FLAT)
        channels |= CHANNELS_CYCLE;
    if (look->drift != 0)
        channels |= CHANNELS_DRIFT | CHANNELS_FRACTION;
    return channels;
}

void colormap_apply(const struct colormap *map, struct samples *samples, float *indices)
{
    for (size_t first = 0; first < samples->length; first += COLOR_CHUNK) {
        const size_t length = smaller(samples->length - first, COLOR_CHUNK);
        struct samples chunk = samples_slice(samples, first, length);
        derive_channels(&map->smoothing, &chunk);
        float positions[COLOR_CHUNK]; /* where on the palette each sample lies, in cycles */
        if (map->coloring == COLORING_DISTANCE)
            position_by_distance(map->span, map->image_height, &chunk, positions);
        else
            position_by_count(map, &chunk, positions);
        color_counts(map, chunk.count, positions, length, indices + first);
        if (map->drift != 0)
            find_drifts(map, &chunk);
    }
}

/* ---- Making the map. */

/* No position lies further below 0 than this, for each unit of density. */
enum { SPARE_CYCLES = 4 };

bool colormap_needs_fit(const struct look *look)
{
    if (look->drift != 0)
        return true;
    if (look->coloring == COLORING_DISTANCE)
        return false;
    return look->period == 0 || look->coloring == COLORING_HISTOGRAM ||
           indexing_needs_fit(&look->indexing);
}

static bool take_fit(struct colormap *map, const struct look *look, const char *text,
                     struct error *error)
{
    struct color_fit *fit = &map->fit;
    if (!color_fit_parse(fit, text, error))
        return false;
    color_fit_set_density(fit, look->density);
    histogram_shares(fit, map->span, map->histogram_shares);
    if (color_fit_has_ripples(fit))
        map->ripples = ripples_curve(fit);
    if (fit->zoom_knots.length > 0)
        map->zoom = zoom_curve(fit);
    return true;
}

bool colormap_init(struct colormap *map, const struct look *look, struct smoothing smoothing,
                   const char *fit, struct error *error)
{
    *map = (struct colormap){.coloring = look->coloring,
                             .period = look->period,
                             .offset = (float)(look->offset - floor(look->offset)),
                             .drift = (float)look->drift,
                             .spare_cycles = (float)(SPARE_CYCLES * ceil(look->density)),
                             .span = palette_span(&look->palette) * (float)look->density,
                             .smoothing = smoothing,
                             .table = color_table_make(look)};
    if (fit && !take_fit(map, look, fit, error))
        return false;
    map->numbering = numbering_for(look, &map->fit);
    return true;
}

void colormap_free(struct colormap *map)
{
    color_fit_free(&map->fit);
    free(map->table);
    free(map->ripples);
    free(map->zoom);
    *map = (struct colormap){0};
}
