#include "cli/settings.h"

#include <string.h>
#include <sys/stat.h>

#include "cli/options.h"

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

bool settings_finish(struct settings *settings, struct error *error)
{
    struct job *job = &settings->job;
    if (!job->path)
        choose_default_path(settings);
    if (!job->format && !choose_format(job, error))
        return false;
    if (settings->has_data && !job->format->holds_numbers)
        return REFUSE(error, "--data is for .npy files, not %s; add -o FILE.npy",
                      job->format->name);
    job->wants_checksum = settings->report != REPORT_NONE;
    return true;
}
