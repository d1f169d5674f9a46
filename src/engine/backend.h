/* What the engine asks of the CPU and of OpenCL alike. Every entry is set. */
#ifndef ENGINE_BACKEND_H
#define ENGINE_BACKEND_H

#include "engine.h"
#include "engine/cpu/routines.h"
#include "engine/deep/deep.h"

struct plan {
    struct engine *engine;
    struct plan_facts facts;
    struct cycle cycle;     /* that its formula borrows */
    struct deep_view *deep; /* NULL where plain doubles serve */
    struct point centre;    /* of its view, as near as doubles come */
    void *prepared;         /* the backend's own part */

    struct plan *inner; /* inside a minibrot, samples go through this first; see inner.h */
    /* If this is such a plan, a sample's point in it is anchor_point + from_samples c. */
    bool is_inner;
    struct point anchor_point;
    struct matrix from_samples;
};

static inline bool is_all_inside(const struct plan *plan)
{
    return plan->deep && plan->deep->is_all_inside;
}

/* `state` is what `open` made, and `worker` what `open_worker` did. Each function that undoes
 * another is called even if that one failed, with what it had set or with NULL. */
struct backend {
    size_t batch_size;
    bool makes_points; /* from the samples' runs */

    bool (*open)(const struct engine_options *options, void **state, struct error *error);
    void (*close)(void *state);
    void (*add_stats)(void *state, struct engine_stats *stats);
    bool (*measure_peak)(void *state, double *rate, struct error *error);

    bool (*prepare)(void *state, struct plan *plan, struct error *error);
    void (*release)(void *prepared);

    bool (*open_worker)(void *state, size_t capacity, void **worker, struct error *error);
    void (*close_worker)(void *worker);

    /* If the plan has an inner one, this goes on from that one's samples. Adds to
     * samples->iterations. Gradients are left in the units of the plane. Once cancelled, it may
     * return true early. */
    bool (*sample)(void *worker, const struct plan *plan, const struct samples *inner,
                   struct samples *samples, const struct control *control, struct error *error);
};

extern const struct backend cpu_backend, scalar_backend, naive_backend, opencl_backend;

#endif
