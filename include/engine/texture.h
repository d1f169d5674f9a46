/* Textures: patterns that are made from the end of each orbit. docs/color.md describes them. */
#ifndef ENGINE_TEXTURE_H
#define ENGINE_TEXTURE_H

#include <stdbool.h>

/* EXR files rely on the order. */
enum texture_kind {
    TEXTURE_NONE,
    TEXTURE_STRIPES,
    TEXTURE_TRIANGLE,
    TEXTURE_CELLS,
    TEXTURE_RAYS,
    TEXTURE_TRAP
};

struct texture {
    enum texture_kind kind;
    double density;
};

/* An orbit's *tail* is its last so many points. With 16 a texture is noise near the set, and 128
 * look no richer and cost twice as much. Recipes rely on it. */
enum { TAIL_LENGTH = 64 };

/* The others need only the last z. */
static inline bool texture_needs_tail(struct texture texture)
{
    return texture.kind == TEXTURE_STRIPES || texture.kind == TEXTURE_TRIANGLE ||
           texture.kind == TEXTURE_TRAP;
}

/* Do the values that were made for `made` serve for `wanted`? */
static inline bool texture_serves(struct texture made, struct texture wanted)
{
    if (!texture_needs_tail(wanted))
        return true;
    return made.kind == wanted.kind &&
           (made.density == wanted.density || made.kind == TEXTURE_TRIANGLE);
}

#endif
