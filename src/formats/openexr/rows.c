/* Reads the samples of an OpenEXR file. Each thread keeps the few chunks that it used last. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/openexr/file.h"

struct slot {
    uint8_t *bytes; /* the chunk's rows, each of them one channel after another */
    uint32_t chunk;
    bool is_filled;
};

struct sample_reader {
    const struct sample_file *file;
    size_t chunk_size;
    uint8_t *packed, *filtered;
    size_t slot_count;
    struct slot slots[];
};

struct sample_reader *sample_reader_open(const struct sample_file *file, uint32_t rows_in_use,
                                         struct error *error)
{
    const struct sample_file_facts *facts = &file->facts;
    const size_t slots = (smaller(rows_in_use, facts->height) - 1) / facts->rows_in_chunk + 2;
    struct sample_reader *reader = allocate_zeroed(sizeof *reader + slots * sizeof(struct slot));
    reader->file = file;
    reader->slot_count = slots;
    reader->chunk_size = file->pixel_size * facts->width * facts->rows_in_chunk;
    reader->packed = malloc(reader->chunk_size);
    reader->filtered = malloc(reader->chunk_size);
    if (reader->packed && reader->filtered)
        return reader;
    sample_reader_close(reader);
    error_set(error, ERROR_RUNTIME, "out of memory");
    return NULL;
}

void sample_reader_close(struct sample_reader *reader)
{
    for (size_t i = 0; i < reader->slot_count; i++)
        free(reader->slots[i].bytes);
    free(reader->packed);
    free(reader->filtered);
    free(reader);
}

/* Undoes filter_row() of write.c. The two halves are summed side by side, and the second then
 * lacks only the sum of the first. */
VECTORISED static void unfilter(const uint8_t *filtered, size_t length, uint8_t *bytes)
{
    KEEP_FRAME();
    const size_t half = length / 2;
    uint32_t first_sum = 0;
#pragma omp simd reduction(+ : first_sum)
    for (size_t i = 0; i < half; i++)
        first_sum += filtered[i] ^ 128U;
    uint8_t even = 128, odd = (uint8_t)(128 + first_sum);
#pragma GCC unroll 8
    for (size_t i = 0; i < half; i++) {
        even = (uint8_t)(even + (filtered[i] ^ 128));
        odd = (uint8_t)(odd + (filtered[half + i] ^ 128));
        bytes[2 * i] = even;
        bytes[2 * i + 1] = odd;
    }
}

/* Most of the time of recolouring goes here, so the usual compressions take the quicker inflater.
 */
static exr_result_t unzip_chunk(const struct sample_reader *reader, const exr_chunk_info_t *chunk,
                                uint8_t *bytes)
{
    const exr_result_t result = exr_read_chunk(reader->file->context, 0, chunk, reader->packed);
    if (result)
        return result;
    if (!inflate_whole(reader->packed, chunk->packed_size, reader->filtered, chunk->unpacked_size))
        return EXR_ERR_CORRUPT_CHUNK;
    unfilter(reader->filtered, chunk->unpacked_size, bytes);
    return EXR_ERR_SUCCESS;
}

static exr_result_t decode_chunk(const struct sample_file *file, const exr_chunk_info_t *chunk,
                                 uint8_t *bytes)
{
    exr_decode_pipeline_t decoder = EXR_DECODE_PIPELINE_INITIALIZER;
    exr_result_t result = exr_decoding_initialize(file->context, 0, chunk, &decoder);
    if (result)
        return result;
    const int32_t row_size = (int32_t)(file->pixel_size * file->facts.width);
    for (int i = 0; i < decoder.channel_count; i++) {
        exr_coding_channel_info_t *channel = &decoder.channels[i];
        channel->decode_to_ptr = bytes;
        channel->user_pixel_stride = (uint8_t)channel->bytes_per_element;
        channel->user_line_stride = row_size;
        bytes += (size_t)channel->bytes_per_element * file->facts.width;
    }
    result = exr_decoding_choose_default_routines(file->context, 0, &decoder);
    if (!result)
        result = exr_decoding_run(file->context, 0, &decoder);
    exr_decoding_destroy(file->context, &decoder);
    return result;
}

static exr_result_t read_chunk(const struct sample_reader *reader, uint32_t index, uint8_t *bytes)
{
    const struct sample_file *file = reader->file;
    const uint32_t first_row = index * file->facts.rows_in_chunk;
    const size_t rows = smaller(file->facts.rows_in_chunk, file->facts.height - first_row);
    exr_chunk_info_t chunk;
    const exr_result_t result =
        exr_read_scanline_chunk_info(file->context, 0, file->first_y + (int32_t)first_row, &chunk);
    if (result)
        return result;
    if (chunk.unpacked_size != rows * file->pixel_size * file->facts.width ||
        chunk.packed_size > chunk.unpacked_size)
        return EXR_ERR_CORRUPT_CHUNK;
    if (chunk.packed_size == chunk.unpacked_size)
        return exr_read_chunk(file->context, 0, &chunk, bytes);
    if (chunk.compression == EXR_COMPRESSION_NONE)
        return EXR_ERR_CORRUPT_CHUNK;
    if (chunk.compression == EXR_COMPRESSION_ZIPS || chunk.compression == EXR_COMPRESSION_ZIP)
        return unzip_chunk(reader, &chunk, bytes);
    return decode_chunk(file, &chunk, bytes);
}

