/* What moving and finding share: a view's geometry, and writing a new place into a scene. */
#ifndef FIND_PLACE_H
#define FIND_PLACE_H

#include "scene.h"

/* Takes an offset in pixels, rightwards and upwards, to the plane. */
struct floatexp_matrix pixel_map(const struct view *view);

/* A position in the image, as an offset in the plane from the view's centre. */
struct floatexp_complex offset_of_position(const struct view *view, double x, double y);

/* To a tenth of a degree, from -180 to 180. That also hides any difference between libraries'
 * atan2.
 */
double round_angle(double degrees);

/* Turns the view until this offset in the plane points so many degrees anticlockwise from the
 * picture's right. */
void turn_to_point(struct view *view, struct floatexp_complex offset, double degrees);

/* Gives the scene the centre, zoom, rotation and stretch of `view`, with the centre moved by
 * `offset`. The zoom is rounded to `zoom_digits`, and the centre to the places that it needs. */
bool place_set(struct scene *scene, const struct view *view, struct floatexp_complex offset,
               int zoom_digits, struct error *error);

/* Enough to keep a zoom that a user typed, and few enough to hide the rounding of a product. */
enum { TYPED_ZOOM_DIGITS = 13 };

#endif
