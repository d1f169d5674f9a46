#include "render.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include "survey.h"

bool renderer_open(struct renderer *renderer, const struct scene *scene,
                   const struct method *method, enum content content,
                   const struct progress *progress, struct error *error)
{
    renderer->content = content;
    struct sampler *sampler = &renderer->sampler;
    if (!sampler_open(sampler, scene, method, error))
        return false;

    bool has_color = content == CONTENT_RGB;
    struct survey survey = {0};
    bool is_ready =
        scene->iterations == AUTO_ITERATIONS || (has_color && look_needs_survey(&scene->look))
            ? survey_view(&survey, sampler, scene->iterations, method->threads, progress, error)
            : sampler_set_limit(sampler, scene->iterations, progress, error);
    if (is_ready && has_color &&
        !colormap_init(&renderer->colormap, &scene->look, scene->bailout, survey.counts,
                       survey.escaped))
        is_ready = FAIL(error, "out of memory");
    free(survey.counts);
    return is_ready;
}

void renderer_close(struct renderer *renderer)
{
    sampler_close(&renderer->sampler);
    colormap_free(&renderer->colormap);
}

bool render_worker_open(struct render_worker *worker, const struct renderer *renderer)
{
    worker->tally = (struct tally){0};
    return sampler_worker_open(&worker->sampler, &renderer->sampler);
}

void render_worker_close(struct render_worker *worker)
{
    sampler_worker_close(&worker->sampler);
}

/* Sets the samples to `length` pixels in reading order, from the image's pixel number `first`. */
static void place_pixels(const struct plane_map *map, uint64_t first, size_t length,
                         struct samples *samples)
{
    samples->length = 0;
    while (samples->length < length) {
        uint64_t pixel = first + samples->length;
        uint32_t row = (uint32_t)(pixel / map->width), column = (uint32_t)(pixel % map->width);
        uint32_t run = map->width - column, left = (uint32_t)(length - samples->length);
        view_append_row(map, column + 0.5, row + 0.5, 1, run < left ? run : left, samples);
    }
}

static void store_numbers(const struct renderer *renderer, const struct samples *samples,
                          uint8_t *bytes)
{
    struct smoothing smoothing = smoothing_for(renderer->sampler.rule.bailout);
    for (size_t i = 0; i < samples->length; i++) {
        uint64_t bits = (uint64_t)(int64_t)samples->count[i];
        if (renderer->content == CONTENT_SMOOTH) {
            double smooth = smooth_count(&smoothing, samples, i);
            memcpy(&bits, &smooth, sizeof bits);
        }
        bits = htole64(bits);
        memcpy(bytes + i * sizeof bits, &bits, sizeof bits);
    }
}

static void render_batch(const struct renderer *renderer, struct render_worker *worker,
                         uint64_t first, size_t length, uint8_t *pixels)
{
    struct samples *samples = &worker->sampler.samples;
    struct tally *tally = &worker->tally;
    double mark = clock_now();
    place_pixels(&renderer->sampler.map, first, length, samples);
    tally->iterations += sampler_run(&renderer->sampler, &worker->sampler);
    tally->seconds[STAGE_ITERATE] += clock_lap(&mark);

    if (renderer->content == CONTENT_RGB)
        colormap_apply(&renderer->colormap, samples, pixels);
    else
        store_numbers(renderer, samples, pixels);
    tally->samples += length;
    tally->any_escape = tally->any_escape || samples_any_escape(samples);
    if (renderer->wants_checksum)
        tally->checksum += samples_checksum(samples, first);
    tally->seconds[STAGE_COLOR] += clock_lap(&mark);
}

void render_band(const struct renderer *renderer, struct render_worker *worker,
                 const struct band *band)
{
    uint64_t width = renderer->sampler.map.width;
    size_t length = band->rows * width, batches = (length + BATCH_SIZE - 1) / BATCH_SIZE;
    for (size_t batch = 0; batch < batches; batch++) {
        size_t start = length * batch / batches, end = length * (batch + 1) / batches;
        render_batch(renderer, worker, band->first_row * width + start, end - start,
                     band->pixels + start * content_size(renderer->content));
    }
}

void tally_add(struct tally *sum, const struct tally *part)
{
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        sum->seconds[stage] += part->seconds[stage];
    sum->samples += part->samples;
    sum->iterations += part->iterations;
    sum->checksum += part->checksum;
    sum->any_escape = sum->any_escape || part->any_escape;
}
