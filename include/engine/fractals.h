/* The table of fractals, and a choice among them. */
#ifndef ENGINE_FRACTALS_H
#define ENGINE_FRACTALS_H

#include <stdbool.h>
#include <stddef.h>

#include "engine/operations.h"
#include "numeric.h"

/* The rows that code refers to. Another row needs no name here. */
enum fractal { FRACTAL_MANDELBROT, FRACTAL_JULIA, FRACTAL_BURNING_SHIP, FRACTAL_TRICORN };

struct named_fractal {
    const char *name, *summary;
    const struct chain *chain; /* what a step does to z before it adds c */
    const char *center, *zoom; /* its home at power 2; NULL to have that measured */
};

/* NULL past the last. */
const struct named_fractal *named_fractal_at(size_t index);

struct formula {
    enum fractal fractal; /* never FRACTAL_JULIA, which names FRACTAL_MANDELBROT's Julia sets */
    int power;
    const struct cycle *cycle; /* if set, it replaces those two */
    bool is_julia;             /* z starts at the pixel; otherwise at 0, and c is the pixel */
    struct decimal julia_re, julia_im; /* c of a Julia set */
};

/* Its row of the table; NULL if it has a cycle of its own. */
const struct named_fractal *formula_row(const struct formula *formula);

/* Its steps, with any given power filled in. */
void formula_steps(const struct formula *formula, struct cycle *steps);

/* Gives the formula the fractal and power that have these steps. Returns false if none has. */
bool formula_take_name(struct formula *formula, const struct cycle *steps);

/* A view of the whole of a set, in the words of --center and --zoom. */
struct home {
    char center[DECIMAL_TEXT_SIZE], zoom[DECIMAL_TEXT_SIZE];
};

/* The first takes a named fractal's from the table. The second always looks at the set itself. */
struct home formula_home(const struct formula *formula);
struct home formula_measured_home(const struct formula *formula);

/* ---- Formulas as text, such as "z^2 + c; absx(z^3) + c". */

/* Reads the shortest cycle that means the same. The error says at which character the text fails,
 * and what was expected there. */
bool cycle_parse(const char *text, struct cycle *cycle, struct error *error);

/* Parsing this gives the same cycle again, if cycle_parse() made it. */
void cycle_write(FILE *stream, const struct cycle *cycle);

/* Fuses the operation with the chain's last if it can. Returns false if there is no room. */
bool chain_append(struct chain *chain, struct operation operation);

/* ---- What a formula is like. */

/* Makes the formula borrow its cycle, if it has one, from a copy in `storage`. */
void formula_copy_cycle(struct formula *formula, struct cycle *storage);

bool starts_at_pixel(const struct formula *formula);

/* Is it z^2 + c from 0? */
bool is_classic(const struct formula *formula);

/* Is its derivative a complex number, so that it stretches no direction more than another? */
bool formula_is_conformal(const struct formula *formula);

/* Does it take an absolute value anywhere? */
bool formula_has_creases(const struct formula *formula);

/* The steps that take turns. A minibrot's period is a multiple of this. */
int formula_cycle_length(const struct formula *formula);

/* The product of the powers in the step that an iteration takes, counted from 0. */
int formula_degree(const struct formula *formula, int64_t iteration);
int formula_highest_degree(const struct formula *formula);

/* What that step multiplies |z|^degree by. */
double formula_gain(const struct formula *formula, int64_t iteration);

/* Where that step takes z, before it adds c. */
struct point formula_without_c(const struct formula *formula, int64_t iteration, struct point z);

/* How many times larger its constants make the set. Of a hybrid's steps, the largest counts. */
double formula_scale(const struct formula *formula);

/* Do they have the same operations, and c in the same role and with the same digits? */
bool formulas_are_equal(const struct formula *a, const struct formula *b);

/* Can an orbit that is beyond this bailout come back? */
bool formula_lets_orbits_return(const struct formula *formula, double bailout);

/* For the precise orbit of the point re + i im. */
struct precise_request formula_precise_request(const struct formula *formula,
                                               const struct decimal *re, const struct decimal *im,
                                               int64_t most_bits);

/* Takes it through that iteration, and with it the derivative, unless that is NULL. */
void formula_step_precisely(const struct formula *formula, int64_t iteration,
                            struct precise_orbit *orbit, struct precise_derivative *derivative,
                            int64_t bits);

#endif
