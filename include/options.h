/* What the user has asked for: from arguments and files to a job, and from a job to its recipe.
 * Nothing here prints. */
#ifndef OPTIONS_H
#define OPTIONS_H

#include "exchange.h"

#define MANDELBROT_VERSION "0.4.0"

/* Refuses, in the words of the flags, a picture that the job's format cannot hold, and a frame or
 * keyframe that its kernel, its fractal or this build cannot reach. */
bool job_check(const struct job *job, struct error *error);

/* ---- The recipe: every option that affects the job's pixels, as text. */

/* To be freed. */
char *recipe_text(const struct job *job);

/* The same as a command for a POSIX shell, without the options that have their defaults. It is
 * not whole if a file has set something for which there is no flag. */
char *recipe_command(const struct job *job, bool *is_whole);

/* Writes a .kfr or .f3.toml instead if the name ends so, and for those the job's iteration limit
 * must no longer be automatic. */
bool recipe_save(const struct job *job, const char *path, struct error *error);

/* For a job that writes files. */
extern const struct job_describer JOB_DESCRIBER;

/* ---- The settings: a job, and what to do with it. */

enum action {
    ACTION_RENDER,
    ACTION_DRY_RUN, /* the last that concerns a picture */
    ACTION_USAGE,
    ACTION_HELP,
    ACTION_VERSION,
    ACTION_LIST,
    ACTION_GENERATE,
    ACTION_BENCHMARK
};

/* The topics of --list and of --generate. */
enum { LIST_KERNELS, LIST_PALETTES, LIST_VIEWS, LIST_FRACTALS, LIST_DEVICES };
enum { GENERATE_MAN, GENERATE_BASH, GENERATE_ZSH, GENERATE_FISH };

enum report { REPORT_NONE, REPORT_TEXT, REPORT_JSON };

enum graphics { GRAPHICS_AUTO, GRAPHICS_BLOCKS, GRAPHICS_KITTY, GRAPHICS_ITERM2, GRAPHICS_SIXEL };

/* Who applied an option. The program itself applies what follows from other options. */
enum origin { ORIGIN_DEFAULT, ORIGIN_FILE, ORIGIN_VIEW, ORIGIN_FLAG, ORIGIN_PROGRAM };

struct settings {
    enum action action;
    size_t topic; /* of --list or --generate */
    struct job job;
    enum report report; /* of --stats or --benchmark */
    bool is_quiet;
    bool shows; /* in the terminal */
    bool explores;
    enum graphics graphics;
    bool writes_file;
    const char *save_path;
    const struct export_format *export_format; /* if that path asks for another program's */

    /* The rest is private to options/. */
    enum origin origin;           /* of the options now being applied */
    enum option_id length_option; /* the last that gave a video's length */
    double seconds, zoom_rate;
    double inches[2]; /* a printed width and height, or 0 where pixels were given */
    bool has_frame_range;
    struct moves {
        double x, y;
        struct floatexp zoom_factor;
        enum find_target target;
        int64_t seed;
        bool enters_julia_set; /* by --julia here */
        bool are_applied;
    } moves;
    const char *location_name;   /* the FILE, or NULL */
    int recipe_version;          /* if it is one, or holds one; or else 0 */
    const char *color_fit;       /* "auto", a FILE, or NULL */
    struct settings *old_recipe; /* as the FILE alone left them, if it is too old to hold a fit */
    struct provenance {
        enum origin origin;
        bool was_preset; /* at any time, by the FILE or a view */
        char *text;      /* as it was last given; NULL if it never was */
    } provenance[OPTION_COUNT];
    const struct option_row *resampler; /* the first view or flag that needs samples of its own */
    char *unread[PART_COUNT];           /* the FILE's values of OPTION_UNREAD */
    struct input *inputs;               /* every regular file that was read */
    size_t unread_count, input_count;
    struct warning *warnings;
    size_t warning_count;
};

/* Each of these makes settings, which are to be freed even if it fails. */

/* The defaults, with the output's path and format still open. */
void settings_init(struct settings *settings);

/* For the program's own values, which are known to be valid. */
void settings_impose(struct settings *settings, enum option_id id, const char *text);

/* The defaults, then any FILE, then any --view, then the other flags; checked and complete. */
bool settings_from_arguments(struct settings *settings, int argc, char **argv, struct error *error);

/* Then any --discover, --goto, --zoom-by, --find and --julia here, which may take long. */
bool settings_apply_moves(struct settings *settings, const struct control *control,
                          struct error *error);

/* Then the fitted colours of any --color-fit FILE, or those that an old recipe had. */
bool settings_take_colors(struct settings *settings, const struct control *control,
                          struct error *error);

