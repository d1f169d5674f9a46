/* How the program frames what it chooses: tall pictures, found minibrots and discoveries. */
#include "find/compose.h"
#include "find/place.h"
#include "support/support.h"

/* The counts of these options, after any moves among them. */
struct shot {
    struct settings settings;
    const struct view *view;
    int64_t *counts;
};

static void take_shot(struct shot *shot, const char *options)
{
    struct error error;
    if (!try_options(&shot->settings, &error, options) ||
        !settings_apply_moves(&shot->settings, &(struct control){0}, &error))
        fail_msg("%s: %s", options, error.message);
    shot->view = &shot->settings.job.scene.view;
    shot->settings.job.method.threads = 1;
    shot->counts = render_counts(shot->settings.job);
}

static void free_shot(struct shot *shot)
{
    free(shot->counts);
    settings_free(&shot->settings);
}

static bool is_dark(const struct shot *shot, uint32_t x, uint32_t y)
{
    return shot->counts[y * shot->view->width + x] < 0;
}

static double zoom_of(const char *options)
{
    return floatexp_to_double(job_from("%s", options).scene.view.zoom);
}

/* ---- Tall pictures. An odd height puts a row on the real axis, and so on the spike. */

static void a_tall_picture_holds_the_whole_set(void **state)
{
    static const char *const VIEWS[] = {"",
                                        "--view whole",
                                        "--view DRAGON",
                                        "--rotate 90",
                                        "--power 3",
                                        "--fractal burning-ship",
                                        "--fractal buffalo",
                                        "--julia -1.7,0",
                                        "-c -1,0 --julia here"};
    for (size_t i = 0; i < COUNT_OF(VIEWS); i++) {
        char options[100];
        snprintf(options, sizeof options, "-s 40x87 -i 12 %s", VIEWS[i]);
        struct shot shot;
        take_shot(&shot, options);
        uint32_t left = 40, right = 0;
        for (uint32_t k = 0; k < 40 * 87; k++) {
            left = shot.counts[k] < 0 && k % 40 < left ? k % 40 : left;
            right = shot.counts[k] < 0 && k % 40 > right ? k % 40 : right;
        }
        if (left == 0 || right == 39 || right < left + 12)
            fail_msg("%s spans the columns from %u to %u", options, left, right);
        free_shot(&shot);
    }
}

static void a_given_zoom_still_spans_the_height(void **state)
{
    assert_near(zoom_of("-s 40x87 -z 1.6"), 1.6, 0);
    assert_near(zoom_of("-s 40x87 --view dragon -z 3"), 3, 0);
    assert_near(zoom_of("-s 40x40"), 1.6, 0);
    free(render_file(job_from("-s 16x9"), &format_png).data);
    assert_near(floatexp_to_double(job_from("%s -s 9x16", scratch_path("image")).scene.view.zoom),
                1.6, 0);
    assert_int_equal(job_from("-s 9x16 --view classroom").scene.iterations, 1024);
}

static void a_composition_is_whole_in_any_shape(void **state)
{
    for (int i = 0; i < 200; i++) {
        struct composition composition = {.is_upright = random_below(2)};
        composition.reach.re = random_between(0.2, 0.88);
        composition.reach.im = random_between(0.1, 0.5);
        struct view composed = {.width = 1600, .height = 900, .zoom = floatexp_make(1, 0)};
        composed.rotation = random_below(360);
        struct view picture = {.height = 1000, .flip = random_below(2)};
        picture.width = (uint32_t)random_between(200, 3000);
        picture.rotation = random_below(360);
        struct view suited = composed;
        composition_suit(&composition, &picture, i % 2, &suited);
        picture.zoom = suited.zoom;
        assert_true(i % 2 == 0 || suited.rotation == picture.rotation);
        picture.rotation = suited.rotation;
        for (int side = -1; side <= 1; side += 2) {
            const struct floatexp_complex corner = floatexp_matrix_solve(
                pixel_map(&picture), offset_of_position(&composed, 800 + 900 * composition.reach.re,
                                                        450 + side * 900 * composition.reach.im));
            assert_true(fabs(corner.re) * power_of_two(corner.exponent) <
                        picture.width / 2.0 + 0.01);
            assert_true(fabs(corner.im) * power_of_two(corner.exponent) <
                        picture.height / 2.0 + 0.01);
        }
    }
}

/* ---- Found minibrots. In 40 rows, a minibrot's size is 10 pixels. */

