/* Textures: their values against plain MPFR iteration, and the pictures that they make. */
#include "render.h"
#include "support/exact.h"

static const char *const KINDS[] = {"stripes", "triangle", "trap", "cells", "rays"};

#ifndef WITHOUT_MPFR
#include <complex.h>

#include "support/minibrot_places.h"

/* ---- The definitions of docs/color.md, in libm's doubles. */

static double complex complex_of(struct point z)
{
    return z.re + I * z.im;
}

static double smooth_step(double t)
{
    t = fmin(fmax(t, 0), 1);
    return t * t * (3 - 2 * t);
}

static double term_of(struct texture texture, double complex z, double complex c)
{
    const double size = cabs(z), norm = size * size, w = cabs(z - c);
    const double greatest = texture.kind == TEXTURE_STRIPES ? 64
                            : texture.kind == TEXTURE_TRAP  ? 3
                                                            : 1024;
    const double fade =
        size > 1e9 ? 0 : norm / (0x1p-20 + norm + norm * norm / (greatest * greatest));
    if (fade == 0)
        return 0;
    if (texture.kind == TEXTURE_STRIPES)
        return pow(fade, ceil(3 * texture.density)) * sin(2 * ceil(3 * texture.density) * carg(z));
    if (texture.kind == TEXTURE_TRIANGLE)
        return fade * (size - fmax(w, cabs(c))) / (2 * fmin(w, cabs(c)) + 0x1p-8);
    const double distance = fmin(fabs(creal(z)), fabs(cimag(z))) * texture.density / 0.02;
    return fade / (1 + distance * distance / (1 + norm));
}

static double value_over_tail(struct texture texture, const struct exact_tail *tail,
                              double fraction)
{
    const double span = fmin(tail->count + fraction + 8, TAIL_LENGTH);
    double sum = 0, greatest = 0;
    for (int64_t back = 0; back < TAIL_LENGTH && back < tail->count; back++) {
        const double complex z = complex_of(tail->points[(tail->count - back) % TAIL_LENGTH]);
        const double age = back + fraction, share = fmin(age / span, 1);
        const double term = fmin(fmax(age, 0), 1) * term_of(texture, z, complex_of(tail->c));
        sum += term * (1 - share) * (1 - 3 * share);
        greatest = fmax(greatest, term * (1 - age / TAIL_LENGTH));
    }
    return texture.kind == TEXTURE_TRAP ? greatest : sum / sqrt(span * 2 / 15);
}

static double ray_of(double complex z, double rays)
{
    return smooth_step(1 - fabs(remainder(carg(z) / (2 * M_PI) * rays, 1)) / 0.16);
}

static double value_of(const struct scene *scene, const struct exact_tail *tail)
{
    const struct formula *formula = &scene->formula;
    const struct texture texture = scene->look.texture;
    const double complex z = complex_of(tail->points[tail->count % TAIL_LENGTH]);
    const double fraction =
        1 - log(log(cabs(z)) / log(scene->bailout)) / log(formula_degree(formula, tail->count - 1));
    if (texture_needs_tail(texture))
        return value_over_tail(texture, tail, fraction);
    const double in_a_turn = ceil(texture.density);
    if (texture.kind == TEXTURE_CELLS) {
        const double angle = remainder(carg(z) / M_PI * in_a_turn, 2);
        return copysign(smooth_step(fmin(fabs(angle), 1 - fabs(angle)) / 0.08), angle) *
               smooth_step(fmin(fraction, 1 - fraction) / 0.08);
    }
    const struct point next =
        formula_without_c(formula, tail->count, point_at(cos(carg(z)), sin(carg(z))));
    return ray_of(z, in_a_turn) * (1 - fraction) + ray_of(complex_of(next), in_a_turn) * fraction;
}

/* A value may be that of any point within 1/100 of a pixel. Where those differ much, it is not
 * judged. */
