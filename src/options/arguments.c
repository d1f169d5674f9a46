/* The command line, through getopt_long. */
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "options/settings.h"

/* What getopt_long returns for a word that is no option, and for the long name of row 0. */
enum { NOT_AN_OPTION = 1, FIRST_LONG_CODE = 256 };

const struct job_describer JOB_DESCRIBER = {.version = MANDELBROT_VERSION,
                                            .recipe = recipe_text,
                                            .file_has_recipe = file_has_recipe,
                                            .has_foreign_location = export_holds_picture,
                                            .foreign_location = export_text};

struct flag {
    const struct option_row *row;
    const char *value; /* or NULL */
};

struct command_line {
    int count;
    char **words;
    struct option longs[2 * OPTION_COUNT + 1]; /* each name and alias, and the end */
    char shorts[2 * UCHAR_MAX];                /* each letter, and its colon */
    const char *file;
    struct flag *flags;
    size_t flag_count;
};

static void build_tables(struct command_line *line)
{
    size_t longs = 0;
    /* "-" leaves the arguments in their order, and ":" tells a missing value from a wrong name. */
    char *shorts = stpcpy(line->shorts, "-:");
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        const struct option_row *row = option_at(i);
        if (row->is_hidden)
            continue;
        const int kind = row->is_optional ? optional_argument : required_argument;
        struct option option = {.name = row->name,
                                .has_arg = row->argument ? kind : no_argument,
                                .val = FIRST_LONG_CODE + (int)i};
        line->longs[longs++] = option;
        option.name = row->alias;
        if (row->alias)
            line->longs[longs++] = option;
        if (row->letter)
            *shorts++ = row->letter;
        if (row->letter && row->argument)
            *shorts++ = ':';
    }
}

static const struct option_row *row_of_code(int code)
{
    if (code >= FIRST_LONG_CODE)
        return option_at((size_t)(code - FIRST_LONG_CODE));
    for (size_t i = 0; code && option_at(i); i++) {
        if (option_at(i)->letter == code)
            return option_at(i);
    }
    return NULL;
}

/* getopt_long takes any unique prefix, but the next option to be added could break one. */
static bool is_spelt_out(const char *word)
{
    char name[32];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word + 2, "="), word + 2);
    return option_named(name) != NULL;
}

static bool refuse_option(int code, const char *word, struct error *error)
{
    const struct option_row *row = row_of_code(code == ':' || code == '?' ? optopt : code);
    if (code == ':')
        return REFUSE(error, "--%s needs a value: --%s %s", row->name, row->name, row->argument);
    if (code == '?' && row)
        return REFUSE(error, "'%.60s': --%s takes no value", word, row->name);
    if (row)
        return REFUSE(error, "unknown option '%.60s'; did you mean --%s?", word, row->name);
    return REFUSE(error, "unknown option '%.60s'; see --help", word);
}

/* Is this word no file, but the rest of the last option's value, which the shell split at a blank?
 */
static bool continues_value(const struct flag *last, const char *word)
{
    const struct option_row *row = last->row;
    if (!row->argument || strcmp(word, "-") == 0 || access(word, F_OK) == 0)
        return false;
    for (size_t i = 0; !last->value && option_choice(row, i); i++) {
        if (strcasecmp(word, option_choice(row, i)) == 0)
            return true;
    }
    if (!last->value || !*last->value)
        return false;
    const bool is_numeric = !word[strspn(word, u8"0123456789+-.,eEijx^*()\u2212\u00d7")];
    return is_numeric || last->value[strlen(last->value) - 1] == ',';
}

static bool refuse_split_value(const struct flag *last, const char *word, struct error *error)
{
    const char *name = last->row->name;
    if (!last->value)
        return REFUSE(error, "--%s takes its value after '=', as --%s=%s", name, name, word);
    return REFUSE(error,
                  "--%s '%.60s' is followed by '%.60s'; put a value that has blanks in quotes",
                  name, last->value, word);
}

static bool note_file(struct command_line *line, const char *word, struct error *error)
{
    if (line->file)
        return REFUSE(error, "two input files, '%.60s' and '%.60s'; an output file goes after -o",
                      line->file, word);
    line->file = word;
    return true;
}

/* Sorts the words into flags and the FILE. */
static bool parse(struct command_line *line, struct error *error)
{
    /* A word holds at most one flag for each of its characters, as in -qV. */
    size_t most_flags = 1;
    for (int i = 1; i < line->count; i++)
        most_flags += strlen(line->words[i]);
    line->flags = allocate_zeroed(most_flags * sizeof *line->flags);
    build_tables(line);
    optind = 0; /* start over */
    bool ok = true;
    while (ok) {
        const int next = optind ? optind : 1;
        const char *word = next < line->count ? line->words[next] : "";
        const int code = getopt_long(line->count, line->words, line->shorts, line->longs, NULL);
        const struct option_row *row = row_of_code(code);
        const struct flag last =
            line->flag_count ? line->flags[line->flag_count - 1] : (struct flag){0};
        if (code == -1)
            break;
        if (!row && code != ':' && last.row && continues_value(&last, word))
            ok = refuse_split_value(&last, word, error);
        else if (code == NOT_AN_OPTION)
            ok = note_file(line, optarg, error);
        else if (!row || (code >= FIRST_LONG_CODE && !is_spelt_out(word)))
            ok = refuse_option(code, word, error);
        else
            line->flags[line->flag_count++] = (struct flag){row, row->argument ? optarg : NULL};
    }
    for (; ok && optind < line->count; optind++) /* after "--" */
        ok = note_file(line, line->words[optind], error);
    return ok;
}

static bool apply_flag(struct settings *settings, const struct flag *flag, struct error *error)
{
    const enum option_id id = flag->row->id;
    settings->origin = id == OPTION_VIEW ? ORIGIN_VIEW : ORIGIN_FLAG;
    if (id == OPTION_PALETTE)
        return apply_palette(settings, flag->value, error);
    return settings_set(settings, id, flag->value, error);
}

static bool apply_command_line(struct settings *settings, const struct command_line *line,
                               struct error *error)
{
    const struct flag *end = line->flags + line->flag_count;
    for (const struct flag *flag = line->flags; flag < end; flag++) {
        /* These answer whatever is wrong with the other values. */
        if (flag->row->action == ACTION_HELP || flag->row->action == ACTION_USAGE)
            return apply_flag(settings, flag, error);
    }
    if (line->file && !apply_location_file(settings, line->file, error))
        return false;
    for (enum option_turn turn = TURN_VIEW; turn <= TURN_REST; turn++) {
        for (const struct flag *flag = line->flags; flag < end; flag++) {
            if (flag->row->turn == turn && !apply_flag(settings, flag, error))
                return false;
        }
    }
    settings->origin = ORIGIN_PROGRAM;
    if (!reconcile_with_file(settings, error))
        return false;
    return settings->action > ACTION_DRY_RUN ? true : settings_finish(settings, error);
}

bool settings_from_arguments(struct settings *settings, int argc, char **argv, struct error *error)
{
    struct command_line line = {.count = argc, .words = argv};
    settings_init(settings);
    settings->job.describer = &JOB_DESCRIBER;
    bool ok = parse(&line, error);
    if (ok)
        ok = apply_command_line(settings, &line, error);
    free(line.flags);
    return ok;
}
