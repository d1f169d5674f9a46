/* How to write a row of the option table. The rows are in rows/, one file for each group of the
 * help. A plain option is a field of struct settings, a name in include/options/ids.h and one
 * row, such as
 *
 *     {.id = OPTION_GAMMA, .name = "gamma", .argument = "G", .initial = "1",
 *      REAL(job.scene.look.gamma, 0.1, 10), .recipe = RECIPE_UNLESS_DEFAULT, .since = 2,
 *      .help = "brighten the middle tones"},
 *
 * Its parsing, errors, help, man page, completions and recipe line all follow from that. A value
 * with a syntax of its own has `.set` and `.write` in place of a type. */
#ifndef OPTIONS_ROW_H
#define OPTIONS_ROW_H

#include <string.h>

#include "options.h"

/* The place of a member of struct settings. It does not compile unless `condition` holds. */
#define MEMBER(path) (((struct settings *)0)->path)
#define FIELD(path, condition)                 \
    .offset = offsetof(struct settings, path), \
    .size = sizeof MEMBER(path) + 0 * sizeof(char[(condition) ? 1 : -1])
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a type cannot be bracketed. */
#define IS(path, c_type) _Generic(MEMBER(path), c_type : true, default : false)
#define IS_WHOLE(path) \
    (IS(path, bool) + IS(path, int) + IS(path, unsigned) + IS(path, int64_t) + IS(path, uint64_t))

/* A list for `.choices`. */
#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* ---- The types. */

/* No value; stores a constant. */
#define CONSTANT(path, value) \
    .type = TYPE_CONSTANT, FIELD(path, IS_WHOLE(path)), .constant = (value)

/* On by its name alone; `=no` turns off what a view or a file turned on. */
#define SWITCH(path)                                                                     \
    .type = TYPE_SWITCH, FIELD(path, IS(path, bool)), .argument = "no", .initial = "no", \
    .choices = NAMES("yes", "no"), .is_optional = true

/* Stores the place of the value among `.choices` or `.list`, plus `.constant`. */
#define CHOICE(path) .type = TYPE_CHOICE, FIELD(path, IS_WHOLE(path))

#define INTEGER(path, low, high) \
    .type = TYPE_INTEGER, FIELD(path, IS_WHOLE(path)), .least = (low), .most = (high)
#define REAL(path, low, high) \
    .type = TYPE_REAL, FIELD(path, IS(path, double)), .least = (low), .most = (high)
#define TEXT(path) .type = TYPE_TEXT, FIELD(path, IS(path, const char *)) /* `.set` stores it */
#define OUTPUT_PATH(path) .type = TYPE_PATH, FIELD(path, IS(path, const char *)), .takes_file = true

/* Each ends with a row that has no name. */
extern const struct option_row place_rows[], find_rows[], fractal_rows[], color_rows[],
    finish_rows[], output_rows[], video_rows[], speed_rows[], information_rows[];

/* ---- Reading an option's value. Each reader takes the whole text or refuses it, in a message that
 * names the option, the value and what is accepted. */

struct value {
    const struct option_row *row;
    const char *text; /* it lasts until the option is given again */
    char *plain;      /* a passing copy in plain notation, to read numbers from */
    size_t choice;    /* the text's place among the option's choices */
    struct error *error;
};

/* Fills the error, with what was expected. */
void value_complain(const struct value *value, const char *format, ...) PRINTF_LIKE(2, 3);
#define REFUSE_VALUE(value, ...) (value_complain(value, __VA_ARGS__), false)

bool value_is(const struct value *value, const char *word);

static inline const char *skip_blanks(const char *text)
{
    return text + strspn(text, " ");
}

/* Reads whole numbers up to a million, with one of `separators` after each but the last. */
bool scan_wholes(const char *text, const char *separators, uint32_t *wholes);

/* Is the whole text a colour, by name or in hexadecimal? */
bool scan_color(const char *text, hex_color *color);
#define COLOR_FORMS "'#RRGGBB', '#RGB', black, white, gray, red, green or blue"

bool value_complex(const struct value *value, struct decimal *re, struct decimal *im);
bool value_zoom(const struct value *value, struct floatexp *zoom);
bool value_color(const struct value *value, hex_color *color);

/* Finds the value among its row's choices, or refuses it with their list. */
bool value_choice(const struct value *value, size_t *index);

/* ---- What each type of row does. */

/* Reads the value into its row's field, and then calls any `.set`. */
bool row_read(struct value *value, struct settings *settings);

/* The value that a row of the recipe has in the job, to be freed. It is empty if there is nothing
 * to say, as for a number that was never set. */
char *row_text(const struct option_row *row, const struct job *job);

/* Is this text of the row what it would be if the option were left out? */
bool row_goes_without_saying(const struct option_row *row, const char *value);

#endif
