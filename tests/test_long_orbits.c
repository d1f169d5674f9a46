/* References that are cut into sections. Few steps are stored here, so that short ones are too. */
#include <dirent.h>

#include "engine/deep/reference.h"
#include "find.h"
#include "support/bench.h"
#include "support/chains.h"
#include "support/exact.h"

#ifndef WITHOUT_MPFR
enum { PIXELS = 12 * 8 };

static const char *const VIEWS[] = {"--view rosette -i 9000",
                                    "--view wreck -i 9000",
                                    "--view urchin -i 9000",
                                    "--view medallion -i 20000",
                                    "--julia 0,1 -c 0,1 -z 1e100 -i 900",
                                    "--view abyss -i 30000",
                                    "--view island -i 200000",
                                    "--fractal burning-ship -c -2,0 -z 1e320 -i 900",
                                    "-c 0,1 -z 1e30 -i 900 --bailout 2"};

enum { PLACES = COUNT_OF(VIEWS) + 3 };

/* Those views, and then places in a chain and in hybrids. Free the scene. */
static struct scene place_at(size_t index)
{
    const struct cycle *cycles[] = {&CHAINS[2], &HYBRIDS[1], &HYBRIDS[2]};
    const bool is_listed = index < COUNT_OF(VIEWS);
    struct job job = job_from("-s 12x8 %s", is_listed ? VIEWS[index] : "-z 1e18 -i 3000");
    if (!is_listed)
        job.scene.formula.cycle = cycles[index - COUNT_OF(VIEWS)];
    struct scene scene = scene_copy(&job.scene);
    if (!is_listed)
        assert_true(find_discover(&scene, (struct discover_request){.seed = 1},
                                  &(struct control){0}, &(struct found){0}, &(struct scenery){0},
                                  &(struct error){0}));
    return scene;
}

/* ---- The orbit. */

static struct reference *reference_for(const struct scene *scene, struct planning_means means,
                                       int64_t limit)
{
    const struct reference_request request = {
        .kind = starts_at_pixel(&scene->formula) ? REFERENCE_OF_START : REFERENCE_OF_C,
        .formula = &scene->formula,
        .anchor_re = &scene->view.centre_re,
        .anchor_im = &scene->view.centre_im,
        .spacing = view_spacing(&scene->view),
        .radius = view_radius(&scene->view),
        .means = means};
    struct error error;
    struct reference *reference = reference_open(&request, &error);
    assert_non_null(reference);
    assert_true(reference_extend(reference, limit, &(struct control){0}, &error));
    return reference;
}

static double difference(struct floatexp a, struct floatexp b, int64_t exponent)
{
    return fabs(a.mantissa * power_of_two(a.exponent - exponent) -
                b.mantissa * power_of_two(b.exponent - exponent));
}

/* With creases each part counts on its own. */
static void check_points(const struct reference *cut, const struct reference *whole, double error)
{
    assert_int_equal(cut->accounts.length, whole->accounts.length);
    struct orbit_reader *readers = malloc(2 * sizeof *readers);
    orbit_seek(&readers[0], &cut->orbit, 0);
    orbit_seek(&readers[1], &whole->orbit, 0);
    while (readers[0].index < whole->accounts.length) {
        orbit_read_next(&readers[0]);
        orbit_read_next(&readers[1]);
        const struct floatexp_parts a = orbit_reader_parts(&readers[0]),
                                    b = orbit_reader_parts(&readers[1]);
        const bool is_by_parts = has_creases(whole->orbit.stepper);
        assert_true(difference(a.re, b.re, is_by_parts ? b.re.exponent : parts_exponent(b)) <=
                    error);
        assert_true(difference(a.im, b.im, is_by_parts ? b.im.exponent : parts_exponent(b)) <=
                    error);
    }
    free(readers);
}

