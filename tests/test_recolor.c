/* OpenEXR files, and colouring them again. */
#include "support/support.h"

static const char *write_exr(const char *options)
{
    needs_library("OPENEXR", openexr_library());
    struct bytes file = render_file(job_from("%s --format exr -o a", options), &format_exr);
    const char *path = scratch_path("samples.exr");
    write_file(path, file.data, file.length);
    free(file.data);
    return path;
}

static void check_recolouring(const char *place)
{
    static const char *const LOOKS[] = {"",
                                        "-p ember --shade relief",
                                        "--coloring histogram",
                                        "--coloring distance --shade outline --antialias-all",
                                        "--coloring bands --dither --depth 16",
                                        "--texture-strength 2 --color-drift 0.3"};
    char path[1024];
    snprintf(path, sizeof path, "%s", write_exr(place));
    for (size_t i = 0; i < COUNT_OF(LOOKS); i++) {
        struct bytes direct = render_file(job_from("%s %s", place, LOOKS[i]), &format_ppm);
        struct bytes again = render_file(job_from("%s %s", path, LOOKS[i]), &format_ppm);
        assert_int_equal(again.length, direct.length);
        assert_memory_equal(again.data, direct.data, direct.length);
        free(direct.data);
        free(again.data);
    }
    assert_int_equal(render_stats(job_from("%s", path)).bands.tally.iterations, 0);
}

static void recolouring_equals_a_direct_render(void **state)
{
    check_recolouring("-s 61x35 -i 60");
    check_recolouring("-s 90x50 -i 60 --crop 31x17+40+9 -a 3 --rotate 20");
    check_recolouring("-s 30x20 -i 60 --fractal burning-ship --power 3 -a 2 --sampling grid");
    check_recolouring("-s 20x12 -c 0.5,0.9 -z 20 -i 1e12");      /* counts of two words */
    check_recolouring("-s 30x20 -i 60 --bailout 2 -z 0.5 -a 2"); /* fractions below 0 */
    check_recolouring("-s 40x60 -i 60 --crop 31x50+4+9 --texture stripes --interior glow -a 2");
    check_recolouring("-s 30x20 -i 1e12 --texture rays --interior period -a 2");
}

static void check_details(const char *stored, const char *wanted, bool is_drawn_anew)
{
    char path[1024];
    snprintf(path, sizeof path, "%s", write_exr(stored));
    const struct job job = job_from("%s %s", path, wanted);
    assert_int_equal(job.samples_path == NULL, is_drawn_anew);
    uint8_t *again = render_rgb(job), *direct = render_rgb(job_from("%s %s", stored, wanted));
    assert_memory_equal(again, direct, 3 * pixels_in(&job));
    free(again);
    free(direct);
}

static void details_that_a_file_lacks_are_drawn_anew(void **state)
{
    check_details("-s 40x30 -i 60", "--texture cells", false);
    check_details("-s 40x30 -i 60 -a 2", "--texture cells", true);
    check_details("-s 40x30 -i 60", "--interior glow", true);
    check_details("-s 40x30 -i 60 --interior period", "--interior glow", false);
    check_details("-s 40x30 -i 60 --texture trap", "--texture stripes", true);
    check_details("-s 40x30 -i 60 --texture trap", "--texture-density 2", true);
    check_details("-s 40x30 -i 60 --texture triangle", "--texture-density 2", false);
}

static void counts_come_back_exactly(void **state)
{
    struct job job = job_from("%s", write_exr("-s 40x30 -i 90"));
    int64_t *again = render_counts(job), *direct = render_counts(job_from("-s 40x30 -i 90"));
    assert_memory_equal(again, direct, pixels_in(&job) * sizeof *direct);
    free(again);
    free(direct);
}

static void a_centres_angle_serves_its_whole_grid(void **state)
{
    struct error error;
    struct sample_file *file = sample_file_open(write_exr("-s 8x6 -i 90 -a 2"), &error);
    assert_non_null(file);
    struct sample_reader *reader = sample_reader_open(file, 1, &error);
    struct samples samples;
    assert_true(samples_allocate(&samples, sample_layers(2), FILE_CHANNELS));
    for (uint32_t layer = 0; layer < sample_layers(2); layer++) {
        const struct sample_place corner = {.layer = layer};
        assert_true(sample_reader_read(reader, corner, &samples, layer, 1, &error));
        assert_true(samples.turns[layer] > 0 && samples.turns[layer] == samples.turns[0]);
    }
    samples_free(&samples);
    sample_reader_close(reader);
    sample_file_close(file);
}

