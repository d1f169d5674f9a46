/* What to draw, and how to go about it. */
#ifndef SCENE_H
#define SCENE_H

#include "colormap.h"
#include "kernel/kernel.h"
#include "view.h"

#define MAX_ITERATIONS INT64_C(1000000000000000)
enum { AUTO_ITERATIONS = 0 };

/* Everything that decides the pixels. */
struct scene {
    struct view view;
    int64_t iterations; /* or AUTO_ITERATIONS */
    double bailout;
    struct look look;
};

enum schedule { SCHEDULE_DYNAMIC, SCHEDULE_STATIC };

/* Everything that decides only the time that they take. */
struct method {
    const struct kernel *kernel;
    bool shortcuts;
    int threads;
    enum schedule schedule;
};

#endif
