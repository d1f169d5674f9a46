#include "cli/settings.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/options.h"
#include "cli/setters.h"

enum { DEFAULT_DPI = 300, LARGEST_POWER_OF_TEN = 300 };

void settings_init(struct settings *settings)
{
    *settings = (struct settings){.job.method.threads = threads_default()};
#ifndef MANDELBROT_TEACHING
    settings->job.method.shortcuts = true;
#endif
    struct error unused;
    for (size_t i = 0; option_at(i); i++) {
        if (option_at(i)->initial)
            option_apply(option_at(i), option_at(i)->initial, settings, &unused);
    }
    settings->given = (struct given){0};
}

static void choose_default_path(struct settings *settings)
{
    struct job *job = &settings->job;
    struct stat status;
    bool has_folder = stat("images", &status) == 0 && S_ISDIR(status.st_mode);
    job->format = job->format ? job->format : &format_png;
    snprintf(settings->default_path, sizeof settings->default_path, "%smandelbrot.%s",
             has_folder ? "images/" : "", job->format->name);
    job->path = settings->default_path;
}

static bool is_stream(const char *path)
{
    struct stat status;
    return output_is_stdout(path) || (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

static bool choose_format(struct job *job, struct error *error)
{
    job->format = image_format_of_path(job->path);
    if (!job->format && is_stream(job->path))
        job->format = &format_png;
    const struct value path = {.option = "output", .text = job->path, .error = error};
    return job->format ||
           value_refuse(&path, "a name that ends in .png, .ppm, .bmp or .npy, or a --format");
}

static bool choose_output(struct settings *settings, struct error *error)
{
    struct job *job = &settings->job;
    settings->writes_file = job->path || !settings->shows;
    if (!job->path)
        choose_default_path(settings);
    if (!job->format && !choose_format(job, error))
        return false;
    if (settings->given.data && !job->format->holds_numbers)
        return REFUSE(error, "--data is for .npy files, not %s; add -o FILE.npy",
                      job->format->name);
    if (settings->shows && output_is_stdout(job->path))
        return REFUSE(error, "--show and --output '%.60s' both need standard output", job->path);
    if (job->format->holds_numbers)
        job->scene.view.antialias = 1; /* counts cannot be averaged */
    return true;
}

static bool size_for_print(struct settings *settings, struct error *error)
{
    struct job *job = &settings->job;
    uint32_t *sides[] = {&job->scene.view.width, &job->scene.view.height};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        if (settings->inches[i] == 0)
            continue;
        job->dpi = job->dpi ? job->dpi : DEFAULT_DPI;
        double pixels = round(settings->inches[i] * job->dpi);
        if (pixels < 1 || pixels > MAX_SIDE)
            return REFUSE(
                error, "--size at --dpi %g comes to %.0f pixels a side; 1 to 1000000 are accepted",
                job->dpi, pixels);
        *sides[i] = (uint32_t)pixels;
    }
    return true;
}

static bool check_crop(const struct scene *scene, struct error *error)
{
    const struct region crop = scene_region(scene);
    if (crop.x + crop.width <= scene->view.width && crop.y + crop.height <= scene->view.height)
        return true;
    return REFUSE(error,
                  "--crop %" PRIu32 "x%" PRIu32 "+%" PRIu32 "+%" PRIu32
                  " must lie within the image's %" PRIu32 "x%" PRIu32,
                  crop.width, crop.height, crop.x, crop.y, scene->view.width, scene->view.height);
}

static bool check_formula(const struct settings *settings, struct error *error)
{
    const struct scene *scene = &settings->job.scene;
    if (settings->given.julia && settings->given.fractal &&
        settings->named_fractal != FRACTAL_JULIA)
        return REFUSE(error, "--julia is for --fractal julia, not %s",
                      fractal_names(settings->named_fractal));
    const int most_digits = LARGEST_POWER_OF_TEN / scene->formula.power;
    if (log10(scene->bailout) > most_digits + 1e-9)
        return REFUSE(error, "--bailout %g would overflow at --power %d; at most 1e%d is accepted",
                      scene->bailout, scene->formula.power, most_digits);
    return true;
}

void settings_whole_view(const struct formula *formula, const char **center, const char **zoom)
{
    static const char *const WHOLE[][2] = {[FRACTAL_MANDELBROT] = {"-0.75,0", "1.6"},
                                           [FRACTAL_JULIA] = {"0,0", "1.6"},
                                           [FRACTAL_BURNING_SHIP] = {"-0.45,-0.55", "1.4"},
                                           [FRACTAL_TRICORN] = {"-0.35,0", "1.1"}};
    *center = formula->power == 2 ? WHOLE[formula->fractal][0] : "0,0";
    *zoom = formula->power == 2 ? WHOLE[formula->fractal][1] : "1.4";
}

static bool fit_view_to_fractal(struct settings *settings, struct error *error)
{
    const char *center, *zoom;
    settings_whole_view(&settings->job.scene.formula, &center, &zoom);
    return (settings->given.center ||
            option_apply(option_named("center"), center, settings, error)) &&
           (settings->given.zoom || option_apply(option_named("zoom"), zoom, settings, error));
}

bool settings_finish(struct settings *settings, struct error *error)
{
    settings->job.wants_checksum = settings->report != REPORT_NONE;
    return choose_output(settings, error) && size_for_print(settings, error) &&
           check_crop(&settings->job.scene, error) && check_formula(settings, error) &&
           fit_view_to_fractal(settings, error);
}
