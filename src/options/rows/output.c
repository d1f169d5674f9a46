#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

#include "options/row.h"

static bool scan_print_size(const char *text, double inches[2])
{
    static const struct {
        const char *name;
        double per_inch;
    } UNITS[] = {{"mm", 25.4}, {"cm", 2.54}, {"in", 1}};
    struct decimal width, height;
    if (!decimal_scan(text, &width))
        return false;
    text = skip_blanks(text + width.length);
    if (tolower((unsigned char)*text) != 'x' || !decimal_scan(skip_blanks(text + 1), &height))
        return false;
    for (size_t i = 0; i < COUNT_OF(UNITS); i++) {
        inches[0] = width.value / UNITS[i].per_inch;
        inches[1] = height.value / UNITS[i].per_inch;
        if (strcasecmp(skip_blanks(height.text + height.length), UNITS[i].name) == 0)
            return fmin(inches[0], inches[1]) > 0 && fmax(inches[0], inches[1]) <= MAX_SIDE;
    }
    return false;
}

/* As in 480p: so many rows, and the even width that is nearest to 16:9. */
static bool scan_rows(const char *text, uint32_t sides[2])
{
    char *end;
    const unsigned long rows = strtoul(text, &end, 10);
    if (!isdigit((unsigned char)*text) || strcasecmp(end, "p") != 0 || rows > MAX_SIDE * 9 / 16)
        return false;
    sides[0] = 2 * (uint32_t)((16 * rows + 9) / 18);
    sides[1] = (uint32_t)rows;
    return true;
}

static bool set_size(struct settings *settings, const struct value *value)
{
    static const char *const NAMED[][2] = {{"fhd", "1080p"}, {"qhd", "1440p"}, {"uhd", "2160p"},
                                           {"4k", "2160p"},  {"5k", "2880p"},  {"8k", "4320p"}};
    const char *text = value->plain;
    if (scan_print_size(text, settings->inches))
        return true;
    settings->inches[0] = settings->inches[1] = 0;
    for (size_t i = 0; i < COUNT_OF(NAMED); i++) {
        if (strcasecmp(text, NAMED[i][0]) == 0)
            text = NAMED[i][1];
    }
    uint32_t sides[2];
    bool is_read = scan_rows(text, sides);
    if (!is_read)
        is_read = scan_wholes(text, "x", sides);
    if (!is_read || !sides[0] || !sides[1])
        return REFUSE_VALUE(value,
                            "WIDTHxHEIGHT, each from 1 to 1000000; or 480p, 1080p, 4k or 8k; or "
                            "a printed size in mm, cm or in, as 594x841mm");
    settings->job.scene.view.width = sides[0];
    settings->job.scene.view.height = sides[1];
    return true;
}

static void write_size(const struct job *job, FILE *stream)
{
    fprintf(stream, "%" PRIu32 "x%" PRIu32, job->scene.view.width, job->scene.view.height);
}

static bool forget_printed_side(struct settings *settings, const struct value *value)
{
    settings->inches[value->row->id == OPTION_HEIGHT] = 0;
    return true;
}

static bool keep_path(struct settings *settings, const struct value *value)
{
    job_set_path(&settings->job, value->text);
    return true;
}

static bool set_crop(struct settings *settings, const struct value *value)
{
    uint32_t parts[4] = {0};
    if (!value_is(value, "none") &&
        (!scan_wholes(value->plain, "x++", parts) || !parts[0] || !parts[1]))
        return REFUSE_VALUE(value, "WIDTHxHEIGHT+X+Y in pixels, as 960x540+0+540, or none");
    settings->job.scene.crop =
        (struct region){.width = parts[0], .height = parts[1], .x = parts[2], .y = parts[3]};
    return true;
}

static void write_crop(const struct job *job, FILE *stream)
{
    const struct region *crop = &job->scene.crop;
    if (crop->width)
        fprintf(stream, "%" PRIu32 "x%" PRIu32 "+%" PRIu32 "+%" PRIu32, crop->width, crop->height,
                crop->x, crop->y);
}

