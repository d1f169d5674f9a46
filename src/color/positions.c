/* From counts to positions on the palette, by a fit. Recipes rely on these numbers. */
#include "color/fit.h"
#include "numeric.h"
#include "numeric/clamp.h"

/* With fewer a long zoom keeps one colour, and with more the colours flicker. */
static const double ZOOM_RAMP_CYCLES_PER_DOUBLING = 0.1;

/* A zoom ramp's cycles are spread over at least this many iterations, or they would be noise. */
static const double SHORTEST_ZOOM_RAMP = 64;

/* The mirror image below the floor ends this many spreads above the base, at octave -4. */
static const float LOWEST_MIRRORED_RATIO = -3;

ALWAYS_INLINE float octave_of(double count, double base, double per_spread)
{
    const float ratio = (float)((count - base) * per_spread);
    return quick_log2f(ratio > LOW_FLOOR_RATIO ? ratio : LOW_FLOOR_RATIO);
}

float octave_of_count(const struct color_fit *fit, double count)
{
    return octave_of(count, fit->base, 1 / fit->spread);
}

/* The inverse of the ratio that octave_of() takes, and so by the same reciprocal. */
double count_at_ratio(const struct color_fit *fit, double ratio)
{
    const double per_spread = 1 / fit->spread;
    return fit->base + ratio / per_spread;
}

double color_fit_floor(const struct color_fit *fit)
{
    return count_at_ratio(fit, (double)fit->floor_ratio);
}

/* Adds two terms to the counts below `end`, both 0 there. One is logarithmic, and colours the whole
 * set as its still would. The other is linear, and keeps the colours moving further in. */
VECTORISED static void add_zoom_ramp(double end, double rate, const double *counts, size_t length,
                                     float *positions)
{
    KEEP_FRAME();
    const float last_octave = octave_of(end, 2, 1);
#pragma omp simd
    for (size_t i = 0; i < length; i++) {
        const double count = counts[i] < end ? counts[i] : end;
        const float logarithmic = (octave_of(count, 2, 1) - last_octave) * LEAST_CYCLES_PER_OCTAVE;
        const double cycles = (count - end) * rate + (double)logarithmic;
        positions[i] += (float)(cycles - floor(cycles));
    }
}

static void add_any_zoom_ramp(const struct color_fit *fit, const double *counts, size_t length,
                              float *positions)
{
    if (fit->zoom_ramp_doublings == 0)
        return;
    const double end = color_fit_floor(fit);
    const double rate = fit->density * ZOOM_RAMP_CYCLES_PER_DOUBLING * fit->zoom_ramp_doublings /
                        fmax(end, SHORTEST_ZOOM_RAMP);
    add_zoom_ramp(end, rate, counts, length, positions);
}

VECTORISED static void find_octaves(const struct color_fit *fit, float factor, const double *counts,
                                    size_t length, float *positions)
{
    KEEP_FRAME();
    const double base = fit->base, per_spread = 1 / fit->spread;
    const float floor_ratio = fit->floor_ratio, floor_octave = quick_log2f(floor_ratio);
    const float least_ratio = fit->is_flat_below ? floor_ratio : LOWEST_MIRRORED_RATIO;
#pragma omp simd
    for (size_t i = 0; i < length; i++) {
        float ratio = (float)((counts[i] - base) * per_spread);
        ratio = ratio > least_ratio ? ratio : least_ratio;
        const float mirrored = 2 * floor_ratio - ratio;
        const float octave = quick_log2f(mirrored > ratio ? mirrored : ratio);
        /* As a product, since a choice here makes the compiler take the logarithm twice. */
        const float below = mirrored > ratio ? 2.0F : 0.0F;
        positions[i] = (octave + below * (floor_octave - octave)) * factor;
    }
}

void position_by_octave(const struct color_fit *fit, const double *counts, size_t length,
                        float *positions)
{
    find_octaves(fit, fit->cycles_per_octave, counts, length, positions);
    add_any_zoom_ramp(fit, counts, length, positions);
}

void histogram_shares(const struct color_fit *fit, float cycles, float shares[HISTOGRAM_BINS + 2])
{
    const uint32_t all = fit->probes_below[HISTOGRAM_BINS + 2];
    for (int bin = 0; bin < HISTOGRAM_BINS + 2; bin++)
        shares[bin] = cycles * (float)fit->probes_below[bin] / (float)(all + 1);
}

/* Turns positions among the histogram's bins into positions on the palette. */
VECTORISED static void equalise(const struct color_fit *fit, const float *share_below,
                                const double *counts, size_t length, float *positions)
{
    KEEP_FRAME();
    const double end = fit->histogram_end;
    const float end_bin = octave_of(end, fit->base, 1 / fit->spread) * fit->bins_per_octave;
    const float cycles_per_bin = fit->cycles_per_octave / fmaxf(fit->bins_per_octave, 1);
#pragma omp simd
    for (size_t i = 0; i < length; i++) {
        const float beyond = counts[i] > end ? (positions[i] - end_bin) * cycles_per_bin : 0;
        float position = positions[i] > 0 ? positions[i] : 0;
        position = position < HISTOGRAM_BINS ? position : HISTOGRAM_BINS;
        const int32_t bin = (int32_t)position;
        const float low = share_below[bin], high = share_below[bin + 1];
        positions[i] = low + (position - (float)bin) * (high - low) + beyond;
    }
}

void position_by_histogram(const struct color_fit *fit, const float *shares, const double *counts,
                           size_t length, float *positions)
{
    find_octaves(fit, fit->bins_per_octave, counts, length, positions);
    equalise(fit, shares, counts, length, positions);
    add_any_zoom_ramp(fit, counts, length, positions);
}

/* Few fits hold their highest count. The others hold cycles that were chosen to suit it. */
static float octaves_in_view(const struct color_fit *fit)
{
    if (fit->ripples.length > 1)
        return at_least(octave_of_count(fit, fit->ripples.at[fit->ripples.length - 2].count), 1);
    if (fit->bins_per_octave > 0)
        return HISTOGRAM_BINS / fit->bins_per_octave;
    return LEAST_CYCLES_IN_VIEW * (float)fit->density / fit->cycles_per_octave;
}

void drift_by_octave(const struct color_fit *fit, float turns, const double *counts, size_t length,
                     float *drifts)
{
    find_octaves(fit, turns / octaves_in_view(fit), counts, length, drifts);
}
