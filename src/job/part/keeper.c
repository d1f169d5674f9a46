/* The thread that keeps a job's progress. Summing and syncing happen here, beside the render, so a
 * short job does neither.
 *
 * A new ledger never overwrites the last, and is synced before the job may write over that one. So
 * there is a sound one after any power cut, and its checksums show which bytes reached the disk. */
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "job/part/part.h"

static const double LONG_JOB_SECONDS = 10;

/* The most time between checkpoints, against that. Each flush costs a video an intra frame. */
static const double USUAL_PAUSE = 0.5, PAUSE_BETWEEN_FLUSHES = 2;

/* Before the ledger, against what was written between the last two checkpoints. */
enum { SPARE_ROOM = 3 };

/* The variable is for the tests. */
double long_job_seconds(void)
{
    const char *chosen = getenv("MANDELBROT_TEST_LONG_JOB_SECONDS");
    const double seconds = chosen ? strtod(chosen, NULL) : 0;
    return seconds > 0 && seconds < INT_MAX ? seconds : LONG_JOB_SECONDS;
}

static char *describe_amount(const struct job *job, uint32_t done, uint32_t total)
{
    if (done == 0)
        return copy_text("only the preparation is");
    if (job->video.frames)
        return format_text("%" PRIu32 " of %" PRIu32 " frames are", done, total);
    return format_text("%.1f%% of the picture is", floor(1000.0 * done / total) / 10);
}

void announce_kept_work(const struct job *job, const char *path, uint32_t done, uint32_t total)
{
    char *amount = describe_amount(job, done, total);
    char *notice =
        format_text("%s kept in %.400s; the same command goes on from there", amount, path);
    cleanup_set_notice(notice);
    free(amount);
    free(notice);
}

bool fail_as_busy(const struct part *part, struct error *error)
{
    return FAIL(error, "another run is writing %.300s, and holds %.300s", part->job->path,
                part->path);
}

/* ---- What the job tells the keeper. */

struct checkpoint part_progress(struct part *part)
{
    if (!part->path)
        return (struct checkpoint){0};
    pthread_mutex_lock(&part->lock);
    const struct checkpoint progress = part->progress;
    pthread_mutex_unlock(&part->lock);
    return progress;
}

void part_advance(struct part *part, uint32_t done, uint32_t total, uint32_t adler)
{
    if (!part->path)
        return;
    pthread_mutex_lock(&part->lock);
    part->progress = (struct checkpoint){.done = done,
                                         .total = total,
                                         .length = part->file->length,
                                         .seconds = clock_now() - part->start,
                                         .gap = part->file->gap,
                                         .adler = adler};
    pthread_mutex_unlock(&part->lock);
}

void part_settle(struct part *part, struct settled *settled)
{
    if (!part->path) {
        free(settled);
        return;
    }
    pthread_mutex_lock(&part->ledger_lock);
    free(part->ledger.settled);
    part->ledger.settled = settled;
    part->is_ledger_new = true;
    pthread_mutex_unlock(&part->ledger_lock);
}

/* ---- Writing the ledger. Hold its lock. */

static bool fail_to_keep(const struct part *part, struct error *error)
{
    return FAIL(error, "cannot write %.400s: %s", part->path, strerror(errno));
}

/* Keeps the job's writes away from the new place too. */
static struct extent reserve_next_place(struct part *part)
{
    pthread_mutex_lock(&part->lock);
    const struct extent place = ledger_next_place(&part->ledger, part->needed + part->spare_room);
    part->room = smaller(part->room, place.start);
    pthread_mutex_unlock(&part->lock);
    return place;
}

static void set_room(struct part *part, uint64_t room)
{
    pthread_mutex_lock(&part->lock);
    part->room = room;
    pthread_mutex_unlock(&part->lock);
}

/* The spare room takes no space on most file systems, but counts towards a limit on a file's size.
 */
static bool write_after_spare_room(struct part *part)
{
    while (!ledger_write(&part->ledger, reserve_next_place(part), fileno(part->file->stream))) {
        if (part->spare_room == 0 || (errno != EFBIG && errno != ENOSPC))
            return false;
        part->spare_room /= 2;
    }
    return true;
}

/* Unless another run has the name, being unable to take it is no reason to end the job. */
static bool take_name(struct part *part, struct error *error)
{
    if (part->unusable >= 0) {
        if (file_is_named(part->unusable, part->path))
            unlink(part->path);
        close(part->unusable);
        part->unusable = -1;
    }
    if (output_keep_as(part->file, part->path))
        return true;
    if (errno == EWOULDBLOCK)
        return fail_as_busy(part, error);
    control_warn(part->control,
                 "cannot write %.400s (%s), so an interruption would lose all the work", part->path,
                 strerror(errno));
    part->has_given_up = true;
    return true;
}

static void give_up_lost_name(struct part *part)
{
    control_warn(part->control, "%.400s was removed, so an interruption would lose all the work",
                 part->path);
    cleanup_set_notice(NULL);
    part->has_given_up = true;
}

static bool publish(struct part *part, struct error *error)
{
    if (part->file->kept_as && !file_is_named(fileno(part->file->stream), part->path)) {
        give_up_lost_name(part);
        return true;
    }
    const struct checkpoint last = ledger_last(&part->ledger);
    cleanup_hold_signals();
    const bool ok = part->file->kept_as ? true : take_name(part, error);
    if (part->file->kept_as)
        announce_kept_work(part->job, part->path, last.done, last.total);
    cleanup_release_signals();
    return ok;
}

