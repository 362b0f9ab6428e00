/* Charts: their scales, the places of their labels, and what they write. */
#include "check.h"

#include "render/page.h"
#include "render/pens/labels.h"
#include "render/pens/scale.h"

#include <float.h>

static void expect_ticks(Arena *arena, double least, double greatest, bool is_share,
                         const char *expected) {
    Scale scale = eh_fit_scale(arena, least, greatest, is_share);
    assert_string_equal(eh_join(arena, scale.ticks, " "), expected);
}

TEST(ticks_are_round_and_cover_the_data) {
    expect_ticks(arena, 1, 10, false, "0 2 4 6 8 10");
    expect_ticks(arena, 0.03, 0.97, true, "0% 20% 40% 60% 80% 100%");
    expect_ticks(arena, 0.651, 0.668, true, "65.0% 65.5% 66.0% 66.5% 67.0%");
    expect_ticks(arena, 0.3, 0.7, false, "0.3 0.4 0.5 0.6 0.7");
    expect_ticks(arena, -25, 25, false, "-30 -20 -10 0 10 20 30");
    expect_ticks(arena, 1e12, 2e12, false, "1e+12 1.2e+12 1.4e+12 1.6e+12 1.8e+12 2e+12");
}

TEST(one_number_gets_a_scale_that_shares_do_not_leave) {
    expect_ticks(arena, -100, -100, false, "-106 -104 -102 -100 -98 -96 -94");
    expect_ticks(arena, 0, 0, true, "0% 20% 40% 60% 80% 100%");
    expect_ticks(arena, 1, 1, true, "95% 96% 97% 98% 99% 100%");
}

TEST(the_largest_numbers_lie_at_the_ends) {
    Scale scale = eh_fit_scale(arena, -DBL_MAX, DBL_MAX, false);
    assert_near(eh_along(&scale, -DBL_MAX), 0, 0);
    assert_near(eh_along(&scale, 0), 0.5, 1e-9);
    assert_near(eh_along(&scale, DBL_MAX), 1, 0);
}

static double left_of_label(const Spot *spot, double width) {
    return spot->x * width + spot->right;
}

static bool labels_overlap(const Spot *a, const Spot *b, double width) {
    return fabs(a->y + a->down - b->y - b->down) < 13 &&
           fabs(left_of_label(a, width) - left_of_label(b, width)) < a->label_width;
}

TEST(crowded_labels_stay_apart_and_inside_at_every_width) {
    Area area = {.least_width = 280, .most_width = 640, .height = 240};
    Spot spots[12];
    for (size_t i = 0; i < EH_LENGTH(spots); i++)
        spots[i] = (Spot){.x = (double)(i % 4) / 3, .y = (double)(i % 3), .label_width = 90};
    eh_place_labels(area, spots, EH_LENGTH(spots));

    for (int width = 280; width <= 640; width += 10) {
        for (size_t i = 0; i < EH_LENGTH(spots); i++) {
            assert_true(spots[i].has_room);
            assert_true(left_of_label(&spots[i], width) >= 0);
            assert_true(left_of_label(&spots[i], width) + 90 <= width + 20);
            for (size_t j = 0; j < i; j++)
                assert_false(labels_overlap(&spots[i], &spots[j], width));
        }
    }
}

TEST(a_label_without_room_is_left_out) {
    Spot spot = {.x = 0.5, .y = 100, .label_width = 300};
    eh_place_labels((Area){.least_width = 280, .most_width = 640, .height = 240}, &spot, 1);
    assert_false(spot.has_room);
}

TEST(a_label_keeps_off_the_limit) {
    Spot spot = {.x = 0.5, .y = 100, .label_width = 50};
    Area area = {.least_width = 280, .most_width = 640, .height = 240, .level = 102};
    eh_place_labels(area, &spot, 1);
    assert_true(spot.has_room && fabs(spot.y + spot.down - area.level) > 7);
}

static const char *draw(Arena *arena, const Pen *pen, Series *series, size_t count) {
    Text out = {.arena = arena};
    Page page = {.arena = arena, .voice = {.arena = arena}, .out = &out, .pen = pen};
    eh_page_chart(&page, &(Chart){.title = "<i>title",
                                  .caption = "<i>caption",
                                  .x_title = "<i>x",
                                  .y_title = "<i>y",
                                  .series = series,
                                  .series_count = count,
                                  .x_line = 4,
                                  .y_line = NAN,
                                  .y_is_share = true});
    return eh_text_string(&out);
}

TEST(points_lie_on_the_scales_and_text_is_escaped) {
    Point points[] = {{.x = 0, .y = 0},
                      {.x = 3, .y = NAN},
                      {.x = INFINITY, .y = 0.5},
                      {.x = 10, .y = 1, .label = "<i>\"label", .is_marked = true}};
    Series series[] = {
        {.name = "<i>line", .points = points, .count = 4, .is_joined = true},
        {.name = "undefined", .points = points + 1, .count = 2},
    };
    const char *html = draw(arena, &EH_HTML_PEN, series, 2);

    assert_non_null(strstr(html, "points=\"0.00,240.0 100.00,0.0 \""));
    assert_non_null(strstr(html, "class=\"limit\" x1=\"40.00%\""));
    assert_non_null(strstr(html, "&#34;label: &#60;i&#62;x 10, &#60;i&#62;y 100.0%."));
    assert_non_null(strstr(html, "<circle"));
    assert_null(strstr(html, "<i>"));
    assert_null(strstr(html, "nan"));
    assert_null(strstr(html, "undefined"));

    assert_string_equal(draw(arena, &EH_HTML_PEN, series + 1, 1), "");
    assert_string_equal(draw(arena, &EH_TEXT_PEN, series, 2), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ticks_are_round_and_cover_the_data),
        cmocka_unit_test(one_number_gets_a_scale_that_shares_do_not_leave),
        cmocka_unit_test(the_largest_numbers_lie_at_the_ends),
        cmocka_unit_test(crowded_labels_stay_apart_and_inside_at_every_width),
        cmocka_unit_test(a_label_without_room_is_left_out),
        cmocka_unit_test(a_label_keeps_off_the_limit),
        cmocka_unit_test(points_lie_on_the_scales_and_text_is_escaped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
