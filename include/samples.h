/* What flows from the view through a kernel to the colormap. */
#ifndef SAMPLES_H
#define SAMPLES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "engine/fractals.h"
#include "engine/point.h"
#include "engine/texture.h"
#include "system.h"

/* Every array has room for this many more entries than it holds, for a last group of vectors. */
enum { SAMPLE_PADDING = 256 };

/* What can be known of a sample. Each channel is one array, so that vectors can load it, and comes
 * with the others of its group. */
enum channel_group {
    /* The engine sets these. */
    CHANNELS_POINT = 1 << 0,
    CHANNELS_COUNT = 1 << 1,
    CHANNELS_Z = 1 << 2,
    CHANNELS_GRADIENT = 1 << 3,
    /* Colours are made from these. derive_channels() finds them from those above, and a file holds
     * them instead. */
    CHANNELS_FRACTION = 1 << 4,
    CHANNELS_TURNS = 1 << 5,
    CHANNELS_AWAY = 1 << 6,
    /* The engine sets these in a second pass, engine_revisit(). A file may hold them too. */
    CHANNELS_TAIL = 1 << 7,
    CHANNELS_CYCLE = 1 << 8,
    /* This comes from a pixel's neighbours. */
    CHANNELS_STEEPNESS = 1 << 9,
    /* colormap.c fills these. The last is for rows that you add, and every batch that is coloured
     * has it. */
    CHANNELS_DRIFT = 1 << 10,
    CHANNELS_EXTRA = 1 << 11
};

enum { ENGINE_CHANNELS = CHANNELS_POINT | CHANNELS_COUNT | CHANNELS_Z | CHANNELS_GRADIENT };
enum { REVISITED_CHANNELS = CHANNELS_TAIL | CHANNELS_CYCLE };

/* Those from z to the drift mean nothing for a sample that does not escape. */
#define SAMPLE_CHANNELS(ROW)                                                                       \
    /* The point; in a deep view, its offset from the anchor. A device keeps these to itself. */   \
    ROW(double, c_re, CHANNELS_POINT)                                                              \
    ROW(double, c_im, CHANNELS_POINT)                                                              \
    /* The least n with |z(n)| > bailout, or else negative. It is exact, being below 2^53. */      \
    ROW(double, count, CHANNELS_COUNT)                                                             \
    /* z(count). */                                                                                \
    ROW(double, z_re, CHANNELS_Z)                                                                  \
    ROW(double, z_im, CHANNELS_Z)                                                                  \
    /* Of ln|z(count)|. A kernel gives it by c, and the engine turns that to pixels right and up.  \
     */                                                                                            \
    ROW(double, gradient_re, CHANNELS_GRADIENT)                                                    \
    ROW(double, gradient_im, CHANNELS_GRADIENT)                                                    \
    /* The smooth count less the count. */                                                         \
    ROW(float, fraction, CHANNELS_FRACTION)                                                        \
    /* The argument of z, from 0 to 1. */                                                          \
    ROW(float, turns, CHANNELS_TURNS)                                                              \
    /* Away from the set, and as long as the distance estimate in pixels. */                       \
    ROW(float, away_right, CHANNELS_AWAY)                                                          \
    ROW(float, away_up, CHANNELS_AWAY)                                                             \
    /* A texture's value over the orbit's tail. */                                                 \
    ROW(float, tail, CHANNELS_TAIL)                                                                \
    /* How far the hue is turned, in turns. */                                                     \
    ROW(float, drift, CHANNELS_DRIFT)                                                              \
    /* The most that the smooth count changes from its pixel to the next; huge at the set's edge.  \
     */                                                                                            \
    ROW(float, steepness, CHANNELS_STEEPNESS)                                                      \
    /* Of the cycle that attracts the orbit: its steps, or 0 if none is known, and the size of its \
     * multiplier. */                                                                              \
    ROW(double, period, CHANNELS_CYCLE)                                                            \
    ROW(float, multiplier, CHANNELS_CYCLE)

/* Steps of a vector kernel, each counted once for every lane. One is useful unless its lane was
 * empty, its orbit was already decided, or it was taken again to find where the orbit escaped. */
struct lane_steps {
    uint64_t steps, useful;
};

