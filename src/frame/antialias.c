/* Adaptive antialiasing: a grid of samples in the pixels that stand out from their neighbours. */
#include <math.h>

#include "frame/canvas.h"
#include "numeric/scramble.h"

/* How far a pixel may be from the mean of two opposite neighbours and keep its one sample, in sRGB.
 * At one level, refining would hardly change a byte; at several, faint edges stay jagged. An even
 * gradient is already its own average, however steep. */
static const float ROUGHNESS = 2.0F / 255;

/* Lace that is finer than the pixels can look smooth at their centres: that is moire. Where the
 * distance is known, a pixel that is nearer to the set than this is refined however it looks. */
static const float LACE_DISTANCE = 0.25F;

/* Marks a pixel in the list that keeps its colour. A file of samples needs its grid all the same,
 * since another look may make it rough. */
static const uint32_t ONLY_FOR_THE_FILE = 1U << 31;

/* The second difference, which is twice the distance from that mean. */
ALWAYS_INLINE float deviation(const float *channel, ptrdiff_t step)
{
    return fabsf(channel[-step] + channel[step] - 2 * channel[0]);
}

/* How far each channel deviates, in the worst of four directions. A pixel is four floats. */
VECTORISED static void measure_deviations(const float *channels, ptrdiff_t row, size_t length,
                                          float *deviations)
{
    KEEP_FRAME();
#pragma omp simd
    for (size_t i = 0; i < length; i++) {
        const float across = deviation(channels + i, 4), down = deviation(channels + i, row);
        const float falling = deviation(channels + i, row + 4),
                    rising = deviation(channels + i, row - 4);
        const float straight = across > down ? across : down;
        const float diagonal = falling > rising ? falling : rising;
        deviations[i] = straight > diagonal ? straight : diagonal;
    }
}

/* Without a branch, which would be mispredicted along every edge. */
static bool is_rough(const float deviations[4])
{
    typedef float quad __attribute__((vector_size(16), aligned(4), may_alias));
    typedef uint64_t halves __attribute__((vector_size(16)));
    const halves are_rough = (halves)(*(const quad *)deviations > 2 * ROUGHNESS);
    return (are_rough[0] | are_rough[1]) != 0;
}

void list_rough_pixels(struct canvas *canvas)
{
    const struct tile *tile = &canvas->tile;
    const struct scene *scene = &canvas->frame->scene;
    const bool takes_all = scene->antialias_all;
    const bool finds_lace = !scene->is_regular_grid && look_needs_distance(&scene->look);
    const bool lists_all = has_samples(canvas->frame->content);
    float *distances = canvas->indices; /* no longer in use */
    if (finds_lace)
        quick_distances(&canvas->sampler.samples, distances);
    /* A margin has no details, so they are judged by their steepness instead. */
    const struct light *pixels = canvas->plain_pixels ? canvas->plain_pixels : canvas->pixels;
    const float steepest = canvas->steepness ? rough_steepness(canvas->frame) : 0;
    struct light *deviations = canvas->subsamples; /* not in use yet */
    size_t found = 0;
    for (uint32_t row = 0; row < tile->rows; row++) {
        const size_t first = tile_row_start(tile, row);
        if (!takes_all)
            measure_deviations((const float *)(pixels + first), 4 * (ptrdiff_t)tile_stride(tile),
                               4 * (size_t)tile->columns, (float *)deviations);
        for (uint32_t column = 0; column < tile->columns; column++) {
            const size_t pixel = first + column;
            const bool is_lace = finds_lace && sample_escapes(&canvas->sampler.samples, pixel) &&
                                 distances[pixel] < LACE_DISTANCE;
            const bool is_steep = canvas->steepness && canvas->steepness[pixel] > steepest;
            const bool is_refined =
                takes_all || is_lace || is_steep || is_rough(deviations[column].channel);
            canvas->rough_pixels[found] = (uint32_t)pixel | (is_refined ? 0 : ONLY_FOR_THE_FILE);
            found += is_refined || lists_all;
        }
    }
    canvas->rough_count = found;
}

struct pixel {
    int64_t x, y; /* in the whole image */
};

/* Each sample lies anywhere in its cell of the grid, which turns moire into fine grain. The place
 * depends only on the cell and on the pixel's place in the whole image, so crops and threads agree.
 */
static void place_jittered(struct pixel pixel, uint32_t side, struct samples *samples)
{
    const uint64_t key = (uint64_t)pixel.y << 40 | (uint64_t)pixel.x << 16;
    for (uint32_t row = 0; row < side; row++) {
        for (uint32_t column = 0; column < side; column++) {
            const uint32_t layer = 1 + row * side + column;
            const uint64_t hash = scramble(key + layer);
            const double right = ((double)(hash & 0xfff) + 0.5) * 0x1p-12;
            const double down = ((double)(hash >> 52) + 0.5) * 0x1p-12;
            const struct sample_run run = {.x = (double)pixel.x + (column + right) / side,
                                           .y = (double)pixel.y + (row + down) / side,
                                           .layer = layer};
            samples_append(samples, run, 1);
        }
    }
}

