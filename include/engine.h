/* Points in, samples out, with the arithmetic that the view's depth calls for.
 *
 * An engine lives long. It makes a plan for each view, and each thread then runs batches of that
 * view's points through a worker of its own. docs/engine.md explains what happens inside. */
#ifndef ENGINE_H
#define ENGINE_H

#include "engine/view.h"
#include "samples.h"
#include "system.h"

/* ---- Kernels. */

struct kernel {
    const char *name, *summary;
    bool is_device;
    bool is_exact; /* does it give the scalar kernel's bits? Only an exact one draws deep views. */
    bool has_shortcuts; /* in a shallow view; in a deep one, every kernel has */
    const struct backend *backend;
    const struct cpu_routines *routines; /* NULL for a device */
};

/* Those that this CPU can run, slowest first, and then opencl; NULL past the last. */
const struct kernel *kernel_at(size_t index);
const struct kernel *kernel_named(const char *name); /* or NULL */
const struct kernel *kernel_fastest(void);           /* on the CPU */

/* Runs the bare recurrence, with no test and no stores, for `steps` steps on as many orbits
 * as keep this thread's core busy. Returns the iterations done. For exact kernels on the CPU. */
uint64_t kernel_spin(const struct kernel *kernel, uint64_t steps);

/* ---- OpenCL devices. The loader is opened at run time, so the program starts without one. */

bool gpu_is_built_in(void);

struct gpu_device_info {
    char name[256]; /* with its platform's, and printable */
    bool has_doubles;
};

/* The devices of every platform, GPUs first. Fails if there is no runtime or no device with
 * doubles. */
enum { MOST_GPU_DEVICES = 32 };
bool gpu_list_devices(struct gpu_device_info devices[MOST_GPU_DEVICES], size_t *count,
                      struct error *error);

/* ---- The engine owns the backend, its programs, and reference orbits. */

/* In place of an index into the list of devices: the first that has doubles. */
enum { ANY_GPU_DEVICE = -1 };

/* For estimates. Once the reference orbits have taken the allowed time, planning fails with
 * ERROR_CANCELLED, and this tells what the rest of that orbit would cost. */
struct orbit_forecast {
    double allowed_seconds, spent_seconds;
    int64_t limit;        /* of the job, or 0 if that is still to be searched for */
    int64_t search_limit; /* as in plan_facts */

    int64_t reached, final_length; /* both 0 unless planning has failed so */
    bool is_upper_bound;           /* nothing shows that it will end before the limit */
    double more_seconds, more_bytes;
};

/* All zeros is one thread, with no cache and no forecast. Those three change no pixel. */
struct planning_means {
    int threads;
    struct cache cache; /* for slow reference orbits */
    struct orbit_forecast *forecast;
    int64_t stored_steps; /* 0 for the usual; a test can make any reference count as long */
};

struct engine_options {
    const struct kernel *kernel;
    bool shortcuts; /* may work be skipped where that changes no count? */
    int device;
    struct planning_means means; /* the engine copies the cache's folder */
};

struct engine *engine_open(const struct engine_options *options, struct error *error);
void engine_close(struct engine *engine); /* takes NULL too */

/* The engine for surveys, whose results must not depend on the user's choice of kernel or
 * shortcuts: the fastest on the CPU, with shortcuts. It belongs to `engine`, or is that. NULL on
 * failure. */
struct engine *standard_engine(struct engine *engine, struct error *error);

/* From now on, each new reference orbit is made as if for a view so many doublings deeper. It may
 * cost more, but it serves that much further while the caller zooms in. */
void engine_expect_zoom(struct engine *engine, int doublings);

/* Sets the means' forecast, before any planning. It must outlive the engine. */
void engine_forecast_orbits(struct engine *engine, struct orbit_forecast *forecast);

/* Sums so far. The last three are a device's, over all workers. */
struct engine_stats {
    double reference_seconds, build_seconds, kernel_seconds, transfer_seconds;
};

struct engine_stats engine_stats(const struct engine *engine);

/* Iterations a second of the bare recurrence: on the whole device, or on one core. */
bool engine_measure_peak(struct engine *engine, double *rate, struct error *error);

/* ---- Plans. */

/* Why a kernel or this build cannot draw a view. The caller words the message. */
enum obstacle { OBSTACLE_NONE, OBSTACLE_KERNEL_TOO_SHALLOW, OBSTACLE_NO_MPFR };

enum obstacle engine_obstacle(const struct kernel *kernel, const struct view *view,
                              const struct formula *formula);

/* In a Julia set near a parabolic point, a whole area has to creep through a narrow gate, while the
 * rest escapes at once. That leaves a long gap in the counts. The orbit of 0 always goes through
 * that gate, whether or not it then escapes, and so it shows how long the gap is. */
enum { NO_GATE = -1, ENDLESS_GATE = -2 };

/* Returns the steps that it takes to pass the gate which the orbit of 0 is entering at step `from`,
 * or about twice `from` if it is entering none. NO_GATE if it escapes before that step or falls
 * into a cycle. ENDLESS_GATE if it is still creeping at step `limit`, or the control is cancelled.
 */
