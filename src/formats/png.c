/* libpng writes the file's head. Its own row interface is one serial zlib stream, so the
 * bands are filtered, compressed and wrapped as IDAT chunks here, by any thread. */
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "formats.h"

enum { CHUNK_HEAD = 8, CHUNK_TAIL = 4 }; /* its length and its type; its checksum */
enum { SMALL_LEVEL = 7 };                /* of zlib's 9; the higher ones are slow for their gain */

static const png_byte IDAT[] = {'I', 'D', 'A', 'T'}, IEND[] = {'I', 'E', 'N', 'D'};

struct destination {
    struct output *output;
    struct error *error;
};

static void on_write(png_structp png, png_bytep bytes, size_t length)
{
    const struct destination *to = png_get_io_ptr(png);
    if (!output_write(to->output, bytes, length, to->error))
        png_longjmp(png, 1);
}

static void on_error(png_structp png, png_const_charp message)
{
    error_set(png_get_error_ptr(png), ERROR_RUNTIME, "libpng: %s", message);
    png_longjmp(png, 1);
}

static void write_head(png_structp png, png_infop info, const struct image_spec *spec)
{
    static const png_byte ZLIB_HEADER[] = {0x78, 0x01};
    png_set_IHDR(png, info, spec->width, spec->height, has_16_bits(spec->content) ? 16 : 8,
                 has_alpha(spec->content) ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    const uint32_t density = image_pixels_per_metre(spec);
    if (density)
        png_set_pHYs(png, info, density, density, PNG_RESOLUTION_METER);
    char keyword[] = "mandelbrot";
    png_text recipe = {
        .compression = PNG_TEXT_COMPRESSION_NONE, .key = keyword, .text = spec->recipe};
    if (recipe.text)
        png_set_text(png, info, &recipe, 1);
    png_write_info(png, info);
    png_write_chunk(png, IDAT, ZLIB_HEADER, sizeof ZLIB_HEADER);
}

static bool try_writing_head(png_structp png, png_infop info, const struct image_spec *spec)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    write_head(png, info, spec);
    return true;
}

static bool png_begin(struct writer *writer, struct error *error)
{
    writer->adler = 1;
    struct destination to = {.output = writer->output, .error = error};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, error, on_error, NULL);
    png_infop info = png_create_info_struct(png);
    if (!info)
        exit_out_of_memory();
    png_set_write_fn(png, &to, on_write, NULL);
    const bool ok = try_writing_head(png, info, &writer->spec);
    png_destroy_write_struct(&png, &info);
    return ok;
}

/* Puts a head and a tail round the data at chunk + CHUNK_HEAD. Returns the whole length. */
static size_t wrap_chunk(uint8_t *chunk, const png_byte type[4], size_t length)
{
    png_save_uint_32(chunk, (uint32_t)length);
    memcpy(chunk + 4, type, 4);
    png_save_uint_32(chunk + CHUNK_HEAD + length, checksum_crc32(chunk + 4, 4 + length));
    return CHUNK_HEAD + length + CHUNK_TAIL;
}

static bool png_finish(struct writer *writer, struct error *error)
{
    /* The stream ends with an empty final block of 2 bytes, and then its checksum of 4. */
    uint8_t tail[2 * (CHUNK_HEAD + CHUNK_TAIL) + 6] = {[CHUNK_HEAD] = 0x03, 0x00};
    png_save_uint_32(tail + CHUNK_HEAD + 2, writer->adler);
    const size_t length = wrap_chunk(tail, IDAT, 6);
    wrap_chunk(tail + length, IEND, 0);
    return output_write(writer->output, tail, sizeof tail, error);
}

static bool png_write(struct writer *writer, const struct piece *piece, struct error *error)
{
    writer->adler = checksum_join_adler32(writer->adler, piece->adler, piece->raw_length);
    return output_write(writer->output, piece->bytes, piece->length, error);
}

VECTORISED static void subtract_bytes(const uint8_t *from, const uint8_t *guess, size_t length,
                                      uint8_t *difference)
{
    KEEP_FRAME();
#pragma omp simd
    for (size_t i = 0; i < length; i++)
        difference[i] = (uint8_t)(from[i] - guess[i]);
}

static void filter_band(const struct image_spec *spec, const struct band *band, uint8_t filter,
                        uint8_t *out)
{
    const size_t row_size = image_row_size(spec), pixel_size = content_size(spec->content);
    for (size_t y = 0; y < band->rows; y++, out += row_size) {
        const uint8_t *row = band->pixels + y * row_size;
        /* The row above the first is another band's, so that one looks left instead. */
        uint8_t used = filter == PNG_FILTER_VALUE_UP && y == 0 ? PNG_FILTER_VALUE_SUB : filter;
        *out++ = used;
        if (used == PNG_FILTER_VALUE_UP) {
            subtract_bytes(row, row - row_size, row_size, out);
        } else if (used == PNG_FILTER_VALUE_SUB) {
            memcpy(out, row, pixel_size);
            subtract_bytes(row + pixel_size, row, row_size - pixel_size, out + pixel_size);
        } else {
            memcpy(out, row, row_size);
        }
    }
}

static bool encode_with_filter(const struct image_spec *spec, struct encoder *encoder,
                               const struct band *band, uint8_t filter, struct piece *piece)
{
    size_t raw_length = band->rows * (image_row_size(spec) + 1);
    uint8_t *raw = encoder->filtered;
    if (!piece_allocate(piece, CHUNK_HEAD + deflate_bound(raw_length) + CHUNK_TAIL))
        return false;
    uint8_t *data = piece->bytes + CHUNK_HEAD;
    filter_band(spec, band, filter, raw);
    size_t length;
    if (spec->compression == COMPRESSION_FAST)
        length = deflate_fast(&encoder->deflater, raw, raw_length, data);
    else
        length = deflate_with_zlib(&encoder->deflater, SMALL_LEVEL, raw, raw_length, data);
    piece->length = wrap_chunk(piece->bytes, IDAT, length);
    piece->adler = checksum_adler32(raw, raw_length);
    piece->raw_length = raw_length;
    return length > 0;
}

/* Which filter wins depends on how much of the band is smooth, so try each. */
static bool encode_smallest(const struct image_spec *spec, struct encoder *encoder,
                            const struct band *band, struct piece *best)
{
    bool encoded = encode_with_filter(spec, encoder, band, PNG_FILTER_VALUE_NONE, best);
    for (uint8_t filter = PNG_FILTER_VALUE_SUB; encoded && filter <= PNG_FILTER_VALUE_UP;
         filter++) {
        struct piece rival;
        encoded = encode_with_filter(spec, encoder, band, filter, &rival);
        bool wins = encoded && rival.length < best->length;
        free(wins ? best->bytes : rival.bytes);
        if (wins)
            *best = rival;
    }
    return encoded;
}

static bool png_encode(const struct image_spec *spec, struct encoder *encoder,
                       const struct band *band, struct piece *piece)
{
    if (!encoder_reserve(encoder, band->rows * (image_row_size(spec) + 1)))
        return false;
    if (spec->compression == COMPRESSION_SMALL)
        return encode_smallest(spec, encoder, band, piece);
    return encode_with_filter(spec, encoder, band, PNG_FILTER_VALUE_UP, piece);
}

const struct image_format format_png = {
    .name = "png",
    .holds_16_bits = true,
    .holds_alpha = true,
    .holds_recipe = true,
    .last_bytes = "IEND\xae\x42\x60\x82", /* and its checksum */
    .begin = png_begin,
    .encode = png_encode,
    .write = png_write,
    .finish = png_finish,
};
