#include "pipeline.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Longer bands compress better, but there are fewer to share out. */
    SMALL_PNG_BAND_PIXELS = 1 << 17,
    /* An antialiased band also samples the rows above and below it. */
    ANTIALIASED_BAND_PIXELS = 1 << 14,
    /* Finished bands wait for an earlier, slow one in about this much memory. */
    WAITING_BYTES = 16 << 20,
    WAITING_BANDS_PER_THREAD = 4,
};

/* Bands are numbered in the order in which the file holds them. */
struct pipeline {
    const struct renderer *renderer;
    struct image_writer *writer;
    const struct progress *progress;
    enum schedule schedule;
    uint32_t band_rows, bands;

    pthread_mutex_t lock; /* guards all that follows */
    pthread_cond_t slot_freed;
    struct slot {
        struct piece piece;
        bool is_ready;
    } * slots; /* band i waits in slot i % slot_count */
    uint32_t slot_count;
    uint32_t taken, finished, written;
    bool is_writing, has_failed;
    struct pipeline_stats *stats;
    struct error *error;
};

struct worker {
    struct render_worker render;
    struct image_encoder encoder;
    uint8_t *pixels;
    uint32_t next_band, end_band; /* its part, under the static schedule */
    double longest_band_seconds;
};

uint32_t pipeline_band_rows(const struct image_spec *spec, const struct scene *scene)
{
    uint32_t pixels = spec->compression == COMPRESSION_SMALL ? SMALL_PNG_BAND_PIXELS : BATCH_SIZE;
    if (scene_needs_neighbours(scene) && pixels < ANTIALIASED_BAND_PIXELS)
        pixels = ANTIALIASED_BAND_PIXELS;
    uint32_t rows = pixels > spec->width ? pixels / spec->width : 1;
    return rows < spec->height ? rows : spec->height;
}

/* Keeps the first error. Call with the lock held. */
static void stop_pipeline(struct pipeline *pipeline, const struct error *error)
{
    if (!pipeline->has_failed)
        *pipeline->error = *error;
    pipeline->has_failed = true;
    pthread_cond_broadcast(&pipeline->slot_freed);
}

static bool take_band(struct pipeline *pipeline, struct worker *worker, uint32_t *number)
{
    pthread_mutex_lock(&pipeline->lock);
    bool is_static = pipeline->schedule == SCHEDULE_STATIC;
    *number = is_static ? worker->next_band++ : pipeline->taken++;
    bool exists = *number < (is_static ? worker->end_band : pipeline->bands);
    while (exists && !pipeline->has_failed && *number - pipeline->written >= pipeline->slot_count)
        pthread_cond_wait(&pipeline->slot_freed, &pipeline->lock);
    bool taken = exists && !pipeline->has_failed;
    pthread_mutex_unlock(&pipeline->lock);
    return taken;
}

/* Call with the lock held. It is released during each write, so the others can go on. */
static void write_ready_bands(struct pipeline *pipeline, struct tally *tally)
{
    pipeline->is_writing = true;
    while (!pipeline->has_failed) {
        struct slot *slot = &pipeline->slots[pipeline->written % pipeline->slot_count];
        if (!slot->is_ready)
            break;
        pthread_mutex_unlock(&pipeline->lock);
        struct error error;
        double mark = clock_now();
        bool written = image_write_piece(pipeline->writer, &slot->piece, &error);
        tally->seconds[STAGE_WRITE] += clock_lap(&mark);
        free(slot->piece.bytes);

        pthread_mutex_lock(&pipeline->lock);
        *slot = (struct slot){0};
        pipeline->written++;
        pthread_cond_broadcast(&pipeline->slot_freed);
        if (!written)
            stop_pipeline(pipeline, &error);
    }
    pipeline->is_writing = false;
}

/* No thread is set aside to write: whoever finds the writer free takes its turn. */
static void deliver_band(struct pipeline *pipeline, uint32_t number, struct piece piece,
                         struct tally *tally)
{
    pthread_mutex_lock(&pipeline->lock);
    pipeline->slots[number % pipeline->slot_count] = (struct slot){piece, true};
    pipeline->finished++;
    progress_report(pipeline->progress, "rendering", (double)pipeline->finished / pipeline->bands);
    if (!pipeline->is_writing)
        write_ready_bands(pipeline, tally);
    pthread_mutex_unlock(&pipeline->lock);
}

