/* Chooses the order in which derivatives are traced. A group of orbits takes as long as its
 * slowest, and near the set the counts of neighbours differ widely. So long orbits are sorted. */
#include "engine/cpu/routines.h"
#include "numeric/floatexp.h"

/* Up to this count, moving an orbit would cost more than waiting for its neighbours. */
enum { LONGEST_IN_PLACE = 48 };

/* Counts are sorted only roughly: by their exponent and the first bits of their fraction. */
enum { BINS = 256, FRACTION_BITS_IN_A_BIN = 3 };

/* The bins come round again after 32 doublings, which does no harm. */
static size_t bin_of(double count)
{
    const union double_bits parts = {.number = count};
    return (parts.bits >> (52 - FRACTION_BITS_IN_A_BIN)) % BINS;
}

ALWAYS_INLINE bool has_long_orbit(const double *counts, size_t length)
{
    int64_t found = 0;
#pragma omp simd reduction(| : found)
    for (size_t i = 0; i < length; i++)
        found |= counts[i] > LONGEST_IN_PLACE;
    return found;
}

/* Returns how many there are. They lie near the set, so most stretches have none. */
VECTORISED static size_t list_long_orbits(const struct samples *samples, uint32_t *indices)
{
    enum { STRETCH = 64 };
    size_t length = 0;
    for (size_t first = 0; first < samples->length; first += STRETCH) {
        const size_t end = smaller(first + STRETCH, samples->length);
        if (!has_long_orbit(samples->count + first, end - first))
            continue;
        for (size_t i = first; i < end; i++) {
            indices[length] = (uint32_t)i;
            length += samples->count[i] > LONGEST_IN_PLACE;
        }
    }
    return length;
}

/* A counting sort of the listed samples into the orbit list. */
static void gather_by_count(const struct samples *samples, const uint32_t *indices, size_t length,
                            struct orbit_list sorted)
{
    uint32_t starts[BINS + 1] = {0};
    for (size_t i = 0; i < length; i++)
        starts[bin_of(samples->count[indices[i]]) + 1]++;
    for (size_t bin = 1; bin < BINS; bin++)
        starts[bin] += starts[bin - 1];
    for (size_t i = 0; i < length; i++) {
        const uint32_t from = indices[i], to = starts[bin_of(samples->count[from])]++;
        sorted.c_re[to] = samples->c_re[from];
        sorted.c_im[to] = samples->c_im[from];
        sorted.count[to] = samples->count[from];
        sorted.x[to] = samples->z_re[from];
        sorted.y[to] = samples->z_im[from];
        sorted.sample[to] = from;
    }
}

void find_gradients(const struct cpu_routines *routines, const struct formula *formula,
                    struct samples *samples, struct kernel_scratch *scratch,
                    const struct control *control)
{
    KEEP_FRAME();
    routines->trace_derivatives(formula, samples, LONGEST_IN_PLACE, control);

    const struct orbit_list sorted = scratch->live;
    struct samples gathered = {.length = list_long_orbits(samples, scratch->long_orbits),
                               .c_re = sorted.c_re,
                               .c_im = sorted.c_im,
                               .count = sorted.count,
                               .z_re = sorted.x,
                               .z_im = sorted.y,
                               .gradient_re = scratch->retired.x,
                               .gradient_im = scratch->retired.y};
    gather_by_count(samples, scratch->long_orbits, gathered.length, sorted);
    routines->trace_derivatives(formula, &gathered, INT64_MAX, control);
    for (size_t i = 0; i < gathered.length; i++) {
        const int64_t sample = (int64_t)sorted.sample[i];
        samples->gradient_re[sample] = gathered.gradient_re[i];
        samples->gradient_im[sample] = gathered.gradient_im[i];
    }
}
