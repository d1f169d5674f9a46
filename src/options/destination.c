#include <stdlib.h>

#include "options/row.h"
#include "options/settings.h"

static bool choose_default_path(struct settings *settings, struct error *error)
{
    const struct job *job = &settings->job;
    struct stat status;
    const char *folder = stat("images", &status) == 0 && S_ISDIR(status.st_mode) ? "images/" : "";
    const bool has_frames = job_frame_count(job) > 1;
    const struct image_format *format = job->format  ? job->format
                                        : has_frames ? &format_mp4
                                                     : &format_png;
    const char *number = has_frames && !format->is_movie ? "%05d" : "";
    char path[64];
    snprintf(path, sizeof path, "%smandelbrot%s.%s", folder, number, format->name);
    for (int other = 2; input_at(settings, path) != INPUT_NONE; other++)
        snprintf(path, sizeof path, "%smandelbrot-%d.%s", folder, other, format->name);
    return settings_set(settings, OPTION_OUTPUT, path, error);
}

static bool choose_format(struct settings *settings, struct error *error)
{
    const struct job *job = &settings->job;
    const struct image_format *format = image_format_of_path(job->path);
    if (!format && output_is_stream(job->path))
        format = job->video.frames ? &format_y4m : &format_png;
    const struct value path = {.row = option_at(OPTION_OUTPUT), .text = job->path, .error = error};
    char names[OPTION_TEXT_SIZE];
    if (!format)
        return REFUSE_VALUE(&path, "a name that ends in its format, or a --format: %s",
                            option_choices(option_at(OPTION_FORMAT), ", ", names));
    return settings_set(settings, OPTION_FORMAT, format->name, error);
}

static bool check_frames(struct settings *settings, struct error *error)
{
    const struct job *job = &settings->job;
    const struct image_format *format = job->format;
    if (format->ffmpeg_encoder && !job->video.frames)
        return REFUSE(error, "%s is for videos; add --frames or --seconds", format->name);
    if (format == &format_mp4 && output_is_stream(job->path))
        return REFUSE(error,
                      "--output '%.60s': mp4 needs a regular file; for a pipe, use y4m or webm",
                      job->path);
    if (format->is_movie && !job->video.frames)
        return settings_set(settings, OPTION_FRAMES, "1", error);
    const bool needs_numbers =
        !format->is_movie && format != &format_none && !format->holds_samples;
    if (job_frame_count(job) > 1 && needs_numbers && !job_is_sequence(job) &&
        !output_is_stream(job->path))
        return REFUSE(error,
                      "--output '%.60s' holds one frame; number them with one %%d in the file's "
                      "own name, as f%%05d.%s, or use .mp4, .webm, .gif or .y4m",
                      job->path, format->name);
    return true;
}

/* --stats and --show print there, and a shell may have sent it to a file. */
static bool replaces_standard_output(const struct settings *settings, const char *path)
{
    const bool prints = settings->shows || settings->report != REPORT_NONE;
    return prints && !output_is_stdout(path) && outputs_collide(path, "-");
}

static bool check_image_path(const struct settings *settings, const char *path, struct error *error)
{
    const enum input_kind input = input_at(settings, path);
    const struct image_format *format = settings->job.format;
    const bool is_same_format = (input == INPUT_PNG && format == &format_png) ||
                                (input == INPUT_JPEG && format == &format_jpg);
    const bool redraws_it = is_same_format && settings->recipe_version > 0;
    if (input != INPUT_NONE && !redraws_it)
        return REFUSE(error, "--output '%.60s' would replace an input; choose another name", path);
    if (settings->save_path && outputs_collide(path, settings->save_path))
        return REFUSE(error, "--save '%.60s' and --output '%.60s' both name the same file",
                      settings->save_path, path);
    if (replaces_standard_output(settings, path))
        return REFUSE(error, "--output '%.60s' and standard output are the same file", path);
    return true;
}

static bool check_image_paths(const struct settings *settings, struct error *error)
{
    const struct job *job = &settings->job;
    if (!settings->writes_file || job->format == &format_none)
        return true;
    if (!job_is_sequence(job))
        return check_image_path(settings, job->path, error);
    for (uint32_t frame = job->video.first; frame <= job->video.last; frame++) {
        char *path = sequence_path(job->path, frame);
        const bool ok = check_image_path(settings, path, error);
        free(path);
        if (!ok)
            return false;
    }
    return true;
}

static bool check_save_path(const struct settings *settings, struct error *error)
{
    const char *path = settings->save_path;
    if (image_format_of_path(path))
        return REFUSE(error,
                      "--save '%.60s': a recipe is text, so name it as such; pictures go after -o",
                      path);
    if (replaces_standard_output(settings, path))
        return REFUSE(error, "--save '%.60s' and standard output are the same file", path);
    const enum input_kind input = input_at(settings, path);
    const bool updates_recipe =
        input == INPUT_TEXT && settings->recipe_version > 0 && !settings->export_format;
    if (input != INPUT_NONE && !updates_recipe)
        return REFUSE(
            error,
            "--save '%.60s' would replace an input that is not a recipe; choose another name",
            path);
    return true;
}

/* A JPEG's recipe holds its quality, which a picture of another format has no use for. */
static bool check_quality(struct settings *settings, struct error *error)
{
    const struct image_format *format = settings->job.format;
    if (format == &format_jpg || !settings->writes_file)
        return true;
    if (set_by_flag(settings, OPTION_QUALITY))
        return REFUSE(error, "--quality is for .jpg files, not %s; add -o FILE.jpg", format->name);
    settings_impose(settings, OPTION_QUALITY, option_at(OPTION_QUALITY)->initial);
    return true;
}

bool choose_destination(struct settings *settings, struct error *error)
{
    const struct job *job = &settings->job;
    settings->shows = settings_given(settings, OPTION_SHOW) || settings->explores;
    settings->writes_file = job->path || !(settings->shows || settings->save_path);
    settings->export_format = settings->save_path ? export_format_of(settings->save_path) : NULL;
    if (!job->path && !choose_default_path(settings, error))
        return false;
    if (!job->format && !choose_format(settings, error))
        return false;
    if (settings_given(settings, OPTION_DATA) && !job->format->holds_numbers)
        return REFUSE(error, "--data is for .npy files, not %s; add -o FILE.npy",
                      job->format->name);
    if (job->data == CONTENT_TEXTURE && job->scene.look.texture.kind == TEXTURE_NONE)
        return REFUSE(error, "--data texture needs a --texture, such as stripes");
    if (!check_quality(settings, error))
        return false;
    if (settings->shows && output_is_stdout(job->path))
        return REFUSE(error, "--%s and --output '%.60s' both need standard output",
                      settings->explores ? "explore" : "show", job->path);
    if (!check_image_paths(settings, error))
        return false;
    if (settings->save_path && !check_save_path(settings, error))
        return false;
    return check_frames(settings, error);
}
