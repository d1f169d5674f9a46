/* Renders one view after another, each in passes from coarse to fine.
 *
 * All passes but the last are drafts: they keep the limit of the view before, and its colours too
 * if it was nearby. Only then come the search for a limit and the survey for colours, which may
 * cost far more than a draft. The last pass so has the limit and the colours that a file would. */
#ifndef EXPLORER_REFINE_H
#define EXPLORER_REFINE_H

#include "frame.h"

/* A picture, and how it was made. */
struct delivery {
    struct picture picture;
    bool is_last;
    int64_t limit;
    /* Both are empty for a draft. */
    struct limit_search search;
    struct stored_fit fit; /* borrowed */
};

struct refinement {
    const struct scene *scene;
    struct resolution finest;
    /* Scenes of one number differ only in their looks, and so have the same counts. */
    uint64_t place;
    bool is_nearby; /* the last view's colours will do for the drafts */

    /* Gets each picture that is worth showing, and frees its pixels. */
    void (*deliver)(void *context, const struct delivery *delivery);
    void *context;
};

/* Each has 9 times the samples of the last, so six lead from 2,500 to more than any screen has. */
enum { MOST_PASSES = 6 };

struct refiner {
    struct engine *engine;
    struct method method;
    struct frame frame; /* planned for the whole image, and drawn at the size of each pass */

    uint64_t place;
    struct resolution passes[MOST_PASSES]; /* the coarsest first */
    size_t pass_count, passes_done;
    double pass_seconds; /* that the last of those took */
    struct store stores[MOST_PASSES];
    int64_t limit;       /* that the stored samples have */
    bool is_limit_final; /* rather than a draft's */
    struct limit_search search;
    bool is_surveyed;
    bool has_colors;     /* that will do for a draft */
    int64_t draft_limit; /* for the next place */
    uint64_t iterations; /* executed for all passes so far */
};

/* Close it even if this fails. */
bool refiner_open(struct refiner *refiner, const struct method *method, struct error *error);
void refiner_close(struct refiner *refiner);

/* If it is cancelled, the same place later goes on from where it stopped. */
bool refine(struct refiner *refiner, const struct refinement *request,
            const struct control *control, struct error *error);

#endif
