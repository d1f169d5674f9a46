/* A band is cut into tiles, each of which fits in one batch of samples. */
#ifndef FRAME_TILE_H
#define FRAME_TILE_H

#include "frame.h"

/* With antialiasing, a tile also samples a margin of neighbours. So whether a pixel is refined does
 * not depend on where bands, tiles or crops begin. */
struct tile {
    int64_t x, y; /* of its first pixel, in the whole image */
    uint32_t columns, rows, margin;
    uint8_t *pixels; /* where that pixel is in the band */
};

/* The samples that a batch of this frame should hold, for an engine that usually takes so many. */
size_t grown_batch_size(const struct frame *frame, size_t usual);

uint32_t pixels_in_a_band(const struct frame *frame);

size_t tile_count(const struct frame *frame, const struct band *band);
struct tile tile_at(const struct frame *frame, const struct band *band, size_t index);

/* Sets the samples' points to the centres of the tile's pixels, margin and all, row by row. */
void place_points(const struct plane_map *map, const struct tile *tile, struct samples *samples);

static inline uint32_t tile_stride(const struct tile *tile)
{
    return tile->columns + 2 * tile->margin;
}

/* The sample of the first pixel in a row. */
static inline size_t tile_row_start(const struct tile *tile, uint32_t row)
{
    return (size_t)(row + tile->margin) * tile_stride(tile) + tile->margin;
}

#endif
