/* Any chain of operations, against plain MPFR iteration. */
#include "engine/cpu/ops_portable.h"

#include "engine/formula/step.h"
#include "find.h"
#include "support/bench.h"
#include "support/chains.h"
#include "support/exact.h"
#include "support/random_formula.h"

static struct job with_chain(struct job job, const struct cycle *chain)
{
    job.scene.formula.cycle = chain;
    return job;
}

static void unchecked_steps_lose_no_orbit_that_comes_back(void **state)
{
    const struct cycle halved = {1, {STEP(RAISE_TO(2), MULTIPLY_BY(0.5, 0))}};
    struct job job = with_chain(job_from("-s 48x32 -c 0,0 -z 0.6 -i 99 --bailout 2"), &halved);
    int64_t *counts = render_counts(job);
    job.method.kernel = kernel_named("scalar");
    int64_t *expected = render_counts(job);
    assert_memory_equal(counts, expected, pixels_in(&job) * sizeof *counts);
    free(counts);
    free(expected);
}

#ifndef WITHOUT_MPFR
enum { MOST_PIXELS = 48 };

/* A Julia set whose point 0.875 + 0.875i is fixed. It repels, so there is detail at every depth,
 * and its square lies on a crease. The centre is a tenth of the view away, so no double can tell on
 * which side of that it is. */
static struct job near_fixed_point(const struct cycle *chain, int decades)
{
    const double part = 0.875;
    double x = part, y = part;
    step(&x, &y, 0, 0, stepper_of(&(struct formula){.cycle = chain}));
    return with_chain(
        job_from("-s 3x2 --julia %.50g,%.50g -c 0.875%0*d,0.875 -z 1e%d -i 4000 --rotate 20",
                 part - x, part - y, decades - 2, 4, decades),
        chain);
}

/* With and without shortcuts, against MPFR's counts for those steps. Returns how many pixels were
 * settled, and escape. */
static size_t check_against(struct job job, const struct cycle *steps, const char *const *kernels)
{
    const struct job spelt_out = with_chain(job, steps);
    int64_t exact[MOST_PIXELS];
    size_t escaping = 0;
    for (size_t i = 0; i < pixels_in(&job); i++) {
        exact[i] = settled_count(&spelt_out.scene, i);
        escaping += exact[i] >= 0;
    }
    for (size_t run = 0; kernels[run / 2]; run++) {
        job.method.kernel = kernel_named(kernels[run / 2]);
        job.method.shortcuts = run % 2;
        int64_t *counts = render_counts(job);
        for (size_t i = 0; i < pixels_in(&job); i++) {
            if (exact[i] != UNSETTLED && counts[i] != exact[i])
                fail_msg("pixel %zu is %ld, not %ld, on %s in\n%s", i, (long)counts[i],
                         (long)exact[i], kernels[run / 2], recipe_text(&job));
        }
        free(counts);
    }
    return escaping;
}

static size_t check_counts(struct job job, const char *const *kernels)
{
    return check_against(job, job.scene.formula.cycle, kernels);
}

static struct job whole_set(const struct cycle *chain)
{
    return with_chain(job_from("-s 8x6 -c -0.1,0.05 -z 1.9 -i 60"), chain);
}

static void shallow_views_are_exact(void **state)
{
    const char *kernels[] = {"naive", "scalar", "portable", kernel_fastest()->name, NULL};
    for (size_t i = 0; i < COUNT_OF(CHAINS); i++)
        assert_true(check_counts(whole_set(&CHAINS[i]), kernels) > 10);
    for (size_t i = 0; i < COUNT_OF(HYBRIDS); i++)
        assert_true(check_counts(whole_set(&HYBRIDS[i]), kernels) > 10);
}

static void views_on_a_crease_are_exact_in_each_number_type(void **state)
{
    const char *kernels[] = {"portable", kernel_fastest()->name, NULL};
    for (size_t i = 0; i < COUNT_OF(CHAINS); i++) {
        assert_true(check_counts(near_fixed_point(&CHAINS[i], 30), kernels) > 2);
        const struct job deeper = near_fixed_point(&CHAINS[i], 280);
        if (formula_highest_degree(&deeper.scene.formula) <= 4) /* MPFR is slow beyond */
            assert_true(check_counts(deeper, kernels) > 2);
    }
}

/* There pixels are rebased many times. Finding it takes the chain's long derivative too. */
static void check_discovered_place(const struct cycle *chain, const char *options,
                                   const char *const *kernels)
{
    const struct job start = with_chain(job_from("-s 5x4 -z 1e18 -i 3000 %s", options), chain);
    size_t settled = 0;
    for (uint64_t seed = 1; settled <= 2; seed++) { /* a dense place has too few to tell by */
        assert_in_range(seed, 1, 6);
        struct job job = start;
        struct error error;
        job.scene = scene_copy(&start.scene);
        if (!find_discover(&job.scene, (struct discover_request){.seed = seed},
                           &(struct control){0}, &(struct found){0}, &(struct scenery){0}, &error))
            fail_msg("%s", error.message);
        assert_true(view_is_deep(&job.scene.view));
        settled += check_counts(job, kernels);
        scene_free(&job.scene);
    }
}

