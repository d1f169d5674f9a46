/* Moving about, and finding places worth a picture. docs/finding.md explains the method.
 *
 * Positions are in pixels from the full image's top left corner, so the middle of pixel (0, 0) is
 * at (0.5, 0.5). They may lie outside the image. Each function changes a scene that owns its
 * memory, and leaves it as it was on failure. An iteration limit that was automatic becomes
 * AUTO_ITERATIONS again, and any other stays. */
#ifndef FIND_H
#define FIND_H

#include "scene.h"

/* ---- Moving. A zoom or a centre that no recipe could hold is refused. */

/* Centres the scene on (x, y) and multiplies its zoom. The centre gets the digits that the new zoom
 * needs, and no more. */
bool move_to(struct scene *scene, double x, double y, struct floatexp zoom_factor,
             struct error *error);

/* Leaves the centre's digits alone, so that zooming out and in again loses nothing. */
bool move_zoom(struct scene *scene, struct floatexp zoom_factor, struct error *error);

/* Gives the view this rotation. Any stretch keeps its direction in the plane, so the picture only
 * turns. */
void move_turn(struct view *view, double rotation);

/* ---- Finding. */

enum find_target {
    FIND_MINIBROT, /* the one of lowest period, framed and upright */
    FIND_JULIA,    /* the first doubled pattern on the way to it */
    FIND_SPIRAL    /* a Misiurewicz point, at the same zoom */
};

/* How far from a point that the user has chosen a search first looks, in heights of the view. */
#define POINTER_REACH 0.05

struct find_request {
    enum find_target target;
    double x, y, radius; /* where to look first, in pixels; a radius of 0 means the whole view */
    bool keeps_stretch;  /* rather than undoing a minibrot's skew */
    bool keeps_rotation; /* rather than turning a minibrot upright */
};

struct found {
    enum find_target target;
    int64_t period;
    int64_t preperiod;    /* of a spiral's centre; 0 for a nucleus */
    struct floatexp size; /* of the minibrot, where the whole set's is 1; 0 for a spiral */
    uint64_t bit_steps;   /* the cost: the bits of every precise step, added up */
};

/* Moves the scene there; its view then has the zoom. A search near a point doubles its radius until
 * it finds something, and at last takes in the whole view. Fails with ERROR_RUNTIME if there is
 * nothing to find, and with ERROR_USAGE in a build without MPFR. */
bool find_place(struct scene *scene, const struct find_request *request,
                const struct control *control, struct found *found, struct error *error);

/* What a discovered view shows, for choosing a look that suits it. These are shares of its area. */
struct scenery {
    double inside;
    double open;  /* so far from the set that a texture shows there */
    double empty; /* so far that little else does; this is a part of the open */
    double dense; /* so near to it that a pixel says nothing of its neighbour */
};

struct discover_request {
    uint64_t seed;
    bool keeps_rotation;
};

/* Moves and turns the scene to a striking place, of a zoom within a quarter of its present one's
 * digits. The centre depends only on the seed, the formula and that zoom. The rotation and the new
 * zoom also suit the picture's shape. */
bool find_discover(struct scene *scene, struct discover_request request,
                   const struct control *control, struct found *found, struct scenery *scenery,
                   struct error *error);

/* Round a spiral's centre, the picture comes again after a zoom by so many doublings and a spin by
 * so many degrees. Its counts are then higher by so many iterations. */
struct repeat {
    double octaves, degrees, iterations;
};

/* For a scene that is centred on this spiral, chooses a repeat of about so many doublings. It zooms
 * in until the repeat that ends at the scene is exact, and undoes any skew. The spiral may become
 * one close by, and on failure the scene may have zoomed. */
bool find_repeat(struct scene *scene, struct found *spiral, double octaves,
                 const struct control *control, struct repeat *repeat, struct error *error);

/* Sets the stretch that undoes the skew of the view's minibrot of lowest period, or of the nearest
 * outside it. A conformal formula has none. The centre and the zoom stay. */
bool find_stretch(struct scene *scene, const struct control *control, struct error *error);

#endif
