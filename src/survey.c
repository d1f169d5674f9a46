#include "survey.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "system/threads.h"

enum {
    LEAST_LIMIT = 1024,
    FIRST_TRY = 8 * LEAST_LIMIT,
    GROWTH = 8, /* from one try to the next */
    /* The points that may be left dark although they would escape: one in 500. */
    STRAGGLERS = SURVEY_SIZE / 500,
    /* Where the search ends if next to nothing escapes. */
    BLIND_LIMIT = 1 << 19,
};

struct grid {
    const struct sampler *sampler;
    struct point {
        double count, smooth;
    } points[SURVEY_SIZE];
    atomic_bool out_of_memory;
};

/* Takes every team_size-th row's points that have not escaped yet. */
static void survey_rows(void *context, int thread, int team_size)
{
    struct grid *grid = context;
    const struct plane_map *map = &grid->sampler->map;
    struct sampler_worker worker;
    if (!sampler_worker_open(&worker, grid->sampler)) {
        grid->out_of_memory = true;
        sampler_worker_close(&worker);
        return;
    }
    struct point *taken[SURVEY_SIZE];
    size_t length = 0;
    for (int row = thread; row < SURVEY_ROWS; row += team_size) {
        for (int column = 0; column < SURVEY_COLUMNS; column++) {
            struct point *point = &grid->points[row * SURVEY_COLUMNS + column];
            if (point->count != NEVER_ESCAPES)
                continue;
            taken[length++] = point;
            view_append_row(map, (column + 0.5) * map->width / SURVEY_COLUMNS,
                            (row + 0.5) * map->height / SURVEY_ROWS, 0, 1, &worker.samples);
        }
    }
    sampler_run(grid->sampler, &worker);
    struct smoothing smoothing = smoothing_for(grid->sampler->rule.bailout);
    for (size_t i = 0; i < length; i++)
        *taken[i] =
            (struct point){worker.samples.count[i], smooth_count(&smoothing, &worker.samples, i)};
    sampler_worker_close(&worker);
}

static int compare_doubles(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static void collect_counts(struct survey *survey, const struct grid *grid, int64_t limit)
{
    survey->escaped = 0;
    for (size_t i = 0; i < SURVEY_SIZE; i++) {
        if (grid->points[i].count != NEVER_ESCAPES && grid->points[i].count <= (double)limit)
            survey->counts[survey->escaped++] = grid->points[i].smooth;
    }
    qsort(survey->counts, survey->escaped, sizeof(double), compare_doubles);
}

/* The count by which all but the stragglers have escaped. */
static double needed_count(const struct survey *survey)
{
    if (survey->escaped > STRAGGLERS)
        return survey->counts[survey->escaped - 1 - STRAGGLERS];
    return survey->escaped ? survey->counts[survey->escaped - 1] : 0;
}

/* This goes by counts alone, which no kernel or shortcut changes, so the limit is the same too. */
static bool is_conclusive(const struct survey *survey, int64_t limit)
{
    if (survey->escaped <= STRAGGLERS)
        return limit >= BLIND_LIMIT;
    return survey->escaped + STRAGGLERS >= SURVEY_SIZE || limit == MAX_ITERATIONS ||
           (double)limit >= GROWTH * needed_count(survey);
}

static int64_t fitting_limit(const struct survey *survey, int64_t tried)
{
    if (survey->escaped == 0)
        return tried;
    int64_t limit = LEAST_LIMIT;
    while ((double)limit < 1.5 * needed_count(survey))
        limit *= 2;
    return limit < MAX_ITERATIONS ? limit : MAX_ITERATIONS;
}

struct surveyor {
    struct survey *survey;
    struct sampler *sampler;
    struct grid grid;
    int threads;
    const struct progress *progress;
};

static bool survey_to(struct surveyor *surveyor, int64_t limit, struct error *error)
{
    if (!sampler_set_limit(surveyor->sampler, limit, surveyor->progress, error))
        return false;
    int threads = surveyor->threads < SURVEY_ROWS ? surveyor->threads : SURVEY_ROWS;
    threads_run(threads, survey_rows, &surveyor->grid);
    if (surveyor->grid.out_of_memory)
        return FAIL(error, "out of memory; try fewer --threads");
    collect_counts(surveyor->survey, &surveyor->grid, limit);
    return true;
}

static bool find_limit(struct surveyor *surveyor, struct error *error)
{
    int64_t tried = FIRST_TRY;
    while (true) {
        if (!survey_to(surveyor, tried, error))
            return false;
        if (is_conclusive(surveyor->survey, tried))
            break;
        tried = tried < MAX_ITERATIONS / GROWTH ? tried * GROWTH : MAX_ITERATIONS;
    }
    /* End with the survey that asking for this limit outright would have made. */
    int64_t limit = fitting_limit(surveyor->survey, tried);
    if (limit > tried)
        return survey_to(surveyor, limit, error);
    collect_counts(surveyor->survey, &surveyor->grid, limit);
    return sampler_set_limit(surveyor->sampler, limit, surveyor->progress, error);
}

bool survey_view(struct survey *survey, struct sampler *sampler, int64_t iterations, int threads,
                 const struct progress *progress, struct error *error)
{
    struct surveyor surveyor = {.survey = survey,
                                .sampler = sampler,
                                .grid.sampler = sampler,
                                .threads = threads,
                                .progress = progress};
    for (size_t i = 0; i < SURVEY_SIZE; i++)
        surveyor.grid.points[i].count = NEVER_ESCAPES;
    if (iterations == AUTO_ITERATIONS)
        return find_limit(&surveyor, error);
    return survey_to(&surveyor, iterations, error);
}