static void check_values(struct job job, int pixels)
{
    double *found[COUNT_OF(KINDS)];
    struct scene scenes[COUNT_OF(KINDS)];
    for (size_t kind = 0; kind < COUNT_OF(KINDS); kind++) {
        job.scene.look.texture =
            job_from("--texture %s --texture-density %g", KINDS[kind], random_between(0.5, 2))
                .scene.look.texture;
        scenes[kind] = job.scene;
        found[kind] = render_numbers(job, CONTENT_TEXTURE);
    }
    int judged = 0;
    for (int tried = 0; judged < pixels * (int)COUNT_OF(KINDS); tried++) {
        assert_true(tried < 40 * pixels);
        const size_t pixel = random_below(pixels_in(&job));
        const struct exact_tail tails[] = {exact_tail(&job.scene, pixel, 0, 0),
                                           exact_tail(&job.scene, pixel, 0.01, 0),
                                           exact_tail(&job.scene, pixel, 0, 0.01)};
        if (tails[0].count < 1 || tails[1].count != tails[0].count ||
            tails[2].count != tails[0].count)
            continue;
        for (size_t kind = 0; kind < COUNT_OF(KINDS); kind++) {
            const double value = value_of(&scenes[kind], &tails[0]);
            const double spread = fabs(value_of(&scenes[kind], &tails[1]) - value) +
                                  fabs(value_of(&scenes[kind], &tails[2]) - value);
            if (spread > 0.05)
                continue;
            assert_near(found[kind][pixel], value, spread + 0.01);
            judged++;
        }
    }
    for (size_t kind = 0; kind < COUNT_OF(KINDS); kind++)
        free(found[kind]);
}

/* Part of a row of a large picture, in which 1/100 of a pixel matters little. */
#define PART "-s 2000x2000 --crop 800x1+1100+600 "

static void shallow_values_are_those_of_exact_orbits(void **state)
{
    check_values(job_from("-s 40x30 -i 300"), 12);
    check_values(job_from(PART "--view seahorse"), 8);
    check_values(job_from("-s 40x30 -i 300 --view dragon --bailout 1e30"), 8);
    check_values(job_from("-s 40x30 -i 300 --formula z^3+c;absx(z^2)+c;conj(z)^2+c"), 8);
}

static void deep_values_are_those_of_exact_orbits(void **state)
{
    check_values(job_from(PART "-c -2,0 -z 1e100 -i 900"), 6);
    check_values(job_from(PART "-c 0,1 -z 1e400 -i 2000"), 4);
    check_values(job_from(PART "--julia 0,1 -c 0,0 -z 1e30 -i 900"), 6);
    check_values(job_from(PART "--fractal burning-ship -c -2,0 -z 1e40 -i 900"), 6);
    check_values(job_from(PART "--view urchin -i 900"), 8);
    check_values(job_from(PART "--view caltrop -i 3000"), 4);
}

static double share_alike(const double *a, const double *b, size_t length, double tolerance)
{
    size_t alike = 0;
    for (size_t i = 0; i < length; i++)
        alike += fabs(a[i] - b[i]) < tolerance;
    return (double)alike / length;
}

/* The pixels take whole periods as one step there, and some escape soon after the last. Without
 * shortcuts they take every step. */
static void tails_reach_back_into_a_minibrot(void **state)
{
    const struct place place = {.period = 70, .re = 0.9, .im = 0.9, .zoom = 3, .periods = 99};
    check_values(job_at(place, "-s 400000x400000 --crop 400x1+300000+40000"), 6);
    struct job job = job_at(place, "-s 1000x1000 --crop 1000x2+0+300 --texture stripes");
    double *found = render_numbers(job, CONTENT_TEXTURE);
    job.method.shortcuts = false;
    double *expected = render_numbers(job, CONTENT_TEXTURE);
    assert_true(share_alike(found, expected, pixels_in(&job), 0.002) > 0.95);
    free(found);
    free(expected);
}

