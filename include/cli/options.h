/* The option table. It feeds getopt_long, --help, the man page and the completions, and its setters
 * are the one way in for defaults, named views and flags. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/settings.h"
#include "cli/value.h"

enum option_flags {
    OPTION_OPTIONAL = 1, /* the value may be left out, and is given as --name=VALUE */
    OPTION_PATH = 2,     /* the value may be a file */
    OPTION_FIRST = 4,    /* applied before the others, wherever it stands */
    OPTION_OPEN = 8      /* `choices` are only suggestions */
};

struct option_row {
    const char *heading; /* on the first row of each group */
    const char *name, *alias;
    char letter;
    const char *argument; /* NULL for a switch */
    const char *initial;  /* the default value, if it has a fixed one */
    const char *help;
    unsigned flags;
    name_list *choices;
    bool (*set)(struct settings *settings, const struct value *value);
};

/* NULL past the last. */
const struct option_row *option_at(size_t index);
const struct option_row *option_named(const char *name);

/* `text` is NULL where there is no value. */
bool option_apply(const struct option_row *option, const char *text, struct settings *settings,
                  struct error *error);

#endif
