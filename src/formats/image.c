/* What the formats share. */
#include <stdlib.h>
#include <string.h>

#include "formats.h"

size_t content_size(enum content content)
{
    if (!is_color(content))
        return 8;
    const size_t channels = has_alpha(content) ? 4 : 3;
    return has_16_bits(content) ? 2 * channels : channels;
}

bool is_color(enum content content)
{
    return content == CONTENT_RGB || content == CONTENT_RGBA || has_16_bits(content);
}

bool is_whole_number(enum content content)
{
    return content == CONTENT_COUNT || content == CONTENT_PERIOD;
}

bool has_16_bits(enum content content)
{
    return content == CONTENT_RGB16 || content == CONTENT_RGBA16 || has_samples(content);
}

bool has_alpha(enum content content)
{
    return content == CONTENT_RGBA || content == CONTENT_RGBA16 || content == CONTENT_SAMPLES_ALPHA;
}

bool has_samples(enum content content)
{
    return content == CONTENT_SAMPLES || content == CONTENT_SAMPLES_ALPHA;
}

uint32_t image_pixels_per_metre(const struct image_spec *spec)
{
    return (uint32_t)(spec->dpi / 0.0254 + 0.5);
}

size_t image_row_size(const struct image_spec *spec)
{
    return spec->width * content_size(spec->content);
}

struct piece empty_piece(void)
{
    return (struct piece){.adler = 1};
}

bool piece_allocate(struct piece *piece, size_t length)
{
    piece->length = length;
    piece->bytes = malloc(length);
    return piece->bytes != NULL;
}

bool piece_append(struct piece *whole, const struct piece *next)
{
    if (next->length == 0)
        return true;
    uint8_t *bytes = realloc(whole->bytes, whole->length + next->length);
    if (!bytes)
        return false;
    memcpy(bytes + whole->length, next->bytes, next->length);
    whole->bytes = bytes;
    whole->length += next->length;
    whole->adler = checksum_join_adler32(whole->adler, next->adler, next->raw_length);
    whole->raw_length += next->raw_length;
    return true;
}

bool encoder_reserve(struct encoder *encoder, size_t size)
{
    if (encoder->filtered_size < size) {
        free(encoder->filtered);
        encoder->filtered = malloc(size);
        encoder->filtered_size = encoder->filtered ? size : 0;
    }
    return encoder->filtered != NULL;
}

void encoder_free(struct encoder *encoder)
{
    deflater_free(&encoder->deflater);
    free(encoder->filtered);
}

bool refuse_lacking_format(const struct image_format *format, const char *path, struct error *error)
{
    return REFUSE(error, "%.400s: this build lacks %s, as `make deps` does, and build again", path,
                  format->lack);
}

static bool encode_nothing(const struct image_spec *spec, struct encoder *encoder,
                           const struct band *band, struct piece *piece)
{
    (void)spec, (void)encoder, (void)band, (void)piece;
    return true;
}

const struct image_format format_none = {
    .name = "none",
    .holds_16_bits = true,
    .holds_alpha = true,
    .encode = encode_nothing,
};
