/* Opens an OpenEXR file of samples, ours or another program's, and checks what its header says. */
#include <stdlib.h>
#include <string.h>

#include "engine/view.h"
#include "formats/openexr/file.h"

enum { MOST_CHUNK_BYTES = 1 << 30 }; /* the decoders count in 32 bits */

const char *openexr_library(void)
{
    return "OpenEXRCore";
}

static bool read_shape(struct sample_file *file, struct error *error)
{
    exr_storage_t storage;
    exr_compression_t compression;
    exr_attr_box2i_t window;
    int32_t rows_in_chunk;
    exr_result_t result = exr_get_storage(file->context, 0, &storage);
    if (!result && storage != EXR_STORAGE_SCANLINE)
        return REFUSE(error, "%.400s is tiled or deep; only OpenEXR scanlines are read",
                      file->path);
    if (!result)
        result = exr_get_compression(file->context, 0, &compression);
    if (!result)
        result = exr_get_data_window(file->context, 0, &window);
    if (!result)
        result = exr_get_scanlines_per_chunk(file->context, 0, &rows_in_chunk);
    if (result)
        return refuse_damaged(file, result, error);
    const int method = (int)compression;
    if (method > EXR_COMPRESSION_PIZ && method != HTJ2K_256 && method != HTJ2K_32)
        return REFUSE(error,
                      "%.400s has %s compression; NONE, RLE, ZIPS, ZIP, PIZ and HTJ2K are read",
                      file->path, method < HTJ2K_256 ? "a lossy" : "an unknown");
    const int64_t width = (int64_t)window.max.x - window.min.x + 1;
    const int64_t height = (int64_t)window.max.y - window.min.y + 1;
    if (width < 1 || height < 1 || width > MAX_SIDE || height > MAX_SIDE)
        return REFUSE(error, "%.400s has %lldx%lld pixels; 1 to 1000000 a side are accepted",
                      file->path, (long long)width, (long long)height);
    file->first_y = window.min.y;
    file->facts.width = (uint32_t)width;
    file->facts.height = (uint32_t)height;
    file->facts.rows_in_chunk = (uint32_t)rows_in_chunk;
    return true;
}

static int channel_size(const exr_attr_chlist_entry_t *channel)
{
    return channel->pixel_type == EXR_PIXEL_HALF ? 2 : 4;
}

static int place_of(const exr_attr_chlist_t *channels, uint32_t layer, enum field field)
{
    char name[CHANNEL_NAME_SIZE];
    name_channel(name, layer, field);
    int place = 0;
    for (int i = 0; i < channels->num_channels; i++) {
        const exr_attr_chlist_entry_t *channel = &channels->entries[i];
        if (channel->pixel_type == FIELDS[field].type && strcmp(channel->name.str, name) == 0)
            return place;
        place += channel_size(channel);
    }
    return ABSENT;
}

/* Returns false if the layer has no counts. */
static bool find_layer(const exr_attr_chlist_t *channels, uint32_t layer,
                       struct layer_places *places)
{
    for (enum field field = 0; field < FIELD_COUNT; field++)
        places->of[field] = place_of(channels, layer, field);
    if (places->of[COUNT_HIGH] == ABSENT)
        places->of[COUNT_LOW] = places->of[COUNT];
    return places->of[COUNT_LOW] != ABSENT;
}

static unsigned optional_channels(const struct layer_places *places)
{
    const bool has_cycle = places->of[PERIOD] != ABSENT && places->of[MULTIPLIER] != ABSENT;
    return (places->of[TURNS] != ABSENT ? CHANNELS_TURNS : 0U) |
           (places->of[TAIL] != ABSENT ? CHANNELS_TAIL : 0U) | (has_cycle ? CHANNELS_CYCLE : 0U);
}

static bool read_channels(struct sample_file *file, struct error *error)
{
    const exr_attr_chlist_t *channels;
    const exr_result_t result = exr_get_channels(file->context, 0, &channels);
    if (result)
        return refuse_damaged(file, result, error);
    for (int i = 0; i < channels->num_channels; i++) {
        if (channels->entries[i].x_sampling != 1 || channels->entries[i].y_sampling != 1)
            return REFUSE(error, "%.400s has a subsampled channel, which is not read", file->path);
        file->pixel_size += (size_t)channel_size(&channels->entries[i]);
    }
    struct sample_file_facts *facts = &file->facts;
    if (file->pixel_size * facts->width * facts->rows_in_chunk > MOST_CHUNK_BYTES)
        return REFUSE(error, "%.400s is too large: a chunk of its rows holds over 1 GiB",
                      file->path);
    uint32_t layers = 0;
    while (layers < MOST_LAYERS && find_layer(channels, layers, &file->layers[layers]))
        layers++;
    if (layers == 0)
        return REFUSE(error,
                      "%.400s holds no counts (channel N), so it cannot be coloured again; "
                      "Fraktaler 3 writes them only with one subframe",
                      file->path);
    facts->antialias = 1;
    while (sample_layers(facts->antialias) < layers)
        facts->antialias++;
    if (sample_layers(facts->antialias) != layers)
        return refuse_damaged(file, EXR_ERR_FILE_BAD_HEADER, error);
    facts->channels = optional_channels(&file->layers[layers - 1]);
    /* The turns of a pixel's centre serve for the samples that have none. */
    for (uint32_t layer = 1; layer < layers && !(facts->channels & CHANNELS_TURNS); layer++)
        file->layers[layer].of[TURNS] = file->layers[0].of[TURNS];
    facts->has_distances =
        file->layers[0].of[AWAY_RIGHT] != ABSENT && file->layers[0].of[AWAY_DOWN] != ABSENT;
    return true;
}

static bool read_header(struct sample_file *file, struct error *error)
{
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.error_handler_fn = ignore_message;
    const exr_result_t result = exr_start_read(&file->context, file->path, &setup);
    if (result)
        return refuse_damaged(file, result, error);
    if (!read_shape(file, error))
        return false;
    if (!read_channels(file, error))
        return false;
    if (!read_attributes(file, error))
        return false;
    return file->facts.is_ours ? true : check_distances(file, error);
}

struct sample_file *sample_file_open(const char *path, struct error *error)
{
    struct sample_file *file = allocate_zeroed(sizeof *file + strlen(path) + 1);
    memcpy(file->path, path, strlen(path) + 1);
    if (read_header(file, error))
        return file;
    sample_file_close(file);
    return NULL;
}

const struct sample_file_facts *sample_file_facts(const struct sample_file *file)
{
    return &file->facts;
}

void sample_file_close(struct sample_file *file)
{
    if (!file)
        return;
    if (file->context)
        exr_finish(&file->context);
    free(file->facts.extras.border);
    free(file);
}