static void sections_stand_for_the_precise_orbit(void **state)
{
    for (size_t i = 0; i < PLACES; i++) {
        struct scene scene = place_at(i);
        struct reference *whole = reference_for(&scene, (struct planning_means){0}, 0);
        struct reference *cut = reference_for(
            &scene, (struct planning_means){.stored_steps = 1 + random_below(3)}, 20000);
        whole->accounts.unshed_steps = cut->accounts.unshed_steps;
        assert_true(reference_extend(whole, 20000, &(struct control){0}, &(struct error){0}));
        assert_true(cut->orbit.sections.length > 0 || cut->accounts.length == 0);
        check_points(cut, whole, 0x1p-49);
        reference_release(whole);
        reference_release(cut);
        scene_free(&scene);
    }
}

/* A place in seahorse valley whose reference is 82 million steps long. */
static const char SLOW_PLACE[] =
    "-c -0.74854022336364298733173771780874971562803781641428022440499112,"
    "0.06468749330740494584826284203792992943581907008195109226315896 -z 3e36";

static void a_slow_orbit_takes_under_four_bytes_a_step(void **state)
{
    const struct job job = job_from("%s", SLOW_PLACE);
    struct reference *reference =
        reference_for(&job.scene, (struct planning_means){.stored_steps = 1}, 100000);
    assert_int_equal(reference->accounts.length, 100000);
    assert_true(orbit_memory(&reference->orbit, 100000) < 4 * 100000);
    reference_release(reference);
}

static void folds_shed_digits_once_they_are_long(void **state)
{
    const struct job ship = job_from("--fractal burning-ship -c -2,0 -z 1e320");
    struct reference *early = reference_for(&ship.scene, (struct planning_means){0}, 99999);
    struct reference *late =
        reference_for(&ship.scene, (struct planning_means){.stored_steps = 1}, 99999);
    assert_int_equal(early->accounts.bits, early->accounts.most_bits);
    assert_true(late->accounts.bits < late->accounts.most_bits - 50);
    reference_release(early);
    reference_release(late);
}

/* ---- Pictures. */

struct picture_samples {
    double count[PIXELS], z_re[PIXELS], gradient_re[PIXELS];
};

/* As they are after so many passes over the same plan. */
static struct picture_samples draw(const struct scene *scene, struct engine_options options,
                                   int passes)
{
    struct bench bench = bench_open_with(options, PIXELS);
    struct samples samples;
    assert_true(samples_allocate(&samples, PIXELS, ENGINE_CHANNELS));
    bench_plan(&bench, scene, true);
    for (int pass = 0; pass < passes; pass++) {
        bench_place_pixels(&bench, &samples);
        bench_sample(&bench, &samples);
    }
    struct picture_samples picture = {0};
    for (size_t i = 0; i < PIXELS; i++) {
        picture.count[i] = (double)sample_count(&samples, i);
        picture.z_re[i] = sample_escapes(&samples, i) ? samples.z_re[i] : 0;
        picture.gradient_re[i] = sample_escapes(&samples, i) ? samples.gradient_re[i] : 0;
    }
    samples_free(&samples);
    bench_close(&bench);
    return picture;
}

static struct engine_options cut_after(int64_t stored_steps)
{
    return (struct engine_options){
        .kernel = kernel_fastest(), .shortcuts = true, .means.stored_steps = stored_steps};
}

/* Rounding may change an unsettled pixel, which MPFR must then confirm; that is slow, so only the
 * first is tried. Elsewhere the gradients agree too. */
static void check_like_whole(const struct scene *scene, struct engine_options options)
{
    const struct picture_samples whole = draw(scene, cut_after(0), 1),
                                 cut = draw(scene, options, 1);
    size_t changed = 0, same_gradients = 0, escaping = 0;
    for (size_t i = 0; i < PIXELS; i++) {
        if (cut.count[i] != whole.count[i] && changed++ == 0 && scene->view.zoom.exponent < 300)
            assert_int_equal(settled_count(scene, i), UNSETTLED);
        escaping += whole.count[i] >= 0;
        same_gradients +=
            fabs(cut.gradient_re[i] - whole.gradient_re[i]) < 0.01 * fabs(whole.gradient_re[i]);
    }
    assert_in_range(changed, 0, PIXELS / 4);
    assert_in_range(same_gradients, escaping / 2 + 1, PIXELS);
}

