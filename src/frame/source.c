/* Sources of samples, and one thread's way to them. */
#include "frame/source.h"

#include <stdlib.h>

/* A quicker orbit is not worth the disk. The room is for about 50 long ones. */
static const double CACHED_SECONDS = 2, CACHE_BYTES = 2e9;

struct engine *engine_for(const struct method *method, struct error *error)
{
    char *folder = method->skips_cache ? NULL : user_cache_folder();
    const struct cache cache = {
        .folder = folder, .least_seconds = CACHED_SECONDS, .most_bytes = (size_t)CACHE_BYTES};
    const struct engine_options options = {.kernel = method->kernel,
                                           .shortcuts = method->shortcuts,
                                           .device = method->device,
                                           .means = {.threads = method->threads, .cache = cache}};
    struct engine *engine = engine_open(&options, error);
    free(folder);
    return engine;
}

struct plan_request request_for_scene(const struct scene *scene)
{
    return (struct plan_request){.view = &scene->view,
                                 .formula = &scene->formula,
                                 .iteration_limit = scene->iterations,
                                 .bailout = scene->bailout};
}

struct sample_source engine_source(struct engine *engine, const struct plan *plan)
{
    return (struct sample_source){.kind = SOURCE_ENGINE,
                                  .channels = plan_facts(plan)->channels,
                                  .batch_size = engine_batch_size(engine),
                                  .engine = engine,
                                  .plan = plan};
}

struct sample_source store_source(struct store *store, struct engine *engine,
                                  const struct plan *plan, const struct view *view)
{
    struct sample_source source = engine_source(engine, plan);
    source.kind = SOURCE_STORE;
    source.store = store;
    source.region = (struct region){.width = view->width, .height = view->height};
    return source;
}

/* ---- A file. */

/* A batch spans a chunk of rows if it can, so that threads seldom decode the same one. The bounds
 * keep it from being all overhead, or from taking over some tens of megabytes for each thread. */
enum { SMALLEST_BATCH = 1 << 14, LARGEST_BATCH = 1 << 18 };

struct sample_source file_source(const struct sample_file *file, struct region region)
{
    const struct sample_file_facts *facts = sample_file_facts(file);
    const size_t chunk = (size_t)facts->width * facts->rows_in_chunk;
    return (struct sample_source){.kind = SOURCE_FILE,
                                  .channels = FILE_CHANNELS,
                                  .batch_size =
                                      smaller(larger(chunk, SMALLEST_BATCH), LARGEST_BATCH),
                                  .file = file,
                                  .region = region};
}

static struct file_sample border_sample(const struct sample_file_facts *facts, int64_t x, int64_t y)
{
    const int64_t row = (int64_t)facts->width + 2;
    if (y < 0 || y == facts->height)
        return facts->extras.border[(y < 0 ? 0 : row) + x + 1];
    return facts->extras.border[2 * row + 2 * y + (x < 0 ? 0 : 1)];
}

static void clear_revisited(struct samples *samples, size_t i)
{
    if (samples->channels & CHANNELS_TAIL)
        samples->tail[i] = 0;
    if (samples->channels & CHANNELS_CYCLE)
        samples->period[i] = 0;
}

/* The samples from `at` to before `end` are the centres of pixel (x, y) and of those to its right.
 */
static bool read_centres(struct sampler *sampler, int64_t x, int64_t y, size_t at, size_t end,
                         struct error *error)
{
    const struct sample_file_facts *facts = sample_file_facts(sampler->source->file);
    while (at < end) {
        size_t length = 1;
        if (x < 0 || y < 0 || x >= facts->width || y >= facts->height) {
            set_from_file_sample(&sampler->samples, at, border_sample(facts, x, y));
            clear_revisited(&sampler->samples, at);
        } else {
            const struct sample_place place = {.x = (uint32_t)x, .y = (uint32_t)y};
            length = smaller(end - at, facts->width - place.x);
            if (!sample_reader_read(sampler->reader, place, &sampler->samples, at, length, error))
                return false;
        }
        at += length;
        x += (int64_t)length;
    }
    return true;
}

