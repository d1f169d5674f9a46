#include <inttypes.h>
#include <stdlib.h>

#include "options/row.h"

static const char *palette_names(size_t index)
{
    return palette_at(index) ? palette_at(index)->name : NULL;
}

struct stop_list {
    hex_color colors[MAX_STOPS];
    double positions[MAX_STOPS]; /* NaN where none is stated */
};

/* The ends lie at 0 and 1, and other stops evenly between those that have a position. */
static void fill_in_positions(double *positions, size_t count)
{
    if (isnan(positions[0]))
        positions[0] = 0;
    if (isnan(positions[count - 1]))
        positions[count - 1] = 1;
    for (size_t i = 1; i + 1 < count; i++) {
        size_t next = i;
        while (isnan(positions[next]))
            next++;
        if (next > i)
            positions[i] =
                positions[i - 1] + (positions[next] - positions[i - 1]) / (double)(next - i + 1);
    }
}

/* Reads COLOR[@POSITION],... The positions may not fall. */
static bool set_stops(struct scene *scene, const struct value *value, struct stop_list *list)
{
    struct palette palette = {.stops = list->colors};
    const char *at = value->text;
    bool is_whole = false;
    for (double least = 0; palette.length < MAX_STOPS; at++) {
        char word[sizeof "#rrggbb" + 1];
        at = skip_blanks(at);
        const size_t length = strcspn(at, ",@ ");
        snprintf(word, sizeof word, "%.*s", (int)length, at);
        if (!scan_color(word, &list->colors[palette.length]))
            break;
        at = skip_blanks(at + length);
        struct decimal position = {.value = (double)NAN};
        if (*at == '@') {
            if (!decimal_scan(at + 1, &position) || position.length != strcspn(at + 1, ",") ||
                position.value < least || position.value > 1)
                return REFUSE_VALUE(value,
                                    "positions that rise from 0 to 1, as 'black,red@0.2,white'");
            at += 1 + position.length;
            least = position.value;
            palette.positions = list->positions;
        }
        list->positions[palette.length++] = position.value;
        is_whole = !*at;
        if (*at != ',')
            break;
    }
    if (!is_whole || palette.length < 2)
        return REFUSE_VALUE(value, "2 to 4097 colours, as '#001133,#ffaa00,#ffffff'");
    if (palette.positions)
        fill_in_positions(list->positions, palette.length);
    palette.is_ring = list->colors[0] == list->colors[palette.length - 1];
    palette.length -= palette.is_ring;
    scene_set_palette(scene, &palette);
    return true;
}

/* A file never gets here: its reader sets the colours that it holds. */
static bool set_palette(struct settings *settings, const struct value *value)
{
    struct scene *scene = &settings->job.scene;
    if (value->text[0] != '#' && !strchr(value->text, ',')) {
        size_t index;
        if (!value_choice(value, &index))
            return false;
        scene_set_palette(scene, palette_at(index));
        return true;
    }
    struct stop_list *list = allocate_zeroed(sizeof *list);
    const bool ok = set_stops(scene, value, list);
    free(list);
    return ok;
}

static void write_palette(const struct job *job, FILE *stream)
{
    const struct palette *palette = &job->scene.look.palette;
    if (palette->name) {
        fputs(palette->name, stream);
        return;
    }
    for (size_t i = 0; i < palette->length + palette->is_ring; i++) {
        fprintf(stream, "%s#%06" PRIx32, i ? "," : "", palette->stops[i % palette->length]);
        if (palette->positions) {
            fputc('@', stream);
            decimal_write(stream, palette->positions[i]);
        }
    }
}

static bool set_inside(struct settings *settings, const struct value *value)
{
    struct look *look = &settings->job.scene.look;
    look->is_inside_transparent = value_is(value, "transparent");
    look->inside = 0;
    if (!look->is_inside_transparent && !scan_color(value->text, &look->inside))
        return REFUSE_VALUE(value, COLOR_FORMS "; or transparent");
    return true;
}

static void write_inside(const struct job *job, FILE *stream)
{
    if (job->scene.look.is_inside_transparent)
        fputs("transparent", stream);
    else
        fprintf(stream, "#%06" PRIx32, job->scene.look.inside);
}

static bool set_fitted_colors(struct settings *settings, const struct value *value)
{
    struct color_fit parsed;
    const bool is_valid = color_fit_parse(&parsed, value->text, value->error);
    color_fit_free(&parsed);
    if (!is_valid)
        return false;
    struct stored_fit fit = settings->job.scene.fit;
    fit.text = value->text;
    scene_set_fit(&settings->job.scene, fit);
    return true;
}

/* Those of a FILE are taken later, since they may need a survey. */
static bool forget_fitted_colors(struct settings *settings, const struct value *value)
{
    (void)value;
    scene_drop_fit(&settings->job.scene, 0);
    return true;
}

