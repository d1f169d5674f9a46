/* The command line, through getopt_long. */
#include <getopt.h>
#include <string.h>

#include "cli/options.h"

enum { MOST_OPTIONS = 64, FIRST_LONG_CODE = 256 };

struct getopt_tables {
    struct option longs[2 * MOST_OPTIONS + 1];
    char shorts[2 * MOST_OPTIONS + 3];
};

static void build_tables(struct getopt_tables *tables)
{
    /* "-" leaves the arguments in their order, and ":" tells a missing value from a wrong name. */
    *tables = (struct getopt_tables){.shorts = "-:"};
    struct option *next_long = tables->longs;
    char *next_short = tables->shorts + 2;
    for (size_t i = 0; i < MOST_OPTIONS && option_at(i); i++) {
        const struct option_row *row = option_at(i);
        int kind = row->flags & OPTION_OPTIONAL ? optional_argument : required_argument;
        kind = row->argument ? kind : no_argument;
        *next_long++ = (struct option){row->name, kind, NULL, FIRST_LONG_CODE + (int)i};
        if (row->alias)
            *next_long++ = (struct option){row->alias, kind, NULL, FIRST_LONG_CODE + (int)i};
        if (row->letter)
            *next_short++ = row->letter;
        if (row->letter && row->argument)
            *next_short++ = ':';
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

/* getopt_long takes any unique prefix, but one that works today would break with the next option.
 */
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

/* Applies the options that have OPTION_FIRST, or those that do not. */
static bool apply_arguments(struct settings *settings, int argc, char **argv, unsigned first,
                            struct error *error)
{
    struct getopt_tables tables;
    build_tables(&tables);
    optind = 0; /* start over */
    while (true) {
        const char *word = argv[optind ? optind : 1];
        int code = getopt_long(argc, argv, tables.shorts, tables.longs, NULL);
        if (code == -1 && optind >= argc)
            return true;
        if (code == -1 || code == 1)
            return REFUSE(error, "unexpected argument '%.60s'; write -o FILE, or --stats=json",
                          code == 1 ? optarg : argv[optind]);
        const struct option_row *row = row_of_code(code);
        if (!row || (code >= FIRST_LONG_CODE && !is_spelt_out(word)))
            return refuse_option(code, word, error);
        const char *text = row->argument ? optarg : NULL;
        if ((row->flags & OPTION_FIRST) == first && !option_apply(row, text, settings, error))
            return false;
    }
}

bool settings_from_arguments(struct settings *settings, int argc, char **argv, struct error *error)
{
    settings_init(settings);
    if (!apply_arguments(settings, argc, argv, OPTION_FIRST, error))
        return false;
    settings->given.fractal = settings->given.julia =
        false; /* flags may replace a view's fractal */
    return apply_arguments(settings, argc, argv, 0, error) &&
           (settings->action > ACTION_DRY_RUN || settings_finish(settings, error));
}
