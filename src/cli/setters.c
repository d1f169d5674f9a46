#include "cli/setters.h"

#include "cli/views.h"

/* Defines a name_list. Where it stands for an enum, the order is the enum's. */
#define NAME_LIST(function, ...)                              \
    const char *function(size_t index)                        \
    {                                                         \
        static const char *const NAMES[] = {__VA_ARGS__};     \
        return index < COUNT_OF(NAMES) ? NAMES[index] : NULL; \
    }

/* Defines a setter that cannot fail, in terms of `settings` and `value`. */
#define SETTER(function, ...)                                           \
    bool function(struct settings *settings, const struct value *value) \
    {                                                                   \
        (void)value;                                                    \
        __VA_ARGS__;                                                    \
        return true;                                                    \
    }

// clang-format off
NAME_LIST(coloring_names, "smooth", "bands", "histogram")
NAME_LIST(size_names, "720p", "1080p", "4k", "8k")
NAME_LIST(data_names, "count", "smooth")
NAME_LIST(compression_names, "fast", "small")
NAME_LIST(schedule_names, "dynamic", "static")
NAME_LIST(report_names, "text", "json")
NAME_LIST(list_names, "kernels", "palettes", "views", "fractals")
NAME_LIST(generate_names, "man", "bash", "zsh", "fish")

SETTER(set_flip, settings->job.scene.view.flip = true)
SETTER(set_palette, settings->job.scene.look.palette = *palette_at(value->choice))
SETTER(set_coloring, settings->job.scene.look.coloring = (enum coloring)value->choice)
SETTER(set_format, settings->job.format = image_format_at(value->choice))
SETTER(set_data, settings->job.data = (enum content)value->choice, settings->has_data = true)
SETTER(set_compression, settings->job.compression = (enum compression)value->choice)
SETTER(set_kernel, settings->job.method.kernel = value->choice ? kernel_at(value->choice - 1) : kernel_fastest())
SETTER(set_shortcuts, settings->job.method.shortcuts = true)
SETTER(set_no_shortcuts, settings->job.method.shortcuts = false)
SETTER(set_schedule, settings->job.method.schedule = (enum schedule)value->choice)
SETTER(set_stats, settings->report = value->choice ? REPORT_JSON : REPORT_TEXT)
SETTER(set_benchmark, settings->action = ACTION_BENCHMARK, set_stats(settings, value))
SETTER(set_list, settings->action = ACTION_LIST, settings->topic = value->choice)
SETTER(set_generate, settings->action = ACTION_GENERATE, settings->topic = value->choice)
SETTER(set_quiet, settings->is_quiet = true)
SETTER(set_help, settings->action = ACTION_HELP)
SETTER(set_version, settings->action = ACTION_VERSION)
// clang-format on

const char *view_names(size_t index)
{
    return named_view_at(index) ? named_view_at(index)->name : NULL;
}

const char *palette_names(size_t index)
{
    return palette_at(index) ? palette_at(index)->name : NULL;
}

const char *format_names(size_t index)
{
    return image_format_at(index) ? image_format_at(index)->name : NULL;
}

const char *kernel_names(size_t index)
{
    if (index == 0)
        return "auto";
    return kernel_at(index - 1) ? kernel_at(index - 1)->name : NULL;
}

bool set_view(struct settings *settings, const struct value *value)
{
    return named_view_apply(named_view_at(value->choice), settings, value->error);
}

bool set_center(struct settings *settings, const struct value *value)
{
    struct view *view = &settings->job.scene.view;
    return value_complex(value, &view->centre_re, &view->centre_im);
}

bool set_zoom(struct settings *settings, const struct value *value)
{
    return value_zoom(value, &settings->job.scene.view.zoom);
}

bool set_rotate(struct settings *settings, const struct value *value)
{
    return value_real(value, -1e9, 1e9, "degrees, from -1e9 to 1e9",
                      &settings->job.scene.view.rotation);
}

bool set_iterations(struct settings *settings, const struct value *value)
{
    settings->job.scene.iterations = AUTO_ITERATIONS;
    return value_is(value, "auto") ||
           value_integer(value, 1, MAX_ITERATIONS, "a whole number from 1 to 1e15, or auto",
                         &settings->job.scene.iterations);
}

bool set_bailout(struct settings *settings, const struct value *value)
{
    return value_real(value, 2, 1e100, "a number from 2 to 1e100", &settings->job.scene.bailout);
}

bool set_color_period(struct settings *settings, const struct value *value)
{
    settings->job.scene.look.period = 0;
    return value_is(value, "auto") ||
           value_real(value, 1e-3, 1e15, "a number of iterations from 0.001 to 1e15, or auto",
                      &settings->job.scene.look.period);
}

bool set_color_offset(struct settings *settings, const struct value *value)
{
    return value_real(value, -1e9, 1e9, "cycles of the palette, from -1e9 to 1e9",
                      &settings->job.scene.look.offset);
}

bool set_inside(struct settings *settings, const struct value *value)
{
    return value_color(value, &settings->job.scene.look.inside);
}

bool set_output(struct settings *settings, const struct value *value)
{
    settings->job.path = value->text;
    return value->text[0] || value_refuse(value, "a path, or - for standard output");
}

bool set_size(struct settings *settings, const struct value *value)
{
    struct view *view = &settings->job.scene.view;
    return value_size(value, &view->width, &view->height);
}

static bool set_side(uint32_t *side, const struct value *value)
{
    int64_t pixels;
    if (!value_integer(value, 1, MAX_SIDE, "a whole number from 1 to 1000000", &pixels))
        return false;
    *side = (uint32_t)pixels;
    return true;
}

bool set_width(struct settings *settings, const struct value *value)
{
    return set_side(&settings->job.scene.view.width, value);
}

bool set_height(struct settings *settings, const struct value *value)
{
    return set_side(&settings->job.scene.view.height, value);
}

bool set_threads(struct settings *settings, const struct value *value)
{
    int64_t threads;
    if (!value_integer(value, 1, MAX_THREADS, "a whole number from 1 to 1024", &threads))
        return false;
    settings->job.method.threads = (int)threads;
    return true;
}