static bool write_ledger(struct part *part, struct error *error)
{
    const struct extent *place = &part->ledger.place;
    part->file->is_durable = true;
    if (!write_after_spare_room(part))
        return fail_to_keep(part, error);
    if (!publish(part, error))
        return false;
    if (!output_sync(part->file, error))
        return false;
    /* An older ledger further on would be found first. */
    if (ftruncate(fileno(part->file->stream), (off_t)place->end) != 0)
        return fail_to_keep(part, error);
    set_room(part, part->has_given_up ? UINT64_MAX : place->start);
    part->is_ledger_new = false;
    return true;
}

static bool add_checkpoint(struct part *part, struct checkpoint progress, struct error *error)
{
    if (!output_flush(part->file, error))
        return false;
    part->spare_room = SPARE_ROOM * (progress.length - ledger_last(&part->ledger).length);
    part->is_ledger_new = true;
    if (!ledger_add(&part->ledger, progress, fileno(part->file->stream)))
        return fail_to_keep(part, error);
    return true;
}

bool keep_progress(struct part *part, struct error *error)
{
    pthread_mutex_lock(&part->ledger_lock);
    const struct checkpoint progress = part_progress(part);
    bool ok = true;
    if (progress.done > ledger_last(&part->ledger).done)
        ok = add_checkpoint(part, progress, error);
    if (ok && part->is_ledger_new && !part->has_given_up)
        ok = write_ledger(part, error);
    pthread_mutex_unlock(&part->ledger_lock);
    return ok;
}

/* ---- On the thread that writes. */

bool keeper_check(struct part *part, struct error *error)
{
    if (!part->path || !part->has_failed)
        return true;
    *error = part->error;
    return false;
}

static bool has_room(struct part *part, uint64_t end)
{
    pthread_mutex_lock(&part->lock);
    part->needed = end;
    const bool fits = end <= part->room;
    pthread_mutex_unlock(&part->lock);
    return fits;
}

/* The job waits here only if it outruns the room that the keeper left. */
static bool make_room(void *context, uint64_t end, struct error *error)
{
    struct part *part = context;
    if (!keeper_check(part, error))
        return false;
    if (has_room(part, end))
        return true;
    pthread_mutex_lock(&part->ledger_lock);
    bool ok = keeper_check(part, error);
    if (ok && !has_room(part, end)) {
        part->spare_room = SPARE_ROOM * (end - ledger_last(&part->ledger).length);
        ok = write_ledger(part, error);
    }
    pthread_mutex_unlock(&part->ledger_lock);
    return ok;
}

/* ---- The keeper's own. */

/* Returns false, at once, if the keeper is to stop. */
static bool pause_for(struct part *part, double seconds)
{
    const double end = clock_now() + seconds;
    const struct timespec due = {.tv_sec = (time_t)end, .tv_nsec = (long)(fmod(end, 1) * 1e9)};
    pthread_mutex_lock(&part->lock);
    while (!part->must_stop && clock_now() < end)
        pthread_cond_timedwait(&part->stopping, &part->lock, &due);
    const bool goes_on = !part->must_stop;
    pthread_mutex_unlock(&part->lock);
    return goes_on;
}

/* A flush may wait for a slow frame, so what there is already is kept first. */
static bool flush_and_keep(struct part *part, struct error *error)
{
    if (!keep_progress(part, error))
        return false;
    if (!part->flush || part->has_given_up)
        return true;
    if (!part->flush(part->context, error))
        return false;
    return keep_progress(part, error);
}

static void *keep_until_stopped(void *context)
{
    struct part *part = context;
    const double start = clock_now(), first_pause = long_job_seconds();
    const double longest_pause = first_pause * (part->flush ? PAUSE_BETWEEN_FLUSHES : USUAL_PAUSE);
    double pause = first_pause;
    while (!part->has_failed && !part->has_given_up && pause_for(part, pause)) {
        if (!flush_and_keep(part, &part->error))
            part->has_failed = true;
        pause = fmin((clock_now() - start) / 2, longest_pause);
    }
    return NULL;
}

/* Speaks as soon as the job's pace shows that it will be long. */
static void *warn_if_long(void *context)
{
    enum { LOOKS = 10 };
    struct part *part = context;
    for (uint32_t look = 1; look <= LOOKS && pause_for(part, long_job_seconds() / LOOKS); look++) {
        if (part_progress(part).done * LOOKS < job_frame_count(part->job) * look) {
            control_warn(part->control, CANNOT_GO_ON, part->job->format->name);
            break;
        }
    }
    return NULL;
}

bool keeper_start(struct part *part, struct error *error)
{
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&part->stopping, &monotonic);
    pthread_condattr_destroy(&monotonic);
    part->file->make_room = make_room;
    part->file->keeper = part;
    void *(*const work)(void *) =
        part->job->format->cannot_go_on ? warn_if_long : keep_until_stopped;
    part->has_keeper = pthread_create(&part->keeper, NULL, work, part) == 0;
    return part->has_keeper ? true : FAIL(error, "cannot start a thread");
}

void keeper_stop(struct part *part)
{
    if (!part->has_keeper)
        return;
    pthread_mutex_lock(&part->lock);
    part->must_stop = true;
    pthread_cond_signal(&part->stopping);
    pthread_mutex_unlock(&part->lock);
    pthread_join(part->keeper, NULL);
    part->has_keeper = false;
}
