/* Tells the formats of locations and palettes apart by their lines. */
#include <ctype.h>
#include <string.h>

#include "exchange/formats.h"

/* Starts of lines that only Fraktaler 3 and DeepDrill have, written without blanks. */
static const char TOML_STARTS[] = "program= location. [location] location={ bailout. [bailout] "
                                  "transform. [transform] [[formula] [formula]";

/* Keys that only Kalles Fraktaler would give a number. */
static const char KALLES_KEYS[] =
    "FractalType: IterDiv: ColorMethod: InteriorColor: SmoothMethod: BailoutRadiusPreset: "
    "BailoutNormPreset: RotateAngle: ImagPointsUp: StretchAmount: SeedR: SeedI: UseHybridFormula:";

/* Its keys that anyone might use. They are a sign of it only if every line has one. */
static const char COMMON_KEYS[] =
    "Re: Im: Zoom: Iterations: Power: Rotate: Ratio: Colors: Flat: Smooth: Slopes:";

/* Does the line hold one of these keys, and then nothing but these characters? */
static bool is_setting(const char *line, const char *keys, const char *characters)
{
    const char *value = after_start(line, keys);
    if (!value)
        return false;
    value += strspn(value, BLANKS);
    const size_t length = strspn(value, characters);
    return length > 0 && strchr("\r\n", value[length]);
}

/* A brace that opens a block of a .par, rather than JSON or a power such as 10^{30}. */
static bool opens_block(const char *text, const char *line)
{
    const char *brace = line + strcspn(line, "{;=\"\n");
    const char *before = brace;
    while (before > line && before[-1] == ' ')
        before--;
    if (*brace != '{' || brace == text || (before > line && strchr("^:", before[-1])))
        return false;
    return brace[1 + strspn(brace + 1, BLANKS "\r\n")] != '"';
}

static format_reader *recognise_line(const char *text, const char *line)
{
    if (after_start(line, RECIPE_KEY "="))
        return read_recipe;
    if (after_start(line, TOML_STARTS))
        return read_toml_location;
    const bool is_ring = after_start(line, "Colors:") && line[strcspn(line, ",\n")] == ',';
    if (is_ring || is_setting(line, KALLES_KEYS, "0123456789+-.eE," BLANKS))
        return read_kalles;
    return opens_block(text, line) ? read_fractint : NULL;
}

format_reader *recognise_location(const char *text)
{
    text += starts_with(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    text += strspn(text, BLANKS "\r\n");
    size_t lines = 0, common = 0;
    for (const char *line = text; *line && lines < MOST_LINES; line = line_after(line)) {
        if (*line != '#' && recognise_line(text, line))
            return recognise_line(text, line);
        lines++;
        common += is_setting(line, COMMON_KEYS, "0123456789+-.eE" BLANKS);
    }
    const bool is_flat = *text != '[' && has_line(text, "real=") && has_line(text, "imag=");
    if (is_flat && has_line(text, "zoom="))
        return read_toml_location;
    return lines > 0 && common == lines ? read_kalles : NULL;
}

bool read_embedded_text(struct reader *reader, const char *text, format_reader *format)
{
    if (!reader_copy(reader, text))
        return false;
    reader->ends_in_newline = true; /* the picture gave its length, so the text is whole */
    return format(reader);
}

bool refuse_bare_picture(struct reader *reader, const char *kind, const char *libpng_complaint)
{
    return REFUSE_LINE(reader, 0,
                       "the %s holds no location: expected one saved by mandelbrot, Kalles "
                       "Fraktaler or Fraktaler 3%s%s",
                       kind, *libpng_complaint ? "; libpng reported " : "", libpng_complaint);
}

const char *recognise_unread_format(const char *text)
{
    static const struct {
        const char *name, *starts[2];
    } FORMATS[] = {{"an Imagina location, whose numbers are hexadecimal", {"Location:\n", "Size:"}},
                   {"a XaoS position", {"(initstate", ""}},
                   {"a XaoS position", {"(view", "("}},
                   {"an MDZ file", {"mdzfractalsettings", ""}},
                   {"a Gnofract 4D file", {"gnofract4dparameterfile", ""}},
                   {"an Ultra Fractal gradient or parameter file", {"gradient:", "}"}},
                   {"an Ultra Fractal parameter file", {"mapping:", "}"}}};
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        if (has_line(text, FORMATS[i].starts[0]) && has_line(text, FORMATS[i].starts[1]))
            return FORMATS[i].name;
    }
    return NULL;
}

bool read_palette(struct reader *reader)
{
    const char *start = reader->at + strspn(reader->at, BLANKS "\n");
    while (*start == '#')
        start = line_after(start);
    if (starts_with(start, "GIMP Palette"))
        return read_gimp_palette(reader);
    if (starts_with(start, "GIMP Gradient"))
        return read_gimp_gradient(reader);
    if (isdigit((unsigned char)*start))
        return read_map(reader);
    if (recognise_location(start) == read_kalles)
        return read_kalles_palette(reader);
    return REFUSE_LINE(reader, 0,
                       "not a palette: expected a Fractint .map, a GIMP .gpl or .ggr, "
                       "or a Kalles Fraktaler .kfp");
}
