/* Writes OpenEXR: linear colour, and every sample. The library makes the header. A table of the
 * rows follows it, and then each row as a chunk of its own, compressed on the thread that made it.
 */
#include <endian.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/openexr/layout.h"

static bool has_field(const struct image_spec *spec, uint32_t layer, enum field field)
{
    const bool needs_two_words = spec->iteration_limit + COUNT_BIAS >= UINT32_MAX - 1;
    if (field == ALPHA && !has_alpha(spec->content))
        return false;
    if (field == COUNT)
        return !needs_two_words;
    if (field == COUNT_LOW || field == COUNT_HIGH)
        return needs_two_words;
    if (field == MULTIPLIER || field == PERIOD || field == PERIOD_HIGH)
        return spec->has_cycles && (field != PERIOD_HIGH || needs_two_words);
    if (field == TAIL)
        return texture_needs_tail(spec->texture);
    if (field == TURNS)
        return layer == 0 || texture_channels(spec->texture) & CHANNELS_TURNS;
    return layer == 0 || FIELDS[field].is_in_every_layer;
}

/* ---- Rows. */

struct chunk_head {
    uint32_t row, length;
};

/* For a number from 0 to 1. The product has a half's exponent in a float's field, and is subnormal
 * just where the half is. */
static uint16_t to_half(float number)
{
    const float scaled = number * 0x1p-112F;
    uint32_t bits;
    memcpy(&bits, &scaled, sizeof bits);
    return (uint16_t)((bits + 0x1000) >> 13);
}

/* A straight line across 64 of the 65,536 levels errs by less than a half resolves in mid tones. */
enum { LIGHT_STEP = 64, LIGHT_STEPS = 65536 / LIGHT_STEP + 1 };

static unsigned level_of(const uint8_t *pixel, size_t channel)
{
    return (unsigned)pixel[2 * channel] << 8 | pixel[2 * channel + 1];
}

/* `lights` holds the light of every LIGHT_STEP-th level. OpenEXR multiplies colours by alpha. */
static uint8_t *put_color(uint8_t *out, const struct image_spec *spec, const uint8_t *pixel,
                          enum field field, const float *lights)
{
    const size_t channel = field == RED ? 0 : field == GREEN ? 1 : 2;
    const size_t pixel_size = content_size(spec->content), width = spec->width;
    const bool is_opaque = !has_alpha(spec->content);
    for (size_t x = 0; x < width; x++, pixel += pixel_size, out += sizeof(uint16_t)) {
        const unsigned level = level_of(pixel, channel);
        const float *below = &lights[level / LIGHT_STEP];
        const float share = (float)(level % LIGHT_STEP) / LIGHT_STEP;
        float number = below[0] + share * (below[1] - below[0]);
        if (!is_opaque)
            number = (field == ALPHA ? 1 : number) * ((float)level_of(pixel, 3) / UINT16_MAX);
        const uint16_t half = to_half(number);
        memcpy(out, &half, sizeof half);
    }
    return out;
}

/* Other programs expect NF in [0, 1), which adding c can take it out of, most of all at a small
 * bailout. NFX holds the rest, so that the sum is exactly our fraction. */
static float within_step(float fraction)
{
    return fraction < 0 ? 0 : fraction < 1 ? fraction : 1 - 0x1p-24F;
}

static float float_of(const struct full_sample *full, enum field field)
{
    const struct file_sample *sample = &full->always;
    switch (field) {
    case AWAY_RIGHT:
        return sample->away_right;
    case AWAY_DOWN:
        return 0 - sample->away_up;
    case FRACTION:
        return within_step(sample->fraction);
    case EXCESS:
        return sample->fraction - within_step(sample->fraction);
    case MULTIPLIER:
        return full->multiplier;
    case TAIL:
        return full->tail;
    default:
        return sample->turns;
    }
}

