#include "cli/settings.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/files.h"
#include "cli/options.h"
#include "cli/setters.h"

enum { DEFAULT_DPI = 300, LARGEST_POWER_OF_TEN = 300 };

bool settings_init(struct settings *settings, struct error *error)
{
    *settings =
        (struct settings){.job = {.method.threads = threads_default(), .describe = recipe_text}};
#ifndef MANDELBROT_TEACHING
    settings->job.method.shortcuts = true;
#endif
    for (size_t i = 0; option_at(i); i++) {
        if (option_at(i)->initial &&
            !option_apply(option_at(i), option_at(i)->initial, settings, error))
            return false;
    }
    settings->given = (struct given){0};
    return true;
}

void settings_free(struct settings *settings)
{
    while (settings->first_record) {
        struct record *next = settings->first_record->next;
        free(settings->first_record);
        settings->first_record = next;
    }
    settings->last_record = NULL;
}

void *settings_allocate(struct settings *settings, size_t size)
{
    struct record *record = calloc(1, sizeof *record + size);
    if (!record)
        return NULL;
    *(settings->last_record ? &settings->last_record->next : &settings->first_record) = record;
    settings->last_record = record;
    return record->text;
}

bool settings_record(struct settings *settings, const char *option, const char **text)
{
    const size_t size = *text ? strlen(*text) + 1 : 1;
    char *copy = settings_allocate(settings, size);
    if (!copy)
        return false;
    settings->last_record->option = option;
    settings->last_record->has_text = *text != NULL;
    if (*text)
        *text = memcpy(copy, *text, size);
    return true;
}

static void choose_default_path(struct settings *settings)
{
    struct job *job = &settings->job;
    struct stat status;
    const char *folder = stat("images", &status) == 0 && S_ISDIR(status.st_mode) ? "images/" : "";
    char *path = settings->default_path;
    job->format = job->format ? job->format : &format_png;
    snprintf(path, sizeof settings->default_path, "%smandelbrot.%s", folder, job->format->name);
    for (int number = 2; is_input_file(settings, path); number++)
        snprintf(path, sizeof settings->default_path, "%smandelbrot-%d.%s", folder, number,
                 job->format->name);
    job->path = path;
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
    settings->writes_file = job->path || !(settings->shows || settings->save_path);
    if (!job->path)
        choose_default_path(settings);
    if (!job->format && !choose_format(job, error))
        return false;
    if (settings->given.data && !job->format->holds_numbers)
        return REFUSE(error, "--data is for .npy files, not %s; add -o FILE.npy",
                      job->format->name);
    if (settings->shows && output_is_stdout(job->path))
        return REFUSE(error, "--show and --output '%.60s' both need standard output", job->path);
    if (settings->save_path && strcmp(settings->save_path, job->path) == 0)
        return REFUSE(error, "--save and --output both name '%.60s'", job->path);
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
