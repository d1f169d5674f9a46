/* Files that describe a picture, ours and other programs'. They come in as options for the usual
 * setter, and go out from a job. */
#ifndef EXCHANGE_H
#define EXCHANGE_H

#include "job.h"
#include "options/ids.h"

/* The parts of a location, which are ORed into sets. Each has an option, whose flag can stand in
 * for what a file says. */
enum location_part {
    PART_CENTER = 1 << 0,
    PART_ZOOM = 1 << 1,
    PART_LIMIT = 1 << 2,
    PART_FRACTAL = 1 << 3,
    PART_POWER = 1 << 4,
    PART_ROTATION = 1 << 5,
    PART_STRETCH = 1 << 6,
    PART_FLIP = 1 << 7
};
/* All the names take 49 bytes, and seven of " and --" as many again. */
enum { NO_PART = 0, PART_COUNT = 8, PART_LIST_SIZE = 100 };

/* A file says with OPTION_UNREAD that it could not give some parts. The value is a list of their
 * names, which are those of their flags, and then any reason: "center,zoom: a.txt:3: ...". */

/* Returns `list`, which holds the names of those parts with `separator` between them. */
const char *list_parts(unsigned parts, const char *separator, char list[PART_LIST_SIZE]);

/* The parts in such a list with commas, which ends at any colon. NO_PART if it is no such list. */
unsigned scan_parts(const char *list);

/* ---- Reading. */

/* What a file was read as. A .par may name a map, which is a second file. */
enum input_kind { INPUT_NONE, INPUT_TEXT, INPUT_PNG, INPUT_JPEG, INPUT_SAMPLES, INPUT_COLORS };

struct import_sink {
    /* The same setter that flags use. Texts are only valid during the call. On failure the importer
     * puts "FILE:LINE: " before the message. */
    bool (*set)(void *context, enum option_id option, const char *value, struct error *error);
    /* The same for a recipe's line, which may name anything. */
    bool (*set_by_name)(void *context, const char *name, const char *value, struct error *error);
    /* At most once for a file: one line that names everything that was dropped or assumed. */
    void (*warn)(void *context, const char *message);
    void *context;
    /* Told of each file that is read, unless it is NULL. */
    void (*opened)(void *context, enum input_kind kind, FILE *stream);
};

/* A recipe's first line. It goes to the sink too, ahead of the options. */
#define RECIPE_KEY "mandelbrot-recipe"

/* The highest `since` in the option table. */
enum { RECIPE_VERSION = 3 };

/* `name` is a path, "-" for standard input, "file.par/entry" or a link. Recognised by content. */
bool import_location(const char *name, const struct import_sink *sink, struct error *error);

/* Sets `palette`, and `inside` if the file has a colour for it. */
bool import_palette(const char *path, const struct import_sink *sink, struct error *error);

/* ---- Saving for another program. */

struct export_format {
    const char *ending;
    bool holds_colors, holds_size; /* beside the place */
    void (*write)(const struct job *job, FILE *stream);
    double (*constant_error)(const struct formula *formula); /* NULL if it writes them exactly */
};

/* By the end of the name, in any letter case; NULL for our own recipe. */
const struct export_format *export_format_of(const char *path);

/* For an option that is no part of the location. */
bool export_holds_option(const struct export_format *format, const struct job *job,
                         enum option_id id);

bool export_rounds_constants(const struct export_format *format, const struct formula *formula);

/* What keeps the format from showing the same place, or NULL. */
const char *export_lack(const struct export_format *format, const struct scene *scene);

/* Can both formats say just where the job's picture lies? */
bool export_holds_picture(const struct job *job);

/* In the format of that path, which must have one. To be freed. */
char *export_text(const struct job *job, const char *path);

/* ---- Numbers as people and web pages print them. Each function rewrites its text in place, and
 * never makes it longer. What it does not know it leaves, for a strict reader to refuse. */

/* Turns typographic signs, spaces, quotes and raised digits into ASCII. */
void plain_characters(char *text);

/* Does that, and also trims blanks, closes up a fraction's digits ("0.159 2"), and turns 10^30 and
 * 1.5 x 10^30 into 1e30 and 1.5e30. */
void plain_number(char *text);

/* The rest take what plain_number() has made. */

/* Removes the marks from a whole number in groups of three, as 1,000,000 or 10 000. */
void plain_whole(char *text);

/* Removes the x of 400x, and the groups' marks unless they could be a decimal comma, as in 1,500.
 */
void plain_factor(char *text);

/* Is the whole text a number in this range? */
bool scan_number(const char *text, double least, double most, bool must_be_whole, double *number);

/* Reads RE,IM or a sum such as -0.4 + 0.6i, in brackets or not. The parts point into the text, or
 * at constants. A real number alone is refused, since it is more often half of a pair. */
bool scan_complex(char *text, struct decimal *re, struct decimal *im);

#endif