/* Returns false if memory runs out. */
static bool make_band(struct pipeline *pipeline, struct worker *worker, uint32_t number)
{
    const struct image_spec *spec = &pipeline->writer->spec;
    uint32_t from_top = spec->format->is_bottom_up ? pipeline->bands - 1 - number : number;
    struct band band = {from_top * pipeline->band_rows, pipeline->band_rows, worker->pixels};
    if (band.rows > spec->height - band.first_row)
        band.rows = spec->height - band.first_row;

    double start = clock_now();
    render_band(pipeline->renderer, &worker->render, &band);
    double mark = clock_now();
    struct piece piece;
    if (!image_encode(spec, &worker->encoder, &band, &piece)) {
        free(piece.bytes);
        return false;
    }
    worker->render.tally.seconds[STAGE_ENCODE] += clock_lap(&mark);
    worker->longest_band_seconds = fmax(worker->longest_band_seconds, mark - start);
    deliver_band(pipeline, number, piece, &worker->render.tally);
    return true;
}

static void report_work(struct pipeline *pipeline, const struct worker *worker, int thread,
                        bool had_memory)
{
    static const struct error NO_MEMORY = {
        ERROR_RUNTIME, "out of memory; try fewer --threads, and the dynamic --schedule"};
    struct pipeline_stats *stats = pipeline->stats;
    pthread_mutex_lock(&pipeline->lock);
    tally_add(&stats->tally, &worker->render.tally);
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        stats->busy_seconds[thread] += worker->render.tally.seconds[stage];
    stats->longest_band_seconds = fmax(stats->longest_band_seconds, worker->longest_band_seconds);
    if (!had_memory)
        stop_pipeline(pipeline, &NO_MEMORY);
    pthread_mutex_unlock(&pipeline->lock);
}

static void work_on_bands(void *context, int thread, int team_size)
{
    struct pipeline *pipeline = context;
    const size_t band_size = pipeline->band_rows * image_row_size(&pipeline->writer->spec);
    struct worker worker = {
        .pixels = malloc(band_size + BAND_SLACK),
        .next_band = pipeline->bands * (uint32_t)thread / (uint32_t)team_size,
        .end_band = pipeline->bands * (uint32_t)(thread + 1) / (uint32_t)team_size,
    };
    bool has_memory = render_worker_open(&worker.render, pipeline->renderer) && worker.pixels;
    uint32_t number;
    while (has_memory && take_band(pipeline, &worker, &number))
        has_memory = make_band(pipeline, &worker, number);

    report_work(pipeline, &worker, thread, has_memory);
    render_worker_close(&worker.render);
    image_encoder_free(&worker.encoder);
    free(worker.pixels);
}

static uint32_t count_bands(const struct image_spec *spec, uint32_t band_rows)
{
    return (spec->height + band_rows - 1) / band_rows;
}

static uint32_t count_slots(const struct image_spec *spec, uint32_t band_rows,
                            const struct method *method)
{
    size_t slots = WAITING_BYTES / (band_rows * image_row_size(spec));
    size_t least = WAITING_BANDS_PER_THREAD * (size_t)method->threads;
    slots = slots > least ? slots : least;
    uint32_t bands = count_bands(spec, band_rows);
    return method->schedule == SCHEDULE_STATIC || slots > bands ? bands : (uint32_t)slots;
}

double pipeline_memory(const struct image_spec *spec, const struct scene *scene,
                       const struct method *method, double encoded_share)
{
    /* Each thread holds a band's pixels, their filtered copy and the encoded piece. */
    uint32_t rows = pipeline_band_rows(spec, scene);
    double waiting = method->threads > 1 ? count_slots(spec, rows, method) : 0;
    return (double)(rows * image_row_size(spec)) *
           (3.0 * method->threads + waiting * encoded_share);
}

bool pipeline_run(const struct renderer *renderer, const struct method *method,
                  struct image_writer *writer, const struct progress *progress,
                  struct pipeline_stats *stats, struct error *error)
{
    struct pipeline pipeline = {.renderer = renderer,
                                .writer = writer,
                                .progress = progress,
                                .schedule = method->schedule,
                                .band_rows = pipeline_band_rows(&writer->spec, renderer->scene),
                                .lock = PTHREAD_MUTEX_INITIALIZER,
                                .slot_freed = PTHREAD_COND_INITIALIZER,
                                .stats = stats,
                                .error = error};
    pipeline.bands = count_bands(&writer->spec, pipeline.band_rows);
    pipeline.slot_count = count_slots(&writer->spec, pipeline.band_rows, method);
    pipeline.slots = calloc(pipeline.slot_count, sizeof *pipeline.slots);
    if (!pipeline.slots)
        return FAIL(error, "out of memory");

    memset(stats, 0, sizeof *stats);
    stats->bands = pipeline.bands;
    progress_report(progress, "rendering", 0);
    stats->threads = threads_run(method->threads, work_on_bands, &pipeline);
    for (uint32_t i = 0; i < pipeline.slot_count; i++)
        free(pipeline.slots[i].piece.bytes);
    free(pipeline.slots);
    return !pipeline.has_failed;
}
