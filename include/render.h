/* One band of rows: view, kernel, colormap. */
#ifndef RENDER_H
#define RENDER_H

#include "band.h"
#include "sampler.h"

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
    struct sampler sampler;
    struct colormap colormap;
    enum content content;
    bool wants_checksum;
};

/* One for each thread. */
struct render_worker {
    struct sampler_worker sampler;
    struct tally tally;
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

#endif
