/* From what became of an orbit to a colour. */
#ifndef COLORMAP_H
#define COLORMAP_H

#include "palette.h"
#include "samples.h"

enum coloring { COLORING_SMOOTH, COLORING_BANDS, COLORING_HISTOGRAM };

/* What the user chooses. */
struct look {
    struct palette palette;
    enum coloring coloring;
    double period; /* iterations in a cycle of the palette; 0 fits the cycles to the view */
    double offset; /* in cycles */
    hex_color inside;
};

/* Constants of the smooth count for one bailout. */
struct smoothing {
    double scale;     /* a power of two that keeps the final |z|^2 within a double's range */
    double log_scale; /* log2(scale^2) */
    double per_log;   /* 1 / log2(bailout^2) */
};

enum { COLOR_TABLE_SIZE = 4096, HISTOGRAM_BINS = 128 };

struct colormap {
    struct smoothing smoothing;
    enum coloring coloring;
    double period;
    float offset;
    /* Counts crowd together just above the view's lowest and have a long tail, at any depth. So a
     * count's "octave", log2((count - base) * per_spread), is what maps evenly onto colours. */
    double base, per_spread;
    float cycles_per_octave, bins_per_octave;
    float share_below[HISTOGRAM_BINS + 2]; /* of the view's counts, by octave, in cycles */
    uint8_t (*table)[4]; /* R, G, B and a spare byte; one more entry holds the inside's */
};

struct smoothing smoothing_for(double bailout);

/* n + 1 - log2(log|z| / log bailout) for sample i, or NaN if it does not escape. */
double smooth_count(const struct smoothing *smoothing, const struct samples *samples, size_t i);

/* Does this look depend on the view's counts? */
bool look_needs_survey(const struct look *look);

/* `counts` are smooth counts from all over the view, in rising order. Returns false if memory runs
 * out. */
bool colormap_init(struct colormap *map, const struct look *look, double bailout,
                   const double *counts, size_t length);

void colormap_free(struct colormap *map);

/* Writes three bytes for each sample, and may overwrite one more. */
void colormap_apply(const struct colormap *map, const struct samples *samples, uint8_t *rgb);

#endif
