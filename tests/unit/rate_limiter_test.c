#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "base/rate_limiter.h"

constexpr int64_t START_TIME = 1000000;
constexpr int64_t EVENT_COST = 100;
constexpr int64_t TOLERANCE = 4 * EVENT_COST;
constexpr int BURST_EVENT_COUNT = 5;

/* Charges events at the time `now` until `limiter` refuses one, and returns how many it allowed. */
static int exhaust_limiter(RateLimiter *limiter, int64_t now, int64_t tolerance, int64_t cost) {
    int event_count = 0;
    for (; !rate_limiter_check(limiter, now, tolerance); event_count++) {
        assert_in_range(event_count, 0, 1000);
        rate_limiter_charge(limiter, now, cost);
    }
    return event_count;
}

static void test_check_returns_delay_after_burst(void **) {
    RateLimiter limiter = {};
    assert_int_equal(exhaust_limiter(&limiter, START_TIME, TOLERANCE, EVENT_COST), BURST_EVENT_COUNT);
    assert_int_equal(rate_limiter_check(&limiter, START_TIME, TOLERANCE), EVENT_COST);
    assert_int_equal(rate_limiter_check(&limiter, START_TIME + EVENT_COST - 1, TOLERANCE), 1);
    assert_int_equal(rate_limiter_check(&limiter, START_TIME + EVENT_COST, TOLERANCE), 0);
}

static void test_sustained_rate_is_one_event_per_cost(void **) {
    RateLimiter limiter = {};
    exhaust_limiter(&limiter, START_TIME, TOLERANCE, EVENT_COST);
    int event_count = 0;
    for (int64_t now = START_TIME; now <= START_TIME + 50 * EVENT_COST; now++)
        event_count += exhaust_limiter(&limiter, now, TOLERANCE, EVENT_COST);
    assert_int_equal(event_count, 50);
}

static void test_idle_time_does_not_enlarge_burst(void **) {
    RateLimiter limiter = {};
    exhaust_limiter(&limiter, START_TIME, TOLERANCE, EVENT_COST);
    assert_int_equal(exhaust_limiter(&limiter, 2 * START_TIME, TOLERANCE, EVENT_COST), BURST_EVENT_COUNT);
}

static void test_warning_flag_clears_only_when_idle(void **) {
    RateLimiter limiter = {};
    exhaust_limiter(&limiter, START_TIME, TOLERANCE, EVENT_COST);
    limiter.has_warned = true;
    int64_t idle_time = START_TIME + BURST_EVENT_COUNT * EVENT_COST;
    assert_int_equal(rate_limiter_check(&limiter, idle_time - 1, TOLERANCE), 0);
    assert_true(limiter.has_warned);
    assert_int_equal(rate_limiter_check(&limiter, idle_time, TOLERANCE), 0);
    assert_false(limiter.has_warned);
}

static void test_command_tolerance_allows_five_seconds_of_commands(void **) {
    constexpr int COMMANDS_PER_SECOND = 10;
    RateLimiter limiter = {};
    int64_t cost_us = G_USEC_PER_SEC / COMMANDS_PER_SECOND;
    assert_int_equal(exhaust_limiter(&limiter, START_TIME, COMMAND_BURST_TOLERANCE_US, cost_us),
                     5 * COMMANDS_PER_SECOND);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_check_returns_delay_after_burst),
        cmocka_unit_test(test_sustained_rate_is_one_event_per_cost),
        cmocka_unit_test(test_idle_time_does_not_enlarge_burst),
        cmocka_unit_test(test_warning_flag_clears_only_when_idle),
        cmocka_unit_test(test_command_tolerance_allows_five_seconds_of_commands),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