static void sections_of_a_long_reference_give_the_same_tails(void **state)
{
    const struct job job = job_from(PART "--view rosette -i 8000 --texture stripes");
    double *expected = render_numbers(job, CONTENT_TEXTURE);
    struct error error;
    const struct control control = {0};
    const struct engine_options options = {
        .kernel = kernel_fastest(), .shortcuts = true, .means.stored_steps = 64};
    const struct surveyor surveyor = {
        .engine = engine_open(&options, &error), .method = &job.method, .control = &control};
    struct frame frame;
    struct picture picture;
    assert_true(frame_open(&frame, &surveyor, &job.scene, CONTENT_TEXTURE, &error));
    assert_true(
        render_picture(&frame, &job.method, &control, &picture, &(struct band_stats){0}, &error));
    assert_true(share_alike((double *)picture.pixels, expected, pixels_in(&job), 0.01) > 0.9);
    free(picture.pixels);
    free(expected);
    frame_close(&frame);
    engine_close(surveyor.engine);
}
#endif

/* ---- Pictures. */

static void assert_same_picture(struct job job, const uint8_t *expected)
{
    uint8_t *rgb = render_rgb(job);
    assert_memory_equal(rgb, expected, 3 * pixels_in(&job));
    free(rgb);
}

static void kernels_and_threads_agree(void **state)
{
    static const char *const VIEWS[] = {"--view seahorse -i 400", "--view ship -i 80 -a 2",
                                        "-c 0,1 -z 1e320 -i 1200"};
    for (size_t view = 0; view < COUNT_OF(VIEWS) - !precise_library(); view++) {
        for (size_t kind = view % 2; kind < 3; kind += 2) {
            struct job job = job_from("-s 37x26 -j 1 %s --color-period 9 --texture %s", VIEWS[view],
                                      KINDS[kind]);
            uint8_t *expected = render_rgb(job);
            job.method.threads = 3;
            for (size_t i = 0; exact_kernel_at(i); i++) {
                job.method.kernel = exact_kernel_at(i);
                assert_same_picture(job, expected);
            }
            free(expected);
        }
    }
}

/* Along a line that crosses many bands, no step at a band's edge stands out from the others. */
static void bands_have_no_seams(void **state)
{
    static const char *const FORMULAS[] = {"z^2+c", "(0.8+0.6i)*abs(z)^2+c", "z^2+c;absx(z^3)+c"};
    for (size_t i = 0; i < COUNT_OF(FORMULAS) * COUNT_OF(KINDS); i++) {
        const struct job job =
            job_from("-s 8000x1 -c 1.5,0.9 -z 16000 -i 99 --formula %s --texture %s",
                     FORMULAS[i / COUNT_OF(KINDS)], KINDS[i % COUNT_OF(KINDS)]);
        double *values = render_numbers(job, CONTENT_TEXTURE), at_edges = 0, elsewhere = 0;
        int64_t *counts = render_counts(job), edges = 0;
        for (size_t x = 1; x < pixels_in(&job); x++) {
            const double step = fabs(values[x] - values[x - 1]);
            const bool is_edge = counts[x] != counts[x - 1];
            at_edges = is_edge ? fmax(at_edges, step) : at_edges;
            elsewhere = is_edge ? elsewhere : fmax(elsewhere, step);
            edges += is_edge;
        }
        assert_true(edges > 0 && elsewhere > 0);
        assert_true(at_edges < 1.5 * elsewhere + 0.002);
        free(values);
        free(counts);
    }
}

static void textures_fade_in_lace_and_show_elsewhere(void **state)
{
    struct job job = job_from("-s 120x80 --view seahorse -i 1000 --color-period 99 --dither");
    uint8_t *plain = render_rgb(job);
    double *distances = render_numbers(job, CONTENT_DISTANCE);
    for (enum texture_kind kind = TEXTURE_STRIPES; kind <= TEXTURE_TRAP; kind++) {
        job.scene.look.texture.kind = kind;
        uint8_t *rgb = render_rgb(job);
        double change[2] = {0}, count[2] = {0};
        for (size_t i = 0; i < pixels_in(&job); i++) {
            const bool is_open = distances[i] > 10;
            if (!is_open && !(distances[i] < 0.1))
                continue;
            change[is_open] += abs(rgb[3 * i + 1] - plain[3 * i + 1]);
            count[is_open]++;
        }
        assert_true(change[0] < 0.2 * count[0] && change[1] > 3 * count[1]);
        free(rgb);
    }
    job.scene.look.texture_strength = 0;
    assert_same_picture(job, plain);
    free(plain);
    free(distances);
}

