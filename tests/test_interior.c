/* The cycles that attract the inside, against plain MPFR iteration, and the colours made of them.
 */
#include "support/exact.h"

static int64_t *render_periods(struct job job)
{
    return (int64_t *)render_numbers(job, CONTENT_PERIOD);
}

#ifndef WITHOUT_MPFR
#include "support/minibrot_places.h"

/* Judges so many pixels that are inside, and those outside that it meets on the way. */
static void check_periods(struct job job, int pixels)
{
    int64_t *periods = render_periods(job), *counts = render_counts(job);
    for (size_t i = 0; i < pixels_in(&job); i++)
        assert_true(counts[i] < 0 || periods[i] == 0);
    for (int tried = 0; pixels > 0; tried++) {
        assert_true(tried < 100000);
        const size_t pixel = random_below(pixels_in(&job));
        if (counts[pixel] >= 0)
            continue;
        const struct exact_cycle cycle = exact_cycle(&job.scene, pixel);
        tried += 1000;
        if (cycle.period == UNSETTLED)
            continue;
        assert_int_equal(periods[pixel], cycle.period);
        pixels--;
    }
    free(periods);
    free(counts);
}

static void shallow_periods_are_those_of_exact_orbits(void **state)
{
    check_periods(job_from("-s 40x30 -i 600"), 20);
    check_periods(job_from("-s 40x30 -i 900 --view bulb"), 10);
    check_periods(job_from("-s 40x30 -i 600 --power 5"), 6);
    check_periods(job_from("-s 40x30 -i 600 --fractal tricorn"), 6);
    check_periods(job_from("-s 40x30 -i 600 --fractal burning-ship"), 10);
    check_periods(job_from("-s 40x30 -i 600 --julia -0.12,0.75"), 6);
    check_periods(job_from("-s 40x30 -i 600 --formula z^2+c;absx(z^2)+c"), 10);
}

static void deep_periods_are_those_of_exact_orbits(void **state)
{
    const struct place whole = {.period = 60, .re = -0.7, .zoom = 1.5, .periods = 200};
    const struct place bulb = {.period = 60, .re = -0.12, .im = 0.75, .zoom = 14, .periods = 300};
    const struct place within = {
        .period = 60, .re = -1.1, .im = 0.02, .zoom = 1e30, .periods = 200};
    for (int shortcuts = 0; shortcuts < 2; shortcuts++) {
        const char *options = shortcuts ? "-s 16x12" : "-s 16x12 --no-shortcuts";
        check_periods(job_at(whole, options), 4);
        check_periods(job_at(bulb, options), 3);
    }
    check_periods(job_at(within, "-s 4x3"), 1);
    check_periods(
        job_at((struct place){.period = 440, .re = -0.7, .zoom = 1.5, .periods = 40}, "-s 16x12"),
        1);
    check_periods(
        job_at(
            (struct place){.period = 90, .inner_period = 40, .re = -0.1, .zoom = 9, .periods = 24},
            "-s 4x3"),
        1);
    check_periods(job_from("-s 4x3 -c -0.1,0.7 -z 1e30 -i 900"), 1);
    check_periods(job_from("-s 4x3 --julia -1,0 -c 0.1,0 -z 1e30 -i 900"), 1);
}

/* A glow is as bright as that of the same multiplier in the main cardioid, where c = m/2 - m^2/4.
 */
static void check_glow(struct job job)
{
    const size_t middle = pixels_in(&job) / 2;
    const double size = exact_cycle(&job.scene, middle).multiplier;
    assert_true(size > 0.2 && size < 0.9);
    uint8_t *rgb = render_rgb(job);
    uint8_t *expected =
        render_rgb(job_from("-s 1x1 -c %.9f,0 -i 9 --interior glow", size / 2 - size * size / 4));
    assert_true(expected[0] > 30);
    for (int c = 0; c < 3; c++)
        assert_near(rgb[3 * middle + c], expected[c], 1);
    free(rgb);
    free(expected);
}

static void a_glow_follows_the_multiplier(void **state)
{
    check_glow(job_from("-s 3x3 -c -0.15,0.78 -i 900 --interior glow"));
    check_glow(job_from("-s 3x3 -c 0.2,0.3 -i 900 --power 3 --interior glow"));
    const struct place place = {.period = 60, .re = -1.1, .im = 0.08, .zoom = 1, .periods = 200};
    check_glow(job_at(place, "-s 3x3 --interior glow"));
    check_glow(job_at(place, "-s 3x3 --interior glow --no-shortcuts"));
}

static void deep_periods_of_other_formulas_are_exact_too(void **state)
{
    check_periods(job_from("-s 48x27 --view caltrop -i 12000"), 5);
    check_periods(job_from("-s 4x3 --view caltrop --zoom 3e31 -i 12000"), 1);
}
#endif

static void periods_depend_on_no_kernel_or_shortcut(void **state)
{
    static const char *const VIEWS[] = {"-i 50", "--fractal burning-ship -i 200"};
    for (size_t view = 0; view < COUNT_OF(VIEWS); view++) {
        struct job job = job_from("-s 41x23 -j 1 %s", VIEWS[view]);
        int64_t *expected = render_periods(job);
        job.method.threads = 3;
        for (size_t i = 0; exact_kernel_at(i); i++) {
            job.method.kernel = exact_kernel_at(i);
            job.method.shortcuts = i % 2;
            int64_t *periods = render_periods(job);
            assert_memory_equal(periods, expected, pixels_in(&job) * sizeof *periods);
            free(periods);
        }
        free(expected);
    }
}

static void periods_have_colours_and_the_outside_keeps_its_own(void **state)
{
    struct job job = job_from("-s 60x40 -i 200 --dither");
    uint8_t *flat = render_rgb(job);
    int64_t *periods = render_periods(job);
    job.scene.look.interior = INTERIOR_PERIOD;
    uint8_t *rgb = render_rgb(job);
    const uint8_t *color_of[4] = {NULL};
    for (size_t i = 0; i < pixels_in(&job); i++) {
        if (periods[i] == 0)
            assert_memory_equal(rgb + 3 * i, flat + 3 * i, 3);
        if (periods[i] < 4)
            color_of[periods[i]] = rgb + 3 * i;
    }
    for (int period = 1; period < 4; period++) {
        const uint8_t *own = color_of[period], *other = color_of[period % 3 + 1];
        assert_true(abs(own[0] - other[0]) + abs(own[1] - other[1]) + abs(own[2] - other[2]) > 40);
    }
    free(flat);
    free(rgb);
    free(periods);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
#ifndef WITHOUT_MPFR
        cmocka_unit_test(shallow_periods_are_those_of_exact_orbits),
        cmocka_unit_test(deep_periods_are_those_of_exact_orbits),
        cmocka_unit_test(a_glow_follows_the_multiplier),
        cmocka_unit_test(deep_periods_of_other_formulas_are_exact_too),
#endif
        cmocka_unit_test(periods_depend_on_no_kernel_or_shortcut),
        cmocka_unit_test(periods_have_colours_and_the_outside_keeps_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