static const char *format_names(size_t index)
{
    return image_format_at(index) ? image_format_at(index)->name : NULL;
}

static bool set_format(struct settings *settings, const struct value *value)
{
    settings->job.format = image_format_at(value->choice);
    return true;
}

// clang-format off
const struct option_row output_rows[] = {
    {.heading = "Output",
     .id = OPTION_OUTPUT, .name = "output", .letter = 'o', .argument = "PATH",
     OUTPUT_PATH(job.path), .set = keep_path,
     .help = "the file, or - for standard output (default: images/mandelbrot.png if images/ "
             "exists, else mandelbrot.png)"},
    {.id = OPTION_SIZE, .name = "size", .letter = 's', .argument = "WxH", .initial = "1920x1080",
     .set = set_size, .write = write_size, .recipe = RECIPE_ALWAYS,
     .choices = NAMES("480p", "720p", "1080p", "1440p", "4k", "8k"), .is_open = true,
     .changes = CHANGES_COUNTS,
     .help = "in pixels; also 480p, 1080p, 4k, 8k, 594x841mm or 24x36in"},
    {.id = OPTION_WIDTH, .name = "width", .letter = 'W', .argument = "N",
     INTEGER(job.scene.view.width, 1, MAX_SIDE), .set = forget_printed_side,
     .changes = CHANGES_COUNTS, .help = "in pixels"},
    {.id = OPTION_HEIGHT, .name = "height", .letter = 'H', .argument = "N",
     INTEGER(job.scene.view.height, 1, MAX_SIDE), .set = forget_printed_side,
     .changes = CHANGES_COUNTS, .help = "in pixels"},
    {.id = OPTION_DPI, .name = "dpi", .argument = "N", REAL(job.dpi, 1, 100000),
     .recipe = RECIPE_ALWAYS,
     .help = "pixels to the inch, stored in the file (default: 300 for a printed --size)"},
    {.id = OPTION_CROP, .name = "crop", .argument = "WxH+X+Y", .set = set_crop, .write = write_crop,
     .recipe = RECIPE_ALWAYS, .changes = CHANGES_SAMPLES,
     .help = "exactly these pixels of the full image"},
    {.id = OPTION_SHOW, .name = "show", .argument = "HOW", .is_optional = true, CHOICE(graphics),
     .choices = NAMES("auto", "blocks", "kitty", "iterm2", "sixel"),
     .help = "draw in the terminal, and write a file only if -o is given"},
    {.id = OPTION_EXPLORE, .name = "explore", CONSTANT(explores, true),
     .help = "move about live in the terminal, where ? lists the keys; --save and -o get the last view"},
    {.id = OPTION_SAVE, .name = "save", .argument = "FILE", OUTPUT_PATH(save_path),
     .help = "write the recipe as text, or a .kfr or .f3.toml; render only if -o is given"},
    {.id = OPTION_DRY_RUN, .name = "dry-run", .action = ACTION_DRY_RUN,
     .help = "estimate the time, memory and file size, and write nothing"},
    {.id = OPTION_FORMAT, .name = "format", .argument = "NAME", .list = format_names,
     .set = set_format, .help = "if not the one that the extension names; none writes nothing"},
    {.id = OPTION_DATA, .name = "data", .argument = "KIND", CHOICE(job.data),
     .choices = NAMES("count", "smooth", "distance", "texture", "period"),
     .help = "what a .npy file holds, the first by default"},
    {.id = OPTION_COMPRESSION, .name = "compression", .argument = "MODE", .initial = "fast",
     CHOICE(job.compression), .choices = NAMES("fast", "small"), .help = "of a PNG"},
    {.id = OPTION_QUALITY, .name = "quality", .argument = "N", .initial = "92",
     INTEGER(job.quality, 1, 100), .shows_range = true, .recipe = RECIPE_UNLESS_DEFAULT, .since = 3,
     .help = "of a JPEG"},
    {0}};
// clang-format on
