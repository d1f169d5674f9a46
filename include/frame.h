/* One picture: finding its iteration limit and its colours, and sharing its rows among threads. */
#ifndef FRAME_H
#define FRAME_H

#include "formats.h"
#include "frame/reorder.h"
#include "scene.h"

/* ---- What some work amounted to. */

enum stage {
    STAGE_REFERENCE, /* of a deep view */
    STAGE_PREPARE,   /* the survey and the colormap */
    STAGE_ITERATE,
    STAGE_COLOR,
    STAGE_ENCODE,
    STAGE_WRITE,
    STAGE_COUNT
};

struct tally {
    double seconds[STAGE_COUNT];
    uint64_t batches, samples, iterations;
    uint64_t checksum, image_checksum; /* of the counts, and of the finished pixels */
    struct lane_steps lanes;
    uint64_t ran_out; /* pixels that reached the limit with no proof of being inside */
    struct counts_seen seen;
};

void tally_add(struct tally *sum, const struct tally *part);

/* ---- A store remembers samples, so that new colours need no iteration. It lays a grid over a
 * view, and keeps the sample at the middle of each square. It answers for any point with the sample
 * of that point's square, and asks the engine only for those that it lacks. So grids of any
 * fineness share one plan. */

struct store {
    uint32_t columns, rows;
    struct samples samples;
    bool *is_known;
    unsigned made_channels; /* by the plan that it last served */
    struct texture made_texture;
};

/* Empties the store, and gives it this grid. It starts as all zeros. */
bool store_reset(struct store *store, uint32_t columns, uint32_t rows, struct error *error);
void store_free(struct store *store);

/* Forgets its samples if they lack something that this plan makes, and then returns false. */
bool store_suit_plan(struct store *store, const struct plan *plan);

/* Forgets the samples that another limit could change. */
void store_change_limit(struct store *store, int64_t from, int64_t to);

/* -1 if no known sample escapes. */
int64_t store_highest_count(const struct store *store);

/* ---- Where a picture's samples come from. */

struct sample_source {
    enum { SOURCE_ENGINE, SOURCE_STORE, SOURCE_FILE } kind;
    unsigned channels; /* that it fills in */
    size_t batch_size; /* the most samples at once */
    /* For the engine, and for a store. */
    struct engine *engine;
    const struct plan *plan;
    /* Two threads may not ask a store for the same unknown square. */
    struct store *store;
    const struct sample_file *file;
    struct region region; /* the pixels that a store or a file covers */
};

/* Can it be asked for the pixels round a band, and round the picture? */
bool source_has_margin(const struct sample_source *source);

/* One thread's way to a source, with a batch of samples. */
struct sampler {
    const struct sample_source *source;
    struct samples samples;
    struct engine_worker *engine_worker;
    struct sample_reader *reader;
    struct samples missing; /* from a store */
    size_t *squares;        /* of those */
};

/* The samples get room for `channels` as well as the source's. Close it even if this fails. */
bool sampler_open(struct sampler *sampler, const struct sample_source *source, size_t capacity,
                  unsigned channels, struct error *error);
void sampler_close(struct sampler *sampler);

/* Fills in the source's channels for the samples' runs. */
bool sampler_fill(struct sampler *sampler, const struct control *control, struct error *error);

/* ---- A sink takes bands of pixels or numbers: a writer, or a picture in memory. */

struct sink {
    void *context;
    /* On the thread that made the band. Returns false if memory runs out. */
    bool (*encode)(void *context, struct encoder *encoder, const struct band *band,
                   struct piece *piece);
    struct piece_sink in_order; /* then takes the pieces, if it has a function */
    bool is_bottom_up;          /* it wants the last band first */
    bool wants_checksum;        /* of the pixels that it is given */
    uint32_t block_rows;        /* a band begins at a multiple of this, unless it is 0 */
    uint32_t least_band_pixels;
};

struct picture {
    uint32_t width, height;
    enum content content;
    uint8_t *pixels; /* top row first; to be freed */
};

/* Gives the picture its pixels, not yet set. */
bool picture_allocate(struct picture *picture, struct error *error);
struct sink picture_sink(struct picture *picture);

/* ---- Bands go to threads, which paint and encode them, and then to the sink in order. With the
 * dynamic schedule, memory does not grow with the picture's height. */

/* One thread, and the band that it is working on. */
struct band_worker {
    struct band band;
    const struct sink *sink;
    const struct bands *bands; /* NULL outside bands_run() */
    struct loop_pool *pool;    /* NULL unless other threads may help with a band */
    struct encoder encoder;
    struct piece piece;
    struct tally tally;
    double busy_seconds;    /* on all but writing */
    uint64_t bands_encoded; /* each strip counts as one */
    struct control control;
    struct error error;
};

/* What makes the pixels of bands. Each thread opens a state of its own. */
struct painter {
    const void *context;
    uint32_t width, height;
    enum content content;
    uint32_t sample_layers;                                  /* if it has_samples() */
    uint32_t band_pixels;                                    /* about how many suit it */
    void *(*open)(const void *context, struct error *error); /* NULL if it needs no state */
    /* Fills in the worker's band, and ends with send_to_sink(). */
    bool (*paint)(void *state, struct band_worker *worker);
    void (*close)(void *state);
};

bool send_to_sink(struct band_worker *worker);

/* The sum of a hash of each 8 bytes and their place, so bands can be added up in any order. */
uint64_t band_checksum(const struct band *band, size_t row_size);