static void another_place_is_drawn_anew(void **state)
{
    const char *path = write_exr("-s 40x30 -i 90");
    assert_non_null(job_from("%s -p ember", path).samples_path);
    assert_null(job_from("%s -z 3", path).samples_path);
    assert_null(job_from("%s -a 2", path).samples_path);
    assert_null(job_from("%s -s 80x60", path).samples_path);
    assert_null(job_from("%s --view spiral", path).samples_path);
}

static bool try_to_colour(const char *path, struct error *error)
{
    char options[1100];
    snprintf(options, sizeof options, "%s -j 1 --format none", path);
    struct settings settings;
    static struct job_stats stats;
    bool ok = try_options(&settings, error, options);
    if (ok)
        ok = job_check(&settings.job, error) &&
             job_run(&settings.job, &(struct control){0}, &stats, error);
    settings_free(&settings);
    return ok;
}

static void a_damaged_file_is_an_error(void **state)
{
    const char *path = write_exr("-s 40x30 -i 90 -a 2");
    struct bytes file = read_file(path);
    struct error error;
    assert_true(try_to_colour(path, &error));
    for (size_t length = 8; length < file.length; length += length / 2) {
        write_file(path, file.data, length);
        assert_false(try_to_colour(path, &error));
        assert_non_null(strstr(error.message, "damaged or cut short"));
    }
    file.data[file.length - 20] ^= 0x55;
    write_file(path, file.data, file.length);
    assert_false(try_to_colour(path, &error));
    free(file.data);
}

/* Changes the last letter of an attribute's or a channel's name, so that it is not found. */
static void hide_name(const char *path, const char *name)
{
    struct bytes file = read_file(path);
    uint8_t *found = memmem(file.data, file.length, name, strlen(name) + 1);
    assert_non_null(found);
    found[strlen(name) - 1] = '_';
    write_file(path, file.data, file.length);
    free(file.data);
}

static void assert_damage_is_seen(const char *path, const char *attribute, size_t offset,
                                  size_t length, int fill)
{
    struct bytes file = read_file(path);
    uint8_t *found = memmem(file.data, file.length, attribute, strlen(attribute) + 1);
    assert_non_null(found);
    for (size_t i = 0; i < length; i++)
        found[offset + i] = (uint8_t)(fill < 0 ? random_below(256) : fill);
    const char *damaged = scratch_path("damaged.exr");
    write_file(damaged, file.data, file.length);
    free(file.data);
    struct error error;
    assert_false(try_to_colour(damaged, &error));
    assert_contains(error.message, "damaged");
}

static void damage_to_our_attributes_is_an_error(void **state)
{
    char path[1024];
    snprintf(path, sizeof path, "%s", write_exr("-s 40x30 -i 90 -a 2"));
    assert_damage_is_seen(path, "mandelbrotRecipe", 60, 1, '~');
    assert_damage_is_seen(path, "mandelbrotRecipe", 3, 1, '~');
    assert_damage_is_seen(path, "mandelbrotSurvey", 29 + 800, 1, 0x55); /* a count's last bits */
    /* Version 0.1.0 wrote no checksum. */
    hide_name(path, "mandelbrotChecksum");
    struct error error;
    assert_true(try_to_colour(path, &error));
    static const int FILLS[] = {0, 0xff, -1};
    for (size_t i = 0; i < 10 * COUNT_OF(FILLS); i++) {
        const int fill = FILLS[i % COUNT_OF(FILLS)];
        assert_damage_is_seen(path, "mandelbrotSurvey", 40 + (size_t)random_below(40000), 512,
                              fill);
        assert_damage_is_seen(path, "mandelbrotBorder", 40 + (size_t)random_below(2500), 512, fill);
    }
    assert_damage_is_seen(path, "mandelbrotRecipe", 60, 8, 0);
}

