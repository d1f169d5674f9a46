/* One thread's working memory for a frame, and the steps of src/render.c that work on it. */
#ifndef FRAME_CANVAS_H
#define FRAME_CANVAS_H

#include "frame/loops.h"

/* A band is cut into tiles, each of which fits in one batch of samples. With antialiasing or a
 * texture, a tile also samples a margin of neighbours. So whether a pixel is refined, and how far
 * its texture fades, do not depend on where bands, tiles or crops begin. */
struct tile {
    int64_t x, y; /* of its first pixel, in the whole image */
    uint32_t columns, rows, margin;
    uint8_t *pixels; /* where that pixel is in the band */
};

/* Each array has room for a batch of samples. */
struct canvas {
    const struct frame *frame;
    struct sampler sampler;
    const struct band *band;
    struct tile tile;
    float *indices; /* of the samples' colours in the table */
    /* These are NULL unless colours are mixed in linear light. */
    struct light *pixels, *subsamples;
    /* These are NULL unless the frame has details: the pixels without those, and their steepness.
     */
    struct light *plain_pixels;
    float *steepness;
    /* The tile's pixels that are to be antialiased. The batch holds the grids of `batch_pixels` of
     * them, from the first that is not yet done; or, while that is 0, the tile's centres. */
    uint32_t *rough_pixels;
    size_t rough_count, rough_done, batch_pixels;
    /* If the frame has_samples(), those of a whole band. */
    struct full_sample *kept;
    uint32_t kept_rows;
};

static inline bool frame_has_details(const struct frame *frame)
{
    return is_color(frame->content) && look_has_details(&frame->scene.look);
}

/* ---- tile.c */

/* The samples that a batch of this frame should hold, for an engine that usually takes so many. */
size_t grown_batch_size(const struct frame *frame, size_t usual);

uint32_t pixels_in_a_band(const struct frame *frame);
size_t tile_count(const struct frame *frame, const struct band *band);

/* Turns to that tile, and makes the batch the centres of its pixels, margin and all, row by row. */
void place_centres(struct canvas *canvas, const struct band *band, size_t tile_index);

static inline uint32_t tile_stride(const struct tile *tile)
{
    return tile->columns + 2 * tile->margin;
}

/* The sample of the first pixel in a row. */
static inline size_t tile_row_start(const struct tile *tile, uint32_t row)
{
    return (size_t)(row + tile->margin) * tile_stride(tile) + tile->margin;
}

/* ---- canvas.c */

/* In the form that struct painter wants. */
void *canvas_open(const void *frame, struct error *error);
void canvas_close(void *state);

/* Gives the worker's band room for its samples, if the frame is for a file of them. */
bool canvas_start_band(struct canvas *canvas, struct band_worker *worker);

/* Turns those samples and their indices into shaded colours, from colors[first] on. */
void canvas_light(const struct canvas *canvas, size_t first, size_t end, struct light *colors);

/* Keeps a sample of the batch in the band, as that layer of pixel (x, y) of the whole image. */
void canvas_keep(const struct canvas *canvas, size_t sample, int64_t x, int64_t y, uint32_t layer);

/* ---- details.c: a texture, and a coloured inside. */

/* Gives a batch that has been sampled and coloured the channels that those need. */
bool find_details(struct canvas *canvas, struct band_worker *worker);

/* Lays them over what canvas_light() has made. */
void lay_details(const struct canvas *canvas, size_t first, size_t end, struct light *colors);

/* Above this steepness, a pixel's details need more than one sample. */
float rough_steepness(const struct frame *frame);

/* ---- pixels.c */

/* Takes a batch that has its indices into the tile's pixels and the worker's tally. */
void gather_batch(struct canvas *canvas, struct band_worker *worker);

/* Turns the tile's pixels into bytes of the band. */
void store_pixels(struct canvas *canvas, struct band_worker *worker);

/* ---- antialias.c */

/* Lists the pixels that need more than their centres, given those in canvas->pixels, in sRGB. */
void list_rough_pixels(struct canvas *canvas);

/* Makes the batch the grids of samples of the next rough pixels. False if there are none left. */
bool place_next_grids(struct canvas *canvas, struct band_worker *worker);

/* Gives those pixels the means of their grids. */
void average_grids(struct canvas *canvas, struct band_worker *worker);

#endif