static void place_regular(struct pixel pixel, uint32_t side, struct samples *samples)
{
    for (uint32_t row = 0; row < side; row++) {
        const struct sample_run run = {.x = (double)pixel.x + 0.5 / side,
                                       .x_step = 1.0 / side,
                                       .y = (double)pixel.y + (row + 0.5) / side,
                                       .layer = 1 + row * side};
        samples_append(samples, run, side);
    }
}

/* Of those whose grids are in the batch. */
static uint32_t listed_pixel(const struct canvas *canvas, size_t index)
{
    return canvas->rough_pixels[canvas->rough_done + index];
}

static struct pixel pixel_in_batch(const struct canvas *canvas, size_t index)
{
    const struct tile *tile = &canvas->tile;
    const uint32_t sample = listed_pixel(canvas, index) & ~ONLY_FOR_THE_FILE;
    return (struct pixel){.x = tile->x - tile->margin + sample % tile_stride(tile),
                          .y = tile->y - tile->margin + sample / tile_stride(tile)};
}

static size_t samples_in_a_grid(const struct canvas *canvas)
{
    const size_t side = canvas->frame->scene.view.antialias;
    return side * side;
}

/* The batch as it is once so many pixels' grids are placed. */
static struct samples batch_after(const struct canvas *canvas, size_t pixels)
{
    const struct scene *scene = &canvas->frame->scene;
    struct samples batch = canvas->sampler.samples;
    batch.length = pixels * samples_in_a_grid(canvas);
    batch.run_count = scene->is_regular_grid ? pixels * scene->view.antialias : batch.length;
    return batch;
}

static void place_grids(void *context, size_t first, size_t end, struct band_worker *worker)
{
    (void)worker;
    const struct canvas *canvas = context;
    const struct scene *scene = &canvas->frame->scene;
    struct samples batch = batch_after(canvas, first);
    for (size_t i = first; i < end; i++) {
        if (scene->is_regular_grid)
            place_regular(pixel_in_batch(canvas, i), scene->view.antialias, &batch);
        else
            place_jittered(pixel_in_batch(canvas, i), scene->view.antialias, &batch);
    }
}

static void loop_over_grids(struct canvas *canvas, loop_body *body, struct band_worker *worker)
{
    const size_t pixels_in_a_chunk = SAMPLES_IN_A_CHUNK / samples_in_a_grid(canvas);
    loop_share(worker, canvas->batch_pixels, pixels_in_a_chunk, body, canvas);
}

/* Each sample of a grid gets the steepness of its pixel. */
static void share_steepness(const struct canvas *canvas)
{
    const size_t per_pixel = samples_in_a_grid(canvas);
    float *steepness = canvas->sampler.samples.steepness;
    for (size_t i = 0; i < canvas->batch_pixels; i++) {
        for (size_t cell = 0; cell < per_pixel; cell++)
            *steepness++ = canvas->steepness[listed_pixel(canvas, i) & ~ONLY_FOR_THE_FILE];
    }
}

bool place_next_grids(struct canvas *canvas, struct band_worker *worker)
{
    const size_t at_once = canvas->frame->source.batch_size / samples_in_a_grid(canvas);
    canvas->rough_done += canvas->batch_pixels;
    canvas->batch_pixels = smaller(canvas->rough_count - canvas->rough_done, at_once);
    if (canvas->batch_pixels == 0)
        return false;
    loop_over_grids(canvas, place_grids, worker);
    canvas->sampler.samples = batch_after(canvas, canvas->batch_pixels);
    if (canvas->steepness)
        share_steepness(canvas);
    return true;
}

static void keep_grid(const struct canvas *canvas, size_t index)
{
    const struct pixel pixel = pixel_in_batch(canvas, index);
    const size_t per_pixel = samples_in_a_grid(canvas);
    for (uint32_t cell = 0; cell < per_pixel; cell++)
        canvas_keep(canvas, index * per_pixel + cell, pixel.x, pixel.y, 1 + cell);
}

static struct light average(const struct light *colors, size_t length)
{
    struct light sum = {.channel = {0}};
    for (size_t i = 0; i < length; i++) {
        for (int c = 0; c < 4; c++)
            sum.channel[c] += colors[i].channel[c];
    }
    for (int c = 0; c < 4; c++)
        sum.channel[c] /= (float)length;
    return sum;
}

static void mix_grids(void *context, size_t first, size_t end, struct band_worker *worker)
{
    (void)worker;
    const struct canvas *canvas = context;
    const size_t per_pixel = samples_in_a_grid(canvas), count = end - first;
    for (size_t i = first; canvas->kept && i < end; i++)
        keep_grid(canvas, i);
    canvas_light(canvas, first * per_pixel, end * per_pixel, canvas->subsamples);
    lay_details(canvas, first * per_pixel, end * per_pixel, canvas->subsamples);

    struct light *colors = canvas->subsamples + first * per_pixel;
    for (size_t i = 0; i < count; i++)
        colors[i] = average(colors + i * per_pixel, per_pixel);
    encode_srgb(canvas->frame->colormap.table, colors, count);
    for (size_t i = 0; i < count; i++) {
        const uint32_t pixel = listed_pixel(canvas, first + i);
        if (!(pixel & ONLY_FOR_THE_FILE))
            canvas->pixels[pixel] = colors[i];
    }
}

void average_grids(struct canvas *canvas, struct band_worker *worker)
{
    loop_over_grids(canvas, mix_grids, worker);
}