static void other_programs_find_our_location(void **state)
{
    static const char PLACE[] = "-s 40x30 -i 90 -c -0.5,0.25 -z 3 --rotate 20 --fractal tricorn";
    const char *path = write_exr(PLACE);
    hide_name(path, "mandelbrotRecipe");
    hide_name(path, "mandelbrotSurvey");
    hide_name(path, "mandelbrotChecksum");
    int64_t *direct = render_counts(job_from("%s", PLACE));
    static const char *const ATTRIBUTES[] = {"Fraktaler3", "KallesFraktaler2+"};
    for (size_t i = 0; i < COUNT_OF(ATTRIBUTES); i++) {
        const struct job job = job_from("%s -s 40x30", scratch_path("samples.exr"));
        assert_null(job.samples_path);
        int64_t *anew = render_counts(job);
        assert_memory_equal(anew, direct, pixels_in(&job) * sizeof *direct);
        free(anew);
        hide_name(scratch_path("samples.exr"), ATTRIBUTES[i]);
    }
    free(direct);
    static const char *const BEYOND_THEM[] = {"-s 8x8 --julia 0,1", "-s 8x8 --crop 4x4+0+0"};
    for (size_t i = 0; i < COUNT_OF(BEYOND_THEM); i++) {
        struct bytes file = read_file(write_exr(BEYOND_THEM[i]));
        assert_null(memmem(file.data, file.length, "Fraktaler", strlen("Fraktaler")));
        free(file.data);
    }
}

static void the_shared_fraction_lies_within_one_step(void **state)
{
    const char *path = write_exr("-s 40x30 -i 90 --bailout 2 -z 0.5");
    hide_name(path, "NFX");
    const struct job job = job_from("%s", path);
    int64_t *counts = render_counts(job);
    double *smooth = render_numbers(job, CONTENT_SMOOTH);
    for (size_t i = 0; i < pixels_in(&job); i++)
        assert_true(counts[i] < 0 || floor(smooth[i]) == (double)counts[i]);
    free(counts);
    free(smooth);
}

static void put_attribute(FILE *stream, const char *name, const char *type, const void *value,
                          size_t size)
{
    fprintf(stream, "%s%c%s%c", name, 0, type, 0);
    fwrite(&(int32_t){(int32_t)size}, 4, 1, stream);
    fwrite(value, 1, size, stream);
}

/* One pixel, straight above or below the set, as another program would write it. */
static const char *write_foreign(const char *attribute, const char *location, float dey,
                                 uint8_t compression)
{
#define CHANNEL(name, type) name "\0" type "\0\0\0\0\0\0\0\1\0\0\0\1\0\0\0"
    static const char CHANNELS[] = CHANNEL("DEX", "\2") CHANNEL("DEY", "\2") CHANNEL("N", "\0");
    static const int32_t ZEROS[4];
    needs_library("OPENEXR", openexr_library());
    const char *path = scratch_path("foreign.exr");
    FILE *stream = fopen(path, "wb");
    assert_non_null(stream);
    fwrite("v/1\1\2\0\0", 1, 8, stream);
    put_attribute(stream, "channels", "chlist", CHANNELS, sizeof CHANNELS);
    put_attribute(stream, "compression", "compression", &compression, 1);
    put_attribute(stream, "dataWindow", "box2i", ZEROS, 16);
    put_attribute(stream, "displayWindow", "box2i", ZEROS, 16);
    put_attribute(stream, "lineOrder", "lineOrder", ZEROS, 1);
    put_attribute(stream, "pixelAspectRatio", "float", &(float){1}, 4);
    put_attribute(stream, "screenWindowCenter", "v2f", ZEROS, 8);
    put_attribute(stream, "screenWindowWidth", "float", &(float){1}, 4);
    put_attribute(stream, attribute, "string", location, strlen(location));
    fputc(0, stream);
    fwrite(&(int64_t){ftell(stream) + 8}, 8, 1, stream);
    const struct {
        int32_t y, size;
        float dex, dey;
        uint32_t count;
    } row = {.size = 12, .dey = dey, .count = 1024 + 5};
    fwrite(&row, sizeof row, 1, stream);
    fclose(stream);
    return path;
}

#define KALLES "KallesFraktaler2+", "Re: 0.5\nIm: 0\nZoom: 1\nIterations: 99\nIterDiv: 1\n"
#define FRAKTALER "Fraktaler3", "location.real = '0.5'\n"

static int brightness_in_relief(const char *path)
{
    uint8_t *rgb = render_rgb(job_from("%s -p #888,#888 --shade relief --light-angle 90", path));
    const int green = rgb[1];
    free(rgb);
    return green;
}

static void each_program_has_its_own_way_up(void **state)
{
    const int facing_light = brightness_in_relief(write_foreign(FRAKTALER, -0.01F, 0));
    assert_true(facing_light > brightness_in_relief(write_foreign(FRAKTALER, 0.01F, 0)));
    assert_int_equal(brightness_in_relief(write_foreign(KALLES, 0.01F, 0)), facing_light);
}

