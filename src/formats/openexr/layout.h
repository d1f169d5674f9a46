/* What the reader and the writer agree on. docs/color.md describes the file. */
#ifndef FORMATS_OPENEXR_LAYOUT_H
#define FORMATS_OPENEXR_LAYOUT_H

#include <openexr.h>
#include <string.h>

#include "formats.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are copied as they are");
_Static_assert(sizeof(struct file_sample) == 24, "files hold these");

#define RECIPE_ATTRIBUTE "mandelbrotRecipe"
#define SURVEY_ATTRIBUTE "mandelbrotSurvey"
#define BORDER_ATTRIBUTE "mandelbrotBorder"
#define CHECKSUM_ATTRIBUTE "mandelbrotChecksum"
#define TEXTURE_ATTRIBUTE "mandelbrotTexture"
#define DENSITY_ATTRIBUTE "mandelbrotTextureDensity"
#define FRAKTALER_ATTRIBUTE "Fraktaler3"
#define KALLES_ATTRIBUTE "KallesFraktaler2+"

/* Counts are stored with this added. */
enum { COUNT_BIAS = 1024, CHANNEL_NAME_SIZE = 32 };

enum field {
    ALPHA,
    BLUE,
    AWAY_RIGHT,
    AWAY_DOWN,
    GREEN,
    MULTIPLIER,
    COUNT,
    COUNT_LOW,
    COUNT_HIGH,
    FRACTION,
    EXCESS,
    PERIOD,
    PERIOD_HIGH,
    RED,
    TURNS,
    TAIL,
    FIELD_COUNT
};

/* In the order of their names, which is their order in a row. */
static const struct {
    const char *name;
    exr_pixel_type_t type;
    bool is_in_every_layer;
} FIELDS[] = {
    [ALPHA] = {"A", EXR_PIXEL_HALF, false},        [BLUE] = {"B", EXR_PIXEL_HALF, false},
    [AWAY_RIGHT] = {"DEX", EXR_PIXEL_FLOAT, true}, [AWAY_DOWN] = {"DEY", EXR_PIXEL_FLOAT, true},
    [GREEN] = {"G", EXR_PIXEL_HALF, false},        [COUNT] = {"N", EXR_PIXEL_UINT, true},
    [COUNT_LOW] = {"N0", EXR_PIXEL_UINT, true},    [COUNT_HIGH] = {"N1", EXR_PIXEL_UINT, true},
    [FRACTION] = {"NF", EXR_PIXEL_FLOAT, true},    [EXCESS] = {"NFX", EXR_PIXEL_FLOAT, true},
    [RED] = {"R", EXR_PIXEL_HALF, false},          [TURNS] = {"T", EXR_PIXEL_FLOAT, true},
    [MULTIPLIER] = {"M", EXR_PIXEL_FLOAT, true},   [PERIOD] = {"P", EXR_PIXEL_UINT, true},
    [PERIOD_HIGH] = {"P1", EXR_PIXEL_UINT, true},  [TAIL] = {"TX", EXR_PIXEL_FLOAT, true}};

/* Layer 0 has the plain names. Those of the antialiasing samples sort after them, in order. */
static inline void name_channel(char name[CHANNEL_NAME_SIZE], uint32_t layer, enum field field)
{
    if (layer == 0)
        snprintf(name, CHANNEL_NAME_SIZE, "%s", FIELDS[field].name);
    else
        snprintf(name, CHANNEL_NAME_SIZE, "s%03u.%s", (unsigned)layer, FIELDS[field].name);
}

/* OpenEXR has checksums only within compressed rows, so our attributes need one of their own. */
static inline int32_t checksum_attributes(const char *recipe, const void *survey,
                                          const void *border, size_t border_size)
{
    uint32_t sum = checksum_crc32((const uint8_t *)recipe, strlen(recipe));
    sum ^= checksum_crc32(survey, sizeof(struct survey));
    sum ^= border_size ? checksum_crc32(border, border_size) : 0;
    return (int32_t)sum;
}

/* An error handler, in place of the library's own, which prints. */
static inline void ignore_message(exr_const_context_t context, exr_result_t code,
                                  const char *message)
{
    (void)context, (void)code, (void)message;
}

#endif
