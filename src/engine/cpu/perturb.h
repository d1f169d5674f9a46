/* What each kernel provides for deep views: sweeps over a range of pixels that all stand at the
 * same index of the reference orbit Z, so that its values are broadcast and never gathered. Each
 * pixel holds z, its offset from Z. What a sweep does to a pixel depends on that pixel alone. */
#ifndef ENGINE_CPU_PERTURB_H
#define ENGINE_CPU_PERTURB_H

#include "engine/cpu/trail.h"
#include "samples.h"

/* Numbers (x + iy) 2^exponent. */
struct floatexp_array {
    double *x, *y, *exponent;
};

struct pixel_list {
    struct floatexp_array z;
    struct floatexp_array saved; /* an earlier z at Z(0), to notice a repeat */
    double *saved_start;         /* and its count then, if the formula has several steps */
    /* Of z, as the point moves right and up by the view's unit. A conformal formula has only the
     * first. */
    struct floatexp_array derivatives[2];
    bool derives_by_z;   /* they are by z at the start of the pass instead */
    double *due;         /* in a second pass: the count that no BLA step may take it past */
    double *c_re, *c_im; /* the point's offset from the anchor, in that unit */
    double *start;       /* the pixel's count when it was last at Z(0) */
    double *sample;      /* the index of the sample that it belongs to */
    uint64_t *marks;     /* some sweeps set a bit for each pixel, counted from the range's first */

    /* Room for a sweep's own use. */
    size_t *slots;
    double *trail_x, *trail_y;      /* a group's points within a leaf */
    struct plain_operand *operands; /* of each operation within a leaf */
};

struct pixel_range {
    size_t first, end;
    int64_t lowest, highest; /* bounds on the pixels' levels */
    bool is_floatexp;        /* must the sweep mind the exponents? */
};

/* Some exact iterations in plain doubles. A pixel stops on the way if it escapes, or if |Z + z|^2
 * is under rebasing_norm(). */
struct leaf {
    const struct point *reference; /* `steps` + 1 points */
    int64_t steps;
    double unit;      /* of c; 0 where c is fixed, or too small to matter */
    double threshold; /* the bailout, squared */
    struct stepper stepper;
};

struct perturb_sweeps {
    /* These three update the range's levels. */
    void (*apply_bla)(const struct pixel_list *pixels, struct pixel_range *range,
                      const struct bla_step *bla, struct stepper stepper);
    /* Marks the pixels that stop, and leaves them as they were. Returns whether there are any. */
    bool (*advance)(const struct pixel_list *pixels, struct pixel_range *range,
                    const struct leaf *leaf);
    /* The same at twice the cost, but sets the `start` of a pixel that stops to its count then, and
     * its z to the whole Z + z. The leaf starts at `index`. */
    void (*follow)(const struct pixel_list *pixels, struct pixel_range *range,
                   const struct leaf *leaf, int64_t index);
    /* These carry one of the derivatives as far as z is about to go. The range's `is_floatexp` says
     * whether it has an exponent. */
    void (*apply_bla_to_derivatives)(const struct pixel_list *pixels,
                                     const struct pixel_range *range, const struct bla_step *bla,
                                     struct stepper stepper, size_t which);
    void (*advance_derivatives)(const struct pixel_list *pixels, const struct pixel_range *range,
                                const struct leaf *leaf, size_t which);
    /* Notes Z + z after each of the leaf's first so many steps, and moves no pixel. Returns a bit
     * for each that would be rebased before the last of those; its later points are huge. */
    uint64_t (*record)(const struct pixel_list *pixels, const struct pixel_range *range,
                       const struct leaf *leaf, int64_t steps, struct trail *trail);
    /* Marks the pixels that would be past their `due` at this index. */
    void (*mark_due)(const struct pixel_list *pixels, const struct pixel_range *range,
                     int64_t index);
    /* Marks the pixels whose level is at least `level`. */
    void (*mark_large)(const struct pixel_list *pixels, const struct pixel_range *range,
                       int64_t level);
    /* Moves the pixels that must be rebased at the node's start to the start of the reference: z
     * becomes Z + z. After the last node that is all. Before it, returns whether there are any, and
     * if so marks them. */
    bool (*rebase)(const struct pixel_list *pixels, const struct pixel_range *range,
                   const struct bla_node *node, int power);
    /* For pixels at Z(0): marks those that have reached the limit or, if `finds_cycles`, are back
     * at their saved z. Updates the range's levels. */
    void (*review)(const struct pixel_list *pixels, struct pixel_range *range, int64_t limit,
                   bool finds_cycles);
};

#endif
