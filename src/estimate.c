#include "estimate.h"

#include <stdlib.h>

#include "system/memory.h"

static const double TIME_BUDGET = 0.5; /* seconds */
static const double WORKER_BYTES = 2e6;

enum { MOST_PATCHES = 64, WIDEST_PATCH = BATCH_SIZE };

struct trial {
    double seconds, pixels, bytes;
};

/* The fractional parts of an irrational number's multiples are evenly spread, however few. */
static uint32_t spread(int index, double irrational, uint32_t room)
{
    return (uint32_t)(fmod(0.4 + index * irrational, 1) * (room + 1));
}

/* Each patch is a band, or part of one. Returns false if memory runs out. */
static bool try_patches(struct renderer *renderer, struct image_spec spec, struct trial *trial)
{
    const struct region whole = renderer->region;
    const uint32_t rows = pipeline_band_rows(&spec, renderer->scene);
    spec.width = spec.width < WIDEST_PATCH ? spec.width : WIDEST_PATCH;
    const struct band band = {0, rows, malloc(rows * image_row_size(&spec) + BAND_SLACK)};
    struct render_worker worker;
    struct image_encoder encoder = {0};
    bool has_memory = render_worker_open(&worker, renderer) && band.pixels;
    for (int i = 0; has_memory && i < MOST_PATCHES && trial->seconds < TIME_BUDGET; i++) {
        renderer->region = (struct region){
            spec.width, rows, whole.x + spread(i, M_SQRT2, whole.width - spec.width),
            whole.y + spread(i, (sqrt(5) - 1) / 2, whole.height - rows)};
        double mark = clock_now();
        struct piece piece;
        render_band(renderer, &worker, &band);
        has_memory = image_encode(&spec, &encoder, &band, &piece);
        free(piece.bytes);
        trial->seconds += clock_lap(&mark);
        trial->pixels += (double)spec.width * rows;
        trial->bytes += (double)piece.length;
    }
    render_worker_close(&worker);
    image_encoder_free(&encoder);
    free(band.pixels);
    return has_memory;
}

bool estimate_job(const struct job *job, const struct progress *progress, struct estimate *estimate,
                  struct error *error)
{
    const struct image_spec spec = job_image_spec(job);
    struct renderer renderer = {0};
    struct trial trial = {0};
    double mark = clock_now();
    bool done = job_check(job, error) &&
                renderer_open(&renderer, &job->scene, &job->method, spec.content, progress, error);
    const double preparation = clock_lap(&mark);
    done = done && (try_patches(&renderer, spec, &trial) || FAIL(error, "out of memory"));
    renderer_close(&renderer);
    if (!done)
        return false;

    const double scale = (double)spec.width * spec.height / trial.pixels;
    const int cores =
        job->method.threads < threads_default() ? job->method.threads : threads_default();
    const double encoded_share = trial.bytes / (trial.pixels * (double)content_size(spec.content));
    *estimate = (struct estimate){
        .limit = renderer.sampler.rule.limit,
        .seconds = preparation + trial.seconds * scale / cores,
        .memory_bytes = (double)peak_memory() + (job->method.threads - 1) * WORKER_BYTES +
                        pipeline_memory(&spec, &job->scene, &job->method, encoded_share),
        .file_bytes = trial.bytes * scale};
    return true;
}
