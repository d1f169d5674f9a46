/* Finds where on a zoom the picture is new, for an automatic pace.
 *
 * Along a spiral or a filament the same picture comes again and again, only turned, and with all
 * its counts higher by the same amount. So a view is described by what ignores both: how far above
 * its lowest count the counts in some rings round its middle lie. It is new if none of the views
 * just before it is much like it. */
#include <stdlib.h>

#include "job/running.h"
#include "numeric/smoothstep.h"

/* Each ring has half the radius of the last, and the innermost is a disc of about 60 probes. */
enum { RINGS = 4, QUANTILES = 3 };
static const double QUANTILE_SHARES[QUANTILES] = {0.1, 0.5, 0.85};

/* A view is compared with those from the first to the second of these many stretches earlier. The
 * one just before is like it even where the picture changes slowly. With a longer memory, a second
 * minibrot would count as a repeat of the first. */
enum { NEAREST_COMPARED = 2, FURTHEST_COMPARED = 24 };

/* Differences are in doublings of every height in a profile. Where the picture repeats, the probes
 * alone make up to about this much, and where a pattern doubles it is at least twice as much. */
static const double LEAST_NEW_DIFFERENCE = 0.16;

/* The camera is slow within the first of these many stretches of what is new, which is about as
 * long as that stays in view, and back at full speed by the second. */
static const double SLOW_STRETCHES = 1, RAMP_STRETCHES = 6;

/* A profile changes while what is new is still small. */
static const double LAG_STRETCHES = 1;

/* The deepest view is what the video is for, and grows from a speck in about so many. */
enum { ARRIVAL_STRETCHES = 5 };

/* A shorter zoom is all opening and arrival. */
static const double LEAST_OCTAVES = 12;

/* The log2 of each quantile's height above the lowest count, and one more. */
struct profile {
    double heights[RINGS][QUANTILES];
};

static int compare_numbers(const void *a, const void *b)
{
    const double one = *(const double *)a, other = *(const double *)b;
    return (one > other) - (one < other);
}

/* In a square view. It is -1 in the corners. */
static int ring_of_probe(size_t index)
{
    const size_t row = index / SURVEY_COLUMNS, column = index % SURVEY_COLUMNS;
    const double x = (double)(2 * column + 1) / SURVEY_COLUMNS - 1;
    const double y = (double)(2 * row + 1) / SURVEY_ROWS - 1;
    int ring = -1;
    for (double radius = 1; ring + 1 < RINGS && x * x + y * y < radius * radius; radius /= 2)
        ring++;
    return ring;
}

/* What does not escape counts as the limit. */
static struct profile profile_of(const struct survey *survey, double limit)
{
    struct profile profile;
    double *counts = allocate_zeroed(SURVEY_SIZE * sizeof *counts), lowest = limit;
    for (int ring = 0; ring < RINGS; ring++) {
        size_t length = 0;
        for (size_t i = 0; i < SURVEY_SIZE; i++) {
            if (ring_of_probe(i) == ring)
                counts[length++] = isnan(survey->counts[i]) ? limit : survey->counts[i];
        }
        qsort(counts, length, sizeof *counts, compare_numbers);
        lowest = fmin(lowest, counts[0]);
        for (int q = 0; q < QUANTILES; q++) {
            const double count = counts[(size_t)(QUANTILE_SHARES[q] * (double)length)];
            profile.heights[ring][q] = precise_log2(1 + count - lowest);
        }
    }
    free(counts);
    return profile;
}

/* The widest comes first in `profiles`, and is surveyed last, so that all share one reference. */
static bool survey_stretches(const struct surveyor *surveyor, const struct job *job, size_t count,
                             struct profile *profiles, struct error *error)
{
    struct surveyor quiet = *surveyor;
    const struct control silenced = control_silenced(surveyor->control);
    quiet.control = &silenced;
    quiet.fits_as_version_2 = false;
    const int64_t limit = surveyor->color_limit ? surveyor->color_limit : job->scene.iterations;
    struct survey *survey = allocate_zeroed(sizeof *survey);
    bool ok = true;
    for (size_t done = 0; ok && done < count; done++) {
        control_report(surveyor->control, "surveying", (double)done / (double)count);
        const double from_deepest = ((double)done + 0.5) / (double)count;
        struct shot shot;
        camera_shot(job,
                    camera_end(job) * (camera_zooms_out(job) ? from_deepest : 1 - from_deepest),
                    &shot);
        shot.scene.view.width = shot.scene.view.height;
        ok = survey_view(&quiet, &shot.scene, survey, error);
        if (ok)
            profiles[count - 1 - done] = profile_of(survey, (double)limit);
    }
    free(survey);
    return ok;
}