static uint32_t word_of(const struct full_sample *full, enum field field)
{
    const struct file_sample *sample = &full->always;
    if (field == PERIOD || field == PERIOD_HIGH)
        return (uint32_t)((uint64_t)full->period >> (field == PERIOD_HIGH ? 32 : 0));
    if (FIELDS[field].type == EXR_PIXEL_UINT) {
        const uint64_t count =
            sample->count < 0 ? UINT64_MAX : (uint64_t)sample->count + COUNT_BIAS;
        return (uint32_t)(field == COUNT_HIGH ? count >> 32 : count);
    }
    const float number = float_of(full, field);
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static uint8_t *put_words(uint8_t *out, const struct full_sample *samples, size_t width,
                          enum field field)
{
    for (size_t x = 0; x < width; x++, out += sizeof(uint32_t)) {
        const uint32_t word = word_of(&samples[x], field);
        memcpy(out, &word, sizeof word);
    }
    return out;
}

/* Returns its length. */
static size_t lay_out_row(const struct image_spec *spec, const struct band *band, uint32_t row,
                          const float *lights, uint8_t *bytes)
{
    const uint32_t layers = sample_layers(spec->antialias);
    const uint8_t *levels = band->pixels + row * image_row_size(spec);
    uint8_t *out = bytes;
    for (uint32_t layer = 0; layer < layers; layer++) {
        const struct full_sample *samples =
            band->samples + ((size_t)row * layers + layer) * spec->width;
        for (enum field field = 0; field < FIELD_COUNT; field++) {
            if (!has_field(spec, layer, field))
                continue;
            if (FIELDS[field].type == EXR_PIXEL_HALF)
                out = put_color(out, spec, levels, field, lights);
            else
                out = put_words(out, samples, spec->width, field);
        }
    }
    return (size_t)(out - bytes);
}

/* The format's ZIP filter: the even bytes and then the odd ones, each less the one before. */
static void filter_row(const uint8_t *row, size_t length, uint8_t *filtered)
{
    const size_t half = length / 2;
    filtered[0] = row[0];
    filtered[half] = (uint8_t)(row[1] - row[length - 2] + 128);
#pragma omp simd
    for (size_t i = 1; i < half; i++) {
        filtered[i] = (uint8_t)(row[2 * i] - row[2 * i - 2] + 128);
        filtered[half + i] = (uint8_t)(row[2 * i + 1] - row[2 * i - 1] + 128);
    }
}

/* deflate_fast(), made into a whole zlib stream. */
static size_t deflate_whole(struct deflater *deflater, uint8_t *in, size_t length, uint8_t *out)
{
    static const uint8_t HEADER[] = {0x78, 0x01}, EMPTY_LAST_BLOCK[] = {0x03, 0x00};
    const size_t packed = deflate_fast(deflater, in, length, out + sizeof HEADER);
    if (packed == 0)
        return 0;
    const uint32_t checksum = htobe32(checksum_adler32(in, length));
    uint8_t *end = (uint8_t *)mempcpy(out, HEADER, sizeof HEADER) + packed;
    end = mempcpy(end, EMPTY_LAST_BLOCK, sizeof EMPTY_LAST_BLOCK);
    end = mempcpy(end, &checksum, sizeof checksum);
    return (size_t)(end - out);
}

/* Has a row's bytes, and room for as many after them. Returns the chunk's length, or 0. */
static size_t pack_row(struct encoder *encoder, size_t length, uint8_t *chunk)
{
    uint8_t *row = encoder->filtered, *filtered = row + length;
    filter_row(row, length, filtered);
    const size_t packed = deflate_whole(&encoder->deflater, filtered, length, chunk);
    if (packed < length)
        return packed;
    memcpy(chunk, row, length); /* readers know a plain chunk by its length */
    return length;
}

static bool openexr_encode(const struct image_spec *spec, struct encoder *encoder,
                           const struct band *band, struct piece *piece)
{
    const size_t most_in_row =
        (size_t)spec->width * (sample_layers(spec->antialias) + 1) * sizeof(struct full_sample);
    if (!encoder_reserve(encoder, 2 * most_in_row))
        return false;
    if (!piece_allocate(piece, band->rows * deflate_bound(most_in_row)))
        return false;
    float lights[LIGHT_STEPS];
    for (int i = 0; i < LIGHT_STEPS; i++)
        lights[i] = (float)srgb_to_linear(i * LIGHT_STEP / 65535.0);
    piece->length = 0;
    for (uint32_t row = 0; row < band->rows; row++) {
        uint8_t *start = piece->bytes + piece->length;
        const size_t length = lay_out_row(spec, band, row, lights, encoder->filtered);
        struct chunk_head head = {.row = band->first_row + row};
        head.length = (uint32_t)pack_row(encoder, length, start + sizeof head);
        if (head.length == 0)
            return false;
        memcpy(start, &head, sizeof head);
        piece->length += sizeof head + head.length;
    }
    return true;
}

/* ---- The file. */

struct header_writer {
    struct output *output; /* NULL once the header is over */
    bool has_failed;
    struct error *error;
};

static int64_t write_bytes(exr_const_context_t context, void *user, const void *bytes,
                           uint64_t length, uint64_t offset, exr_stream_error_func_ptr_t report)
{
    (void)context, (void)report;
    struct header_writer *header = user;
    if (!header->output || header->has_failed || offset != header->output->length)
        return -1;
    header->has_failed = !output_write(header->output, bytes, length, header->error);
    return header->has_failed ? -1 : (int64_t)length;
}

/* In these, a result of 0 is success, and the first failure ends the work. */

static exr_result_t add_channels(exr_context_t context, const struct image_spec *spec)
{
    exr_result_t result = EXR_ERR_SUCCESS;
    for (uint32_t layer = 0; layer < sample_layers(spec->antialias); layer++) {
        for (enum field field = 0; field < FIELD_COUNT && !result; field++) {
            char name[CHANNEL_NAME_SIZE];
            name_channel(name, layer, field);
            if (has_field(spec, layer, field))
                result = exr_add_channel(context, 0, name, FIELDS[field].type,
                                         EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1);
        }
    }
    return result;
}

static exr_result_t add_our_attributes(exr_context_t context, const struct image_spec *spec)
{
    const struct sample_extras *extras = spec->extras;
    const size_t border_size =
        extras->border ? border_length(spec->width, spec->height) * sizeof *extras->border : 0;
    exr_result_t result = exr_attr_set_string(context, 0, RECIPE_ATTRIBUTE, spec->recipe);
    if (!result)
        result = exr_attr_set_user(context, 0, SURVEY_ATTRIBUTE, "bytes64", sizeof *extras->survey,
                                   extras->survey);
    if (!result && extras->border)
        result = exr_attr_set_user(context, 0, BORDER_ATTRIBUTE, "bytes64", (int32_t)border_size,
                                   extras->border);
    if (!result && texture_needs_tail(spec->texture))
        result = exr_attr_set_int(context, 0, TEXTURE_ATTRIBUTE, (int32_t)spec->texture.kind);
    if (!result && texture_needs_tail(spec->texture))
        result = exr_attr_set_double(context, 0, DENSITY_ATTRIBUTE, spec->texture.density);
    if (!result)
        result = exr_attr_set_int(
            context, 0, CHECKSUM_ATTRIBUTE,
            checksum_attributes(spec->recipe, extras->survey, extras->border, border_size));
    return result;
}

static exr_result_t add_foreign_location(exr_context_t context, const struct image_spec *spec,
                                         const char *attribute, const char *ending)
{
    char *text = spec->foreign_location(spec->job, ending);
    const exr_result_t result = exr_attr_set_string(context, 0, attribute, text);
    free(text);
    return result;
}

static exr_result_t add_attributes(exr_context_t context, const struct image_spec *spec)
{
    char limit[24];
    snprintf(limit, sizeof limit, "%" PRId64, spec->iteration_limit);
    exr_result_t result =
        spec->iteration_limit + COUNT_BIAS < INT32_MAX
            ? exr_attr_set_int(context, 0, "Iterations", (int32_t)spec->iteration_limit)
            : exr_attr_set_string(context, 0, "Iterations", limit);
    if (!result)
        result = exr_attr_set_int(context, 0, "IterationsBias", COUNT_BIAS);
    if (!result && spec->dpi > 0)
        result = exr_attr_set_float(context, 0, "xDensity", (float)spec->dpi);
    if (!result)
        result = add_our_attributes(context, spec);
    if (!result && spec->foreign_location)
        result = add_foreign_location(context, spec, FRAKTALER_ATTRIBUTE, ".f3.toml");
    if (!result && spec->foreign_location)
        result = add_foreign_location(context, spec, KALLES_ATTRIBUTE, ".kfr");
    return result;
}

static bool write_header(struct output *output, const struct image_spec *spec, struct error *error)
{
    struct header_writer header = {.output = output, .error = error};
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.user_data = &header;
    setup.write_fn = write_bytes;
    setup.error_handler_fn = ignore_message;
    exr_context_t context = NULL;
    int part;
    exr_result_t result = exr_start_write(&context, "-", EXR_WRITE_FILE_DIRECTLY, &setup);
    if (!result)
        result = exr_add_part(context, NULL, EXR_STORAGE_SCANLINE, &part);
    if (!result)
        result = exr_initialize_required_attr_simple(context, 0, (int32_t)spec->width,
                                                     (int32_t)spec->height, EXR_COMPRESSION_ZIPS);
    if (!result)
        result = add_channels(context, spec);
    if (!result)
        result = add_attributes(context, spec);
    if (!result)
        result = exr_write_header(context);
    header.output = NULL;
    if (context)
        exr_finish(&context);
    if (result && !header.has_failed)
        return FAIL(error, "%.400s: %s", output->name, exr_get_default_error_message(result));
    return !header.has_failed;
}

static bool openexr_begin(struct writer *writer, struct error *error)
{
    struct output *output = writer->output;
    if (output->kind != OUTPUT_RENAMED && output->kind != OUTPUT_COPIED)
        return REFUSE(error,
                      "%.400s: exr needs a regular file, since its table of rows is filled "
                      "in last",
                      output->name);
    if (!write_header(output, &writer->spec, error))
        return false;
    return output_leave_gap(output, writer->spec.height * sizeof(uint64_t), error);
}

/* The table is made from the file itself, since an earlier run may have written some of the rows.
 */
static bool openexr_finish(struct writer *writer, struct error *error)
{
    struct output *output = writer->output;
    uint64_t *table = allocate_large(writer->spec.height, sizeof *table);
    if (!check_memory(table, error))
        return false;
    bool ok = output_flush(output, error);
    uint64_t offset = output->gap.end;
    for (uint32_t row = 0; ok && row < writer->spec.height; row++) {
        struct chunk_head head = {0};
        ok = output_read(output, offset, &head, sizeof head, error);
        table[row] = offset;
        offset += sizeof head + head.length;
    }
    if (ok)
        ok = output_fill_gap(output, table, error);
    free(table);
    return ok;
}

const struct image_format format_exr = {
    .name = "exr",
    .holds_16_bits = true,
    .holds_alpha = true,
    .holds_recipe = true,
    .holds_samples = true,
    .begin = openexr_begin,
    .encode = openexr_encode,
    .finish = openexr_finish,
};
