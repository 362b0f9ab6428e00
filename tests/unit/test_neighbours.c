/* The tree search against brute force, on every instruction set. */
#include "check.h"

#include "base/random.h"
#include "rows/neighbours/neighbours.h"

typedef enum Shape { NORMAL, LATTICE, MOSTLY_ZERO, FAR_CLUSTERS, CATEGORY, SHAPES } Shape;

static double draw(Random *random, Shape shape) {
    double normal[2];
    eh_random_normals(random, normal);
    if (eh_random_below(random, 50) == 0)
        return NAN;
    return shape == NORMAL        ? normal[0]
           : shape == MOSTLY_ZERO ? (normal[0] > 2 ? exp(5 * normal[1]) : 0)
           : shape == FAR_CLUSTERS
               ? (normal[0] > 0 ? 1e9 : 0) + normal[1] /* too close for floats */
               : (double)eh_random_below(random, 3);
}

static double distance(const Axis *axes, size_t width, uint32_t a, uint32_t b) {
    double numbers = 0, categories = 0;
    for (const Axis *axis = axes; axis < axes + width; axis++) {
        double x = axis->values[a], y = axis->values[b];
        if (axis->is_category)
            categories += x != y && !(isnan(x) && isnan(y));
        else if (axis->deviation > 0) {
            double gap = ((isnan(x) ? axis->centre : x) - (isnan(y) ? axis->centre : y)) *
                         (1 / axis->deviation);
            numbers += gap * gap;
        }
    }
    return numbers + categories;
}

static uint32_t *brute_force(Arena *arena, const Axis *axes, size_t width, Rows points,
                             Rows queries, size_t k) {
    uint32_t *nearest = EH_NEW(arena, uint32_t, queries.count * k);
    double *distances = EH_NEW(arena, double, points.count);
    for (size_t q = 0; q < queries.count; q++) {
        for (size_t p = 0; p < points.count; p++)
            distances[p] = points.items[p] == queries.items[q]
                               ? INFINITY
                               : distance(axes, width, points.items[p], queries.items[q]);
        for (size_t rank = 0; rank < k; rank++) {
            size_t best = 0;
            for (size_t p = 0; p < points.count; p++)
                best = distances[p] < distances[best] ? p : best;
            nearest[q * k + rank] = points.items[best];
            distances[best] = INFINITY;
        }
    }
    return nearest;
}

static void check_case(Arena *arena, uint64_t seed) {
    Random random = {seed};
    size_t rows = 30 + eh_random_below(&random, 1200),
           width = eh_random_below(&random, seed % 4 ? 5 : 20);
    size_t k = 1 + eh_random_below(&random, 8);
    Rows points = {EH_NEW(arena, uint32_t, rows), 0}, queries = {EH_NEW(arena, uint32_t, rows), 0};
    for (uint32_t row = 0; row < rows; row++) {
        if (row % 4)
            points.items[points.count++] = row;
        if (row % 3 == 0)
            queries.items[queries.count++] = row;
    }
    Axis *axes = EH_NEW(arena, Axis, width);
    for (size_t a = 0; a < width; a++) {
        Shape shape = (Shape)eh_random_below(&random, SHAPES);
        double *values = EH_NEW(arena, double, rows);
        for (size_t row = 0; row < rows; row++)
            values[row] = draw(&random, shape);
        axes[a] = (Axis){values, shape == CATEGORY, 0, 0};
        eh_axis_fit(&axes[a], points);
    }
    const uint32_t *expected = brute_force(arena, axes, width, points, queries, k);
    for (Isa isa = ISA_PORTABLE; isa <= ISA_AVX512; isa++)
        if (eh_isa_available(isa))
            assert_memory_equal(eh_nearest(arena, &(Machine){.threads = 3, .isa = isa}, axes, width,
                                           points, queries, k),
                                expected, queries.count * k * sizeof *expected);
}

TEST(the_search_is_exact) {
    for (uint64_t seed = 0; seed < 60; seed++)
        check_case(arena, seed);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_search_is_exact)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
