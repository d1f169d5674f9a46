/* What the files of options/ share about the settings. */
#ifndef OPTIONS_SETTINGS_H
#define OPTIONS_SETTINGS_H

#include <sys/stat.h>

#include "options.h"

/* ---- settings.c: where each option came from, the files that were read, and the warnings. */

/* Did the option get anything but its default? */
static inline bool settings_given(const struct settings *settings, enum option_id id)
{
    return settings->provenance[id].origin != ORIGIN_DEFAULT;
}

static inline bool set_by_flag(const struct settings *settings, enum option_id id)
{
    return settings->provenance[id].origin == ORIGIN_FLAG;
}

static inline bool is_users_choice(const struct settings *settings, enum option_id id)
{
    return settings_given(settings, id) && settings->provenance[id].origin != ORIGIN_PROGRAM;
}

void add_warning(struct settings *settings, const char *format, ...) PRINTF_LIKE(2, 3);
void add_input(struct settings *settings, enum input_kind kind, const struct stat *status);

/* What the file at `path` was read as. */
enum input_kind input_at(const struct settings *settings, const char *path);

/* ---- table.c */

/* For text from outside the program. NULL if there is no such option. */
const struct option_row *option_named(const char *name);

/* As settings_impose(), if the option still has its default. */
void settings_suggest(struct settings *settings, enum option_id id, const char *text);

/* ---- files.c */

bool apply_location_file(struct settings *settings, const char *name, struct error *error);

/* The value of --palette: a built-in name, a list of colours or a file. */
bool apply_palette(struct settings *settings, const char *value, struct error *error);

/* Deals with what a file said that the flags have since put out of date. */
bool reconcile_with_file(struct settings *settings, struct error *error);

/* Once the settings are complete: refuses the FILE for each part of its location that it could not
 * give and no flag has supplied. Stored samples are coloured without them, and the recipe then says
 * which parts it lacks. */
bool check_unread_parts(struct settings *settings, struct error *error);

/* The FILE of --color-fit, or NULL. */
const char *color_fit_file(const struct settings *settings);

/* ---- seeded_look.c */

/* Gives a discovery its look, as far as the user has left that open. */
void suggest_look(struct settings *settings, uint64_t seed, const struct scenery *scenery);

/* ---- old_recipes.c */

/* Turns what a FILE has just set into today's values, if an earlier version wrote it. */
void upgrade_recipe(struct settings *settings);

/* ---- color_source.c */

/* Does the file hold the job's recipe, in the words of whichever version? */
bool file_has_recipe(const struct job *job, const char *path);

/* ---- destination.c */

/* Settles the output's path and format, as if they had been given, and checks that they fit. */
bool choose_destination(struct settings *settings, struct error *error);

/* ---- video.c */

/* The video's part of what follows, given the view that shows the whole set. */
bool settings_finish_video(struct settings *settings, const struct home *whole,
                           struct error *error);

/* ---- loop.c */

bool check_loop(const struct settings *settings, struct error *error);
void warn_of_open_loop(struct settings *settings);

/* Is it a video with --loop and --find spiral? */
bool loops_round_spiral(const struct settings *settings);

/* Once that spiral is found, sets the zooms, the spin and the colours with which the loop joins. */
bool choose_spiral_loop(struct settings *settings, const struct control *control,
                        struct error *error);

/* ---- finish.c */

/* Settles what depends on several options, and refuses what does not go together. */
bool settings_finish(struct settings *settings, struct error *error);

/* The part of that which needs no file system, once the output's path and format are set. */
bool settings_finish_picture(struct settings *settings, struct error *error);

/* Has the job read its samples from the FILE, if that holds them and no flag asks for others. */
void choose_samples(struct settings *settings);

/* ---- recipe.c */

/* Refuses a fractal that the format of --save lacks. */
bool check_export(const struct settings *settings, struct error *error);

/* Names the options that it lacks. Discovering and exploring change those, so this follows them. */
void warn_of_export_losses(struct settings *settings);

#endif
