#include "options/row.h"

// clang-format off
const struct option_row information_rows[] = {
    {.heading = "Information",
     .id = OPTION_LIST, .name = "list", .argument = "WHAT", .action = ACTION_LIST, CHOICE(topic),
     .choices = NAMES("kernels", "palettes", "views", "fractals", "devices"),
     .help = "show what can be used here"},
    {.id = OPTION_GENERATE, .name = "generate", .argument = "WHAT", .action = ACTION_GENERATE,
     CHOICE(topic), .choices = NAMES("man", "bash", "zsh", "fish"),
     .help = "print the man page or a shell's completions"},
    {.id = OPTION_QUIET, .name = "quiet", .letter = 'q', CONSTANT(is_quiet, true),
     .help = "no progress, summary or warnings"},
    {.id = OPTION_USAGE, .name = "usage", .letter = 'h', .action = ACTION_USAGE,
     .help = "show one screen of the most used options"},
    {.id = OPTION_HELP, .name = "help", .action = ACTION_HELP, .help = "show this help"},
    {.id = OPTION_VERSION, .name = "version", .letter = 'V', .action = ACTION_VERSION,
     .help = "show the version and the optional libraries in use"},
    {0}};
// clang-format on