/* At this size, each of these has lines that are about a pixel apart, or closer. */
static void cells_and_rays_fade_before_they_alias(void **state)
{
    static const char *const FINE[] = {"--power 16", "--bailout 1e100", "--texture-density 20"};
    for (size_t i = 0; i < 2 * COUNT_OF(FINE); i++) {
        struct job job = job_from("-s 30x20 -c 0,0 -z 1.3 -i 99 --color-period 9 --dither %s "
                                  "--texture %s",
                                  FINE[i / 2], i % 2 ? "rays" : "cells");
        uint8_t *rgb = render_rgb(job);
        job.scene.look.texture.kind = TEXTURE_NONE;
        uint8_t *plain = render_rgb(job);
        size_t change = 0;
        for (size_t k = 0; k < 3 * pixels_in(&job); k++)
            change += (size_t)abs(rgb[k] - plain[k]);
        assert_in_range(change, 0, pixels_in(&job) / 2);
        free(rgb);
        free(plain);
    }
}

/* So that it holds still in a video. The middle pixel of three by three has the same centre. */
static void a_value_depends_only_on_its_point(void **state)
{
    for (size_t kind = 0; kind < COUNT_OF(KINDS); kind++) {
        double *coarse = render_numbers(
            job_from("-s 16x9 -c -1.3,0.5 -z 30 -i 99 --texture %s", KINDS[kind]), CONTENT_TEXTURE);
        double *fine =
            render_numbers(job_from("-s 48x27 -c -1.3,0.5 -z 30 -i 999 --texture %s", KINDS[kind]),
                           CONTENT_TEXTURE);
        for (size_t y = 0; y < 9; y++) {
            for (size_t x = 0; x < 16; x++)
                assert_near(coarse[16 * y + x], fine[48 * (3 * y + 1) + 3 * x + 1], 1e-4);
        }
        free(coarse);
        free(fine);
    }
}

static void drift_turns_hues_and_keeps_the_lowest_counts(void **state)
{
    const char *options = "-s 64x36 --view seahorse -i 2000 -p #c04040,#c04040 --coloring smooth";
    const struct job job = job_from("%s --color-drift 0.5", options);
    uint8_t *rgb = render_rgb(job);
    int64_t *counts = render_counts(job);
    size_t lowest = 0, turned = 0;
    for (size_t i = 0; i < pixels_in(&job); i++) {
        const uint8_t *color = rgb + 3 * i;
        if (counts[i] < 0)
            continue;
        lowest = counts[i] < counts[lowest] ? i : lowest;
        turned += color[1] > color[0] + 40;
        assert_near(0.299 * color[0] + 0.587 * color[1] + 0.114 * color[2], 102, 10);
    }
    assert_near(rgb[3 * lowest], 0xc0, 3);
    assert_true(turned > 100);
    free(rgb);
    free(counts);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
#ifndef WITHOUT_MPFR
        cmocka_unit_test(shallow_values_are_those_of_exact_orbits),
        cmocka_unit_test(deep_values_are_those_of_exact_orbits),
        cmocka_unit_test(tails_reach_back_into_a_minibrot),
        cmocka_unit_test(sections_of_a_long_reference_give_the_same_tails),
#endif
        cmocka_unit_test(kernels_and_threads_agree),
        cmocka_unit_test(bands_have_no_seams),
        cmocka_unit_test(textures_fade_in_lace_and_show_elsewhere),
        cmocka_unit_test(cells_and_rays_fade_before_they_alias),
        cmocka_unit_test(a_value_depends_only_on_its_point),
        cmocka_unit_test(drift_turns_hues_and_keeps_the_lowest_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
