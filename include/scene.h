/* What to draw, and how to go about it. */
#ifndef SCENE_H
#define SCENE_H

#include "colormap.h"
#include "engine.h"

/* The last power of ten under 2^53, up to which a double holds every count. */
#define MAX_ITERATIONS INT64_C(1000000000000000)
enum { AUTO_ITERATIONS = 0 };

struct region {
    uint32_t width, height, x, y;
};

/* What the pointers in a scene's view, formula and palette point into. */
struct scene_memory {
    char *centre, *julia, *zoom, *fit;
    hex_color *stops;
    double *positions;
    struct cycle *cycle;
};

/* The colours that were fitted to a view. They serve for as long as the scene's own stamps equal
 * theirs, however the scene came to be changed. */
struct stored_fit {
    const char *text; /* from color_fit_text(), or NULL */
    uint32_t place;   /* scene_place_stamp() of that view; set even where no fit is needed */
    uint32_t opening; /* zoom_stamp() of the widest frame, if they cover a video; or else 0 */
};

/* The opening of colours that were taken from another video, and are not to be fitted again. */
enum { ANY_OPENING = 1 };

/* Everything that decides the pixels. A scene owns its digits, texts, cycle and palette's
 * stops. A plain assignment makes a variant that borrows them: change its numbers freely, but do
 * not free it, give it to a setter below, or keep it longer than the original. */
struct scene {
    struct view view;
    int64_t iterations;      /* or AUTO_ITERATIONS */
    bool is_limit_automatic; /* it stays true once `iterations` has been settled */
    bool is_limit_preset;    /* by a built-in view or another program, and not by the user */
    double bailout;
    struct formula formula;
    struct look look;
    struct stored_fit fit;
    bool antialias_all;   /* a grid of samples in every pixel, not only where it matters */
    bool is_regular_grid; /* rather than a jittered one */
    bool dither;
    bool is_16_bit;
    struct region crop; /* of width 0 for the whole image */
    struct scene_memory owned;
};

/* These copy what they are given. */
struct scene scene_copy(const struct scene *from);
void scene_assign(struct scene *to, const struct scene *from); /* which may be a variant of `to` */
void scene_set_centre(struct scene *scene, const struct decimal *re, const struct decimal *im);
void scene_set_julia(struct scene *scene, const struct decimal *re, const struct decimal *im);
void scene_set_cycle(struct scene *scene, const struct cycle *cycle); /* takes NULL too */
void scene_set_zoom(struct scene *scene, struct floatexp zoom, const char *text);
void scene_set_palette(struct scene *scene, const struct palette *palette);
void scene_set_fit(struct scene *scene, struct stored_fit fit);

/* The view of a whole set holds it within this width, in heights. That of a Julia set depends on
 * its c, and the function gives either for a scene that has such a view. */
#define HOME_WIDTH 1.3
double scene_home_width(const struct scene *scene);

/* For a zoom that the program chose. In a picture that is taller than wide, this lowers it until a
 * subject is whole that, unrotated, was as tall as the view and so many times as wide. */
void scene_suit_tall_picture(struct scene *scene, double subject_width);

/* The first goes to the whole Julia set of the view's centre. The second goes from a Julia set to
 * its c in the fractal's own plane. */
void scene_enter_julia_set(struct scene *scene);
void scene_leave_julia_set(struct scene *scene);

void scene_drop_fit(struct scene *scene, uint32_t place);

/* Leaves it empty. An empty scene, which is all zeros, may be freed again. */
void scene_free(struct scene *scene);

/* Call this after moving the view. A limit that was chosen to suit the old one becomes automatic;
 * one that the user gave stays. */
static inline void scene_forget_chosen_limit(struct scene *scene)
{
    if (!scene->is_limit_automatic && !scene->is_limit_preset)
        return;
    scene->iterations = AUTO_ITERATIONS;
    scene->is_limit_automatic = true;
    scene->is_limit_preset = false;
}

/* A hash, above 1, of what calls for another fit if it changes: the centre, the zoom, the stretch,
 * the bailout, the formula and the kind of colouring. Recipes rely on both. */
uint32_t scene_place_stamp(const struct scene *scene);
uint32_t zoom_stamp(struct floatexp zoom);

/* One that saw nothing escape is made again, since the limit may have been raised. */
static inline bool scene_has_fit(const struct scene *scene)
{
    const struct stored_fit *fit = &scene->fit;
    return fit->text && !color_fit_text_is_empty(fit->text) &&
           fit->place == scene_place_stamp(scene);
}

static inline bool fit_covers_zoom(const struct stored_fit *fit, struct floatexp widest)
{
    return fit->opening == ANY_OPENING || fit->opening == zoom_stamp(widest);
}

static inline struct region scene_region(const struct scene *scene)
{
    return scene->crop.width ? scene->crop
                             : (struct region){scene->view.width, scene->view.height, 0, 0};
}

/* Does antialiasing judge a pixel by the samples of those round it? */
static inline bool scene_needs_neighbours(const struct scene *scene)
{
    return scene->view.antialias > 1 && !scene->antialias_all;
}

enum schedule { SCHEDULE_DYNAMIC, SCHEDULE_STATIC, SCHEDULE_INTERLEAVED };

/* Everything that decides only the time that they take. */
struct method {
    const struct kernel *kernel;
    bool shortcuts;
    bool skips_cache;
    int threads;
    enum schedule schedule;
    int device; /* for the opencl kernel */
};

#endif