// clang-format off
const struct option_row color_rows[] = {
    {.heading = "Colour",
     .id = OPTION_PALETTE, .name = "palette", .letter = 'p', .argument = "NAME|FILE",
     .initial = "dusk", .set = set_palette, .write = write_palette, .recipe = RECIPE_ALWAYS,
     .list = palette_names, .is_open = true, .takes_file = true, .turn = TURN_PALETTE,
     .help = "a name from --list palettes; colours, as '#013,#fa0@0.3,white'; or a .map, .gpl, "
             ".ggr or .kfp file"},
    {.id = OPTION_REVERSE, .name = "reverse", SWITCH(job.scene.look.is_reversed),
     .recipe = RECIPE_UNLESS_DEFAULT, .since = 2,
     .help = "take the palette's colours in the opposite order"},
    {.id = OPTION_COLORING, .name = "coloring", .alias = "colouring", .argument = "MODE",
     .initial = "auto", CHOICE(job.scene.look.coloring),
     .choices = NAMES("auto", "smooth", "bands", "histogram", "distance"), .recipe = RECIPE_ALWAYS,
     .since = 2, .help = "how counts become colours; auto shows the detail at any depth"},
    {.id = OPTION_COLOR_DENSITY, .name = "color-density", .alias = "colour-density",
     .argument = "X", .initial = "1", REAL(job.scene.look.density, 0.01, 100),
     .recipe = RECIPE_UNLESS_DEFAULT, .since = 2,
     .help = "multiply the cycles that are fitted to the view"},
    {.id = OPTION_COLOR_PERIOD, .name = "color-period", .alias = "colour-period", .argument = "N",
     .initial = "auto", REAL(job.scene.look.period, 1e-3, 1e15), .unit = "iterations",
     .zero_word = "auto", .recipe = RECIPE_ALWAYS,
     .help = "iterations in one cycle of the palette; auto fits ever longer cycles to the view"},
    {.id = OPTION_COLOR_OFFSET, .name = "color-offset", .alias = "colour-offset", .argument = "X",
     .initial = "0", REAL(job.scene.look.offset, -1e9, 1e9), .unit = "cycles",
     .recipe = RECIPE_ALWAYS, .help = "shift the palette by X cycles, such as 0.25"},
    {.id = OPTION_COLOR_DRIFT, .name = "color-drift", .alias = "colour-drift", .argument = "TURNS",
     .initial = "0", REAL(job.scene.look.drift, -100, 100), .unit = "turns",
     .recipe = RECIPE_UNLESS_DEFAULT, .since = 3,
     .help = "turn the hues by this much from the view's lowest count to its highest, such as 0.5"},
    {.id = OPTION_COLOR_FIT, .name = "color-fit", .alias = "colour-fit", .argument = "auto|FILE",
     OUTPUT_PATH(color_fit), .choices = NAMES("auto"), .is_open = true, .set = forget_fitted_colors,
     .help = "fit a recipe's colours to the view again, or take those of another picture or recipe"},
    {.id = OPTION_INSIDE, .name = "inside", .argument = "COLOR", .initial = "black",
     .set = set_inside, .write = write_inside, .recipe = RECIPE_ALWAYS,
     .help = "for pixels that never escape, such as white or '#102030'; or transparent, in a PNG "
             "or EXR"},
    {.id = OPTION_INTERIOR, .name = "interior", .argument = "MODE", .initial = "flat",
     CHOICE(job.scene.look.interior), .choices = NAMES("flat", "period", "glow"),
     .recipe = RECIPE_UNLESS_DEFAULT, .since = 3,
     .help = "the inside: one colour, a colour for each period, or lit from each bulb's middle"},
    {.id = OPTION_TEXTURE, .name = "texture", .argument = "KIND", .initial = "none",
     CHOICE(job.scene.look.texture.kind),
     .choices = NAMES("none", "stripes", "triangle", "cells", "rays", "trap"),
     .recipe = RECIPE_UNLESS_DEFAULT, .since = 3,
     .help = "a pattern from the end of each orbit, laid over the colours"},
    {.id = OPTION_TEXTURE_STRENGTH, .name = "texture-strength", .argument = "X", .initial = "1",
     REAL(job.scene.look.texture_strength, 0, 10), .recipe = RECIPE_UNLESS_DEFAULT, .since = 3,
     .help = "how bold it is"},
    {.id = OPTION_TEXTURE_DENSITY, .name = "texture-density", .argument = "X", .initial = "1",
     REAL(job.scene.look.texture.density, 0.1, 20), .recipe = RECIPE_UNLESS_DEFAULT, .since = 3,
     .help = "how fine it is"},
    {.id = OPTION_FIRST_BAND, .name = "first-band", .argument = "N", .initial = "0",
     .is_hidden = true, INTEGER(job.scene.look.indexing.first_band, 0, 1000),
     .recipe = RECIPE_UNLESS_DEFAULT, .since = 2,
     .help = "as in Fractint, bands take the palette's own colours, and counts up to N share one"},
    {.id = OPTION_LOGMAP, .name = "logmap", .argument = "N", .initial = "0", .is_hidden = true,
     INTEGER(job.scene.look.indexing.logmap, -INT32_MAX, INT32_MAX),
     .recipe = RECIPE_UNLESS_DEFAULT, .since = 2,
     .help = "Fractint's logarithmic spacing of those bands"},
    {.id = OPTION_LOGMAP_TOP, .name = "logmap-top", .argument = "N", .initial = "0",
     .is_hidden = true, INTEGER(job.scene.look.indexing.logmap_top, 0, INT32_MAX),
     .recipe = RECIPE_UNLESS_DEFAULT, .since = 2,
     .help = "the count at which that spacing reaches the last colour"},
    {.id = OPTION_FITTED_PLACE, .name = "fitted-place", .argument = "N",
     INTEGER(job.scene.fit.place, 1, INT32_MAX), .is_hidden = true, .recipe = RECIPE_ALWAYS,
     .since = 3, .help = "a hash of the view that the fitted colours belong to"},
    {.id = OPTION_FITTED_OPENING, .name = "fitted-opening", .argument = "N",
     INTEGER(job.scene.fit.opening, 1, INT32_MAX), .is_hidden = true, .recipe = RECIPE_ALWAYS,
     .since = 3, .help = "and one of the widest zoom that they cover"},
    {.id = OPTION_FITTED_COLORS, .name = "fitted-colors", .argument = "FIT",
     TEXT(job.scene.fit.text), .set = set_fitted_colors, .is_hidden = true,
     .recipe = RECIPE_ALWAYS, .since = 3, .help = "those colours"},
    {0}};
// clang-format on