/* NULL on failure. */
static const uint8_t *row_bytes(struct sample_reader *reader, uint32_t y, struct error *error)
{
    const struct sample_file *file = reader->file;
    const uint32_t chunk = y / file->facts.rows_in_chunk;
    struct slot *slot = &reader->slots[chunk % reader->slot_count];
    if (!slot->bytes)
        slot->bytes = calloc(reader->chunk_size, 1);
    if (!check_memory(slot->bytes, error))
        return NULL;
    if (!slot->is_filled || slot->chunk != chunk) {
        const exr_result_t result = read_chunk(reader, chunk, slot->bytes);
        slot->chunk = chunk;
        slot->is_filled = result == EXR_ERR_SUCCESS;
        if (!slot->is_filled) {
            refuse_damaged(file, result, error);
            return NULL;
        }
    }
    return slot->bytes + (y % file->facts.rows_in_chunk) * file->pixel_size * file->facts.width;
}

/* One pixel's bytes in a row's first channel, from which those in the others follow. */
struct pixel {
    const uint8_t *bytes;
    size_t width;
};

ALWAYS_INLINE void load(struct pixel pixel, int place, void *number)
{
    if (place != ABSENT)
        memcpy(number, pixel.bytes + (size_t)place * pixel.width, sizeof(uint32_t));
}

ALWAYS_INLINE struct file_sample sample_at(struct pixel pixel, const struct layer_places *places,
                                           double bias, bool is_dey_up)
{
    struct file_sample sample = {0};
    uint32_t low = 0, high = 0;
    float excess = 0, dey = 0;
    load(pixel, places->of[COUNT_LOW], &low);
    load(pixel, places->of[COUNT_HIGH], &high);
    load(pixel, places->of[FRACTION], &sample.fraction);
    load(pixel, places->of[TURNS], &sample.turns);
    load(pixel, places->of[AWAY_RIGHT], &sample.away_right);
    load(pixel, places->of[AWAY_DOWN], &dey);
    load(pixel, places->of[EXCESS], &excess);
    sample.fraction += excess;
    sample.away_up = is_dey_up ? dey : 0 - dey;
    /* All ones is the inside. Zero is a pixel that was never computed, which looks the same. */
    const bool is_inside =
        low == UINT32_MAX && (places->of[COUNT_HIGH] == ABSENT || high == UINT32_MAX);
    sample.count =
        is_inside || (low == 0 && high == 0) ? COUNT_RAN_OUT : high * 0x1p32 + low - bias;
    tame_sample(&sample);
    return sample;
}

/* Whatever the file holds, these too are then numbers that the colours can take. */
static void read_revisited(struct pixel pixel, const struct layer_places *places,
                           struct samples *samples, size_t i)
{
    uint32_t low = 0, high = 0;
    float multiplier = 0, tail = 0;
    load(pixel, places->of[PERIOD], &low);
    load(pixel, places->of[PERIOD_HIGH], &high);
    load(pixel, places->of[MULTIPLIER], &multiplier);
    load(pixel, places->of[TAIL], &tail);
    if (samples->channels & CHANNELS_CYCLE) {
        samples->period[i] = (high >> 20 ? 0 : high * 0x1p32) + low;
        samples->multiplier[i] = multiplier >= 0 && multiplier <= 1 ? multiplier : 1;
    }
    if (samples->channels & CHANNELS_TAIL)
        samples->tail[i] = fabsf(tail) < TAIL_LENGTH ? tail : 0;
}

bool sample_reader_read(struct sample_reader *reader, struct sample_place first,
                        struct samples *samples, size_t at, size_t length, struct error *error)
{
    const struct sample_file *file = reader->file;
    assert(first.x + length <= file->facts.width && first.y < file->facts.height);
    const uint8_t *row = row_bytes(reader, first.y, error);
    if (!row)
        return false;
    const struct layer_places places = file->layers[first.layer];
    const double bias = (double)file->bias;
    struct pixel pixel = {.bytes = row + first.x * sizeof(uint32_t), .width = file->facts.width};
    for (size_t i = 0; i < length; i++, pixel.bytes += sizeof(uint32_t)) {
        set_from_file_sample(samples, at + i, sample_at(pixel, &places, bias, file->is_dey_up));
        if (samples->channels & REVISITED_CHANNELS)
            read_revisited(pixel, &places, samples, at + i);
    }
    return true;
}

/* Kalles Fraktaler fills the channels with zeros or NaN unless it was told to find derivatives. */
bool check_distances(struct sample_file *file, struct error *error)
{
    /* A true distance is 0 only where it underflows, which so many in a row do not. */
    enum { ENOUGH_SAMPLES = 1 << 16 };
    struct sample_file_facts *facts = &file->facts;
    if (!facts->has_distances)
        return true;
    struct sample_reader *reader = sample_reader_open(file, 1, error);
    if (!reader)
        return false;
    size_t escaped = 0;
    bool ok = true, has_distance = false;
    for (uint32_t y = 0; ok && !has_distance && escaped < ENOUGH_SAMPLES && y < facts->height;
         y++) {
        struct pixel pixel = {.bytes = row_bytes(reader, y, error), .width = facts->width};
        ok = pixel.bytes != NULL;
        for (uint32_t x = 0; ok && x < facts->width; x++, pixel.bytes += sizeof(uint32_t)) {
            const struct file_sample sample = sample_at(pixel, &file->layers[0], 0, false);
            const float distance = hypotf(sample.away_right, sample.away_up);
            escaped += sample.count >= 0;
            has_distance = has_distance || (sample.count >= 0 && isnormal(distance));
        }
    }
    sample_reader_close(reader);
    facts->has_distances = has_distance || escaped == 0;
    return ok;
}
