/* Files that hold a picture's samples, so that it can be coloured again. They are OpenEXR. */
#ifndef FORMATS_SAMPLE_FILE_H
#define FORMATS_SAMPLE_FILE_H

#include "color.h"

enum { FILE_CHANNELS = CHANNELS_COUNT | CHANNELS_FRACTION | CHANNELS_TURNS | CHANNELS_AWAY };

/* Those channels of one sample. An attribute of the file holds these bytes as they are. */
struct file_sample {
    double count;
    float fraction, turns, away_right, away_up;
};

/* The two ways of not escaping depend on the shortcuts, and a file must not. */
static inline struct file_sample file_sample_of(const struct samples *samples, size_t i)
{
    if (!sample_escapes(samples, i))
        return (struct file_sample){.count = COUNT_RAN_OUT};
    return (struct file_sample){.count = samples->count[i],
                                .fraction = samples->fraction[i],
                                .turns = samples->turns[i],
                                .away_right = samples->away_right[i],
                                .away_up = samples->away_up[i]};
}

static inline void set_from_file_sample(struct samples *samples, size_t i,
                                        struct file_sample sample)
{
    samples->count[i] = sample.count;
    samples->fraction[i] = sample.fraction;
    samples->turns[i] = sample.turns;
    samples->away_right[i] = sample.away_right;
    samples->away_up[i] = sample.away_up;
}

/* The same, with the channels that a file has only if its look needs them. */
struct full_sample {
    struct file_sample always;
    double period;
    float multiplier, tail;
};

static inline struct full_sample full_sample_of(const struct samples *samples, size_t i)
{
    const bool has_cycle = samples->channels & CHANNELS_CYCLE,
               has_tail = samples->channels & CHANNELS_TAIL;
    return (struct full_sample){.always = file_sample_of(samples, i),
                                .period = has_cycle ? samples->period[i] : 0,
                                .multiplier = has_cycle ? samples->multiplier[i] : 0,
                                .tail = has_tail ? samples->tail[i] : 0};
}

/* Of all layers, so that a row stays under 1 GiB. */
enum { MOST_SAMPLES_IN_A_ROW = 30000000 };

/* Layer 0 holds the pixels' centres. The cells of the antialiasing grid follow, row by row. */
static inline uint32_t sample_layers(uint32_t antialias)
{
    return antialias > 1 ? 1 + antialias * antialias : 1;
}

/* What colouring needs beside the picture's own samples. Either may be NULL. */
struct sample_extras {
    struct survey *survey;
    /* The centres of the pixels just outside, by which antialiasing and textures judge those at the
     * edge: the row above, the row below, and then the left and right ends of each row between. */
    struct file_sample *border;
};

static inline size_t border_length(uint32_t width, uint32_t height)
{
    return 2 * ((size_t)width + 2 + height);
}

struct sample_file_facts {
    uint32_t width, height, antialias, rows_in_chunk;
    int64_t iteration_limit; /* 0 if it is not stated */
    bool has_distances;
    unsigned channels;      /* which of TURNS, TAIL and CYCLE it has, for every sample */
    struct texture texture; /* of the tails */
    const char *location;   /* a recipe, another program's text, or NULL */
    bool is_ours;
    struct sample_extras extras;
};

/* NULL in a build without it. */
const char *openexr_library(void);

/* Reads only the header. Threads may share the file. */
struct sample_file *sample_file_open(const char *path, struct error *error);
const struct sample_file_facts *sample_file_facts(const struct sample_file *file);
void sample_file_close(struct sample_file *file); /* takes NULL too */

struct sample_place {
    uint32_t x, y, layer;
};

/* One for each thread. It decodes a row only once while it keeps within `rows_in_use` of them. */
struct sample_reader *sample_reader_open(const struct sample_file *file, uint32_t rows_in_use,
                                         struct error *error);

/* Sets `length` samples from `at` on, to those from `first` rightwards. */
bool sample_reader_read(struct sample_reader *reader, struct sample_place first,
                        struct samples *samples, size_t at, size_t length, struct error *error);
void sample_reader_close(struct sample_reader *reader);

#endif