static bool read_run(struct sampler *sampler, struct sample_run run, size_t length,
                     struct error *error)
{
    const struct region *region = &sampler->source->region;
    const int64_t x = (int64_t)floor(run.x) - region->x, y = (int64_t)floor(run.y) - region->y;
    if (run.layer == 0)
        return read_centres(sampler, x, y, run.first, run.first + length, error);
    for (uint32_t i = 0; i < length; i++) {
        const struct sample_place cell = {
            .x = (uint32_t)x, .y = (uint32_t)y, .layer = run.layer + i};
        if (!sample_reader_read(sampler->reader, cell, &sampler->samples, run.first + i, 1, error))
            return false;
    }
    return true;
}

static bool read_from_file(struct sampler *sampler, struct error *error)
{
    const struct samples *samples = &sampler->samples;
    for (size_t i = 0; i < samples->run_count; i++) {
        if (!read_run(sampler, samples->runs[i], samples_in_run(samples, i), error))
            return false;
    }
    return true;
}

bool survey_file(const struct sample_file *file, struct survey *survey, struct error *error)
{
    const struct sample_file_facts *facts = sample_file_facts(file);
    if (facts->extras.survey) {
        *survey = *facts->extras.survey;
        return true;
    }
    const struct sample_source source = file_source(file, (struct region){0});
    struct sampler sampler;
    bool ok = sampler_open(&sampler, &source, 1, 0, error);
    for (int i = 0; ok && i < SURVEY_SIZE; i++) {
        const struct point at = survey_point(i, facts->width, facts->height);
        ok = read_centres(&sampler, (int64_t)at.re, (int64_t)at.im, 0, 1, error);
        survey->counts[i] = smooth_count(NULL, &sampler.samples, 0);
    }
    sampler_close(&sampler);
    return ok;
}

bool source_has_margin(const struct sample_source *source)
{
    if (source->kind == SOURCE_FILE)
        return sample_file_facts(source->file)->extras.border != NULL;
    return source->kind == SOURCE_ENGINE;
}

/* ---- Samplers. */

static bool allocate_for(struct sampler *sampler, size_t capacity, unsigned channels)
{
    const struct sample_source *source = sampler->source;
    if (!samples_allocate(&sampler->samples, capacity, source->channels | channels))
        return false;
    if (source->kind != SOURCE_STORE)
        return true;
    sampler->squares = malloc(capacity * sizeof *sampler->squares);
    return sampler->squares ? samples_allocate(&sampler->missing, capacity, source->channels)
                            : false;
}

bool sampler_open(struct sampler *sampler, const struct sample_source *source, size_t capacity,
                  unsigned channels, struct error *error)
{
    *sampler = (struct sampler){.source = source};
    if (!allocate_for(sampler, capacity, channels))
        return FAIL_WITH_REMEDY(error, REMEDY_FEWER_THREADS, "out of memory");
    if (source->kind != SOURCE_FILE) {
        sampler->engine_worker = engine_worker_open(source->engine, capacity, error);
        return sampler->engine_worker != NULL;
    }
    /* A band with a margin is two batches, or its least rows, and reads the rows above and below.
     */
    const struct sample_file_facts *facts = sample_file_facts(source->file);
    const size_t rows = source_has_margin(source)
                            ? larger(2 * capacity / facts->width, LEAST_STEEPNESS_ROWS) + 3
                            : 1;
    sampler->reader = sample_reader_open(source->file, (uint32_t)rows, error);
    return sampler->reader != NULL;
}

void sampler_close(struct sampler *sampler)
{
    engine_worker_close(sampler->engine_worker);
    if (sampler->reader)
        sample_reader_close(sampler->reader);
    samples_free(&sampler->samples);
    samples_free(&sampler->missing);
    free(sampler->squares);
}

bool sampler_fill(struct sampler *sampler, const struct control *control, struct error *error)
{
    const struct sample_source *source = sampler->source;
    if (source->kind == SOURCE_FILE)
        return read_from_file(sampler, error);
    if (source->kind == SOURCE_STORE)
        return recall_from_store(sampler, control, error);
    return engine_sample(sampler->engine_worker, source->plan, &sampler->samples, control, error);
}
