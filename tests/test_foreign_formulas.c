/* The formulas of Kalles Fraktaler and Fraktaler 3, in and out. */
#include "support/opening.h"
#include "support/random_formula.h"

#define HYBRID "UseHybridFormula: 1\nHybridFormula: "
#define ALONE ";0,0,0,0,0,0,0;0"
#define TABLE "[[formula]]\n"

static void their_files_give_the_known_counts(void **state)
{
    static const struct {
        const char *text;
        int64_t count;
    } CASES[] = {
        {"Re: -0.9\nIm: 0.3\nZoom: 2\nIterations: 1000\nFractalType: 3\nPower: 2\n", 13},
        {"[location]\nreal = '-0.9'\nimag = '0.3'\nzoom = '2'\n" TABLE TABLE "abs_y = true\n", 15},
        {"[location]\nreal = '-1.75'\nimag = '0.03'\nzoom = '30'\n" TABLE
         "abs_x = true\nabs_y = true\nneg_y = true\n",
         26}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        int64_t *counts =
            render_counts(job_from("%s -s 33x19 --bailout 256", file_of("spot", CASES[i].text)));
        assert_int_equal(counts[33 * 19 / 2], CASES[i].count);
        free(counts);
    }
}

static void their_formulas_are_read(void **state)
{
    static const char *const CASES[][2] = {
        {"FractalType: 2\nPower: 5", "abs(z^5)+c"},
        {"FractalType: 4\nPower: 3", "-conj(z)^3+c"},
        {"FractalType: 30\nPower: 2", "conj(absy(absx(z)^5))+c"},
        {HYBRID "0/2|0,0,0,0,2,1,0" ALONE "/1|0,1,0,1,3,0,1;1,1,0,0,0,1,0;2|1,0,0,0,1,1,0" ALONE,
         "z^2+c; z^2+c; absx((i)*conj(absy(z))^3)+c"},
        {TABLE "power = 3\nabs_x = true\n" TABLE "power = 4\nneg_x = true\n[[other]]\nvalue = 1\n"
               "[[other]]\nvalue = 2",
         "absx(z)^3+c; conj(z)^4+c"},
        {TABLE "power = 9\nabs_y = true\nopcodes = 'sqr mul absx sqr store sqr mul add'",
         "absx(z^3)^6+c"},
        {TABLE "opcodes = 'sqr rot{-1} add'", "(0.9998477101325989-0.017452405765652657i)*z^2+c"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const struct job job = job_from("%s", file_of("spot", CASES[i][0]));
        struct cycle cycle;
        assert_true(cycle_parse(CASES[i][1], &cycle, &(struct error){0}));
        assert_true(formulas_are_equal(&job.scene.formula, &(struct formula){.cycle = &cycle}));
    }
}

static void a_pasted_julia_set_keeps_its_fractal(void **state)
{
    assert_true(open_with(
        file_of("spot", "x: 0\ny: 0\njulia_c_re=0.5\njulia_c_im=1\njulia=1\ntype=tricorn"),
        "-z 2"));
    assert_contains(recipe, "julia = 0.5,1\nformula = conj(z)^2 + c\n");
}

static void pasted_text_may_name_or_write_out_any_formula(void **state)
{
    static const char *const CASES[][2] = {
        {"## The Celtic Fractal", "fractal = celtic\n"},
        {"Fractal: Perpendicular Burning Ship\nPower: 3",
         "fractal = perpendicular-ship\npower = 3\n"},
        {"Formula: absy(z^3) + c\nPower: 3", "formula = absy(z^3) + c\n"},
        {"Formula: mandelbrot; buffalo\njulia: 0.5,1\nis_julia: yes",
         "julia = 0.5,1\nformula = z^2 + c; abs(z^2) + c\n"}};
    char text[200];
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        snprintf(text, sizeof text, "x: 0.1\ny: 0.2\nzoom: 3\n%s", CASES[i][0]);
        assert_true(open_with(file_of("spot", text), ""));
        assert_contains(recipe, CASES[i][1]);
    }
    for (size_t i = FRACTAL_BURNING_SHIP; named_fractal_at(i); i++) {
        snprintf(text, sizeof text, RE_IM "Fractal: %s", named_fractal_at(i)->name);
        assert_int_equal(job_from("%s", file_of("spot", text)).scene.formula.fractal, i);
    }
    assert_false(open_with(file_of("spot", RE_IM "Formula: absy(z^3) + c\nPower: 2"), ""));
    assert_contains(message, "the power of the formula");
}

