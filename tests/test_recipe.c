#include <png.h>

#include "options/settings.h"
#include "support/exact.h"

static const char *pick(const char *option)
{
    const struct option_row *row = option_named(option);
    size_t count = 0;
    while (option_choice(row, count))
        count++;
    return option_choice(row, (size_t)random_below((int)count));
}

static struct job random_job(void)
{
    char extras[200], palette[80];
    int length = snprintf(extras, sizeof extras, "--fractal %s", pick("fractal"));
    if (random_below(3) == 0)
        length = snprintf(extras, sizeof extras, "--julia %.17g,%g", random_between(-1, 0),
                          random_between(0, 1));
    if (random_below(2))
        length += snprintf(extras + length, sizeof extras - length,
                           " --color-period %.17g --crop 9x7+2+3", random_between(1, 50));
    snprintf(extras + length, sizeof extras - length, " -i %s", random_below(4) ? "77" : "auto");
    hex_color first = (hex_color)random_below(1 << 24);
    snprintf(palette, sizeof palette, "#%06x,#%03x,white,#%06x", first, random_below(1 << 12),
             first ^ random_below(2));
    return job_from(
        "-s %dx%d -c %.9f,%.3e -z %.17g --rotate %.17g --flip=%s --bailout %.17g --power %d "
        "-p %s --coloring %s --color-offset %.17g --inside #%06x -a %d --antialias-all=%s "
        "--shade %s --dither=%s --depth %s %s",
        11 + random_below(9), 10 + random_below(9), random_between(-1, 0), random_between(-1, 1),
        random_between(0.5, 2), random_between(-400, 400), pick("flip"), random_between(2, 999),
        2 + random_below(3), random_below(2) ? palette : pick("palette"), pick("coloring"),
        random_between(-2, 2), random_below(1 << 24), 1 + random_below(3), pick("flip"),
        pick("shade"), pick("flip"), pick("depth"), extras);
}

/* The PNG holds the recipe as well as the pixels, so equal files show that nothing was lost. */
static void check_round_trip(struct job borrowed)
{
    struct error error;
    struct limit_search search;
    struct job job = borrowed;
    job.scene = scene_copy(&borrowed.scene);
    struct bytes original = render_file(job, &format_png);
    write_file(scratch_path("saved.png"), original.data, original.length);
    assert_true(job_settle(&job, &(struct control){0}, &search, &error));
    assert_true(recipe_save(&job, scratch_path("saved.txt"), &error));
    for (int i = 0; i < 2; i++) {
        struct bytes again =
            render_file(job_from("%s", scratch_path(i ? "saved.png" : "saved.txt")), &format_png);
        assert_int_equal(again.length, original.length);
        assert_memory_equal(again.data, original.data, original.length);
        free(again.data);
    }
    free(original.data);
    scene_free(&job.scene);
}

static void random_options_survive_saving(void **state)
{
    for (int round = 0; round < 40; round++)
        check_round_trip(random_job());
}

static void a_thousand_digits_survive_saving(void **state)
{
    needs_library("MPFR", precise_library());
    struct job job = job_from("--view abyss -s 16x9 -i 30000");
    assert_true(job.scene.view.centre_re.length > 1000);
    check_round_trip(job);
}

static void flags_win_over_a_file_in_any_order(void **state)
{
    struct job job =
        job_from("-i 9 --fractal tricorn tests/data/version1.recipe -p red --view classroom");
    assert_int_equal(job.scene.iterations, 9);
    assert_int_equal(job.scene.formula.fractal, FRACTAL_TRICORN);
    assert_string_equal(job.scene.look.palette.name, "red");
    assert_int_equal(job.scene.view.width, 96);
    assert_int_equal(job.scene.look.coloring, COLORING_HISTOGRAM);
}

static uint8_t *stored_pixels(const char *picture, const struct job *job)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, picture));
    assert_int_equal(image.width * image.height, pixels_in(job));
    uint8_t *stored = malloc(3 * pixels_in(job));
    assert_true(png_image_finish_read(&image, NULL, stored, 0, NULL));
    return stored;
}

