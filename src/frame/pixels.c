/* From a tile's samples to its bytes: numbers, entries of the colour table, or mixed light. */
#include <endian.h>
#include <string.h>

#include "frame/canvas.h"

static uint8_t *bytes_of_row(const struct canvas *canvas, uint32_t row)
{
    const struct frame *frame = canvas->frame;
    return canvas->tile.pixels + (size_t)row * frame->region.width * content_size(frame->content);
}

static struct samples samples_of_row(const struct canvas *canvas, uint32_t row)
{
    return samples_slice(&canvas->sampler.samples, tile_row_start(&canvas->tile, row),
                         canvas->tile.columns);
}

static void tally_counts(const struct canvas *canvas, uint32_t row, struct tally *tally)
{
    const struct frame *frame = canvas->frame;
    const struct region *region = &frame->region;
    const struct tile *tile = &canvas->tile;
    const struct samples samples = samples_of_row(canvas, row);
    const int64_t position = (tile->y + row - region->y) * region->width + tile->x - region->x;
    counts_see_samples(&tally->seen, &samples);
    tally->ran_out += samples_ran_out(&samples);
    if (frame->wants_checksum)
        tally->checksum += samples_checksum(&samples, (uint64_t)position);
}

static double real_number(const struct frame *frame, const struct samples *samples, size_t i)
{
    if (frame->content == CONTENT_SMOOTH)
        return smooth_count(&frame->colormap.smoothing, samples, i);
    if (frame->content == CONTENT_DISTANCE)
        return distance_estimate(samples, i);
    const struct samples one = samples_slice(samples, i, 1);
    float value;
    texture_values(frame->scene.look.texture, &frame->scene.formula, &one, &value);
    return sample_escapes(samples, i) ? (double)value : (double)NAN;
}

static uint64_t bits_of_number(const struct frame *frame, const struct samples *samples, size_t i)
{
    if (frame->content == CONTENT_COUNT)
        return (uint64_t)sample_count(samples, i);
    if (frame->content == CONTENT_PERIOD)
        return (uint64_t)samples->period[i];
    const double number = real_number(frame, samples, i);
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static void store_numbers(const struct canvas *canvas, uint32_t row)
{
    const struct samples samples = samples_of_row(canvas, row);
    uint8_t *bytes = bytes_of_row(canvas, row);
    for (size_t i = 0; i < samples.length; i++) {
        const uint64_t bits = htole64(bits_of_number(canvas->frame, &samples, i));
        memcpy(bytes + i * sizeof bits, &bits, sizeof bits);
    }
}

static void store_table_entries(const struct canvas *canvas, uint32_t row)
{
    color_table_rgb(canvas->frame->colormap.table,
                    canvas->indices + tile_row_start(&canvas->tile, row), canvas->tile.columns,
                    bytes_of_row(canvas, row));
}

static void store_mixed_light(const struct canvas *canvas, uint32_t row)
{
    const struct frame *frame = canvas->frame;
    const struct tile *tile = &canvas->tile;
    const struct quantiser quantiser = {.is_16_bit = has_16_bits(frame->content),
                                        .has_alpha = has_alpha(frame->content),
                                        .dithers = frame->scene.dither,
                                        .x = (uint32_t)tile->x,
                                        .y = (uint32_t)tile->y + row};
    quantise_row(quantiser, canvas->pixels + tile_row_start(tile, row), tile->columns,
                 bytes_of_row(canvas, row));
}

static void store_rows(void *context, size_t first, size_t end, struct band_worker *worker)
{
    (void)worker;
    const struct canvas *canvas = context;
    for (uint32_t row = (uint32_t)first; row < end; row++) {
        if (canvas->pixels)
            store_mixed_light(canvas, row);
        else if (is_color(canvas->frame->content))
            store_table_entries(canvas, row);
        else
            store_numbers(canvas, row);
    }
}

static void note_centres(void *context, size_t first, size_t end, struct band_worker *worker)
{
    const struct canvas *canvas = context;
    const struct tile *tile = &canvas->tile;
    for (uint32_t row = (uint32_t)first; row < end; row++) {
        tally_counts(canvas, row, &worker->tally);
        for (uint32_t i = 0; canvas->kept && i < tile->columns; i++)
            canvas_keep(canvas, tile_row_start(tile, row) + i, tile->x + i, tile->y + row, 0);
    }
}

static void light_centres(void *context, size_t first, size_t end, struct band_worker *worker)
{
    (void)worker;
    const struct canvas *canvas = context;
    const struct color_table *table = canvas->frame->colormap.table;
    canvas_light(canvas, first, end, canvas->pixels);
    if (canvas->plain_pixels && scene_needs_neighbours(&canvas->frame->scene)) {
        memcpy(canvas->plain_pixels + first, canvas->pixels + first,
               (end - first) * sizeof(struct light));
        encode_srgb(table, canvas->plain_pixels + first, end - first);
    }
    lay_details(canvas, first, end, canvas->pixels);
    encode_srgb(table, canvas->pixels + first, end - first);
}

static void loop_over_rows(struct canvas *canvas, loop_body *body, struct band_worker *worker)
{
    const size_t rows_in_a_chunk = larger(SAMPLES_IN_A_CHUNK / canvas->tile.columns, 1);
    loop_share(worker, canvas->tile.rows, rows_in_a_chunk, body, canvas);
}

void gather_batch(struct canvas *canvas, struct band_worker *worker)
{
    const struct samples *samples = &canvas->sampler.samples;
    worker->tally.batches++;
    worker->tally.samples += samples->length;
    worker->tally.iterations += samples->iterations;
    worker->tally.lanes.steps += samples->lanes.steps;
    worker->tally.lanes.useful += samples->lanes.useful;
    worker->tally.seconds[STAGE_ITERATE] += samples->seconds;
    if (canvas->batch_pixels > 0) {
        average_grids(canvas, worker);
        return;
    }
    loop_over_rows(canvas, note_centres, worker);
    if (!canvas->pixels)
        return;
    loop_share(worker, samples->length, SAMPLES_IN_A_CHUNK, light_centres, canvas);
    if (canvas->frame->scene.view.antialias > 1)
        list_rough_pixels(canvas);
}

void store_pixels(struct canvas *canvas, struct band_worker *worker)
{
    loop_over_rows(canvas, store_rows, worker);
}
