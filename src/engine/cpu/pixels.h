/* One thread's list of the pixels of a deep view, and moves within it. A cohort is a range of the
 * list, and pixels that leave it are moved just past its end. */
#ifndef ENGINE_CPU_PIXELS_H
#define ENGINE_CPU_PIXELS_H

#include "engine/cpu/perturb.h"
#include "engine/shared/minibrot_exit.h"

enum { FEWEST_PIXEL_FIELDS = 6, MOST_PIXEL_FIELDS = 17 };

struct deep_scratch {
    struct pixel_list live;
    double *fields[MOST_PIXEL_FIELDS]; /* the live arrays that are in use, to move whole pixels */
    size_t field_count;
    void *memory; /* to be freed */
};

/* Allocates it, unless that has been done. Returns false if memory runs out. */
bool deep_scratch_reserve(struct deep_scratch *scratch, size_t capacity);

/* Starts the list of fields again, with those that every pixel has. */
void use_basic_fields(struct deep_scratch *scratch);
void use_field(struct deep_scratch *scratch, double *field);
void use_fields(struct deep_scratch *scratch, struct floatexp_array array, bool has_exponent);

static inline void store_number(struct floatexp_array array, size_t at,
                                struct floatexp_complex number, bool is_extended)
{
    const struct floatexp_complex stored = in_pixel_form(number, is_extended);
    array.x[at] = stored.re;
    array.y[at] = stored.im;
    if (is_extended)
        array.exponent[at] = (double)stored.exponent;
}

static inline struct floatexp_complex load_number(struct floatexp_array array, size_t at,
                                                  bool is_extended)
{
    return complex_make(array.x[at], array.y[at], is_extended ? (int64_t)array.exponent[at] : 0);
}

static inline size_t cohort_size(const struct pixel_range *cohort)
{
    return cohort->end - cohort->first;
}

/* Moves the marked pixels to the end of the cohort, and shortens the cohort to the others. */
void split_off_marked(const struct deep_scratch *scratch, struct pixel_range *cohort);

/* Adds the upper to the lower of two cohorts that have arrived at one index of the reference. */
void join_cohorts(const struct deep_scratch *scratch, struct pixel_range *lower,
                  const struct pixel_range *upper);

#endif
