#include "frame/canvas.h"

#include <stdlib.h>

static bool mixes_light(const struct frame *frame)
{
    const struct scene *scene = &frame->scene;
    return is_color(frame->content) &&
           (has_16_bits(frame->content) || scene->view.antialias > 1 || scene->dither ||
            scene->look.shade != SHADE_NONE || scene->look.drift != 0 || frame_has_details(frame));
}

static bool allocate_arrays_of(struct canvas *canvas, size_t capacity)
{
    canvas->indices = malloc(capacity * sizeof *canvas->indices);
    if (!mixes_light(canvas->frame))
        return canvas->indices != NULL;
    canvas->pixels = malloc(capacity * sizeof *canvas->pixels);
    canvas->subsamples = malloc(capacity * sizeof *canvas->subsamples);
    canvas->rough_pixels = malloc((capacity + 1) * sizeof *canvas->rough_pixels);
    const bool ok = canvas->indices && canvas->pixels && canvas->subsamples && canvas->rough_pixels;
    if (!frame_has_details(canvas->frame))
        return ok;
    canvas->plain_pixels = malloc(capacity * sizeof *canvas->plain_pixels);
    canvas->steepness = malloc(capacity * sizeof *canvas->steepness);
    return ok && canvas->plain_pixels && canvas->steepness;
}

void *canvas_open(const void *frame, struct error *error)
{
    struct canvas *canvas = allocate_zeroed(sizeof *canvas);
    canvas->frame = frame;
    const struct sample_source *source = &canvas->frame->source;
    const unsigned channels =
        channels_for_content(&canvas->frame->scene.look, canvas->frame->content);
    bool ok = sampler_open(&canvas->sampler, source, source->batch_size, channels, error);
    canvas->sampler.samples.counts_lanes = canvas->frame->wants_checksum;
    if (ok && !allocate_arrays_of(canvas, source->batch_size))
        ok = FAIL_WITH_REMEDY(error, REMEDY_FEWER_THREADS, "out of memory");
    if (ok)
        return canvas;
    canvas_close(canvas);
    return NULL;
}

void canvas_close(void *state)
{
    struct canvas *canvas = state;
    sampler_close(&canvas->sampler);
    free(canvas->indices);
    free(canvas->pixels);
    free(canvas->subsamples);
    free(canvas->rough_pixels);
    free(canvas->plain_pixels);
    free(canvas->steepness);
    free(canvas->kept);
    free(canvas);
}

void canvas_light(const struct canvas *canvas, size_t first, size_t end, struct light *colors)
{
    const struct frame *frame = canvas->frame;
    const struct samples samples = samples_slice(&canvas->sampler.samples, first, end - first);
    color_table_lights(frame->colormap.table, canvas->indices + first, samples.length,
                       colors + first);
    if (frame->colormap.drift != 0)
        drift_apply(&samples, colors + first);
    shade_apply(&frame->lighting, &samples, colors + first);
}

static size_t samples_in_row(const struct frame *frame)
{
    return (size_t)frame->region.width * sample_layers(frame->scene.view.antialias);
}

bool canvas_start_band(struct canvas *canvas, struct band_worker *worker)
{
    if (!has_samples(canvas->frame->content))
        return true;
    if (canvas->kept_rows < worker->band.rows) {
        free(canvas->kept);
        canvas->kept =
            calloc(worker->band.rows * samples_in_row(canvas->frame), sizeof *canvas->kept);
        canvas->kept_rows = canvas->kept ? worker->band.rows : 0;
    }
    if (!canvas->kept)
        return FAIL_WITH_REMEDY(&worker->error, REMEDY_FEWER_THREADS, "out of memory");
    worker->band.samples = canvas->kept;
    return true;
}

void canvas_keep(const struct canvas *canvas, size_t sample, int64_t x, int64_t y, uint32_t layer)
{
    const struct region *region = &canvas->frame->region;
    const size_t row = (size_t)(y - region->y - canvas->band->first_row);
    const size_t column = (size_t)layer * region->width + (size_t)(x - region->x);
    canvas->kept[row * samples_in_row(canvas->frame) + column] =
        full_sample_of(&canvas->sampler.samples, sample);
}