static void distances_that_were_never_found_are_no_distances(void **state)
{
    static const float FILLS[] = {0, NAN, INFINITY};
    for (size_t i = 0; i < COUNT_OF(FILLS); i++) {
        const char *path = write_foreign(KALLES "ColorMethod: 7\n", FILLS[i], 0);
        struct error error;
        assert_true(try_to_colour(path, &error));
        char options[1000];
        snprintf(options, sizeof options, "%s --shade outline", path);
        assert_false(try_to_colour(options, &error));
        assert_contains(error.message, "holds no distances");
    }
    const struct job job = job_from("%s", write_foreign(KALLES "ColorMethod: 7\n", 2, 0));
    assert_int_equal(job.scene.look.coloring, COLORING_DISTANCE);
}

static void samples_of_any_formula_are_coloured_but_not_drawn_anew(void **state)
{
    char path[500], options[1000];
    snprintf(path, sizeof path, "%s", write_foreign(KALLES "FractalType: 14\n", 2, 0));
    struct error error;
    assert_true(try_to_colour(path, &error));
    static const char *const ANEW[] = {"-z 3", "--save a.kfr"};
    for (size_t i = 0; i < COUNT_OF(ANEW); i++) {
        snprintf(options, sizeof options, "%s %s", path, ANEW[i]);
        assert_false(try_to_colour(options, &error));
        assert_contains(error.message, "FractalType '14'");
    }
    /* Its recipe must not pass for one of the Mandelbrot set. */
    struct bytes png = render_file(job_from("%s", path), &format_png);
    write_file(scratch_path("a.png"), png.data, png.length);
    free(png.data);
    assert_false(try_to_colour(scratch_path("a.png"), &error));
    assert_contains(error.message, "give --fractal");
    assert_int_equal(job_from("%s --fractal tricorn", scratch_path("a.png")).unread_parts, 0);
}

static void only_lossy_compressions_are_called_so(void **state)
{
    enum { PXR24 = 5, DWAB = 9 };
    struct error error;
    for (int compression = 0; compression <= DWAB; compression++) {
        const bool ok = try_to_colour(write_foreign(KALLES, 2, (uint8_t)compression), &error);
        assert_int_equal(ok, compression < PXR24);
        if (!ok)
            assert_contains(error.message, "lossy");
    }
    /* One of our files, converted by OpenEXR's exrmetrics. Older libraries cannot decode it. */
    static const char HTJ2K[] = "tests/data/htj2k.exr";
    if (!try_to_colour(HTJ2K, &error)) {
        assert_contains(error.message, "HTJ2K, that needs OpenEXR 3.4");
        return;
    }
    const struct job job = job_from("-s 24x40 -i 90");
    int64_t *again = render_counts(job_from("%s", HTJ2K)), *direct = render_counts(job);
    assert_memory_equal(again, direct, pixels_in(&job) * sizeof *direct);
    free(again);
    free(direct);
}

static void an_oversized_file_is_refused(void **state)
{
    static const char WINDOW[] = "dataWindow\0box2i";
    const char *path = write_exr("-s 40x30 -i 90");
    struct bytes file = read_file(path);
    uint8_t *window = memmem(file.data, file.length, WINDOW, sizeof WINDOW);
    assert_non_null(window);
    const int32_t last_column = 2000000; /* after the attribute's length and the first corner */
    memcpy(window + sizeof WINDOW + 3 * sizeof last_column, &last_column, sizeof last_column);
    write_file(path, file.data, file.length);
    struct error error;
    assert_false(try_to_colour(path, &error));
    assert_non_null(strstr(error.message, "2000001x30 pixels"));
    free(file.data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(recolouring_equals_a_direct_render),
        cmocka_unit_test(details_that_a_file_lacks_are_drawn_anew),
        cmocka_unit_test(counts_come_back_exactly),
        cmocka_unit_test(a_centres_angle_serves_its_whole_grid),
        cmocka_unit_test(another_place_is_drawn_anew),
        cmocka_unit_test(a_damaged_file_is_an_error),
        cmocka_unit_test(damage_to_our_attributes_is_an_error),
        cmocka_unit_test(other_programs_find_our_location),
        cmocka_unit_test(the_shared_fraction_lies_within_one_step),
        cmocka_unit_test(each_program_has_its_own_way_up),
        cmocka_unit_test(distances_that_were_never_found_are_no_distances),
        cmocka_unit_test(samples_of_any_formula_are_coloured_but_not_drawn_anew),
        cmocka_unit_test(only_lossy_compressions_are_called_so),
        cmocka_unit_test(an_oversized_file_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
