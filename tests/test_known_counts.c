#include "support/support.h"

static void known_counts_are_met(void **state)
{
    struct bytes file = read_file("tests/data/known_counts.txt");
    char *rest = strstr((char *)file.data, "\n--") + 1;
    int checked = 0;
    while (rest && *rest) {
        struct job job = job_from("%s", strsep(&rest, "\n"));
        int64_t *counts = render_counts(job);
        for (char *line = strsep(&rest, "\n"); *line; checked++) {
            long x = strtol(line, &line, 10), y = strtol(line, &line, 10);
            assert_int_equal(counts[y * job.scene.view.width + x], strtol(line, &line, 10));
        }
        free(counts);
    }
    assert_true(checked > 400);
    free(file.data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_counts_are_met),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
