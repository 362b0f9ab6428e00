#include "check.h"

#include "base/interner.h"
#include "base/random.h"
#include "base/unicode.h"
#include "base/words.h"
#include "input/dataset.h"
#include "stats/stats.h"

#include <stdio.h>
#include <stdlib.h>

static void compare_with_strtod(void *state, Batch *batch) {
    const Strings *spellings = state;
    for (size_t row = 0; row < batch->rows; row++) {
        const char *spelling = spellings->items[batch->first_row + row];
        char *end;
        double exact = strtod(spelling, &end), read = batch->columns->numbers[row];
        if (*end || end == spelling ? !isnan(read) : read != exact)
            eh_fail(EH_ERROR_INPUT, "%s was read as %.17g", spelling, read);
    }
}

TEST(numbers_are_read_exactly_on_every_instruction_set) {
    Random random = {1};
    Strings spellings = eh_split(
        arena,
        "9007199254740993 9007199254740992.5 4503599627370496.5 1e23 4.9e-324 2e308 "
        "1e-99999999999 0.000 -0 5. .5 -.5 - . 1.2.3 1-2 12x 1200 99999999999999999999999999999999",
        ' ');
    for (int i = 0; i < 60000; i++) {
        char text[EH_NUMBER_SIZE];
        double x =
            (eh_random_unit(&random) - 0.5) * pow(10, (double)eh_random_below(&random, 24) - 8);
        long double tie = ((long double)x + nextafter(x, INFINITY)) / 2;
        eh_strings_format(arena, &spellings, i % 2 ? "%.*Lf" : "%.*Lg",
                          (int)eh_random_below(&random, i < 5000 ? 4 : 26), i % 3 ? tie : x);
        assert_true(strtod(eh_print_shortest(text, x), NULL) == x);
    }
    Span file = eh_span(eh_format(arena, "x\n%s", eh_join(arena, spellings, "\n")));
    for (Isa isa = ISA_PORTABLE; isa <= ISA_AVX512; isa++) {
        ReadOptions options = {.delimiter = ',', .machine = &(Machine){.threads = 2, .isa = isa}};
        if (eh_isa_available(isa))
            eh_dataset_read(eh_dataset_open(arena, &options,
                                            &(eh_input){.bytes = file.data, .size = file.size}, 1,
                                            eh_split(arena, "x", ','), false),
                            &(Consumer){&(Want){.numeric = true, .lenient = true}, 1, true,
                                        &spellings, .consume = compare_with_strtod});
    }
}

TEST(fixed_printing_matches_printf) {
    Random random = {2};
    char ours[EH_NUMBER_SIZE], theirs[EH_NUMBER_SIZE];
    for (int i = 0; i < 20000; i++) {
        int64_t units = (int64_t)eh_random_bits(&random) >> eh_random_below(&random, 64);
        eh_print_fixed(ours, units, 0, '.');
        snprintf(theirs, sizeof theirs, "%lld", (long long)units);
        assert_string_equal(ours, theirs);
        eh_print_fixed(ours, units % 1000000000, i % 12, '.');
        snprintf(theirs, sizeof theirs, "%.*f", i % 12,
                 (double)(units % 1000000000) / EH_POWERS_OF_TEN[i % 12]);
        assert_string_equal(ours, theirs);
    }
}

static size_t longest_run(const Interner *interner) {
    size_t longest = 0;
    for (size_t at = 0, run = 0; at <= interner->slots.mask; at++)
        longest = EH_MAX(longest, run = interner->slots.items[at].tag.high ? run + 1 : 0);
    return longest;
}

/* "Aa" and "BB" have the same sum of powers of 31, so all these keys collide under Java's hash. */
TEST(keys_that_collide_under_a_weak_hash_spread_out) {
    for (size_t pairs = 7; pairs <= 16; pairs += 9) {
        Interner interner = eh_interner(arena);
        for (int pass = 0; pass < 2; pass++)
            for (uint32_t i = 0; i < 1U << pairs; i++) {
                char key[64];
                for (size_t bit = 0; bit < pairs; bit++)
                    memcpy(key + 2 * bit, i >> bit & 1 ? "Aa" : "BB", sizeof "Aa");
                assert_int_equal(eh_intern(&interner, (Span){key, 2 * pairs}), i);
            }
        assert_in_range(longest_run(&interner), 1, 200);
        assert_int_equal(eh_interner_find(&interner, eh_span("absent")), EH_NONE);
    }
}

TEST(keys_differ_by_trailing_zeros) {
    Interner interner = eh_interner(arena);
    for (uint32_t size = 0; size < 20; size++)
        assert_int_equal(eh_intern(&interner, (Span){(char[20]){0}, size}), size);
}

TEST(words) {
    assert_string_equal(eh_say_count(arena, -1234567), "-1,234,567");
    assert_string_equal(eh_say_count(arena, 2e30), "2e+30");
    assert_string_equal(eh_say_percent(arena, 0.0001), "<0.1%");
    assert_string_equal(eh_say_percent(arena, 0.9999), ">99.9%");
    assert_string_equal(eh_say_number(arena, -INFINITY), "-infinite");
    assert_string_equal(eh_say_number(arena, -1e-16), "0.000");
    assert_string_equal(eh_shell_word(arena, "it's"), "'it'\\''s'");
    assert_string_equal(eh_shell_word(arena, "a\n'"), "$'a\\012\\047'");
    assert_string_equal(eh_printable(arena, "a\x1b\xff\t\xc2\x9b"), "a\\x1b\\xff\\t\\u009b");
    assert_string_equal(eh_shorten(arena, "漢字漢字", 6), "漢字…");
    assert_int_equal(strlen(eh_format(arena, "%2000d", 1)), 2000);
}

TEST(statistics_match_printed_tables) {
    assert_near(eh_z_for(1), 1.959963984540054, 1e-14);
    assert_near(eh_z_for(5), 2.5758293035489, 1e-12);
    assert_near(eh_z_for(50), 3.2905267314919, 1e-12);
    assert_near(eh_fisher(3, 1, 1, 3), 34.0 / 70, 1e-15); /* the lady tasting tea */
    assert_near(eh_fisher(0, 5, 0, 7), 1, 0);
    assert_near(eh_fisher(5000, 0, 0, 5000), 0, 0);
    /* Koopman's own example: 36 of 40 against 16 of 80. */
    Interval ratio = eh_koopman((Proportion){0.9, 40}, (Proportion){0.2, 80}, EH_Z95);
    assert_near(ratio.low, 2.94, 0.005);
    assert_near(ratio.high, 7.15, 0.005);
    ratio = eh_koopman((Proportion){1, 10}, (Proportion){1, 10}, EH_Z95);
    assert_near(ratio.low, 10 / (10 + EH_Z95 * EH_Z95), 1e-9);
    assert_true(isinf(eh_koopman((Proportion){0.5, 10}, (Proportion){0, 10}, EH_Z95).high));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_read_exactly_on_every_instruction_set),
        cmocka_unit_test(fixed_printing_matches_printf),
        cmocka_unit_test(keys_that_collide_under_a_weak_hash_spread_out),
        cmocka_unit_test(keys_differ_by_trailing_zeros),
        cmocka_unit_test(words),
        cmocka_unit_test(statistics_match_printed_tables)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