static double difference_between(const struct profile *a, const struct profile *b)
{
    double sum = 0;
    for (int ring = 0; ring < RINGS; ring++) {
        for (int q = 0; q < QUANTILES; q++)
            sum += fabs(a->heights[ring][q] - b->heights[ring][q]);
    }
    return sum / (RINGS * QUANTILES);
}

/* From the earlier view that is most like it. */
static double least_difference(const struct profile *profiles, size_t index)
{
    double least = HUGE_VAL;
    for (size_t back = NEAREST_COMPARED; back <= smaller(FURTHEST_COMPARED, index); back++)
        least = fmin(least, difference_between(&profiles[index], &profiles[index - back]));
    return least;
}

/* Each is from 0 to 1. In a zoom that changes all the way, only more than its usual change is new.
 */
static void find_novelties(const struct profile *profiles, size_t count, double *novelties)
{
    for (size_t i = 0; i < count; i++)
        novelties[i] = least_difference(profiles, i);
    qsort(novelties, count, sizeof *novelties, compare_numbers);
    const double usual = fmax(novelties[count / 2], LEAST_NEW_DIFFERENCE);
    for (size_t i = 0; i < count; i++)
        novelties[i] = fmin(fmax(least_difference(profiles, i) / usual - 1, 0), 1);
}

static double novelty_nearby(const double *novelties, size_t count, size_t index)
{
    double most = 0;
    for (size_t i = 0; i < count; i++) {
        const double apart = fabs((double)i + LAG_STRETCHES - (double)index);
        const double nearness = (RAMP_STRETCHES - apart) / (RAMP_STRETCHES - SLOW_STRETCHES);
        most = fmax(most, novelties[i] * smoothstep(fmin(fmax(nearness, 0), 1)));
    }
    return most;
}

static void grade_stretches(struct job *job, const struct profile *profiles, size_t count)
{
    double *novelties = allocate_zeroed(count * sizeof *novelties);
    find_novelties(profiles, count, novelties);
    for (size_t i = count - ARRIVAL_STRETCHES; i < count; i++)
        novelties[i] = 1;
    for (size_t i = 0; i < count; i++)
        job->video.novelty.grades[camera_zooms_out(job) ? count - 1 - i : i] =
            (char)('a' + lround(TOP_NOVELTY * novelty_nearby(novelties, count, i)));
    free(novelties);
}

static uint32_t path_stamp(const struct job *job)
{
    const uint64_t ends = (uint64_t)zoom_stamp(job->video.zoom_from) << 31 | job_place_stamp(job);
    return 1 + (uint32_t)((ends + zoom_stamp(job->scene.view.zoom)) % (INT32_MAX - 1));
}

bool job_lacks_novelty(const struct job *job)
{
    const struct video *video = &job->video;
    return video->frames && video->pace == PACE_AUTO && video->novelty.stamp != path_stamp(job);
}

size_t novelty_survey_count(const struct job *job)
{
    if (!job_lacks_novelty(job) || camera_octaves(job) < LEAST_OCTAVES)
        return 0;
    return smaller((size_t)camera_octaves(job), MOST_STRETCHES);
}

bool survey_novelty(const struct surveyor *surveyor, struct job *job, struct error *error)
{
    if (!job_lacks_novelty(job))
        return true;
    const size_t count = novelty_survey_count(job);
    job->video.novelty = (struct novelty){.stamp = path_stamp(job)};
    if (count == 0)
        return true;
    struct profile *profiles = allocate_zeroed(count * sizeof *profiles);
    const bool ok = survey_stretches(surveyor, job, count, profiles, error);
    if (ok)
        grade_stretches(job, profiles, count);
    free(profiles);
    return ok;
}