struct bands {
    struct painter painter;
    struct sink sink;
    int threads;
    enum schedule schedule;
    uint32_t rows;         /* in each */
    uint32_t strip_rows;   /* the most that are encoded in one piece */
    uint32_t first, count; /* numbered in the order in which the sink takes them */
};

/* Each run adds to these. */
struct band_stats {
    struct tally tally; /* summed over the threads */
    int threads;
    double busy_seconds[MAX_THREADS];
    uint64_t bands;
    double longest_band_seconds;
};

/* For the whole picture. Bands do not depend on the threads, so nor do a file's bytes. */
struct bands bands_plan(struct painter painter, struct sink sink, const struct method *method);

/* In bytes. The second is the most that bands take, if each encodes to this share of its size. */
size_t bands_size_of_one(const struct bands *bands);
double bands_memory(const struct bands *bands, double encoded_share);

bool bands_run(const struct bands *bands, const struct control *control, struct band_stats *stats,
               struct error *error);

/* ---- Surveys: a few thousand probes of a view, so that the picture itself can be streamed. */

struct surveyor {
    struct engine *engine;
    const struct method *method;
    const struct control *control;
    struct store *store; /* if not NULL, its samples serve in place of a survey's own */
    /* In place of a scene's limit, unless it is 0. An automatic limit can grow with the picture's
     * size, and colours must not. */
    int64_t color_limit;
    bool fits_as_version_2; /* to recover the colours of a recipe that held no fit */
    bool omits_extras;      /* of a file of samples, whose head another run or rank writes */
};

struct engine *engine_for(const struct method *method, struct error *error);
struct plan_request request_for_scene(const struct scene *scene);

/* What the search for an automatic iteration limit found. */
struct limit_search {
    int64_t limit;
    int64_t grid_limit; /* what the grid alone calls for, whatever the picture's size */
    /* The share of the view that may be wrongly dark, since the search could not decide it. It is 0
     * where escapes were seen to die away, or only noise is left. */
    double undecided_share;
    int64_t tried; /* how far all of that share was followed */
};

/* May more of the view be wrongly dark than the 1% that an automatic limit allows? */
static inline bool limit_is_in_doubt(const struct limit_search *search)
{
    return search->undecided_share > 0.01;
}

/* Raises search->grid_limit until it suits a grid of probes on the standard view, and then
 * search->limit until it suits the scene at its full size. Both may start at 0. The result depends
 * only on exact counts, so it is the same for every kernel, thread count and crop. */
bool search_for_limit(const struct surveyor *surveyor, const struct scene *scene,
                      struct limit_search *search, struct error *error);

/* The result depends on nothing but the scene's place and limit, and roughly its shape. */
bool survey_view(const struct surveyor *surveyor, const struct scene *scene, struct survey *survey,
                 struct error *error);

/* Fits colours to that survey. Free the fit even if this fails. */
bool survey_colors(const struct surveyor *surveyor, const struct scene *scene,
                   struct color_fit *fit, struct error *error);

/* ---- A frame is a scene made ready to render. Threads share it, and do not change it. */

static inline enum content scene_content(const struct scene *scene)
{
    if (scene->look.is_inside_transparent)
        return scene->is_16_bit ? CONTENT_RGBA16 : CONTENT_RGBA;
    return scene->is_16_bit ? CONTENT_RGB16 : CONTENT_RGB;
}

struct frame {
    struct scene scene;   /* whose iteration limit is not automatic */
    struct region region; /* the pixels to render; a band's rows count from its top */
    enum content content;
    struct colormap colormap;
    struct lighting lighting;
    struct plan *plan; /* or, where the samples are read rather than computed: */
    struct sample_file *file;
    struct sample_source source;
    struct sample_extras extras;
    bool wants_checksum;
};

/* The channels that this content is made from. A few numbers need others too. */
unsigned channels_for_content(const struct look *look, enum content content);

/* Has a file of samples what the look's texture and interior need? */
bool file_serves_look(const struct sample_file_facts *facts, const struct look *look,
                      enum content content);

/* Plans the view, and fits the colours unless the scene has a fit that serves. Close the frame even
 * if this fails. */
bool frame_open(struct frame *frame, const struct surveyor *surveyor, const struct scene *scene,
                enum content content, struct error *error);

/* The same, with the scene's samples from a file. Such a frame cannot be turned to another scene.
 */
bool frame_open_file(struct frame *frame, const struct surveyor *surveyor, const char *path,
                     const struct scene *scene, enum content content, struct error *error);

/* Makes the colours suit every view on the way to the frame's own, from `widest` zoom. They stay
 * one function of the count, and the frame's own view keeps its colours. Unless the scene's fit
 * covers that zoom already, this surveys up to `most_views` on the way. */
bool frame_color_zoom(struct frame *frame, const struct surveyor *surveyor, struct floatexp widest,
                      size_t most_views, struct error *error);

/* How many views that surveys. */
size_t zoom_survey_count(const struct frame *frame, struct floatexp widest, size_t most_views);

/* Turns to another scene, and keeps the colours. */
bool frame_aim(struct frame *frame, const struct surveyor *surveyor, const struct scene *scene,
               enum content content, struct error *error);

/* Keeps the plan and the colours, but draws the whole view through the store, at another size. */
struct resolution {
    uint32_t width, height, antialias;
};

void frame_use_store(struct frame *frame, struct store *store, struct resolution resolution,
                     enum content content);

void frame_close(struct frame *frame);

#endif
