/* JPEG, in a build without its library. Such a build still reads the recipe in one. */
#include "formats.h"

const struct image_format format_jpg = {
    .name = "jpg",
    .other_extension = "jpeg",
    .lack = "libjpeg; install libjpeg-dev (apt) or libjpeg-turbo-devel (dnf)",
};
