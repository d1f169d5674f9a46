/* What the colormap is made of, and what follows it: palettes, the automatic fit, lighting, and
 * rounding to a file's levels. */
#ifndef COLOR_H
#define COLOR_H

#include "samples.h"

/* ---- Palettes. */

/* An sRGB colour as 0xRRGGBB. */
typedef uint32_t hex_color;

/* sRGB, each channel from 0 to 1. */
struct color {
    double r, g, b;
};

enum { MAX_STOPS = 4097 }; /* one for each entry of the colour table, and a last */

struct palette {
    const char *name, *summary; /* NULL unless it is built in */
    /* A ring's last stop leads back to its first. Any other palette is a ramp, which cycles by
     * going there and back. */
    bool is_ring;
    size_t length;
    const hex_color *stops;
    /* Where the stops lie, rising from 0 to 1, with one more for the end of a ring. If this is NULL
     * they are evenly spaced. */
    const double *positions;
};

/* The built-in palettes, the default first; NULL past the last. */
const struct palette *palette_at(size_t index);
const struct palette *palette_named(const char *name); /* in any letter case; or NULL */

/* Fills `table` with one cycle of the palette. */
void palette_fill(const struct palette *palette, struct color *table, size_t length);

/* In cycles: once along a ramp, or most of the way round a ring, so that the ends differ. */
float palette_span(const struct palette *palette);

struct color color_from_hex(hex_color hex);
double srgb_to_linear(double channel);
double linear_to_srgb(double channel);

/* ---- What the user chooses. */

/* Recipes rely on the order. */
enum coloring {
    COLORING_AUTO,
    COLORING_SMOOTH,
    COLORING_BANDS,
    COLORING_HISTOGRAM,
    COLORING_DISTANCE
};

/* The last is the two before it together, as bits. */
enum shade { SHADE_NONE, SHADE_OUTLINE, SHADE_RELIEF, SHADE_BOTH };

enum interior { INTERIOR_FLAT, INTERIOR_PERIOD, INTERIOR_GLOW };

enum { DEFAULT_LIGHT_ANGLE = 135 };

/* How a Fractint location numbers its bands. All zeros for any other look. */
struct indexing {
    int first_band; /* counts up to this one share the first colour */
    int logmap;     /* as Fractint's option of that name; 0 gives each later count its own colour */
    int logmap_top; /* the count that gets the last colour */
};

struct look {
    struct palette palette;
    enum coloring coloring;
    double period;  /* iterations in a cycle of the palette; 0 fits the cycles to the view */
    double density; /* multiplies the cycles that are fitted */
    double offset;  /* in cycles */
    double drift;   /* turns of the hue, over the counts that were fitted */
    enum interior interior;
    struct texture texture;
    double texture_strength;
    hex_color inside;
    bool is_inside_transparent; /* `inside` is then black */
    bool is_reversed;
    enum shade shade;
    bool is_glossy;     /* the relief of version 1 recipes */
    double light_angle; /* whence it comes, in degrees anticlockwise from the right */
    double light_strength;
    double outline_width;   /* in pixels of an image 1080 high, or 0 for the finest */
    bool has_outline_color; /* rather than that of the inside */
    hex_color outline_color;
    struct indexing indexing;
};

/* palette_fill(), as the look shows its palette. */
void look_colors(const struct look *look, struct color *table, size_t length);

/* ---- Numbers that are derived from a sample. */

/* Samples are coloured this many at a time, so that each pass finds the last in the cache. */
enum { COLOR_CHUNK = 512 };

/* Constants of the smooth count, for one bailout and formula. */
struct smoothing {
    double scale;     /* a power of two that keeps the final |z|^2 within a double's range */
    double log_scale; /* log2(scale^2) */
    double per_log;   /* 1 / log2(bailout^2) */
    int cycle_length;
    double per_power[LONGEST_CYCLE]; /* 1 / log2(power) of the last step, by the count mod that */
};

struct smoothing smoothing_for(double bailout, const struct formula *formula);

/* Where the samples have z, this finds whichever of the channels that colours are made from they
 * have room for. Those are only as precise as colours need. */
void derive_channels(const struct smoothing *smoothing, struct samples *samples);

/* n + 1 - log(log|z| / log bailout) / log(power) for sample i, or NaN if it does not escape.
 * Samples from a file need no smoothing. */
double smooth_count(const struct smoothing *smoothing, const struct samples *samples, size_t i);

/* |z| ln|z| / |dz|, in pixels, or NaN if sample i does not escape. For z^2 + c, the true distance
 * to the set lies between about half and twice this. */
double distance_estimate(const struct samples *samples, size_t i);

/* The same for all the samples, only as precisely as colours need, and of no meaning inside. */
void quick_distances(const struct samples *samples, float *distances);

/* For derive_channels(): from z and the gradient to the ways away from the set. */
void find_ways_away(const struct samples *samples);

