/* Saving a location in the format of Kalles Fraktaler or of Fraktaler 3. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "exchange/formulas.h"

/* Fraktaler 3 ignores a whole number where it expects a real one, so this always has a point. */
static void put_real(FILE *stream, const char *before, double number, const char *after)
{
    fputs(before, stream);
    if (number == floor(number) && fabs(number) < 1e15)
        fprintf(stream, "%.1f", number == 0 ? 0 : number); /* never "-0" */
    else
        decimal_write(stream, number);
    fputs(after, stream);
}

/* ---- Kalles Fraktaler, which is a Windows program. */

static void put_bgr(FILE *stream, hex_color color)
{
    fprintf(stream, "%" PRIu32 ",%" PRIu32 ",%" PRIu32 ",", color & 255, color >> 8 & 255,
            color >> 16);
}

/* A count's place on the ring is count / IterDiv, or with method 3 ln(count) / IterDiv. That is the
 * nearest to colours fitted to the view, which take about four factors of e for a cycle. */
static void write_kalles_colors(const struct look *look, FILE *stream)
{
    struct color *ring = allocate_zeroed(KALLES_RING_LENGTH * sizeof *ring);
    palette_fill(&look->palette, ring, KALLES_RING_LENGTH);
    fputs("Colors: ", stream);
    for (size_t i = 0; i < KALLES_RING_LENGTH; i++)
        put_bgr(stream, hex_from_color(ring[i]));
    free(ring);
    fputs("\r\nInteriorColor: ", stream);
    put_bgr(stream, look->inside);
    put_real(stream, "\r\nIterDiv: ", (look->period > 0 ? look->period : 4) / KALLES_RING_LENGTH,
             "\r\n");
    fprintf(stream, "ColorMethod: %d\r\nColorOffset: %ld\r\nFlat: %d\r\nSmooth: 1\r\nSlopes: 0\r\n",
            look->period > 0 ? 0 : 3,
            lround((look->offset - floor(look->offset)) * KALLES_RING_LENGTH) % KALLES_RING_LENGTH,
            look->coloring == COLORING_BANDS);
}

static void write_kalles(const struct job *job, FILE *stream)
{
    const struct scene *scene = &job->scene;
    const struct view *view = &scene->view;
    fprintf(stream, "Re: %.*s\r\nIm: %.*s\r\nZoom: %s\r\nIterations: %" PRId64 "\r\n",
            (int)view->centre_re.length, view->centre_re.text, (int)view->centre_im.length,
            view->centre_im.text, view->zoom_text, scene->iterations);
    write_kalles_formula(&scene->formula, stream);
    fprintf(stream, "ImagPointsUp: %d\r\n", !view->flip);
    put_real(stream, "RotateAngle: ", view->flip ? view->rotation : -view->rotation, "\r\n");
    if (view_distortion(view) > 1) {
        const double in_plane = view->stretch_angle + view->rotation;
        put_real(stream, "StretchAngle: ", view->flip ? in_plane : -in_plane, "\r\n");
        put_real(stream, "StretchAmount: ", log2(view->stretch), "\r\n");
    }
    /* Preset 3 is a custom radius, and norm 1 is the circle. Without a SmoothingMethod, an older
     * key would choose the radius. */
    fputs("SmoothingMethod: 0\r\nBailoutNormPreset: 1\r\nBailoutRadiusPreset: 3\r\n", stream);
    put_real(stream, "BailoutRadiusCustom: ", scene->bailout, "\r\n");
    write_kalles_colors(&scene->look, stream);
}

/* ---- Fraktaler 3. */