static void pictures_are_those_of_whole_references(void **state)
{
    for (size_t i = 0; i < PLACES; i++) {
        struct scene scene = place_at(i);
        struct engine_options options = cut_after(1 + random_below(50));
        check_like_whole(&scene, options);
        options.shortcuts = false;
        if (scene.iterations < 10000)
            check_like_whole(&scene, options);
        scene_free(&scene);
    }
}

/* Each formula and number type costs a build, so there are few. */
static void a_device_crosses_sections_too(void **state)
{
    needs_library("OPENCL", has_opencl_device());
    const size_t places[] = {0, 5, PLACES - 1};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        struct scene scene = place_at(places[i]);
        struct engine_options options = cut_after(5);
        options.kernel = kernel_named("opencl");
        check_like_whole(&scene, options);
        scene_free(&scene);
    }
}

static void threads_and_kept_trees_change_no_bit(void **state)
{
    struct scene scene = job_from("-s 12x8 -c -0.75,0.00003 -z 1e16 -i 200000").scene;
    struct engine_options options = cut_after(100);
    const struct picture_samples first = draw(&scene, options, 1);
    assert_true(first.count[0] > 100000);
    options.means.threads = 3;
    const struct picture_samples again = draw(&scene, options, 10);
    assert_memory_equal(&first, &again, sizeof first);
}

/* ---- The cache. */

static struct planning_means with_cache(const char *name)
{
    return (struct planning_means){.cache = {.folder = scratch_path(name), .most_bytes = 1 << 28},
                                   .stored_steps = 100};
}

static int64_t cached_length(const struct scene *scene, struct planning_means means)
{
    struct reference *reference = reference_for(scene, means, 0);
    const int64_t length = reference->orbit.length;
    reference_release(reference);
    return length;
}

/* Whether the cache holds all of the orbit, a part of it, or more than is wanted. */
static void a_cached_orbit_is_the_one_that_would_be_computed(void **state)
{
    for (size_t i = 0; i < PLACES; i++) {
        struct scene scene = place_at(i);
        const struct planning_means means = with_cache("orbits");
        assert_int_equal(cached_length(&scene, means), 0);
        const int64_t part = 1 + random_below(200);
        struct reference *first = reference_for(&scene, means, part);
        assert_int_equal(cached_length(&scene, means), first->orbit.length);
        reference_release(first);
        for (int run = 0; run < 3; run++) {
            const int64_t limit = run < 2 ? 20000 : 150;
            struct reference *fresh = reference_for(&scene, cut_after(100).means, limit);
            struct reference *cached = reference_for(&scene, means, limit);
            check_points(cached, fresh, 0);
            assert_memory_equal(&cached->accounts.tally, &fresh->accounts.tally,
                                sizeof fresh->accounts.tally);
            reference_release(fresh);
            reference_release(cached);
        }
        scene_free(&scene);
    }
}

static size_t files_in(const char *name)
{
    size_t count = 0;
    DIR *folder = opendir(scratch_path(name));
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder))
        count += entry->d_name[0] != '.';
    closedir(folder);
    return count;
}

