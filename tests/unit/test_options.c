/* Setting an option either succeeds or changes nothing. */
#include "check.h"

#include "options/options.h"

static void set(eh_options *options, const char *name, const char *value) {
    assert_int_equal(eh_options_set(options, name, value, NULL), EH_OK);
}

static void refuse(eh_options *options, const char *name, const char *value) {
    assert_int_not_equal(eh_options_set(options, name, value, NULL), EH_OK);
}

static const char *facets_of(Arena *arena, const eh_options *options) {
    return eh_join(arena, eh_settings(arena, options, EH_JOB_AUDIT)->study.facets, ",");
}

TEST(a_config_that_fails_halfway_leaves_nothing) {
    static const char *const BAD[] = {
        "{\"facet\": [\"a\", \"b\"], \"label\": \"y\", \"threads\": 0}",
        "{\"facet\": [\"a\", \"b\"], \"label\": \"y\", \"no-such-option\": 1}",
        "{\"label\": \"y\", \"facet\": \"a\", \"facets\": [[]]}",
        "{\"facet\": \"a\", \"label\": [\"y\", \"z\"]}",
        "{\"facet\": ",
        "no-such-config.json",
        NULL};
    eh_options *options = eh_options_create(arena);
    set(options, "weight", "w");

    for (size_t i = 0; i < EH_LENGTH(BAD); i++) {
        refuse(options, "config", BAD[i]);
        assert_null(eh_options_get(options, "config"));
        assert_null(eh_options_get(options, "facet"));
        assert_null(eh_options_get(options, "label"));
        assert_string_equal(eh_options_get(options, "weight"), "w");
    }

    set(options, "label", "direct");
    set(options, "config", "{\"facet\": \"c\", \"label\": \"z\"}");
    assert_string_equal(facets_of(arena, options), "c");
    assert_string_equal(eh_options_get(options, "label"), "direct");
}

TEST(a_bad_value_does_not_replace_a_configs) {
    eh_options *options = eh_options_create(arena);
    set(options, "config", "{\"facet\": [\"a\", \"b\"], \"min-group\": 5}");

    refuse(options, "min-group", "many");
    refuse(options, "facet", "\xff");
    refuse(options, "facet", NULL);
    refuse(options, "config", "{\"facet\": \"c\"}");
    assert_string_equal(eh_options_get(options, "min-group"), "5");
    assert_string_equal(facets_of(arena, options), "a,b");

    /* The values are still the config's, so good ones replace them. */
    set(options, "min-group", "7");
    set(options, "facet", "d");
    refuse(options, "min-group", "8");
    assert_string_equal(eh_options_get(options, "min-group"), "7");
    assert_string_equal(facets_of(arena, options), "d");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_config_that_fails_halfway_leaves_nothing),
                                       cmocka_unit_test(a_bad_value_does_not_replace_a_configs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