static void a_found_minibrot_has_its_spike_to_the_left(void **state)
{
    needs_library("MPFR", precise_library());
    static const char *const VIEWS[] = {"-c 0,1 -z 1e10", "-c 0,1 -z 3e12 --flip",
                                        "-c -0.16,1.04 -z 100", "--power 4 -z 1e12 --discover 1"};
    for (size_t i = 0; i < COUNT_OF(VIEWS); i++) {
        char options[100];
        snprintf(options, sizeof options, "-s 40x40 -i 5000 %s --find minibrot", VIEWS[i]);
        struct shot shot;
        take_shot(&shot, options);
        int unlike_mirror = 0;
        for (uint32_t k = 0; k < 40 * 20; k++)
            unlike_mirror += is_dark(&shot, k % 40, k / 40) != is_dark(&shot, k % 40, 39 - k / 40);
        assert_in_range(unlike_mirror, 0, 12);
        assert_true(is_dark(&shot, 10, 20)); /* the bulb of period 2 */
        assert_false(is_dark(&shot, 29, 20));
        free_shot(&shot);
    }
    struct shot kept;
    take_shot(&kept, "-s 4x4 -c 0,1 -z 1e10 --rotate 17 --find minibrot");
    assert_near(kept.view->rotation, 17, 0);
    free_shot(&kept);
}

/* A ship's nucleus is by its keel. */
static void a_found_ship_is_upright(void **state)
{
    needs_library("MPFR", precise_library());
    for (int seed = 1; seed <= 12; seed++) {
        char options[120];
        snprintf(options, sizeof options,
                 "-s 40x40 -i 3000 --fractal burning-ship -z 1e6 --discover %d %s --find minibrot",
                 seed, seed % 2 ? "--flip" : "");
        struct shot shot;
        take_shot(&shot, options);
        int above = 0, below = 0;
        for (uint32_t k = 0; k < 40 * 20; k++) {
            above += is_dark(&shot, k % 40, k / 40);
            below += is_dark(&shot, k % 40, 20 + k / 40);
        }
        if (2 * above <= 3 * below)
            fail_msg("%s: %d pixels are above its nucleus, and %d below", options, above, below);
        free_shot(&shot);
    }
}

static void a_found_minibrot_is_no_part_of_the_main_body(void **state)
{
    needs_library("MPFR", precise_library());
    for (size_t i = 0; named_fractal_at(i); i++) {
        if (i == FRACTAL_JULIA)
            continue;
        char options[100];
        snprintf(options, sizeof options, "-s 32x18 -i 1000 --fractal %s --find minibrot",
                 named_fractal_at(i)->name);
        struct shot shot;
        take_shot(&shot, options);
        int dark = 0;
        for (uint32_t k = 0; k < 32 * 18; k++)
            dark += shot.counts[k] < 0;
        if (dark == 0 || dark > 32 * 18 / 5)
            fail_msg("%s: %d pixels are dark", options, dark);
        free_shot(&shot);
    }
}

/* ---- Discoveries. */

/* A doubled pattern that is centred looks the same after a half turn. */
static bool is_centred(const struct shot *shot)
{
    const size_t pixels = pixels_in(&shot->settings.job);
    size_t alike = 0;
    for (size_t k = 0; k < pixels; k++)
        alike += llabs(shot->counts[k] - shot->counts[pixels - 1 - k]) <= 1;
    return alike > pixels / 2;
}

/* At 1e100, spirals and doubled spirals seldom reach a period of 3,000. */
static void deep_discoveries_morph_and_vary(void **state)
{
    needs_library("MPFR", precise_library());
    enum { SEEDS = 8 };
    int morphed = 0, centred = 0, in_relief = 0;
    for (int seed = 1; seed <= SEEDS; seed++) {
        char options[100];
        snprintf(options, sizeof options, "-s 16x9 -z 1e100 -i 1e6 --discover %d", seed);
        struct shot shot;
        take_shot(&shot, options);
        const struct job *job = &shot.settings.job;
        morphed += job->found.target == FIND_JULIA && job->found.period > 3000;
        centred += is_centred(&shot);
        in_relief += job->scene.look.shade == SHADE_RELIEF;
        assert_non_null(job->scene.look.palette.name);
        free_shot(&shot);
    }
    assert_in_range(morphed, SEEDS / 3, SEEDS);
    assert_in_range(centred, 1, SEEDS * 2 / 3);
    assert_in_range(in_relief, SEEDS / 2, SEEDS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tall_picture_holds_the_whole_set),
        cmocka_unit_test(a_given_zoom_still_spans_the_height),
        cmocka_unit_test(a_composition_is_whole_in_any_shape),
        cmocka_unit_test(a_found_minibrot_has_its_spike_to_the_left),
        cmocka_unit_test(a_found_ship_is_upright),
        cmocka_unit_test(a_found_minibrot_is_no_part_of_the_main_body),
        cmocka_unit_test(deep_discoveries_morph_and_vary),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
