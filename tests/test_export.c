/* Locations saved for Kalles Fraktaler and Fraktaler 3. */
#include "support/support.h"

static struct job saved_and_opened(const struct job *job, const char *name)
{
    struct error error;
    assert_true(recipe_save(job, scratch_path(name), &error));
    return job_from("%s", scratch_path(name));
}

static void assert_same_digits(struct decimal a, struct decimal b)
{
    assert_int_equal(a.length, b.length);
    assert_memory_equal(a.text, b.text, a.length);
}

static void assert_same_place(const struct scene *a, const struct scene *b)
{
    assert_same_digits(a->view.centre_re, b->view.centre_re);
    assert_same_digits(a->view.centre_im, b->view.centre_im);
    assert_string_equal(a->view.zoom_text, b->view.zoom_text);
    assert_near(a->view.rotation, b->view.rotation, 1e-11);
    assert_int_equal(a->view.flip, b->view.flip);
    assert_int_equal(a->iterations, b->iterations);
    assert_near(a->bailout, b->bailout, 1e-9);
    assert_int_equal(a->formula.fractal, b->formula.fractal);
    assert_int_equal(a->formula.power, b->formula.power);
}

static void random_places_come_back(void **state)
{
    static const char *const FRACTALS[] = {"mandelbrot", "burning-ship", "tricorn"};
    for (int round = 0; round < 100; round++) {
        const struct job job = job_from(
            "-c %.60f,%.3e -z %.5fe%d --rotate %.17g --flip=%s -i %d --bailout %.17g --fractal %s "
            "--power %d -s %dx%d",
            random_between(-2, 2), random_between(-1, 1), random_between(1, 10), random_below(5000),
            random_below(4) ? random_between(-400, 400) : 0, random_below(2) ? "yes" : "no",
            1 + random_below(1 << 30), random_between(16, 9999), FRACTALS[random_below(3)],
            2 + random_below(11), 1 + random_below(999), 1 + random_below(999));
        const struct job kalles = saved_and_opened(&job, "a.KFR"),
                         fraktaler = saved_and_opened(&job, "a.f3.toml");
        assert_same_place(&kalles.scene, &job.scene);
        assert_same_place(&fraktaler.scene, &job.scene);
        assert_int_equal(fraktaler.scene.view.width, job.scene.view.width);
        assert_int_equal(fraktaler.scene.view.height, job.scene.view.height);
    }
}

static void a_kfr_keeps_the_colors(void **state)
{
    const struct job job = job_from(
        "--view valley -s 48x27 -p ember --color-period 70 --color-offset -0.25 --inside #102030");
    saved_and_opened(&job, "a.kfr");
    uint8_t *expected = render_rgb(job),
            *found = render_rgb(job_from("%s -s 48x27", scratch_path("a.kfr")));
    for (size_t i = 0; i < 3 * pixels_in(&job); i++)
        assert_near(found[i], expected[i], 1);
    free(expected);
    free(found);
}

/* Reading our own file back would not show a mistake that the reader shares. */
static void files_say_what_their_programs_expect(void **state)
{
    static const char *const CASES[][2] = {
        {"a.kfr", "ImagPointsUp: 1\r\nRotateAngle: -30.0\r\n"},
        {"a.kfr", "UseHybridFormula: 1\r\nHybridFormula: 0/1|0,0,0,1,3,1,0;"},
        {"a.f3.toml", "transform.reflect = false\ntransform.rotate = 30.0\n"},
        {"a.f3.toml", "maximum_perturb_iterations = 5000\n"},
        {"a.f3.toml", "escape_radius = 256.0\n"},
        {"a.toml", "mandelbrot-recipe = "}};
    const struct job job = job_from("--rotate 30 --fractal tricorn --power 3 -i 5000");
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        saved_and_opened(&job, CASES[i][0]);
        struct bytes file = read_file(scratch_path(CASES[i][0]));
        assert_contains((char *)file.data, CASES[i][1]);
        free(file.data);
    }
}

static void what_does_not_carry_over_is_named(void **state)
{
    static const char *const CASES[][2] = {
        {"--save a.f3.toml -z 9 -s 4k", NULL},
        {"--save a.kfr -p ember --coloring bands --color-period 9", NULL},
        {"--save a.f3.toml -p ember --shade relief",
         "a.f3.toml: not carried over: --palette, --shade"},
        {"--save a.f3.toml --formula (0.96+0.28i)*z^2+c",
         "the last digits of the formula's constants"},
        {"--save a.kfr --inside transparent", "not carried over: --inside"},
        {"--save a.kfr --coloring histogram -s 4k",
         "--coloring, --size, colours fitted to the view"}};
    struct settings settings;
    struct error error;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_true(try_options(&settings, &error, CASES[i][0]));
        assert_true(settings_apply_moves(&settings, &(struct control){0}, &error));
        const char *warning = settings_warning(&settings, 0);
        assert_int_equal(warning != NULL, CASES[i][1] != NULL);
        if (warning)
            assert_contains(warning, CASES[i][1]);
        settings_free(&settings);
    }
    assert_false(try_options(&settings, &error, "--julia 0,1 --save a.kfr"));
    assert_contains(error.message, "cannot hold a Julia set");
    settings_free(&settings);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_places_come_back),
        cmocka_unit_test(a_kfr_keeps_the_colors),
        cmocka_unit_test(files_say_what_their_programs_expect),
        cmocka_unit_test(what_does_not_carry_over_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
