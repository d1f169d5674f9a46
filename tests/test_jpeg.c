#include "formats/jpeg.h"
#include "support/support.h"

#ifndef WITHOUT_JPEG
#include <jpeglib.h>

/* By libjpeg alone, from the whole picture. */
static struct bytes compress_in_one_pass(const struct job *job, uint8_t *rgb)
{
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct library = {.err = jpeg_std_error(&errors)};
    unsigned char *data = NULL;
    unsigned long length = 0;
    jpeg_create_compress(&library);
    jpeg_mem_dest(&library, &data, &length);
    library.image_width = job->scene.view.width;
    library.image_height = job->scene.view.height;
    library.input_components = 3;
    library.in_color_space = JCS_RGB;
    jpeg_set_defaults(&library);
    jpeg_set_quality(&library, job->quality, TRUE);
    library.comp_info[0].h_samp_factor = library.comp_info[0].v_samp_factor = 1;
    library.restart_in_rows = 1;
    jpeg_start_compress(&library, TRUE);
    for (JSAMPROW row = rgb; library.next_scanline < library.image_height;
         row += 3 * (size_t)library.image_width)
        jpeg_write_scanlines(&library, &row, 1);
    jpeg_finish_compress(&library);
    jpeg_destroy_compress(&library);
    return (struct bytes){data, length};
}
#else
static struct bytes compress_in_one_pass(const struct job *job, uint8_t *rgb)
{
    abort();
}
#endif

static void joined_bands_are_what_libjpeg_writes_in_one_pass(void **state)
{
    needs_library("JPEG", !format_jpg.lack);
    static const char *const SIZES[] = {"1x1", "8x8", "17x600", "333x277", "9001x19"};
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        struct job job = job_from("--view seahorse -i 200 -j %d -s %s --format jpg --quality %d",
                                  1 + random_below(4), SIZES[i], 1 + random_below(100));
        uint8_t *rgb = render_rgb(job);
        struct bytes file = render_file(job, &format_jpg);
        struct bytes expected = compress_in_one_pass(&job, rgb);
        uint8_t *comment = memmem(file.data, file.length, "\xff\xfe", MARKER_SIZE);
        const size_t before = comment - file.data;
        const size_t length = MARKER_SIZE + (comment[2] << 8 | comment[3]);
        assert_int_equal(file.length - length, expected.length);
        assert_memory_equal(file.data, expected.data, before);
        assert_memory_equal(comment + length, expected.data + before, expected.length - before);
        free(file.data);
        free(expected.data);
        free(rgb);
    }
}

static char *long_text;

static char *give_long_text(const struct job *job)
{
    return copy_text(long_text);
}

/* Another comment follows, which is not to be taken for more of the recipe. */
static void a_recipe_of_any_length_is_read_back(void **state)
{
    needs_library("JPEG", !format_jpg.lack);
    static const char TAIL[] = "\nzoom = 7\nend = recipe", OTHER[] = "\xff\xfe\0\5abc";
    static const int LENGTHS[] = {100, JPEG_SEGMENT_ROOM - 1, JPEG_SEGMENT_ROOM,
                                  JPEG_SEGMENT_ROOM + 1, 3 * JPEG_SEGMENT_ROOM + 5};
    for (size_t i = 0; i < COUNT_OF(LENGTHS); i++) {
        long_text =
            format_text("%-*s%s", LENGTHS[i] - (int)strlen(TAIL), "mandelbrot-recipe = 3\n#", TAIL);
        struct job job = job_from("-s 8x8 --color-period 9");
        job.describer = &(struct job_describer){.recipe = give_long_text};
        struct bytes file = render_file(job, &format_jpg);
        const size_t tables = (uint8_t *)memmem(file.data, file.length, "\xff\xdb", 2) - file.data;
        FILE *stream = fopen(scratch_path("long.jpg"), "wb");
        fwrite(file.data, 1, tables, stream);
        fwrite(OTHER, 1, sizeof OTHER - 1, stream);
        fwrite(file.data + tables, 1, file.length - tables, stream);
        fclose(stream);
        assert_string_equal(job_from("%s", scratch_path("long.jpg")).scene.view.zoom_text, "7");
        free(file.data);
        free(long_text);
    }
}

/* This needs no library. */
static void a_head_that_is_cut_anywhere_is_refused(void **state)
{
    static const char FILE_HEAD[] = "\xff\xd8\xff\xff\xfe\0\5abc\xff\xfe\0\x1b"
                                    "Re: 0.25\nIm: 0\nZoom: 100\n\xff\xda\0\2";
    const char *path = scratch_path("cut.jpg");
    for (size_t length = strlen(JPEG_SIGNATURE); length < sizeof FILE_HEAD - 1; length++) {
        struct settings settings;
        struct error error;
        write_file(path, FILE_HEAD, length);
        assert_false(try_options(&settings, &error, path));
        assert_contains(error.message, "unusable JPEG: the file is cut short");
        settings_free(&settings);
    }
    write_file(path, FILE_HEAD, sizeof FILE_HEAD - 1);
    assert_true(job_from("%s", path).scene.view.centre_re.value == 0.25);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(joined_bands_are_what_libjpeg_writes_in_one_pass),
        cmocka_unit_test(a_recipe_of_any_length_is_read_back),
        cmocka_unit_test(a_head_that_is_cut_anywhere_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
