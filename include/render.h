/* One band of rows: view, kernel, colormap. */
#ifndef RENDER_H
#define RENDER_H

#include "band.h"
#include "sampler.h"
#include "tone.h"

enum stage {
    STAGE_REFERENCE, /* of a deep view */
    STAGE_PREPARE,   /* the survey and the colormap */
    STAGE_ITERATE,
    STAGE_COLOR,
    STAGE_ENCODE,
    STAGE_WRITE,
    STAGE_COUNT
};

/* What some work amounted to. */
struct tally {
    double seconds[STAGE_COUNT];
    uint64_t samples, iterations;
    uint64_t checksum;
    bool any_escape;
};

/* Shared by all threads, and constant while they run. */
struct renderer {
    const struct scene *scene;
    struct region region; /* the pixels to render; a band's rows count from its top */
    struct sampler sampler;
    struct colormap colormap;
    struct tone_curve tone;
    enum content content;
    bool is_fine; /* do colours go through linear light? */
    bool wants_checksum;
};

/* One for each thread. */
struct render_worker {
    struct sampler_worker sampler;
    struct tally tally;
    /* Only for a fine renderer; each has room for a batch. */
    struct light *tile, *grid;
    uint32_t *rough;
};

/* Settles the iteration limit and the colours. Close the renderer even if this fails. */
bool renderer_open(struct renderer *renderer, const struct scene *scene,
                   const struct method *method, enum content content,
                   const struct progress *progress, struct error *error);
void renderer_close(struct renderer *renderer);

/* Returns false if memory runs out. Close the worker either way. */
bool render_worker_open(struct render_worker *worker, const struct renderer *renderer);
void render_worker_close(struct render_worker *worker);

void render_band(const struct renderer *renderer, struct render_worker *worker,
                 const struct band *band);

void tally_add(struct tally *sum, const struct tally *part);

/* ---- Between render.c and render_fine.c. */

void render_band_finely(const struct renderer *renderer, struct render_worker *worker,
                        const struct band *band);

/* Iterates the worker's samples, and returns them. */
const struct samples *render_samples(const struct renderer *renderer, struct render_worker *worker);

/* Adds the counts of some pixels in a row to the tally. */
void render_note_counts(const struct renderer *renderer, struct render_worker *worker,
                        const struct samples *samples, uint64_t first_position);

#endif