static void places_among_minibrots_are_exact(void **state)
{
    for (size_t i = 0; i < COUNT_OF(CHAINS); i++)
        check_discovered_place(&CHAINS[i], "", (const char *[]){kernel_fastest()->name, NULL});
}

/* Pixels are rebased in every phase, each to its own orbit of 0. */
static void deep_hybrids_are_exact(void **state)
{
    const char *kernels[] = {"portable", kernel_fastest()->name, NULL};
    for (size_t i = 0; i < COUNT_OF(HYBRIDS); i++) {
        check_discovered_place(&HYBRIDS[i], "", kernels);
        check_discovered_place(&HYBRIDS[i], "--julia -0.1,0.9", kernels);
    }
}

static struct point last_image(const struct random_formula *drawn, struct point z)
{
    const struct formula formula = {.cycle = &drawn->cycle};
    step(&z.re, &z.im, 0, 0, stepper_after(stepper_of(&formula), drawn->cycle.length - 1));
    return z;
}

/* Steps that all take the point to the same place, so that one c can keep it fixed. */
static struct random_formula draw_agreeing_steps(struct point at)
{
    struct random_formula drawn = {0};
    add_random_step(&drawn, 6, 6);
    const struct point image = last_image(&drawn, at);
    for (int tries = random_below(24); tries > 0 && drawn.cycle.length < 4; tries--) {
        struct random_formula longer = drawn;
        add_random_step(&longer, 4, 6);
        const struct point other = last_image(&longer, at);
        if (other.re == image.re && other.im == image.im)
            drawn = longer;
    }
    return drawn;
}

/* Round where doubles give way to offsets, and where those give way to floatexp. */
static int draw_decades(int round)
{
    static const int RANGES[][2] = {{8, 16}, {17, 60}, {250, 320}};
    const int *range = RANGES[round % 3];
    return range[0] + random_below(range[1] - range[0] + 1);
}

/* The fixed point lies on an axis, and so on creases. The centre is a tenth of the view off that.
 */
static void random_julia_sets_are_exact_on_their_creases(void **state)
{
    enum { ROUNDS = 12 };
    const char *kernels[] = {"portable", kernel_fastest()->name, NULL};
    size_t escaping = 0;
    for (int round = 0; round < ROUNDS; round++) {
        const int decades = draw_decades(round), sign = random_below(2) ? 1 : -1;
        const bool is_real = random_below(2);
        const struct point at = is_real ? point_at(sign, 0) : point_at(0, sign);
        const struct random_formula drawn = draw_agreeing_steps(at);
        const struct point image = last_image(&drawn, at);
        const int off = random_below(3) * 4 - 4;
        const struct job job = job_from(
            "--formula %s --julia %.50g,%.50g -c %de%d,%de%d -z 1e%d -s 2x2 -i 1500 --rotate 20",
            drawn.text, at.re - image.re, at.im - image.im, is_real ? sign : off,
            is_real ? 0 : -decades - 1, is_real ? off : sign, is_real ? -decades - 1 : 0, decades);
        escaping += check_against(job, &drawn.cycle, kernels);
    }
    assert_true(escaping > ROUNDS);
}

static void random_formulas_are_exact_where_they_have_detail(void **state)
{
    enum { ROUNDS = 6 };
    const char *kernels[] = {"portable", kernel_fastest()->name, NULL};
    size_t escaping = 0;
    for (int round = 0; round < ROUNDS; round++) {
        struct random_formula drawn = {0};
        for (int steps = 1 + random_below(3); steps > 0; steps--)
            add_random_step(&drawn, 5, 6);
        struct job job =
            job_from("--formula %s -s 1080p --crop 3x1+%d+%d -z 1e%d -i 4000", drawn.text,
                     random_below(1900), random_below(1080), draw_decades(round));
        struct scene scene = scene_copy(&job.scene);
        struct error error;
        if (!find_discover(&scene, (struct discover_request){.seed = 1}, &(struct control){0},
                           &(struct found){0}, &(struct scenery){0}, &error))
            fail_msg("%s: %s", drawn.text, error.message);
        job.scene = scene;
        escaping += check_against(job, &drawn.cycle, kernels);
        scene_free(&scene);
    }
    assert_true(escaping > ROUNDS / 2);
}

