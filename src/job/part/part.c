/* Taking up the part that an earlier run left, and letting go of it. */
#include "job/part/part.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A part that took longer than so many long jobs outlasts a short job for another recipe. */
enum { CHEAP_PART = 3 };

static char *path_of_part(const char *output_path)
{
    char *target = follow_links(output_path);
    char *path = format_text("%s.part", target);
    free(target);
    return path;
}

/* The recipe as it was given, and whatever else decides the file's bytes. Exact kernels on the CPU
 * all give the same, so a job may go on on another processor. */
static char *key_of(const struct job *job)
{
    const struct kernel *kernel = job->method.kernel;
    struct stat samples = {0};
    if (job->samples_path)
        stat(job->samples_path, &samples);
    char *recipe = job->describer->recipe(job);
    char *key = format_text(
        "%s %s content %d compression %d kernel %s shortcuts %d old fit %d samples %jd %jd\n%s",
        job->describer->version, job->format->name, (int)job_image_spec(job).content,
        (int)job->compression, kernel->is_exact && !kernel->is_device ? "exact" : kernel->name,
        job->method.shortcuts, job->fits_as_version_2, (intmax_t)samples.st_size,
        (intmax_t)samples.st_mtime, recipe);
    free(recipe);
    return key;
}

static bool is_sensible(const struct settled *settled)
{
    return settled->limit > 0 && settled->limit <= MAX_ITERATIONS &&
           settled->search.grid_limit >= 0 && settled->search.grid_limit <= MAX_ITERATIONS &&
           settled->novelty.grades[MOST_STRETCHES] == 0;
}

/* Reads the file's ledger. Returns what keeps this job from using it, or NULL. */
static const char *read_ledger_for(const struct job *job, struct ledger *ledger, int descriptor)
{
    if (!ledger_read(ledger, descriptor) || !is_sensible(ledger->settled))
        return "is damaged, or is no part of a render";
    char *key = key_of(job);
    const bool is_same_version = strncmp(key, ledger->key, strcspn(key, " ") + 1) == 0;
    const bool is_same = strcmp(key, ledger->key) == 0;
    free(key);
    if (!is_same_version)
        return "was made by another version";
    return is_same ? NULL : "was made for another recipe, or with other options";
}

double job_kept_share(const struct job *job)
{
    char *path = path_of_part(job->path);
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
    free(path);
    if (descriptor < 0)
        return 0;
    struct stat status;
    struct ledger ledger = ledger_empty();
    struct checkpoint last = {0};
    fstat(descriptor, &status);
    if (S_ISREG(status.st_mode) && !read_ledger_for(job, &ledger, descriptor))
        last = ledger_last(&ledger);
    ledger_free(&ledger);
    close(descriptor);
    return last.done ? fmin((double)last.done / last.total, 1) : 0;
}

static bool go_on_from(struct part *part, int descriptor, struct error *error)
{
    const size_t listed = part->ledger.checkpoints.length;
    ledger_verify(&part->ledger, descriptor, part->control);
    if (part->ledger.checkpoints.length < listed)
        control_warn(part->control, "%.400s is damaged, so some of its work is done again",
                     part->path);
    part->progress = ledger_last(&part->ledger);
    part->start -= part->progress.seconds;
    part->needed = part->progress.length;
    part->room = part->ledger.place.start;
    part->file->gap = part->progress.gap;
    announce_kept_work(part->job, part->path, part->progress.done, part->progress.total);
    return output_go_on_in(part->file, descriptor, part->path, part->progress.length, error);
}

/* It stays until there is something to replace it with, so a user who has mistyped the command has
 * time to stop it. A quick preview does not replace hours of work, nor a file that may be no part.
 */
static void set_aside(struct part *part, int descriptor, const char *flaw)
{
    const double long_job = long_job_seconds();
    part->unusable = descriptor;
    part->is_unusable_cheap =
        part->ledger.key && ledger_last(&part->ledger).seconds < CHEAP_PART * long_job;
    if (part->is_unusable_cheap)
        control_warn(part->control, "%.400s %s; it will be replaced", part->path, flaw);
    else
        control_warn(part->control,
                     "%.400s %s; it will be replaced if this job runs for %g seconds", part->path,
                     flaw, long_job);
    ledger_free(&part->ledger);
}

static bool take_up_earlier_part(struct part *part, struct error *error)
{
    const int descriptor = file_claim(part->path, 0);
    if (descriptor < 0 && errno == EWOULDBLOCK)
        return fail_as_busy(part, error);
    if (descriptor < 0 && errno != ENOENT && errno != ENAMETOOLONG)
        control_warn(part->control, "cannot use %.400s: %s", part->path, strerror(errno));
    if (descriptor < 0)
        return true;
    const char *flaw = read_ledger_for(part->job, &part->ledger, descriptor);
    if (flaw) {
        set_aside(part, descriptor, flaw);
        return true;
    }
    const bool ok = go_on_from(part, descriptor, error);
    close(descriptor);
    return ok;
}

bool part_open(struct part *part, struct error *error)
{
    part->path = path_of_part(part->job->path);
    part->unusable = -1;
    part->start = clock_now();
    part->ledger = ledger_empty();
    part->room = UINT64_MAX;
    pthread_mutex_init(&part->ledger_lock, NULL);
    pthread_mutex_init(&part->lock, NULL);
    if (!part->job->format->cannot_go_on && !take_up_earlier_part(part, error))
        return false;
    if (!part->ledger.key)
        part->ledger.key = key_of(part->job);
    return keeper_start(part, error);
}

bool part_is_kept(const struct part *part)
{
    return part->path && part->file->kept_as;
}

void part_close(struct part *part, bool is_done)
{
    if (!part->path)
        return;
    const int own = part_is_kept(part) ? fileno(part->file->stream) : -1;
    const bool replaces =
        part->is_unusable_cheap || clock_now() - part->start >= long_job_seconds();
    const int needless = part->unusable >= 0 && replaces ? part->unusable : own;
    if (is_done && file_is_named(needless, part->path))
        unlink(part->path);
    if (part->unusable >= 0)
        close(part->unusable);
    output_discard(part->file);
    ledger_free(&part->ledger);
    free(part->path);
    *part = (struct part){0};
}
