#include "render.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include "survey.h"

bool renderer_open(struct renderer *renderer, const struct scene *scene,
                   const struct method *method, enum content content,
                   const struct progress *progress, struct error *error)
{
    const bool has_color = is_color(content);
    renderer->scene = scene;
    renderer->region = scene_region(scene);
    renderer->content = content;
    renderer->is_fine = has_color && (content == CONTENT_RGB16 || scene->view.antialias > 1 ||
                                      scene->dither || scene->look.shade != SHADE_NONE);
    if (renderer->is_fine)
        tone_curve_init(&renderer->tone);
    struct sampler *sampler = &renderer->sampler;
    if (!sampler_open(sampler, scene, method, error))
        return false;

    struct survey survey = {0};
    bool is_ready =
        scene->iterations == AUTO_ITERATIONS || (has_color && look_needs_survey(&scene->look))
            ? survey_view(&survey, sampler, scene->iterations, method->threads, progress, error)
            : sampler_set_limit(sampler, scene->iterations, progress, error);
    if (is_ready && has_color &&
        !colormap_init(&renderer->colormap, &scene->look, &sampler->rule, survey.counts,
                       survey.escaped))
        is_ready = FAIL(error, "out of memory");
    free(survey.counts);
    sampler->rule.wants_slopes =
        has_color ? scene->look.shade != SHADE_NONE : content == CONTENT_DISTANCE;
    return is_ready;
}

void renderer_close(struct renderer *renderer)
{
    sampler_close(&renderer->sampler);
    colormap_free(&renderer->colormap);
}

bool render_worker_open(struct render_worker *worker, const struct renderer *renderer)
{
    *worker = (struct render_worker){0};
    if (renderer->is_fine) {
        worker->tile = malloc(BATCH_SIZE * sizeof *worker->tile);
        worker->grid = malloc(BATCH_SIZE * sizeof *worker->grid);
        worker->rough = malloc((BATCH_SIZE + 1) * sizeof *worker->rough);
        if (!worker->tile || !worker->grid || !worker->rough)
            return false;
    }
    return sampler_worker_open(&worker->sampler, &renderer->sampler);
}

void render_worker_close(struct render_worker *worker)
{
    sampler_worker_close(&worker->sampler);
    free(worker->tile);
    free(worker->grid);
    free(worker->rough);
}

const struct samples *render_samples(const struct renderer *renderer, struct render_worker *worker)
{
    double mark = clock_now();
    worker->tally.iterations += sampler_run(&renderer->sampler, &worker->sampler);
    worker->tally.samples += worker->sampler.samples.length;
    worker->tally.seconds[STAGE_ITERATE] += clock_lap(&mark);
    return &worker->sampler.samples;
}

void render_note_counts(const struct renderer *renderer, struct render_worker *worker,
                        const struct samples *samples, uint64_t first_position)
{
    worker->tally.any_escape = worker->tally.any_escape || samples_any_escape(samples);
    if (renderer->wants_checksum)
        worker->tally.checksum += samples_checksum(samples, first_position);
}

/* Sets the samples to `length` pixels in reading order, from the region's pixel number `first`. */
static void place_pixels(const struct renderer *renderer, uint64_t first, size_t length,
                         struct samples *samples)
{
    const struct region *region = &renderer->region;
    samples_clear(samples);
    while (samples->length < length) {
        uint64_t pixel = first + samples->length;
        uint32_t row = (uint32_t)(pixel / region->width),
                 column = (uint32_t)(pixel % region->width);
        uint32_t run = region->width - column, left = (uint32_t)(length - samples->length);
        view_append_row(&renderer->sampler.map, region->x + column + 0.5, region->y + row + 0.5, 1,
                        run < left ? run : left, samples);
    }
}

static void store_numbers(const struct renderer *renderer, const struct samples *samples,
                          uint8_t *bytes)
{
    const struct smoothing smoothing = smoothing_for(&renderer->sampler.rule);
    for (size_t i = 0; i < samples->length; i++) {
        uint64_t bits = (uint64_t)(int64_t)samples->count[i];
        if (renderer->content != CONTENT_COUNT) {
            double number = renderer->content == CONTENT_SMOOTH
                                ? smooth_count(&smoothing, samples, i)
                                : distance_estimate(samples, i);
            memcpy(&bits, &number, sizeof bits);
        }
        bits = htole64(bits);
        memcpy(bytes + i * sizeof bits, &bits, sizeof bits);
    }
}

/* One sample a pixel, straight to its bytes. */
static void render_band_directly(const struct renderer *renderer, struct render_worker *worker,
                                 const struct band *band)
{
    const uint64_t width = renderer->region.width;
    const size_t length = band->rows * width, batches = (length + BATCH_SIZE - 1) / BATCH_SIZE;
    for (size_t batch = 0; batch < batches; batch++) {
        const size_t start = length * batch / batches, end = length * (batch + 1) / batches;
        const uint64_t first = band->first_row * width + start;
        uint8_t *pixels = band->pixels + start * content_size(renderer->content);

        place_pixels(renderer, first, end - start, &worker->sampler.samples);
        const struct samples *samples = render_samples(renderer, worker);
        if (is_color(renderer->content))
            colormap_apply(&renderer->colormap, samples, pixels);
        else
            store_numbers(renderer, samples, pixels);
        render_note_counts(renderer, worker, samples, first);
    }
}

void render_band(const struct renderer *renderer, struct render_worker *worker,
                 const struct band *band)
{
    double *seconds = worker->tally.seconds;
    double mark = clock_now(), iterated_before = seconds[STAGE_ITERATE];
    if (renderer->is_fine)
        render_band_finely(renderer, worker, band);
    else
        render_band_directly(renderer, worker, band);
    seconds[STAGE_COLOR] += clock_lap(&mark) - (seconds[STAGE_ITERATE] - iterated_before);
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
