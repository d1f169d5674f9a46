/* A source of samples that remembers them. */
#include <stdlib.h>
#include <string.h>

#include "frame/source.h"

bool store_reset(struct store *store, uint32_t columns, uint32_t rows, struct error *error)
{
    const size_t squares = (size_t)columns * rows;
    if (store->is_known && store->columns == columns && store->rows == rows) {
        memset(store->is_known, 0, squares * sizeof *store->is_known);
        return true;
    }
    store_free(store);
    *store = (struct store){
        .columns = columns, .rows = rows, .is_known = calloc(squares, sizeof *store->is_known)};
    const unsigned channels = (ENGINE_CHANNELS | REVISITED_CHANNELS) & ~CHANNELS_POINT;
    if (samples_allocate(&store->samples, squares, channels) && store->is_known)
        return true;
    store_free(store);
    return FAIL(error, "out of memory");
}

void store_free(struct store *store)
{
    samples_free(&store->samples);
    free(store->is_known);
    *store = (struct store){0};
}

bool store_suit_plan(struct store *store, const struct plan *plan)
{
    const struct plan_facts *facts = plan_facts(plan);
    const bool serves = !(facts->channels & ~store->made_channels) &&
                        texture_serves(store->made_texture, facts->rule.texture);
    if (!serves)
        memset(store->is_known, 0, (size_t)store->columns * store->rows * sizeof *store->is_known);
    store->made_channels = facts->channels;
    store->made_texture = facts->rule.texture;
    return serves;
}

void store_change_limit(struct store *store, int64_t from, int64_t to)
{
    for (size_t i = 0; i < (size_t)store->columns * store->rows; i++) {
        const bool ran_out = sample_status(&store->samples, i) == SAMPLE_RAN_OUT;
        store->is_known[i] &= ran_out ? to <= from : store->samples.count[i] <= (double)to;
    }
}

int64_t store_highest_count(const struct store *store)
{
    double highest = -1;
    for (size_t i = 0; i < (size_t)store->columns * store->rows; i++) {
        if (store->is_known[i] && store->samples.count[i] > highest)
            highest = store->samples.count[i];
    }
    return (int64_t)highest;
}

static size_t part_at(double share, uint32_t parts)
{
    return share > 0 ? smaller((size_t)(share * parts), parts - 1) : 0;
}

/* Of sample i of the run. */
static size_t square_of(const struct sample_source *source, struct sample_run run, size_t i)
{
    const struct store *store = source->store;
    const double x = run.x + (double)i * run.x_step;
    return part_at(run.y / source->region.height, store->rows) * store->columns +
           part_at(x / source->region.width, store->columns);
}

static void list_missing(struct sampler *sampler, struct sample_run run, size_t length)
{
    const struct store *store = sampler->source->store;
    const struct plane_map *map = &plan_facts(sampler->source->plan)->map;
    for (size_t i = 0; i < length; i++) {
        const size_t square = square_of(sampler->source, run, i);
        if (store->is_known[square])
            continue;
        const size_t column = square % store->columns, row = square / store->columns;
        const struct sample_run middle = {.x = ((double)column + 0.5) * map->width / store->columns,
                                          .y = ((double)row + 0.5) * map->height / store->rows};
        sampler->squares[sampler->missing.length] = square;
        samples_append(&sampler->missing, middle, 1);
    }
}

/* The store's gradients are by the plan's pixels, and the samples' by those of their own picture.
 */
static void recall(struct sampler *sampler, struct sample_run run, size_t length)
{
    const struct sample_source *source = sampler->source;
    struct samples *samples = &sampler->samples;
    const double pixel_size = (double)plan_facts(source->plan)->map.height / source->region.height;
    for (size_t i = 0; i < length; i++) {
        samples_copy_one(samples, run.first + i, &source->store->samples,
                         square_of(source, run, i));
        if (samples->channels & CHANNELS_GRADIENT) {
            samples->gradient_re[run.first + i] *= pixel_size;
            samples->gradient_im[run.first + i] *= pixel_size;
        }
    }
}

/* Every sample gets its tail, since the store does not know how steep its pixel will be. */
static bool sample_missing(struct sampler *sampler, const struct control *control,
                           struct error *error)
{
    const struct plan *plan = sampler->source->plan;
    const struct escape_rule *rule = &plan_facts(plan)->rule;
    if (!engine_sample(sampler->engine_worker, plan, &sampler->missing, control, error))
        return false;
    const struct smoothing smoothing = smoothing_for(rule->bailout, &rule->formula);
    derive_channels(&smoothing, &sampler->missing);
    return engine_revisit(sampler->engine_worker, plan, &sampler->missing, HUGE_VALF, control,
                          error);
}

bool recall_from_store(struct sampler *sampler, const struct control *control, struct error *error)
{
    struct store *store = sampler->source->store;
    struct samples *samples = &sampler->samples, *missing = &sampler->missing;
    samples_clear(missing);
    for (size_t i = 0; i < samples->run_count; i++)
        list_missing(sampler, samples->runs[i], samples_in_run(samples, i));
    if (!sample_missing(sampler, control, error))
        return false;
    for (size_t i = 0; i < missing->length; i++) {
        samples_copy_one(&store->samples, sampler->squares[i], missing, i);
        store->is_known[sampler->squares[i]] = true;
    }
    for (size_t i = 0; i < samples->run_count; i++)
        recall(sampler, samples->runs[i], samples_in_run(samples, i));
    samples->iterations = missing->iterations;
    samples->seconds = missing->seconds;
    return true;
}
