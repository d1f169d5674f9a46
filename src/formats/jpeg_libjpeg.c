/* Baseline JPEG, with colour at full resolution, since filaments are one pixel wide.
 *
 * A restart marker before each row of blocks makes that row's bytes independent of all others. So
 * any thread has libjpeg compress a band as a picture of its own, keeps the part after the head,
 * and renumbers its markers. The file is the one that libjpeg would write in a single pass. */
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>

#include "formats.h"
#include "formats/jpeg.h"

enum { RESTART_NUMBERS = 8, DOTS_PER_INCH = 1 };
enum { HEIGHT_IN_FRAME_SEGMENT = 5 }; /* after its marker, its length and the bits of a sample */

struct compressor {
    struct jpeg_compress_struct library;
    struct jpeg_error_mgr errors;
    jmp_buf on_error;
};

/* The sizes and the quality have been checked, so it can only be that memory ran out. */
static void give_up(j_common_ptr library)
{
    longjmp(((struct compressor *)library)->on_error, 1);
}

static void set_up(struct jpeg_compress_struct *library, const struct image_spec *spec,
                   uint32_t rows)
{
    library->image_width = spec->width;
    library->image_height = rows;
    library->input_components = 3;
    library->in_color_space = JCS_RGB;
    jpeg_set_defaults(library);
    jpeg_set_quality(library, spec->quality, TRUE);
    library->comp_info[0].h_samp_factor = library->comp_info[0].v_samp_factor = 1;
    library->restart_in_rows = 1;
    if (spec->dpi > 0 && spec->dpi <= UINT16_MAX) {
        library->density_unit = DOTS_PER_INCH;
        library->X_density = library->Y_density = (UINT16)(spec->dpi + 0.5);
    }
}

/* The last segment is not full, even if that leaves it empty, so a reader knows where it ends. */
static void write_comment(struct jpeg_compress_struct *library, const char *text)
{
    const size_t length = strlen(text);
    for (size_t at = 0; at <= length; at += JPEG_SEGMENT_ROOM)
        jpeg_write_marker(library, MARKER_COMMENT, (const JOCTET *)text + at,
                          (unsigned)smaller(length - at, JPEG_SEGMENT_ROOM));
}

static bool try_compressing(struct compressor *compressor, const struct image_spec *spec,
                            const struct band *band, const char *comment, FILE *stream)
{
    struct jpeg_compress_struct *library = &compressor->library;
    if (setjmp(compressor->on_error))
        return false;
    jpeg_create_compress(library);
    jpeg_stdio_dest(library, stream);
    set_up(library, spec, band->rows);
    jpeg_start_compress(library, TRUE);
    if (comment)
        write_comment(library, comment);
    while (library->next_scanline < band->rows) {
        JSAMPROW row = band->pixels + library->next_scanline * image_row_size(spec);
        jpeg_write_scanlines(library, &row, 1);
    }
    jpeg_finish_compress(library);
    return true;
}

/* Makes the piece a whole JPEG file of the band. Returns false if memory runs out. */
static bool compress_band(const struct image_spec *spec, const struct band *band,
                          const char *comment, struct piece *piece)
{
    char *bytes = NULL;
    FILE *stream = open_memstream(&bytes, &piece->length);
    if (!stream)
        return false;
    struct compressor compressor = {0};
    compressor.library.err = jpeg_std_error(&compressor.errors);
    compressor.errors.error_exit = give_up;
    const bool is_compressed = try_compressing(&compressor, spec, band, comment, stream);
    jpeg_destroy_compress(&compressor.library);
    const bool is_closed = fclose(stream) == 0;
    piece->bytes = (uint8_t *)bytes;
    return is_compressed && is_closed && bytes;
}

static uint8_t *after_segment(uint8_t *segment)
{
    return segment + MARKER_SIZE + (segment[2] << 8 | segment[3]);
}

/* In a file that libjpeg has just written, which has this segment. */
static uint8_t *find_segment(const struct piece *file, uint8_t marker)
{
    uint8_t *segment = file->bytes + MARKER_SIZE;
    while (segment[1] != marker)
        segment = after_segment(segment);
    return segment;
}

/* The head is that of a picture of one black row, with the real height put in. */
static bool jpeg_begin(struct writer *writer, struct error *error)
{
    const struct image_spec *spec = &writer->spec;
    const struct band row = {.rows = 1, .pixels = allocate_zeroed(image_row_size(spec))};
    struct piece file = empty_piece();
    bool ok = check_memory(compress_band(spec, &row, spec->recipe, &file), error);
    if (ok) {
        uint8_t *height = find_segment(&file, MARKER_BASELINE_FRAME) + HEIGHT_IN_FRAME_SEGMENT;
        height[0] = (uint8_t)(spec->height >> 8);
        height[1] = (uint8_t)spec->height;
        const uint8_t *end = after_segment(find_segment(&file, MARKER_SCAN));
        ok = output_write(writer->output, file.bytes, (size_t)(end - file.bytes), error);
    }
    free(file.bytes);
    free(row.pixels);
    return ok;
}

/* Among compressed blocks, a byte of 0xff that begins no marker is followed by 0. */
static void renumber_restarts(const struct piece *piece, uint32_t number)
{
    const uint8_t *end = piece->bytes + piece->length;
    for (uint8_t *at = memchr(piece->bytes, MARKER_PREFIX, piece->length); at;
         at = memchr(at + 2, MARKER_PREFIX, (size_t)(end - at - 2))) {
        if (at[1] != 0)
            at[1] = (uint8_t)(MARKER_FIRST_RESTART + number++ % RESTART_NUMBERS);
    }
}

static bool jpeg_encode(const struct image_spec *spec, struct encoder *encoder,
                        const struct band *band, struct piece *piece)
{
    (void)encoder;
    assert(band->first_row % DCTSIZE == 0);
    if (!compress_band(spec, band, NULL, piece))
        return false;
    uint8_t *start = after_segment(find_segment(piece, MARKER_SCAN));
    const uint8_t *end = piece->bytes + piece->length - MARKER_SIZE;
    const uint32_t block_row = band->first_row / DCTSIZE;
    if (block_row > 0) {
        *--start = MARKER_FIRST_RESTART;
        *--start = MARKER_PREFIX;
    }
    piece->length = (size_t)(end - start);
    memmove(piece->bytes, start, piece->length);
    renumber_restarts(piece, block_row > 0 ? block_row - 1 : 0);
    return true;
}

static bool jpeg_finish(struct writer *writer, struct error *error)
{
    return output_write(writer->output, JPEG_END, MARKER_SIZE, error);
}

const struct image_format format_jpg = {
    .name = "jpg",
    .other_extension = "jpeg",
    .holds_recipe = true,
    .largest_side = JPEG_MAX_DIMENSION,
    .block_rows = DCTSIZE,
    .last_bytes = JPEG_END,
    .begin = jpeg_begin,
    .encode = jpeg_encode,
    .finish = jpeg_finish,
};