/* A batch of samples: where in the image they lie, and what became of their orbits. */
struct samples {
    size_t length;
    struct sample_run *runs;
    size_t run_count;
    unsigned channels;                                 /* the groups whose arrays there are */
#define DECLARE_CHANNEL(type, name, group) type *name; /* NOLINT(bugprone-macro-parentheses) */
    SAMPLE_CHANNELS(DECLARE_CHANNEL)
#undef DECLARE_CHANNEL
    uint64_t iterations; /* those really executed, for all the samples */
    double seconds;      /* that they took */
    bool counts_lanes;
    struct lane_steps lanes; /* if so, and if a vector kernel on the CPU drew a shallow view */
    void *memory;
};

enum sample_status {
    SAMPLE_ESCAPED,
    SAMPLE_PROVED_INSIDE, /* by a shortcut: a higher limit would not make it escape */
    SAMPLE_RAN_OUT        /* of iterations */
};

static inline bool sample_escapes(const struct samples *samples, size_t i)
{
    return samples->count[i] >= 0;
}

static inline enum sample_status sample_status(const struct samples *samples, size_t i)
{
    if (sample_escapes(samples, i))
        return SAMPLE_ESCAPED;
    return samples->count[i] == COUNT_PROVED_INSIDE ? SAMPLE_PROVED_INSIDE : SAMPLE_RAN_OUT;
}

/* -1 unless it escapes. */
static inline int64_t sample_count(const struct samples *samples, size_t i)
{
    return sample_escapes(samples, i) ? (int64_t)samples->count[i] : -1;
}

/* How far to follow an orbit. */
struct escape_rule {
    int64_t limit;
    double bailout;
    bool shortcuts; /* may work be skipped where that changes no count? */
    bool wants_derivative, wants_cycles;
    struct texture texture;
    bool is_linear; /* must BLA steps do without their series? */
    struct formula formula;
};

/* Rounding can let an orbit that grazes a bailout of 2 fall back for a few steps. So a test that
 * follows unchecked steps compares |z|^2 with this, a little under the bailout's square. */
static inline double wary_threshold_of(const struct escape_rule *rule)
{
    return rule->bailout * rule->bailout * (1 - 0x1p-40);
}

/* Even the slowest formula takes only milliseconds for so many steps of a group of orbits. */
enum { STEPS_BETWEEN_POLLS = 1 << 14 };

/* Where a loop that has done n iterations next stops to poll its control. */
static inline int64_t next_pause(int64_t n, int64_t limit)
{
    return limit - n < STEPS_BETWEEN_POLLS ? limit : n + STEPS_BETWEEN_POLLS;
}

/* Free them even if memory runs out. */
bool samples_allocate(struct samples *samples, size_t capacity, unsigned channels);
void samples_free(struct samples *samples);

static inline void samples_clear(struct samples *samples)
{
    samples->length = samples->run_count = 0;
}

/* Appends so many samples, which lie as the run says. */
static inline void samples_append(struct samples *samples, struct sample_run run, size_t count)
{
    run.first = (uint32_t)samples->length;
    samples->runs[samples->run_count++] = run;
    samples->length += count;
}

static inline size_t samples_in_run(const struct samples *samples, size_t run)
{
    const size_t end =
        run + 1 < samples->run_count ? samples->runs[run + 1].first : samples->length;
    return end - samples->runs[run].first;
}

/* A part of the samples' channels, sharing their memory. It has no runs. */
struct samples samples_slice(const struct samples *samples, size_t first, size_t length);

/* Copies one sample's channels, as far as both have them. */
void samples_copy_one(struct samples *to, size_t to_index, const struct samples *from,
                      size_t index);

/* Sets a gradient, from the derivative of z(count) by the point. */
static inline void samples_set_gradient(struct samples *samples, size_t i, struct matrix derivative)
{
    const struct point gradient =
        gradient_of(point_at(samples->z_re[i], samples->z_im[i]), derivative);
    samples->gradient_re[i] = gradient.re;
    samples->gradient_im[i] = gradient.im;
}

/* The sum of a hash of each count and its position, so parts can be added up in any order. */
uint64_t samples_checksum(const struct samples *samples, uint64_t first_position);

/* What kinds of count there are among some samples. All zeros is none yet. */
struct counts_seen {
    bool any_escape, any_dark;
    double least, most; /* if all escape */
};

/* Is there more than the set's inside alone, or a few bands alone? */
bool counts_show_detail(const struct counts_seen *seen);

/* Once they show detail, more samples are not looked at. */
void counts_see_samples(struct counts_seen *seen, const struct samples *samples);
void counts_see_others(struct counts_seen *seen, const struct counts_seen *others);

size_t samples_ran_out(const struct samples *samples); /* how many */

#endif
