/* What the files of cli/ share. */
#ifndef CLI_ACTIONS_H
#define CLI_ACTIONS_H

#include "cli.h"

/* --explore: leaves the last view in the settings, and prints its command. */
bool explore_in_terminal(struct settings *settings, struct error *error);

/* Uses the settings' thread count, device and form of report, and nothing else. */
bool run_benchmark(const struct settings *settings, struct error *error);

/* ---- help.c and completions.c: made from the tables, and printed to standard output. */

void print_usage(void);
void print_help(void);
void print_man_page(void);
void print_version(void);

/* One of the LIST_ constants in options.h. */
bool print_list(size_t topic, struct error *error);

void print_bash_completions(void);
void print_zsh_completions(void);
void print_fish_completions(void);

/* ---- stats.c: what the program says about a finished render. */

void print_stats(FILE *stream, enum report form, const struct job *job,
                 const struct job_stats *stats);

void print_warnings(const struct job *job, const struct job_stats *stats);

enum { FOUND_DIGITS = 6 }; /* of a size or a zoom that was found, as many as %g prints */

/* The "found" member of a JSON object and then `after`, if anything was found. */
void print_found_json(FILE *stream, const struct job *job, const char *after);

/* ---- message.c: words on standard error. */

void print_warning(const char *format, ...) PRINTF_LIKE(1, 2);

/* If the search for an automatic limit could not decide a visible part of the view. */
void warn_of_undecided(const struct limit_search *search);

/* If the job is a video that zooms too fast. */
void warn_of_strobing(const struct job *job);

/* Such as "35 ms", "4.2 s" or "3 min 07 s". */
enum { DURATION_SIZE = 40 };
const char *format_duration(double seconds, char text[DURATION_SIZE]);

#endif
