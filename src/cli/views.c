#include "cli/views.h"

#include "cli/options.h"

#define SEAHORSE "-0.743643887037158704752191506114774,0.131825904205311970493132056385139"

static const struct named_view VIEWS[] = {
    {"whole", "the whole set; the default", {{"center", "-0.75,0"}, {"zoom", "1.6"}}},
    {"classroom",
     "mostly interior, for profiling",
     {{"center", "-0.15625,0"},
      {"zoom", "3.5556"},
      {"iterations", "1024"},
      {"bailout", "2"},
      {"palette", "green"},
      {"coloring", "histogram"}}},
    {"valley",
     "seahorse valley, between the cardioid and the largest bulb",
     {{"center", "-0.748,0.125"}, {"zoom", "90"}, {"iterations", "2000"}, {"palette", "patina"}}},
    {"seahorse",
     "a seahorse's tail, at 4e4",
     {{"center", SEAHORSE}, {"zoom", "4e4"}, {"iterations", "5000"}}},
    {"spiral",
     "a double spiral, at 1e9",
     {{"center", SEAHORSE}, {"zoom", "1e9"}, {"iterations", "20000"}}},
    {"elephant",
     "a trunk in elephant valley",
     {{"center", "0.2821,0.0101"}, {"zoom", "1500"}, {"palette", "ember"}}},
    {"minibrot",
     "the largest small copy of the set",
     {{"center", "-1.7548776662466927,0.001"},
      {"zoom", "100"},
      {"iterations", "50000"},
      {"palette", "aurora"}}},
    {"bulb",
     "the period-3 bulb",
     {{"center", "-0.122,0.76"}, {"zoom", "12.5"}, {"iterations", "20000"}, {"palette", "orchid"}}},
};

const struct named_view *named_view_at(size_t index)
{
    return index < COUNT_OF(VIEWS) ? &VIEWS[index] : NULL;
}

bool named_view_apply(const struct named_view *view, struct settings *settings, struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(view->options) && view->options[i].option; i++) {
        if (!option_apply(option_named(view->options[i].option), view->options[i].value, settings,
                          error))
            return false;
    }
    return true;
}
