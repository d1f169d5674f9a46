#ifndef FRAME_SOURCE_H
#define FRAME_SOURCE_H

#include "frame.h"

struct plan_request request_for_scene(const struct scene *scene);

/* engine_plan() for a scene, but with this limit. */
struct plan *plan_scene(const struct surveyor *surveyor, const struct scene *scene,
                        int64_t iteration_limit, bool wants_derivative, struct error *error);

struct sample_source file_source(struct sample_file *file, const struct scene *scene);

#endif