static void write_fraktaler(const struct job *job, FILE *stream)
{
    /* Each has a default of 1024, which would cut a deeper view short. */
    static const char *const LIMITS[] = {"iterations", "maximum_reference_iterations",
                                         "maximum_perturb_iterations", "maximum_bla_steps"};
    const struct scene *scene = &job->scene;
    const struct view *view = &scene->view;
    fprintf(stream,
            "program = \"fraktaler-3\"\nlocation.real = \"%.*s\"\nlocation.imag = "
            "\"%.*s\"\nlocation.zoom = \"%s\"\n",
            (int)view->centre_re.length, view->centre_re.text, (int)view->centre_im.length,
            view->centre_im.text, view->zoom_text);
    for (size_t i = 0; i < COUNT_OF(LIMITS); i++)
        fprintf(stream, "bailout.%s = %" PRId64 "\n", LIMITS[i], scene->iterations);
    put_real(stream, "bailout.escape_radius = ", scene->bailout, "\n");
    fprintf(stream, "image.width = %" PRIu32 "\nimage.height = %" PRIu32 "\n", view->width,
            view->height);
    fprintf(stream, "transform.reflect = %s\n", view->flip ? "true" : "false");
    put_real(stream, "transform.rotate = ", view->flip ? -view->rotation : view->rotation, "\n");
    if (view_distortion(view) > 1) {
        put_real(stream, "transform.stretch_angle = ", view->stretch_angle, "\n");
        put_real(stream, "transform.stretch_amount = ", 100 * log2(view->stretch), "\n");
    }
    write_fraktaler_formula(&scene->formula, stream);
}

static const struct export_format FORMATS[] = {
    {.ending = ".kfr", .holds_colors = true, .write = write_kalles},
    {.ending = ".f3.toml",
     .holds_size = true,
     .write = write_fraktaler,
     .constant_error = fraktaler_constant_error}};

const struct export_format *export_format_of(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        const size_t length = strlen(path), ending = strlen(FORMATS[i].ending);
        if (length >= ending && strcasecmp(path + length - ending, FORMATS[i].ending) == 0)
            return &FORMATS[i];
    }
    return NULL;
}

bool export_holds_option(const struct export_format *format, const struct job *job,
                         enum option_id id)
{
    const enum coloring coloring = job->scene.look.coloring;
    if (id == OPTION_COLORING)
        return format->holds_colors && (coloring == COLORING_SMOOTH || coloring == COLORING_BANDS);
    if (id == OPTION_INSIDE)
        return format->holds_colors && !job->scene.look.is_inside_transparent;
    if (id == OPTION_PALETTE || id == OPTION_COLOR_PERIOD || id == OPTION_COLOR_OFFSET)
        return format->holds_colors;
    return id == OPTION_BAILOUT || (id == OPTION_SIZE && format->holds_size);
}

bool export_rounds_constants(const struct export_format *format, const struct formula *formula)
{
    return format->constant_error && format->constant_error(formula) > 0;
}

const char *export_lack(const struct export_format *format, const struct scene *scene)
{
    /* A rotation that is typed with five digits is this near to a true one. */
    const double most_error = 1e-5;
    /* An error in a constant moves the picture up to about 4 times as far: half a pixel. */
    const double most_pixels = 1.0 / 8;
    if (starts_at_pixel(&scene->formula))
        return "a Julia set";
    const double error = format->constant_error ? format->constant_error(&scene->formula) : 0;
    const double pixel =
        floatexp_to_double(view_spacing(&scene->view)) / view_distortion(&scene->view);
    if (error > most_error)
        return "this formula's constant, since it has only rotations";
    if (error > most_pixels * pixel)
        return "this formula's constant at this zoom, since it rounds rotations to floats";
    return NULL;
}

bool export_holds_picture(const struct job *job)
{
    const struct scene *scene = &job->scene;
    const struct region region = scene_region(scene);
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        if (export_lack(&FORMATS[i], scene))
            return false;
    }
    return region.width == scene->view.width && region.height == scene->view.height &&
           !job->unread_parts;
}

char *export_text(const struct job *job, const char *path)
{
    struct text text;
    text_open(&text);
    export_format_of(path)->write(job, text.stream);
    return text_close(&text);
}
