/* Shares the bands of a picture among threads. */
#include <math.h>
#include <stdlib.h>

#include "frame/loops.h"

/* Finished bands may wait for an earlier, slow one in about this much memory. With less, threads
 * idle behind it; more only adds to the peak. */
enum { WAITING_BYTES = 16 << 20, LEAST_WAITING_BANDS_PER_THREAD = 4 };

/* A painter on the CPU asks for bands up to this size, and so for enough of them. Those of a device
 * are larger, so threads share the work within each. A strip is as large as a usual band. */
enum { LARGEST_UNSHARED_BAND = 1 << 15, STRIP_PIXELS = 1 << 14 };

struct team {
    const struct bands *bands;
    const struct control *control;
    struct reorder reorder;
    struct loop_pool pool;
    pthread_mutex_t stats_lock;
    struct band_stats *stats;
};

/* A thread's part of the picture, unless the schedule is dynamic. */
struct share {
    uint32_t next, end, stride;
};

void tally_add(struct tally *sum, const struct tally *part)
{
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        sum->seconds[stage] += part->seconds[stage];
    sum->batches += part->batches;
    sum->samples += part->samples;
    sum->iterations += part->iterations;
    sum->checksum += part->checksum;
    sum->image_checksum += part->image_checksum;
    sum->lanes.steps += part->lanes.steps;
    sum->lanes.useful += part->lanes.useful;
    sum->ran_out += part->ran_out;
    counts_see_others(&sum->seen, &part->seen);
}

static bool shares_each_band(const struct painter *painter)
{
    return painter->band_pixels > LARGEST_UNSHARED_BAND;
}

static uint32_t rows_for(size_t pixels, const struct painter *painter, const struct sink *sink)
{
    const size_t rows = larger(pixels, sink->least_band_pixels) / painter->width;
    const size_t block = larger(sink->block_rows, 1);
    return (uint32_t)larger(smaller(larger(rows / block, 1) * block, painter->height), 1);
}

struct bands bands_plan(struct painter painter, struct sink sink, const struct method *method)
{
    const uint32_t rows = rows_for(painter.band_pixels, &painter, &sink);
    const uint32_t strip_rows =
        shares_each_band(&painter) ? rows_for(STRIP_PIXELS, &painter, &sink) : rows;
    return (struct bands){.painter = painter,
                          .sink = sink,
                          .threads = method->threads,
                          .schedule = method->schedule,
                          .rows = rows,
                          .strip_rows = strip_rows,
                          .count = (painter.height + rows - 1) / rows};
}

size_t bands_size_of_one(const struct bands *bands)
{
    return (size_t)bands->rows * bands->painter.width * content_size(bands->painter.content);
}

static uint32_t count_slots(const struct bands *bands)
{
    if (bands->schedule != SCHEDULE_DYNAMIC)
        return bands->count;
    const size_t least = LEAST_WAITING_BANDS_PER_THREAD * (size_t)bands->threads;
    return (uint32_t)smaller(larger(WAITING_BYTES / bands_size_of_one(bands), least), bands->count);
}

double bands_memory(const struct bands *bands, double encoded_share)
{
    /* Each thread holds a band's pixels, their filtered copy and the encoded piece. */
    const double waiting = bands->threads > 1 ? count_slots(bands) : 0;
    return (double)bands_size_of_one(bands) * (3.0 * bands->threads + waiting * encoded_share);
}

static struct share share_of(const struct bands *bands, uint32_t thread, uint32_t team_size)
{
    if (bands->schedule == SCHEDULE_INTERLEAVED)
        return (struct share){.next = thread, .end = bands->count, .stride = team_size};
    return (struct share){.next = bands->count * thread / team_size,
                          .end = bands->count * (thread + 1) / team_size,
                          .stride = 1};
}

static bool take_band(struct team *team, struct share *share, struct assignment *band)
{
    if (team->bands->schedule == SCHEDULE_DYNAMIC)
        return reorder_take(&team->reorder, true, 1, band) == REORDER_TAKEN;
    *band = (struct assignment){.first = share->next, .span = 1};
    share->next += share->stride;
    return band->first < share->end && !team->reorder.has_failed;
}

