/* A job as options again: its recipe, its command line, and what another program's file loses. */
#include <stdlib.h>

#include "options/row.h"
#include "options/settings.h"

struct listing {
    void (*write_option)(struct listing *listing, const struct option_row *row, const char *value);
    const struct job *job;
    const struct export_format *format; /* for a list of losses */
    bool lacks_flag;                    /* for a command line */
    FILE *stream;
};

/* Goes through the options that a recipe can hold. To be freed. */
static char *list_options(struct listing *listing, const char *head, const char *tail)
{
    struct text text;
    text_open(&text);
    listing->stream = text.stream;
    fputs(head, text.stream);
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        const struct option_row *row = option_at(id);
        if (row->recipe == RECIPE_NEVER)
            continue;
        char *value = row_text(row, listing->job);
        listing->write_option(listing, row, value);
        free(value);
    }
    fputs(tail, text.stream);
    return text_close(&text);
}

static void write_line(struct listing *listing, const struct option_row *row, const char *value)
{
    const bool is_left_out =
        row->recipe == RECIPE_UNLESS_DEFAULT && strcmp(value, row->initial) == 0;
    if (value[0] && !is_left_out)
        fprintf(listing->stream, "%s = %s\n", row->name, value);
}

char *recipe_text(const struct job *job)
{
    char head[sizeof RECIPE_KEY " = 1000\n"];
    snprintf(head, sizeof head, RECIPE_KEY " = %d\n", RECIPE_VERSION);
    return list_options(&(struct listing){.write_option = write_line, .job = job}, head,
                        "end = recipe\n");
}

static bool refuse_export(const char *path, const char *lack, struct error *error)
{
    return REFUSE(error, "--save '%.60s': a %s cannot hold %s; any other name gets a recipe", path,
                  export_format_of(path)->ending, lack);
}

bool recipe_save(const struct job *job, const char *path, struct error *error)
{
    /* Finding and exploring may have changed the scene since check_export(). */
    const struct export_format *format = export_format_of(path);
    const char *lack = format ? export_lack(format, &job->scene) : NULL;
    if (lack)
        return refuse_export(path, lack, error);
    char *text = format ? export_text(job, path) : recipe_text(job);
    const bool ok = output_whole_file(path, text, strlen(text), error);
    free(text);
    return ok;
}

/* Characters that no shell gives a meaning to, after "--name=". */
static const char PLAIN[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-./:_";

static void write_flag(struct listing *listing, const struct option_row *row, const char *value)
{
    if (row_goes_without_saying(row, value))
        return;
    listing->lacks_flag |= row->is_hidden;
    if (row->is_hidden)
        return;
    const char *quote = value[strspn(value, PLAIN)] ? "'" : "";
    fprintf(listing->stream, " --%s=%s", row->name, quote);
    for (; *value; value++)
        fputs(*value == '\'' ? "'\\''" : (const char[]){*value, '\0'}, listing->stream);
    fputs(quote, listing->stream);
}

/* A variant without what only a recipe keeps of the program's own choices. */
static struct job without_choices(const struct job *job)
{
    struct job plain = *job;
    plain.scene.is_limit_automatic = plain.scene.is_limit_preset = false;
    plain.scene.fit = (struct stored_fit){0};
    plain.video.novelty.stamp = 0;
    return plain;
}

char *recipe_command(const struct job *job, bool *is_whole)
{
    const struct job plain = without_choices(job);
    struct listing listing = {.write_option = write_flag, .job = &plain};
    char *command = list_options(&listing, "mandelbrot", "");
    *is_whole = !listing.lacks_flag;
    return command;
}

static void write_loss(struct listing *listing, const struct option_row *row, const char *value)
{
    /* Every format holds the parts of a location. */
    const bool is_held =
        row->supplies || export_holds_option(listing->format, listing->job, row->id);
    if (!is_held && !row_goes_without_saying(row, value))
        fprintf(listing->stream, ", --%s", row->name);
}

bool check_export(const struct settings *settings, struct error *error)
{
    const char *lack = settings->moves.enters_julia_set
                           ? "a Julia set"
                           : export_lack(settings->export_format, &settings->job.scene);
    return lack ? refuse_export(settings->save_path, lack, error) : true;
}

void warn_of_export_losses(struct settings *settings)
{
    const struct export_format *format = settings->export_format;
    const struct job *job = &settings->job;
    if (!format || export_lack(format, &job->scene))
        return;
    const bool rounds = export_rounds_constants(format, &job->scene.formula);
    const bool loses_fit = format->holds_colors && job->scene.look.period == 0;
    const struct job plain = without_choices(job);
    char *losses =
        list_options(&(struct listing){.write_option = write_loss, .job = &plain, .format = format},
                     rounds ? ", the last digits of the formula's constants" : "",
                     loses_fit ? ", colours fitted to the view (give --color-period)" : "");
    if (losses[0])
        add_warning(settings, "%.250s: not carried over: %s", settings->save_path,
                    losses + strlen(", "));
    free(losses);
}
