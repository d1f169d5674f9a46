/* The sizes of bands and batches, and the tiles that a band is cut into. */
#include "frame/canvas.h"
#include "frame/source.h"

/* A tile of a tall band has about this many rows, so that its margin is a small part of it. */
enum { TALL_TILE = 64 };

/* An antialiased band also samples the rows above and below it, so it pays to be taller. */
enum { BATCHES_IN_AN_ANTIALIASED_BAND = 2 };

/* Up to this limit, compressing takes about as long as iterating, and has a cost for each band. So
 * bands grow, to this size, as long as there are enough of them to share among many threads. */
enum { QUICK_LIMIT = 4096, LARGEST_QUICK_BAND = 1 << 15, FEWEST_QUICK_BANDS = 128 };

/* Past it, each batch ends with a few slow orbits in vectors that are nearly empty, so batches
 * grow instead. These bands differ more in their cost, so there must be more of them. */
enum { LARGEST_SLOW_BATCH = 1 << 14, FEWEST_SLOW_BANDS = 256 };

static bool has_margin_for_steepness(const struct frame *frame)
{
    return frame_has_details(frame) && source_has_margin(&frame->source);
}

static size_t batches_in_a_band(const struct frame *frame)
{
    return scene_needs_neighbours(&frame->scene) ? BATCHES_IN_AN_ANTIALIASED_BAND : 1;
}

static size_t pixels_in(const struct frame *frame)
{
    return (size_t)frame->region.width * frame->region.height;
}

size_t grown_batch_size(const struct frame *frame, size_t usual)
{
    if (frame->scene.iterations <= QUICK_LIMIT)
        return usual;
    const size_t largest = pixels_in(frame) / FEWEST_SLOW_BANDS / batches_in_a_band(frame);
    return larger(usual, smaller(largest, LARGEST_SLOW_BATCH));
}

static uint32_t usual_pixels_in_a_band(const struct frame *frame)
{
    const struct scene *scene = &frame->scene;
    const size_t usual = batches_in_a_band(frame) * frame->source.batch_size;
    /* A band that brings all its samples is shorter, to take no more memory than usual. */
    if (has_samples(frame->content))
        return (uint32_t)(usual / sample_layers(scene->view.antialias));
    if (scene->iterations > QUICK_LIMIT)
        return (uint32_t)usual;
    const size_t share = pixels_in(frame) / FEWEST_QUICK_BANDS;
    return (uint32_t)larger(usual, smaller(share, LARGEST_QUICK_BAND));
}

uint32_t pixels_in_a_band(const struct frame *frame)
{
    const uint32_t usual = usual_pixels_in_a_band(frame);
    if (!frame_has_details(frame) || frame->source.kind == SOURCE_STORE ||
        has_samples(frame->content))
        return usual;
    return (uint32_t)larger(usual, (size_t)LEAST_STEEPNESS_ROWS * frame->region.width);
}

struct tiling {
    uint32_t margin, rows;
    size_t across, down;
};

static struct tiling tiling_of(const struct frame *frame, const struct band *band)
{
    const uint32_t margin =
        scene_needs_neighbours(&frame->scene) || has_margin_for_steepness(frame) ? 1 : 0;
    const size_t batch = frame->source.batch_size, both = 2 * (size_t)margin;
    const size_t rows_of_full_width = batch / (frame->region.width + both);
    const size_t rows = smaller(larger(rows_of_full_width, TALL_TILE) - both, band->rows);
    const size_t columns = batch / (rows + both) - both;
    return (struct tiling){.margin = margin,
                           .rows = (uint32_t)rows,
                           .across = (frame->region.width + columns - 1) / columns,
                           .down = (band->rows + rows - 1) / rows};
}

size_t tile_count(const struct frame *frame, const struct band *band)
{
    const struct tiling tiling = tiling_of(frame, band);
    return tiling.across * tiling.down;
}

static struct tile tile_at(const struct frame *frame, const struct band *band, size_t index)
{
    const struct tiling tiling = tiling_of(frame, band);
    const size_t width = frame->region.width, column = index % tiling.across;
    const size_t left = width * column / tiling.across;
    const size_t right = width * (column + 1) / tiling.across;
    const size_t top = index / tiling.across * tiling.rows;
    return (struct tile){.x = (int64_t)(frame->region.x + left),
                         .y = (int64_t)(frame->region.y + band->first_row + top),
                         .columns = (uint32_t)(right - left),
                         .rows = (uint32_t)smaller(tiling.rows, band->rows - top),
                         .margin = tiling.margin,
                         .pixels =
                             band->pixels + (top * width + left) * content_size(frame->content)};
}

void place_centres(struct canvas *canvas, const struct band *band, size_t tile_index)
{
    const struct tile tile = tile_at(canvas->frame, band, tile_index);
    canvas->band = band;
    canvas->tile = tile;
    canvas->rough_count = canvas->rough_done = canvas->batch_pixels = 0;
    samples_clear(&canvas->sampler.samples);
    for (int64_t y = tile.y - tile.margin; y < tile.y + tile.rows + tile.margin; y++) {
        const struct sample_run row = {
            .x = (double)(tile.x - tile.margin) + 0.5, .x_step = 1, .y = (double)y + 0.5};
        samples_append(&canvas->sampler.samples, row, tile_stride(&tile));
    }
}