static void locate_band(const struct bands *bands, uint32_t number, struct band *band)
{
    const uint32_t height = bands->painter.height, last = (height - 1) / bands->rows;
    number += bands->first;
    band->first_row = bands->rows * (bands->sink.is_bottom_up ? last - number : number);
    band->rows = (uint32_t)smaller(bands->rows, height - band->first_row);
}

/* Opens the painter's state, unless that is done. It waits until the thread has a band, since a
 * small picture leaves most of a large team with nothing to do. */
static bool equip_worker(const struct bands *bands, struct band_worker *worker, void **state)
{
    if (worker->band.pixels)
        return true;
    worker->band.pixels = malloc(bands_size_of_one(bands));
    if (!worker->band.pixels)
        return FAIL_WITH_REMEDY(&worker->error, REMEDY_DYNAMIC_SCHEDULE, "out of memory");
    if (!bands->painter.open)
        return true;
    *state = bands->painter.open(bands->painter.context, &worker->error);
    return *state != NULL;
}

/* Whatever time painting took that was neither iterating nor encoding went on colouring. */
static void report_work(struct team *team, const struct band_worker *worker, int thread,
                        double longest_band_seconds)
{
    struct tally tally = worker->tally;
    struct band_stats *stats = team->stats;
    tally.seconds[STAGE_COLOR] =
        worker->busy_seconds - tally.seconds[STAGE_ITERATE] - tally.seconds[STAGE_ENCODE];
    pthread_mutex_lock(&team->stats_lock);
    tally_add(&stats->tally, &tally);
    stats->busy_seconds[thread] += worker->busy_seconds + tally.seconds[STAGE_WRITE];
    stats->bands += worker->bands_encoded;
    stats->longest_band_seconds = fmax(stats->longest_band_seconds, longest_band_seconds);
    pthread_mutex_unlock(&team->stats_lock);
}

static void work_on_bands(void *context, int thread, int team_size)
{
    struct team *team = context;
    const struct bands *bands = team->bands;
    struct share share = share_of(bands, (uint32_t)thread, (uint32_t)team_size);
    struct band_worker worker = {
        .sink = &bands->sink, .bands = bands, .control = control_silenced(team->control)};
    if (team_size > 1 && shares_each_band(&bands->painter))
        loop_pool_join(&team->pool, &worker);
    void *state = NULL;
    double longest_band_seconds = 0;
    struct assignment band;
    while (take_band(team, &share, &band)) {
        locate_band(bands, band.first, &worker.band);
        bool ok = equip_worker(bands, &worker, &state);
        double mark = clock_now();
        if (ok)
            ok = bands->painter.paint(state, &worker);
        if (!ok) {
            reorder_fail(&team->reorder, &worker.error);
            break;
        }
        const double seconds = clock_lap(&mark);
        worker.busy_seconds += seconds;
        longest_band_seconds = fmax(longest_band_seconds, seconds);
        worker.tally.seconds[STAGE_WRITE] += reorder_deliver(&team->reorder, band, worker.piece);
    }
    if (worker.pool)
        loop_pool_help(&worker);
    report_work(team, &worker, thread, longest_band_seconds);
    if (state)
        bands->painter.close(state);
    encoder_free(&worker.encoder);
    free(worker.band.pixels);
}

bool bands_run(const struct bands *bands, const struct control *control, struct band_stats *stats,
               struct error *error)
{
    struct team team = {.bands = bands,
                        .control = control,
                        .pool = LOOP_POOL_INITIALIZER,
                        .stats_lock = PTHREAD_MUTEX_INITIALIZER,
                        .stats = stats};
    if (!reorder_open(&team.reorder, bands->count, count_slots(bands), bands->sink.in_order,
                      control, error))
        return false;
    /* One thread needs no team, and so keeps its whole stack in a debugger or a profile. */
    stats->threads = 1;
    if (bands->threads == 1 || !threads_supported())
        work_on_bands(&team, 0, 1);
    else
        stats->threads = threads_run(bands->threads, work_on_bands, &team);
    return reorder_close(&team.reorder, error);
}