/* Positions on the palette, from 0 far from the set to `cycles` at its edge. */
void position_by_distance(float cycles, uint32_t image_height, const struct samples *samples,
                          float *positions);

/* ---- Colours fitted to the counts of a view. A recipe holds the fit, so what a fit means is part
 * of its format, and how one is made is not. */

/* The smooth counts on a grid that covers the whole view, by rows, with NaN where a point does not
 * escape. It is 16:9, with 50 probes to each 1% of the view. Files of samples rely on its shape. */
enum { SURVEY_COLUMNS = 96, SURVEY_ROWS = 54, SURVEY_SIZE = SURVEY_COLUMNS * SURVEY_ROWS };

struct survey {
    double counts[SURVEY_SIZE];
};

/* At this count, a position on the palette is moved on by `drift` cycles, and by ripples that are
 * `period` iterations long and `height` cycles tall. All three run straight from knot to knot. */
struct color_knot {
    double count, period, height, drift;
};

/* Their counts rise. */
struct knots {
    struct color_knot *at;
    size_t length;
    /* Swept ripples are one wave, whose phase adds up from the first knot, so that a change to any
     * knot moves all those above it. Other ripples have their crests at fixed counts. */
    bool are_swept;
};

/* More would lengthen every recipe and leave each only a few probes; fewer would blur terraces. */
enum { HISTOGRAM_BINS = 128, RIPPLE_KNOTS = 34 };

/* At any depth, counts crowd together just above the view's lowest and have a long tail. So what
 * maps evenly onto colours is a count's octave, log2((count - base) / spread). */
struct color_fit {
    double density; /* that the cycles and the knots were fitted for */
    bool is_empty;  /* no probe escaped, so it is not worth keeping */
    double base, spread;
    /* The floor is so many spreads above the base. Below it, the colours either stay as they are,
     * or go on as a mirror image of those above, for a wider crop of the view. */
    float floor_ratio;
    bool is_flat_below;
    float cycles_per_octave;

    /* For a histogram: how many of the probes that escaped lie below each bin, and then all. */
    float bins_per_octave;
    double histogram_end; /* counts above this, which a higher limit brings, go on by octaves */
    uint32_t probes_below[HISTOGRAM_BINS + 3];

    struct knots ripples; /* none unless the colouring is automatic and enough probes escape */

    /* The counts below the floor, which a video passes on its way to the view. Automatic colouring
     * has knots for them, and the others a ramp that suits a zoom of so many doublings. */
    struct knots zoom_knots;
    double zoom_ramp_doublings;
};

/* Which of the ways of fitting a look takes: automatic, histogram or smooth. */
enum coloring coloring_to_fit(const struct look *look);

/* Free the fit. The second gives the colours of a recipe from before version 3, which held none. */
struct color_fit color_fit_to(const struct look *look, const struct survey *survey);
struct color_fit color_fit_as_version_2(const struct look *look, const struct survey *survey,
                                        int64_t limit);

void color_fit_free(struct color_fit *fit); /* takes one that is all zeros too */

/* Adds the way in. `views` are the fits of evenly spaced views on the way there, the widest first,
 * all made in one of those two ways, and of its density. */
void color_fit_add_zoom_knots(struct color_fit *fit, const struct color_fit *views, size_t count,
                              double doublings_apart);

/* The same for a colouring that is not automatic, and needs only the depth of the zoom. */
void color_fit_add_zoom_ramp(struct color_fit *fit, double doublings);

/* Multiplies the cycles, so that they are those of this density. */
void color_fit_set_density(struct color_fit *fit, double density);

/* The count at the floor. */
double color_fit_floor(const struct color_fit *fit);

/* The fit as a line of a recipe, to be freed. */
char *color_fit_text(const struct color_fit *fit);

bool color_fit_text_is_empty(const char *text);

/* Refuses a text that no fit could have. Free the fit either way. */
bool color_fit_parse(struct color_fit *fit, const char *text, struct error *error);

/* These turn counts into positions on the palette, in cycles. A histogram's `shares` are the
 * positions of its bins. */
void position_by_octave(const struct color_fit *fit, const double *counts, size_t length,
                        float *positions);
void histogram_shares(const struct color_fit *fit, float cycles, float shares[HISTOGRAM_BINS + 2]);
void position_by_histogram(const struct color_fit *fit, const float *shares, const double *counts,
                           size_t length, float *positions);

/* How far the hue of each count is turned, if it turns so far over those that were fitted. */
void drift_by_octave(const struct color_fit *fit, float turns, const double *counts, size_t length,
                     float *drifts);

/* The numbers that a look colours by: whole counts or smooth ones, or for a Fractint location those
 * that, one colour to a count, get the colours that Fractint gives. */
struct numbering {
    bool is_whole;
    struct indexing indexing; /* all zeros unless it applies */
    double logmap_start;      /* counts up to this one share the first colour */
};

bool indexing_needs_fit(const struct indexing *indexing);
struct numbering numbering_for(const struct look *look, const struct color_fit *fit);
void number_samples(const struct numbering *numbering, const struct samples *samples,
                    double *counts);