/* The smooth count is continuous, though steps of different powers and gains escape. */
static void smooth_counts_of_hybrids_have_no_seam(void **state)
{
    struct job job = with_chain(job_from("-s 4000x1 -c 1.3,0.4 -z 8000 -i 99"), &HYBRIDS[1]);
    struct bench bench = bench_open(kernel_fastest(), true, 4000);
    bench_plan(&bench, &job.scene, false);
    struct samples samples;
    assert_true(samples_allocate(&samples, 4000, ENGINE_CHANNELS | CHANNELS_FRACTION));
    samples_append(&samples, (struct sample_run){.x = 0.5, .x_step = 1, .y = 0.5}, 4000);
    bench_sample(&bench, &samples);
    const struct smoothing smoothing = smoothing_for(job.scene.bailout, &job.scene.formula);
    derive_channels(&smoothing, &samples);
    int seams = 0;
    for (size_t i = 2; i < samples.length; i++) {
        const double smooth = smooth_count(&smoothing, &samples, i);
        if (!(smooth < 8) || samples.count[i] == samples.count[i - 1])
            continue;
        const double before = smooth_count(&smoothing, &samples, i - 1);
        const double slope = fabs(before - smooth_count(&smoothing, &samples, i - 2));
        assert_near(smooth, before, 3 * slope);
        assert_near(smooth, samples.count[i] + samples.fraction[i], 1e-3);
        seams++;
    }
    assert_true(seams >= 3);
    samples_free(&samples);
    bench_close(&bench);
}

/* Each chain and number type costs a build, so there are few. */
static void a_device_is_exact_too(void **state)
{
    needs_library("OPENCL", has_opencl_device());
    const char *kernels[] = {"opencl", NULL};
    assert_true(check_counts(whole_set(&CHAINS[2]), kernels) > 10);
    assert_true(check_counts(near_fixed_point(&CHAINS[3], 280), kernels) > 2);
    assert_true(check_counts(whole_set(&HYBRIDS[2]), kernels) > 10);
    check_discovered_place(&HYBRIDS[2], "", kernels);
}

/* The gradient of ln|z| foretells its change over a small part of a pixel. */
static void check_gradients(struct job job)
{
    const double right = 1e-9, up = 2e-9;
    struct bench bench = bench_open(kernel_fastest(), false, MOST_PIXELS);
    bench_plan(&bench, &job.scene, true);
    const struct plane_map *map = &plan_facts(bench.plan)->map;
    struct samples samples[2];
    for (int k = 0; k < 2; k++) {
        assert_true(samples_allocate(&samples[k], MOST_PIXELS, ENGINE_CHANNELS));
        for (uint32_t y = 0; y < map->height; y++)
            samples_append(
                &samples[k],
                (struct sample_run){.x = 0.5 + k * right, .x_step = 1, .y = y + 0.5 - k * up},
                map->width);
        bench_sample(&bench, &samples[k]);
    }
    size_t compared = 0;
    for (size_t i = 0; i < samples->length; i++) {
        if (!sample_escapes(samples, i) || samples[0].count[i] != samples[1].count[i])
            continue;
        const double change = log(hypot(samples[1].z_re[i], samples[1].z_im[i]) /
                                  hypot(samples[0].z_re[i], samples[0].z_im[i]));
        const struct point gradient = point_at(samples->gradient_re[i], samples->gradient_im[i]);
        assert_near(change, gradient.re * right + gradient.im * up,
                    0.01 * up * point_abs(gradient));
        compared++;
    }
    assert_true(compared > 2);
    samples_free(&samples[0]);
    samples_free(&samples[1]);
    bench_close(&bench);
}

static void gradients_match_differences(void **state)
{
    for (size_t i = 0; i < COUNT_OF(CHAINS); i++) {
        check_gradients(whole_set(&CHAINS[i]));
        check_gradients(near_fixed_point(&CHAINS[i], 30));
        check_gradients(near_fixed_point(&CHAINS[i], 280));
    }
    for (size_t i = 0; i < COUNT_OF(HYBRIDS); i++)
        check_gradients(whole_set(&HYBRIDS[i]));
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unchecked_steps_lose_no_orbit_that_comes_back),
#ifndef WITHOUT_MPFR
        cmocka_unit_test(shallow_views_are_exact),
        cmocka_unit_test(views_on_a_crease_are_exact_in_each_number_type),
        cmocka_unit_test(places_among_minibrots_are_exact),
        cmocka_unit_test(deep_hybrids_are_exact),
        cmocka_unit_test(random_julia_sets_are_exact_on_their_creases),
        cmocka_unit_test(random_formulas_are_exact_where_they_have_detail),
        cmocka_unit_test(smooth_counts_of_hybrids_have_no_seam),
        cmocka_unit_test(a_device_is_exact_too),
        cmocka_unit_test(gradients_match_differences),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