void settings_free(struct settings *settings);

/* The one way in for defaults, files, views and flags. `text` is NULL where there is no value. */
bool settings_set(struct settings *settings, enum option_id id, const char *text,
                  struct error *error);

/* Was the iteration limit given as a flag? Only such a limit stays when a place is found. */
bool settings_fix_limit(const struct settings *settings);

/* Brings up to date what depends on the scene's centre, after that has moved. */
bool settings_follow_centre(struct settings *settings, struct error *error);

/* What the user should be told, one line each; NULL past the last. */
const char *settings_warning(const struct settings *settings, size_t index);

/* ---- The option table, for --help, the man page and the completions. To add an option, see
 * src/options/row.h. */

/* The names in some list; NULL past the last. */
typedef const char *name_list(size_t index);

name_list fractal_names, schedule_names;

enum option_type {
    TYPE_CUSTOM, /* has no field; its `set` or its `action` does everything */
    TYPE_CONSTANT,
    TYPE_SWITCH,
    TYPE_CHOICE,
    TYPE_INTEGER,
    TYPE_REAL,
    TYPE_TEXT,
    TYPE_PATH
};

/* Wherever they stand, flags are applied in this order, after the FILE. */
enum option_turn { TURN_VIEW = -2, TURN_PALETTE, TURN_REST };

/* What giving an option puts out of date. Each includes those before it. */
enum option_change {
    CHANGES_NO_SAMPLE,
    CHANGES_SAMPLES, /* those that the FILE holds cannot be recoloured */
    CHANGES_COUNTS,  /* a limit that was automatic in the FILE is found again */
    CHANGES_PLACE    /* so is one that was preset */
};

/* When an option is written to the recipe. A file may set only those that can be. */
enum recipe_rule {
    RECIPE_NEVER,
    RECIPE_ALWAYS,
    RECIPE_UNLESS_DEFAULT /* `initial` must be spelt as the recipe would write it */
};

struct value;

struct option_row {
    enum option_id id;

    /* What the user sees. */
    const char *heading; /* on the first row of each group */
    const char *name, *alias;
    const char *argument; /* NULL if it takes no value */
    const char *initial;  /* the default value, if it has a fixed one */
    const char *help;
    char letter;
    bool is_optional; /* the value may be left out, and is given as --name=VALUE */
    bool is_open;     /* the choices are only suggestions */
    bool takes_file;
    bool shows_range; /* in the help */
    bool is_hidden;   /* only files set it: it is no flag, and is not in the help */

    /* What it accepts, and where in struct settings that goes. */
    enum option_type type;
    size_t offset, size;
    int64_t constant;
    double least, most;
    const char *unit;           /* for messages, such as "degrees" */
    const char *zero_word;      /* accepted beside the range, and stored as 0 */
    const char *const *choices; /* up to a NULL; or, where they are not constant, `list` */
    name_list *list;
    enum action action; /* what it asks for instead of a picture */
    enum option_turn turn;
    bool (*set)(struct settings *settings, const struct value *value); /* after any field is set */
    bool is_reset_by_view; /* --view puts it back to its default */
    bool is_for_video;     /* refused for a still, and left out of its recipe */
    bool has_default_per_fractal;
    enum option_change changes;
    unsigned supplies;    /* the parts of a location for which it can stand in */
    unsigned needs_shade; /* without which it has no effect */

    /* Its line in the recipe. */
    enum recipe_rule recipe;
    int since; /* the recipe's version that brought it or changed its default; 0 is 1 */
    void (*write)(const struct job *job, FILE *stream); /* the value, if it has no field */
};

/* NULL past the last. */
const struct option_row *option_at(size_t id);
const struct option_row *option_shown_at(size_t index); /* those that are not hidden */
const char *option_choice(const struct option_row *row, size_t index);

/* These return `text`: the choices with `separator` between them, or "from 2 to 64". */
enum { OPTION_TEXT_SIZE = 400 }; /* five lines of 80; a longer list would be cut */
const char *option_choices(const struct option_row *row, const char *separator,
                           char text[OPTION_TEXT_SIZE]);
const char *option_range(const struct option_row *row, char text[OPTION_TEXT_SIZE]);

/* What to put between its choices for a reader: a comma, unless one of them has that. */
const char *row_separator(const struct option_row *row);

/* Built-in views, each a list of options. */
struct named_view {
    const char *name, *summary;
    double subject_width; /* in heights of the view */
    struct {
        enum option_id id;
        const char *value;
    } options[10]; /* up to the first without a value */
};

/* NULL past the last. */
const struct named_view *named_view_at(size_t index);

#endif