/* ---- Curves: knots, in a form that is quick to look up. Each is to be freed, and is NULL if
 * memory ran out. */

bool color_fit_has_ripples(const struct color_fit *fit);
struct color_curve *ripples_curve(const struct color_fit *fit);

/* For the counts below the fit's floor, and 0 above it. */
struct color_curve *zoom_curve(const struct color_fit *fit);

/* Adds the drift and the ripples to the positions of up to COLOR_CHUNK counts. */
void color_curve_add(const struct color_curve *curve, const double *counts, size_t length,
                     float *positions);

/* ---- The colour table. The colormap gives each sample an index into it. */

/* A colour in linear light, in which mixing is physical. The fourth channel is its transparency,
 * so 0 is opaque. What is transparent adds no light to a mixture. */
struct light {
    _Alignas(16) float channel[4];
};

enum { TRANSPARENCY = 3 };

struct light light_of(struct color color);
struct light light_of_inside(const struct look *look);

/* With fewer entries, neighbours in a steep palette would be levels apart and show as bands. With
 * more, the tables would crowd the cache. */
enum { COLOR_TABLE_SIZE = 4096, SRGB_CURVE_STEPS = 1024 };

/* The index of a sample that does not escape. Any other is positive, may lie between two entries,
 * and wraps round the table. */
#define INSIDE_INDEX (-1.0F)

struct color_table {
    uint8_t rgb[COLOR_TABLE_SIZE + 1][4]; /* R, G, B and alpha; the inside's comes last */
    /* The first comes again at the end, and then the inside's twice, so that each has a next. */
    struct light lights[COLOR_TABLE_SIZE + 3];
    /* sRGB by the square root of the light, against which it is nearly straight. */
    float srgb_curve[SRGB_CURVE_STEPS + 2];
    bool has_transparency;
};

/* One cycle of the look's palette. To be freed. */
struct color_table *color_table_make(const struct look *look);

/* The nearest entry of each index, in three bytes, or four if the table has transparency. */
void color_table_rgb(const struct color_table *table, const float *indices, size_t length,
                     uint8_t *rgb);

/* The blend of the two nearest entries. */
void color_table_lights(const struct color_table *table, const float *indices, size_t length,
                        struct light *colors);

/* Turns the hue of each sample that escapes by its drift, and keeps its brightness. */
void drift_apply(const struct samples *samples, struct light *colors);

/* Colours the samples whose cycles are known, from the table. `offset` is in cycles of that. */
void interior_apply(enum interior interior, const struct color_table *table, float offset,
                    const struct samples *samples, struct light *colors);

/* ---- Textures. */

/* The channels that its values are made from. */
unsigned texture_channels(struct texture texture);

/* Those values, of no meaning inside. Samples that have a steepness get edges a pixel wide. */
void texture_values(struct texture texture, const struct formula *formula,
                    const struct samples *samples, float *values);

/* In counts per pixel. Up to the first a texture is smooth enough for one sample in a pixel. By the
 * second it would be noise, even with so many samples a side, and has faded away. */
float texture_smooth_steepness(struct texture texture);
float texture_faded_steepness(struct texture texture, uint32_t antialias);

/* Lays the look's texture over the colours, as light and shade. */
void texture_apply(const struct look *look, const struct formula *formula, float faded_steepness,
                   const struct samples *samples, struct light *colors);

/* ---- Lighting, from the samples' distance estimates. */

/* A look's settings, for an image of some height. Lengths are in pixels. */
struct lighting {
    enum shade shade;
    bool is_glossy;
    float height, pixel;             /* of that image; a keyframe's pixels are not its frames' */
    float towards_right, towards_up; /* the direction of the light */
    float strength, outline_width;
    struct light ink;
};

struct lighting lighting_for(const struct look *look, uint32_t image_height);

/* The same lighting, for a picture in which the image is turned and magnified: one pixel to the
 * image's right is `step` there, rightwards and upwards. */
struct lighting lighting_transformed(struct lighting lighting, struct point step);

void shade_apply(const struct lighting *lighting, const struct samples *samples,
                 struct light *colors);

/* Lightens each colour by its share, up to 1, or darkens it if that is negative. */
void lighten(const float *shares, size_t length, struct light *colors);

/* ---- From light to the levels of a file. */

/* Turns light into sRGB from 0 to 1, in place. A partly transparent one gets the colour of the
 * rest. */
void encode_srgb(const struct color_table *table, struct light *colors, size_t length);

/* The dither depends only on a pixel's place in the whole image, so crops and bands join. */
struct quantiser {
    bool is_16_bit, has_alpha, dithers;
    uint32_t x, y; /* of the row's first pixel */
};

/* Rounds a row of sRGB colours to bytes, or to big-endian pairs of them. */
void quantise_row(struct quantiser quantiser, const struct light *colors, size_t length,
                  uint8_t *bytes);

#endif