static void a_previews_orbit_serves_every_size_and_shape(void **state)
{
    const char *const others[] = {"-s 12x8", "-s 6000x4000", "-s 590x1278 --rotate 30",
                                  "-s 4k -a 3"};
    struct engine_options options = cut_after(100);
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        options.means = with_cache("shapes");
        struct bench bench = bench_open_with(options, 1);
        const struct job job = job_from("--view rosette -z 6e41 -i 9000 %s", others[i]);
        bench_plan(&bench, &job.scene, false);
        bench_close(&bench);
        assert_int_equal(files_in("shapes"), 1);
    }
    const struct job job = job_from("--view rosette -i 9000 -s 12x8");
    const struct picture_samples cached = draw(&job.scene, options, 1),
                                 fresh = draw(&job.scene, cut_after(100), 1);
    assert_memory_equal(&cached, &fresh, sizeof fresh);
}

/* ---- Forecasts. */

static struct orbit_forecast forecast_of(const char *place, int64_t reached)
{
    const struct job job = job_from("%s", place);
    struct orbit_forecast forecast = {.allowed_seconds = HUGE_VAL, .limit = 1000000000};
    struct reference *reference =
        reference_for(&job.scene, (struct planning_means){.forecast = &forecast}, reached);
    forecast.allowed_seconds = 0;
    struct error error;
    assert_false(reference_extend(reference, forecast.limit, &(struct control){0}, &error));
    assert_int_equal(forecast.reached, reached);
    reference_release(reference);
    return forecast;
}

/* The orbit of i grows by 1.25 bits a step, and that of 1/4 hardly at all. */
static void steady_growth_foretells_the_end(void **state)
{
    const struct orbit_forecast steady = forecast_of("-c 0,1 -z 1e10000", 10000);
    assert_false(steady.is_upper_bound);
    assert_near((double)steady.final_length, 10000 * log2(10) / 1.25, 300);
    const struct orbit_forecast endless = forecast_of("-c 0.25,0 -z 1e30", 50000);
    assert_true(endless.is_upper_bound);
    assert_int_equal(endless.final_length, 1000000000);
    assert_in_range(endless.more_bytes, 1e9, 8e9);
}

static void a_cached_part_is_not_taken_for_the_whole(void **state)
{
    const struct job job = job_from("-c 0.25,0 -z 1e30");
    struct planning_means means = with_cache("parts");
    reference_release(reference_for(&job.scene, means, 5000));
    struct orbit_forecast forecast = {.allowed_seconds = HUGE_VAL, .limit = 1000000000};
    means.forecast = &forecast;
    struct reference *reference = reference_for(&job.scene, means, 1000);
    forecast.allowed_seconds = 0;
    assert_false(
        reference_extend(reference, forecast.limit, &(struct control){0}, &(struct error){0}));
    assert_int_equal(forecast.final_length, forecast.limit);
    reference_release(reference);
}
#endif

static void an_orbit_that_cannot_fit_is_refused(void **state)
{
    const struct orbit orbit = {.stored_steps = USUAL_STORED_STEPS};
    struct error error;
    assert_true(check_that_orbit_fits(&orbit, 2 * (int64_t)USUAL_STORED_STEPS, INT64_MAX, &error));
    assert_false(check_that_orbit_fits(&orbit, INT64_C(1) << 50, INT64_C(1) << 51, &error));
    assert_contains(error.message, "GB");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_orbit_that_cannot_fit_is_refused),
#ifndef WITHOUT_MPFR
        cmocka_unit_test(sections_stand_for_the_precise_orbit),
        cmocka_unit_test(a_slow_orbit_takes_under_four_bytes_a_step),
        cmocka_unit_test(folds_shed_digits_once_they_are_long),
        cmocka_unit_test(pictures_are_those_of_whole_references),
        cmocka_unit_test(a_device_crosses_sections_too),
        cmocka_unit_test(threads_and_kept_trees_change_no_bit),
        cmocka_unit_test(a_cached_orbit_is_the_one_that_would_be_computed),
        cmocka_unit_test(a_previews_orbit_serves_every_size_and_shape),
        cmocka_unit_test(steady_growth_foretells_the_end),
        cmocka_unit_test(a_cached_part_is_not_taken_for_the_whole),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
