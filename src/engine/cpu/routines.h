/* What a kernel on the CPU consists of. */
#ifndef ENGINE_CPU_ROUTINES_H
#define ENGINE_CPU_ROUTINES_H

#include "engine/cpu/perturb.h"
#include "samples.h"

/* One thread's working memory: lists of orbits that are still being followed. */
struct kernel_scratch {
    struct orbit_list {
        double *x, *y, *c_re, *c_im;
        double *count;  /* the steps that it had taken when it joined the list */
        double *sample; /* the index of the sample that it belongs to */
    } live, retired;
    double *saved_x, *saved_y; /* an earlier point of each live orbit, to notice a repeat */
    uint64_t *leaving;         /* a bit for each live orbit */
    uint32_t *long_orbits;     /* the indices of samples whose derivatives are traced apart */
    void *memory;
};

/* Short stretches of shallow orbits, for finding their cycles. Each starts in phase 0 at (x, y),
 * and takes at most its `steps`, which are whole cycles of the formula. */
enum { MOST_LEGS = 512 };

/* A leg has escaped once the square of its distance from its mark is this. */
#define FARTHEST_NORM 1e20

struct legs {
    size_t count;
    /* If so, a leg stops once the square of that distance is under its `nearest`, or it escapes,
     * and sets its `steps` to those taken. If not, it sets the derivatives of its end by its start.
     */
    bool seeks;
    double x[MOST_LEGS], y[MOST_LEGS], c_re[MOST_LEGS], c_im[MOST_LEGS], steps[MOST_LEGS];
    double mark_x[MOST_LEGS], mark_y[MOST_LEGS], nearest[MOST_LEGS];
    double right_x[MOST_LEGS], right_y[MOST_LEGS], up_x[MOST_LEGS], up_y[MOST_LEGS];
};

/* Fills in the counts and the final z of the samples. Returns the iterations really executed. If
 * the control is cancelled it returns early, and the samples mean nothing. */
typedef uint64_t plain_loop(const struct escape_rule *rule, struct samples *samples,
                            const struct control *control);

/* The templates, compiled for one instruction set. Every entry is set. The naive and scalar kernels
 * have the portable ones, for what their own loops do not do. */
struct cpu_routines {
    /* Works as a plain_loop does. */
    uint64_t (*iterate)(const struct escape_rule *rule, struct samples *samples,
                        struct kernel_scratch *scratch, const struct control *control);
    /* Fills in the gradients of samples whose counts are known, and at most `longest`. */
    void (*trace_derivatives)(const struct formula *formula, struct samples *samples,
                              int64_t longest, const struct control *control);
    /* For the second pass. The first takes unchecked steps, and also spoils the orbits just past
     * the count. The second notes up to LONGEST_LEAF steps of up to TRAIL_WIDTH orbits. */
    void (*advance_orbits)(struct orbit_list orbits, size_t count, int64_t steps,
                           struct stepper stepper);
    void (*record_orbits)(struct orbit_list orbits, size_t first, size_t end, int64_t steps,
                          struct stepper stepper, struct trail *trail);
    void (*take_legs)(struct legs *legs, struct stepper stepper);
    const struct perturb_sweeps *sweeps; /* for deep views */
    uint64_t (*spin)(uint64_t steps);    /* as kernel_spin() */
};

extern const struct cpu_routines routines_portable;
extern const struct cpu_routines routines_avx2, routines_avx512, routines_neon, routines_sve;

/* The naive and the scalar kernel, for any formula. */
plain_loop iterate_naive, iterate_plainly;

/* Fills in the gradients of shallow samples whose counts are known. */
void find_gradients(const struct cpu_routines *routines, const struct formula *formula,
                    struct samples *samples, struct kernel_scratch *scratch,
                    const struct control *control);

#endif
