/* From what became of an orbit to a colour. */
#ifndef COLORMAP_H
#define COLORMAP_H

#include "color.h"

struct colormap {
    enum coloring coloring;
    double period;         /* iterations in a cycle of the palette, or 0 to go by the fit */
    float offset;          /* in cycles */
    float drift;           /* in turns of the hue */
    float span;            /* the cycles that a histogram, or the distances, are spread over */
    uint32_t image_height; /* which distances are measured against */
    struct numbering numbering;
    float spare_cycles; /* whole ones, which change no colour and keep an index positive */
    struct smoothing smoothing;
    struct color_fit fit;
    float histogram_shares[HISTOGRAM_BINS + 2];
    /* Of automatic colouring; either may be NULL. The second is for a video's early frames. */
    struct color_curve *ripples, *zoom;
    struct color_table *table;
};

/* The channels that this look's colours are made from. */
unsigned look_channels(const struct look *look);

static inline bool look_needs_distance(const struct look *look)
{
    return look_channels(look) & CHANNELS_AWAY;
}

/* Has it a texture or a coloured inside, which are laid over the palette's colours? */
static inline bool look_has_details(const struct look *look)
{
    return look->texture.kind != TEXTURE_NONE || look->interior != INTERIOR_FLAT;
}

/* Do this look's colours depend on the counts of the view? */
bool colormap_needs_fit(const struct look *look);

/* `fit` is the text of one, or NULL if the look needs none. Free the colormap even if this fails.
 */
bool colormap_init(struct colormap *map, const struct look *look, struct smoothing smoothing,
                   const char *fit, struct error *error);
void colormap_free(struct colormap *map);

/* Gives each sample its index in map->table. The samples need room for look_channels(). */
void colormap_apply(const struct colormap *map, struct samples *samples, float *indices);

#endif