int64_t julia_gate(const struct formula *formula, int64_t from, int64_t limit,
                   const struct control *control);

struct plan_request {
    const struct view *view;
    const struct formula *formula;
    int64_t iteration_limit;
    double bailout;
    bool wants_derivative;
    bool wants_cycles; /* this and a texture's tail are for engine_revisit() */
    struct texture texture;
    /* Rounds as the surveys of version 2 recipes did: with only linear BLA steps, and a reference
     * orbit for the view's own size. */
    bool is_linear;
};

/* A plan is immutable, and borrows nothing from the request. A deep one extends or reuses a
 * reference orbit whose anchor is near enough and precise enough. So a video plans its deepest view
 * first, and its frames then do not depend on which others were planned. Planning the same view
 * again, with another limit or with the derivative, rebuilds no BLA table that still fits.
 *
 * No worker of the engine may be sampling meanwhile. Free plans before their engine. */
struct plan *engine_plan(struct engine *engine, const struct plan_request *request,
                         const struct control *control, struct error *error);
void plan_free(struct plan *plan); /* takes NULL too */

struct plan_facts {
    struct plane_map map;
    unsigned channels; /* that its samples must have */
    struct escape_rule rule;
    bool is_deep;
    int64_t reference_length; /* 0 unless the view is deep */
    int64_t search_limit;     /* how far it is worth looking for a first escape */
};

const struct plan_facts *plan_facts(const struct plan *plan);

/* ---- Sampling. */

/* How many samples it usually pays to give one call. */
size_t engine_batch_size(const struct engine *engine);

/* One for each thread. It serves every plan of its engine. */
struct engine_worker *engine_worker_open(struct engine *engine, size_t capacity,
                                         struct error *error);
void engine_worker_close(struct engine_worker *worker); /* takes NULL too */

/* Fills in the plan's channels for the samples' runs, and what that took. Polls the control between
 * rounds, and fails with ERROR_CANCELLED. */
bool engine_sample(struct engine_worker *worker, const struct plan *plan, struct samples *samples,
                   const struct control *control, struct error *error);

/* Fills in the plan's REVISITED_CHANNELS, if it has any, by following some orbits a second time.
 * The samples are those that this worker has just sampled. A tail needs their fractions; if they
 * have a steepness, it is left at 0 where that is above `steepest`. This runs on the CPU for every
 * kernel. */
bool engine_revisit(struct engine_worker *worker, const struct plan *plan, struct samples *samples,
                    float steepest, const struct control *control, struct error *error);

/* ---- Traces: one point's orbit with its derivatives, in 53 bits, for finding places. */

struct trace {
    int64_t n;
    struct floatexp_complex z;
    struct floatexp_parts parts;       /* of z, since the sign of a far smaller one can matter */
    struct floatexp_matrix derivative; /* of z by the point */
    struct floatexp_complex growth; /* dz(n)/dz(1), or a Julia set's by z(0), along the real axis */
    int escape_exponent;            /* of z: 2, unless the formula's constants enlarge the set */
};

static inline void trace_set_z(struct trace *trace, struct floatexp_parts z)
{
    trace->parts = z;
    trace->z = complex_of_parts(z);
}

static inline bool trace_has_escaped(const struct trace *trace)
{
    return trace->z.exponent >= trace->escape_exponent;
}

/* For a caller that iterates z itself, and sets it after each of these. */
struct trace trace_start(const struct formula *formula);
void trace_step(struct trace *trace, const struct formula *formula);

/* A shallow point's trace at its escape, or at the limit. */
struct trace trace_in_doubles(const struct formula *formula, struct point at, int64_t limit);

/* A tracer follows points at any depth, each in the middle of a disc. It skips iterations only
 * while the image of the disc is more than so many bits smaller than z. */
enum { TRACER_BITS = 32 };

struct tracer_request {
    const struct view *view;
    const struct formula *formula;
    double radius;         /* points lie within so many pixels of the view's centre */
    int64_t longest_orbit; /* by which they must have parted from the centre */
};

struct tracer_facts {
    bool can_follow;           /* false if they do not part, as inside the set */
    uint64_t steps, bit_steps; /* so far: in 53 bits, and the bits of the reference orbits' steps */
    struct trace trace;        /* where the last point ended */
};

struct tracer *tracer_open(const struct tracer_request *request, const struct control *control,
                           struct error *error);
void tracer_close(struct tracer *tracer);
const struct tracer_facts *tracer_facts(const struct tracer *tracer);

/* Is shown the orbit at its start and after each step. Returns the latest n at which it must next
 * be shown, or 0 to end the orbit. */
typedef int64_t trace_visitor(void *context, const struct trace *trace);

/* Follows the point that is `offset` from the view's centre. Fails only if it is cancelled. */
bool tracer_follow(struct tracer *tracer, struct floatexp_complex offset, struct floatexp radius,
                   trace_visitor *visit, void *context, struct error *error);

#endif
