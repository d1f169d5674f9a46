/* The look of a discovery. The odds are a matter of taste. */
#include "numeric/scramble.h"
#include "options/row.h"
#include "options/settings.h"

/* An option gets one of its values, each as often as it is listed. */
struct look_choice {
    enum option_id option;
    enum option_id spoils; /* it is left alone if the user has chosen this */
    const char *const *values;
    bool (*suits)(const struct scene *scene, const struct scenery *scenery); /* or NULL for all */
};

/* Elsewhere a texture has mostly faded, and would only cost time. */
static bool has_open_ground(const struct scene *scene, const struct scenery *scenery)
{
    (void)scene;
    return scenery->open > 0.3;
}

/* With creases the inside is partly chaotic, and would glow only in patches. */
static bool shows_bulbs(const struct scene *scene, const struct scenery *scenery)
{
    return scenery->inside > 0.02 && !formula_has_creases(&scene->formula);
}

/* A positive drift would turn gold to olive. */
static const struct look_choice CHOICES[] = {
    {.option = OPTION_PALETTE,
     .spoils = OPTION_PALETTE,
     .values =
         NAMES("dusk", "aurora", "patina", "lapis", "reef", "kingfisher", "amethyst", "garnet",
               "jade", "iris", "gilt", "neon", "canyon", "peacock", "sunset", "blossom", "tropic")},
    {.option = OPTION_REVERSE, .spoils = OPTION_PALETTE, .values = NAMES("no", "no", "no", "yes")},
    {.option = OPTION_COLOR_DRIFT,
     .spoils = OPTION_PALETTE,
     .values = NAMES("0", "0", "0", "-0.08")},
    {.option = OPTION_SHADE,
     .spoils = OPTION_SHADE,
     .values = NAMES("relief", "relief", "relief", "relief", "none")},
    {.option = OPTION_TEXTURE,
     .spoils = OPTION_TEXTURE,
     .values = NAMES("stripes", "stripes", "stripes", "stripes", "rays", "rays", "triangle", "trap",
                     "none"),
     .suits = has_open_ground},
    {.option = OPTION_INTERIOR,
     .spoils = OPTION_INSIDE,
     .values = NAMES("glow"),
     .suits = shows_bulbs},
};

static const char *draw_value(const struct look_choice *choice, uint64_t random)
{
    size_t count = 1;
    while (choice->values[count])
        count++;
    return choice->values[random % count];
}

void suggest_look(struct settings *settings, uint64_t seed, const struct scenery *scenery)
{
    for (size_t i = 0; i < COUNT_OF(CHOICES); i++) {
        const struct look_choice *choice = &CHOICES[i];
        const bool suits = choice->suits ? choice->suits(&settings->job.scene, scenery) : true;
        if (suits && !is_users_choice(settings, choice->spoils))
            settings_suggest(settings, choice->option,
                             draw_value(choice, scramble(scramble(~seed) + i)));
    }
}
