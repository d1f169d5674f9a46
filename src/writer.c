/* The writer. A band is encoded on the thread that made it, so compression runs in parallel, and
 * the pieces go to the output in order. src/formats/ppm.c is the simplest format. */
#include "writer.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Longer bands compress better, but there are fewer of them to share out. */
enum { SMALL_PNG_BAND_PIXELS = 1 << 17 };

static const struct image_format *const FORMATS[] = {
    &format_png, &format_jpg, &format_ppm,  &format_bmp, &format_npy,  &format_exr,
    &format_y4m, &format_mp4, &format_webm, &format_gif, &format_none,
};

const struct image_format *image_format_at(size_t index)
{
    return index < COUNT_OF(FORMATS) ? FORMATS[index] : NULL;
}

const struct image_format *image_format_of_path(const char *path)
{
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < COUNT_OF(FORMATS); i++) {
        const char *other = FORMATS[i]->other_extension;
        if (other && strcasecmp(dot + 1, other) == 0)
            return FORMATS[i];
        if (FORMATS[i] != &format_none && strcasecmp(dot + 1, FORMATS[i]->name) == 0)
            return FORMATS[i];
    }
    return NULL;
}

bool writer_begin(struct writer *writer, struct error *error)
{
    if (!writer->spec.format->begin)
        return true;
    return writer->spec.format->begin(writer, error);
}

static bool writer_encode(void *context, struct encoder *encoder, const struct band *band,
                          struct piece *piece)
{
    const struct writer *writer = context;
    const struct image_spec *spec = &writer->spec;
    if (spec->format->encode)
        return spec->format->encode(spec, encoder, band, piece);
    if (!piece_allocate(piece, band->rows * image_row_size(spec)))
        return false;
    memcpy(piece->bytes, band->pixels, piece->length);
    return true;
}

static bool writer_write(void *context, const struct piece *piece, struct error *error)
{
    struct writer *writer = context;
    if (writer->spec.format->write)
        return writer->spec.format->write(writer, piece, error);
    return output_write(writer->output, piece->bytes, piece->length, error);
}

struct sink writer_sink(struct writer *writer)
{
    const bool is_small = writer->spec.compression == COMPRESSION_SMALL;
    return (struct sink){.context = writer,
                         .encode = writer_encode,
                         .in_order = {.write = writer_write, .context = writer},
                         .is_bottom_up = writer->spec.format->is_bottom_up,
                         .wants_checksum = writer->spec.wants_checksum,
                         .block_rows = writer->spec.format->block_rows,
                         .least_band_pixels = is_small ? SMALL_PNG_BAND_PIXELS : 0};
}

bool writer_finish(struct writer *writer, struct error *error)
{
    if (!writer->spec.format->finish)
        return true;
    return writer->spec.format->finish(writer, error);
}

void writer_free(struct writer *writer)
{
    if (writer->state)
        writer->spec.format->free_state(writer->state);
    writer->state = NULL;
}

bool write_picture(const struct picture *picture, const struct image_format *format,
                   struct output *output, struct error *error)
{
    struct writer writer = {.spec = {.format = format,
                                     .width = picture->width,
                                     .height = picture->height,
                                     .content = picture->content},
                            .output = output};
    const struct band whole = {.rows = picture->height, .pixels = picture->pixels};
    struct encoder encoder = {0};
    struct piece piece = empty_piece();
    bool ok = check_memory(writer_encode(&writer, &encoder, &whole, &piece), error);
    if (ok)
        ok = writer_begin(&writer, error);
    if (ok)
        ok = writer_write(&writer, &piece, error);
    if (ok)
        ok = writer_finish(&writer, error);
    free(piece.bytes);
    encoder_free(&encoder);
    writer_free(&writer);
    return ok;
}