static void the_rest_are_refused_by_name(void **state)
{
    static const char *const CASES[][3] = {
        {"FractalType: 14", NULL, "FractalType '14'"},
        {"FractalType: 31", NULL, "FractalType '31'"},
        {HYBRID "1/1|0,0,0,0,2,1,0" ALONE "/1|1,1,0,0,2,1,0" ALONE, NULL, "starts at the first"},
        {HYBRID "0/1|0,0,0,0,2,1,0;0,0,0,0,3,1,0;0", NULL, "no sum"},
        {HYBRID "0/1|0,0,0,0,2,1,0;0,0,0,0,0,0,0;2", NULL, "no sum"},
        {HYBRID "0/17|0,0,0,0,2,1,0" ALONE, NULL, "at most 16 iterations"},
        {HYBRID "0/1|0,0,0,0,2,3,0" ALONE, NULL, "modulus"},
        {HYBRID "0/1|0,0,0,0,2,1,0;0,0", NULL, ":2: HybridFormula"},
        {TABLE "opcodes = 'store absx absy mul sqr add'", NULL, "between store and mul"},
        {TABLE "opcodes = 'absx sqr mul add'", NULL, "between store and mul"},
        {TABLE "opcodes = 'sqr add sqr add'", NULL, "add last"},
        {TABLE TABLE "opcodes = 'absx add'", NULL, ":3: formula.opcodes"},
        {TABLE TABLE "power = 2\npower = 3", NULL, ":4: power already"},
        {TABLE TABLE "abs_z = true", NULL, ":3: formula.abs_z"}};
    check_cases(CASES, COUNT_OF(CASES));
}

static void check_round_trip(const struct job *job, const char *name)
{
    assert_true(recipe_save(job, scratch_path(name), &(struct error){0}));
    const struct job again = job_from("%s", scratch_path(name));
    assert_true(formulas_are_equal(&again.scene.formula, &job->scene.formula));
}

static void formulas_come_back_from_their_files(void **state)
{
    for (int round = 0; round < 20; round++) {
        struct random_formula drawn = {0};
        for (int steps = 1 + random_below(3); steps > 0; steps--)
            add_random_step(&drawn, 5, MAX_POWER);
        const struct job job = job_from("-i 9 --formula %s", drawn.text);
        check_round_trip(&job, "a.kfr");
        if (!strchr(drawn.text, 'i'))
            check_round_trip(&job, "a.f3.toml");

        char text[100];
        snprintf(text, sizeof text, TABLE "opcodes = 'sqr rot{%.*f} absx add'", random_below(5),
                 random_between(-360, 360));
        const struct job turned = job_from("%s", file_of("turned", text));
        check_round_trip(&turned, "a.f3.toml");
    }
}

static void a_typed_rotation_goes_out_only_while_its_rounding_is_unseen(void **state)
{
    struct job job = job_from("-i 9 --formula (0.96+0.28i)*z^2+c");
    struct error error;
    assert_true(recipe_save(&job, scratch_path("a.f3.toml"), &error));
    const struct job again = job_from("%s", scratch_path("a.f3.toml"));
    const struct point factor = again.scene.formula.cycle->steps[0].operations[1].factor;
    assert_near(factor.re, 0.96, 1e-7);
    assert_near(factor.im, 0.28, 1e-7);
    job.scene.view.zoom.exponent += 30; /* as --find would, after the options were checked */
    assert_false(recipe_save(&job, scratch_path("a.f3.toml"), &error));
    assert_contains(error.message, "at this zoom");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(their_files_give_the_known_counts),
        cmocka_unit_test(their_formulas_are_read),
        cmocka_unit_test(a_pasted_julia_set_keeps_its_fractal),
        cmocka_unit_test(pasted_text_may_name_or_write_out_any_formula),
        cmocka_unit_test(the_rest_are_refused_by_name),
        cmocka_unit_test(formulas_come_back_from_their_files),
        cmocka_unit_test(a_typed_rotation_goes_out_only_while_its_rounding_is_unseen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