static void check_fixture(const char *input, const char *picture)
{
    struct job job = job_from("%s", input);
    uint8_t *stored = stored_pixels(picture, &job), *rendered = render_rgb(job);
    assert_memory_equal(rendered, stored, 3 * pixels_in(&job));
    free(stored);
    free(rendered);
}

/* These fixtures are permanent. If this fails, mend the program or add a migration. */
static void version_1_files_give_the_pixels_that_they_always_did(void **state)
{
    check_fixture("tests/data/version1.recipe", "tests/data/version1.png");
    check_fixture("tests/data/version1.png", "tests/data/version1.png");
    check_fixture("tests/data/version1-defaults.png", "tests/data/version1-defaults.png");
}

static void version_2_files_give_the_pixels_that_they_always_did(void **state)
{
    check_fixture("tests/data/version2.recipe", "tests/data/version2.png");
    check_fixture("tests/data/version2.png", "tests/data/version2.png");
    check_fixture("tests/data/version2-defaults.png", "tests/data/version2-defaults.png");
    check_fixture("tests/data/version2-distance.png", "tests/data/version2-distance.png");
    check_fixture("tests/data/version2-frame.png", "tests/data/version2-frame.png");
    check_fixture("tests/data/version2-histogram-frame.png",
                  "tests/data/version2-histogram-frame.png");
}

static void a_version_2_exr_gives_the_pixels_that_it_always_did(void **state)
{
    needs_library("OPENEXR", openexr_library());
    assert_non_null(job_from("tests/data/version2.exr").samples_path);
    check_fixture("tests/data/version2.exr", "tests/data/version2-exr.png");
}

/* Their colours must come from the fits that they hold, even if a new one would be the same. */
static void version_3_files_give_the_pixels_that_they_always_did(void **state)
{
    static const char *const PICTURES[] = {
        "tests/data/version3.png",        "tests/data/version3-histogram.png",
        "tests/data/version3-hybrid.png", "tests/data/version3-looks.png",
        "tests/data/version3-frame.png",  "tests/data/version3-taken.png"};
    check_fixture("tests/data/version3.recipe", "tests/data/version3.png");
    for (size_t i = 0; i < COUNT_OF(PICTURES); i++) {
        const struct job job = job_from("%s", PICTURES[i]);
        assert_true(scene_has_fit(&job.scene));
        assert_int_equal(fit_covers_zoom(&job.scene.fit, job.video.zoom_from), i >= 4);
        check_fixture(PICTURES[i], PICTURES[i]);
    }
}

/* Rounding decides a deep view's unsettled pixels, and may move the others by a level. */
static void check_deep_fixture(const char *picture)
{
#ifndef WITHOUT_MPFR
    struct job job = job_from("%s", picture);
    uint8_t *stored = stored_pixels(picture, &job), *rendered = render_rgb(job);
    size_t changed = 0;
    for (size_t pixel = 0; pixel < pixels_in(&job); pixel++) {
        int difference = 0;
        for (size_t i = 3 * pixel; i < 3 * pixel + 3; i++)
            difference |= abs(rendered[i] - stored[i]);
        changed += difference > 0;
        if (difference > 1)
            assert_int_equal(settled_count(&job.scene, pixel), UNSETTLED);
    }
    assert_in_range(changed, 0, pixels_in(&job) / 5);
    free(stored);
    free(rendered);
#endif
}

/* The colours of the dense one shift visibly if a few samples of its survey do. */
static void deep_version_2_files_keep_their_settled_pixels(void **state)
{
    needs_library("MPFR", precise_library());
    check_deep_fixture("tests/data/version2-deep.png");
    check_deep_fixture("tests/data/version2-dense.png");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_options_survive_saving),
        cmocka_unit_test(a_thousand_digits_survive_saving),
        cmocka_unit_test(flags_win_over_a_file_in_any_order),
        cmocka_unit_test(version_1_files_give_the_pixels_that_they_always_did),
        cmocka_unit_test(version_2_files_give_the_pixels_that_they_always_did),
        cmocka_unit_test(a_version_2_exr_gives_the_pixels_that_it_always_did),
        cmocka_unit_test(version_3_files_give_the_pixels_that_they_always_did),
        cmocka_unit_test(deep_version_2_files_keep_their_settled_pixels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
