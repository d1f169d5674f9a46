#include "explorer/tuning.h"

#include <ctype.h>
#include <stdlib.h>

/* One press of a key. */
struct change {
    const struct trail *trail;
    struct scene scene; /* a variant of the last stop's */
    const struct option_row *row;
    double step; /* negative for a capital */
};

static void *field_of(struct change *change)
{
    const size_t offset = change->row->offset - offsetof(struct settings, job.scene);
    assert(offset < sizeof change->scene);
    return (char *)&change->scene + offset;
}

static size_t index_beside(size_t index, size_t count, double step)
{
    return (step < 0 ? index + count - 1 : index + 1) % count;
}

/* The built-in palettes form a ring. If the first view has one of its own, that follows the last.
 */
static void step_palette(struct change *change)
{
    const struct palette *own = &change->trail->stops[0].scene.look.palette;
    const char *name = change->scene.look.palette.name;
    size_t built_in = 1, index = 0;
    while (palette_at(built_in))
        built_in++;
    while (index < built_in && (!name || strcmp(palette_at(index)->name, name) != 0))
        index++;
    const size_t next = index_beside(index, own->name ? built_in : built_in + 1, change->step);
    change->scene.look.palette = next < built_in ? *palette_at(next) : *own;
}

static void step_choice(struct change *change)
{
    unsigned *choice = field_of(change);
    assert(change->row->size == sizeof *choice);
    size_t count = 1;
    while (option_choice(change->row, count))
        count++;
    *choice = (unsigned)index_beside(*choice, count, change->step);
}

/* From 0 to under `whole`, and without the sum's rounding error. */
static double sum_round_circle(double value, double step, double whole)
{
    const double sum = round((value + step) * 1e6) / 1e6;
    return round((sum - whole * floor(sum / whole)) * 1e6) / 1e6;
}

static void step_cycles(struct change *change)
{
    double *cycles = field_of(change);
    *cycles = sum_round_circle(*cycles, change->step, 1);
}

static void step_degrees(struct change *change)
{
    double *degrees = field_of(change);
    *degrees = sum_round_circle(*degrees, change->step, 360);
}

static void step_rotation(struct change *change)
{
    struct view *view = &change->scene.view;
    move_turn(view, sum_round_circle(view->rotation, change->step, 360));
}

/* The step is in powers of ten. Values have two digits, and lie on one scale, so that a step back
 * undoes a step on. A stated period takes the density's place. */
static void step_density(struct change *change)
{
    const struct look *look = &change->scene.look;
    const bool ignores_period =
        look->coloring == COLORING_HISTOGRAM || look->coloring == COLORING_DISTANCE;
    if (look->period > 0 && !ignores_period) {
        change->row = option_at(OPTION_COLOR_PERIOD);
        change->step = -change->step;
    }
    double *value = field_of(change);
    char text[32];
    snprintf(text, sizeof text, "%.2g",
             exp10((round(log10(*value) / change->step) + 1) * change->step));
    *value = fmin(fmax(strtod(text, NULL), change->row->least), change->row->most);
}

static const struct tuning {
    char key;
    enum option_id option;
    void (*take_step)(struct change *change);
    double step;
} TUNINGS[] = {
    {'p', OPTION_PALETTE, step_palette, 1},         {'o', OPTION_COLOR_OFFSET, step_cycles, 0.05},
    {'d', OPTION_COLOR_DENSITY, step_density, 0.1}, {'t', OPTION_TEXTURE, step_choice, 1},
    {'i', OPTION_INTERIOR, step_choice, 1},         {'h', OPTION_SHADE, step_choice, 1},
    {'l', OPTION_LIGHT_ANGLE, step_degrees, 30},    {'r', OPTION_ROTATE, step_rotation, 15},
};

/* As the flag that gives it. The status line has the palette already. */
static void tell_value(struct change *change, struct error *notice)
{
    const struct option_row *row = change->row;
    if (row->type == TYPE_CHOICE)
        error_set(notice, ERROR_RUNTIME, "--%s %s", row->name,
                  option_choice(row, *(const unsigned *)field_of(change)));
    if (row->type == TYPE_REAL)
        error_set(notice, ERROR_RUNTIME, "--%s %.10g", row->name,
                  *(const double *)field_of(change));
}

static bool apply(struct trail *trail, const struct tuning *tuning, bool goes_back,
                  struct error *notice)
{
    struct change change = {.trail = trail,
                            .scene = trail_end(trail)->scene,
                            .row = option_at(tuning->option),
                            .step = goes_back ? -tuning->step : tuning->step};
    tuning->take_step(&change);
    change.scene.look.shade |= change.row->needs_shade; /* or the key would seem to do nothing */
    tell_value(&change, notice);
    if (change.row->changes >= CHANGES_COUNTS)
        return trail_jump(trail, &change.scene, trail_end(trail)->period, notice);
    trail_change_look(trail, &change.scene.look);
    return true;
}

bool trail_tune(struct trail *trail, long character, struct error *notice)
{
    for (size_t i = 0; i < COUNT_OF(TUNINGS); i++) {
        if (tolower((int)character) == TUNINGS[i].key)
            return apply(trail, &TUNINGS[i], character != TUNINGS[i].key, notice);
    }
    return false;
}
