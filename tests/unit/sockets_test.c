/* Accepting clients on a loopback listener, with and without free file descriptors. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cmocka.h>

#include "daemon/sockets.h"

constexpr int TIMEOUT_MS = 60 * 1000;

typedef struct {
    uv_loop_t loop;
    SocketSet sockets;
    int listener;
    int client; /* connected to `listener`, and not yet accepted */
    struct rlimit original_limit;
} Fixture;

static void wait_until_readable(int descriptor) {
    assert_int_equal(poll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, TIMEOUT_MS), 1);
}

static int set_up(void **state) {
    Fixture *fixture = *state = g_new0(Fixture, 1);
    assert_int_equal(getrlimit(RLIMIT_NOFILE, &fixture->original_limit), 0);
    assert_int_equal(uv_loop_init(&fixture->loop), 0);
    socket_set_init(&fixture->sockets, &fixture->loop, (SocketHandlers){});
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    fixture->listener = socket_bind((struct sockaddr *)&address);
    assert_int_equal(listen(fixture->listener, 1), 0);
    assert_int_equal(getsockname(fixture->listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}), 0);
    fixture->client = socket(AF_INET, SOCK_STREAM, 0);
    if (fixture->client < 0) return -1;
    assert_int_equal(connect(fixture->client, (struct sockaddr *)&address, sizeof address), 0);
    wait_until_readable(fixture->listener);
    return 0;
}

static int tear_down(void **state) {
    g_autofree Fixture *fixture = *state;
    setrlimit(RLIMIT_NOFILE, &fixture->original_limit);
    close(fixture->client);
    close(fixture->listener);
    uv_close((uv_handle_t *)&fixture->sockets.poll_handle, nullptr);
    uv_run(&fixture->loop, UV_RUN_DEFAULT);
    socket_set_clear(&fixture->sockets);
    return uv_loop_close(&fixture->loop);
}

static void set_descriptor_limit(const Fixture *fixture, rlim_t limit) {
    assert_int_equal(
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){.rlim_cur = limit, .rlim_max = fixture->original_limit.rlim_max}), 0);
}

static void assert_accept_fails(const Fixture *fixture, int expected_error) {
    char address[INET6_ADDRSTRLEN];
    int descriptor = socket_accept(fixture->listener, address);
    int error = errno;
    assert_int_equal(descriptor, -1);
    assert_int_equal(error, expected_error);
}

static void test_accept_returns_nonblocking_socket_and_peer_address(void **state) {
    const Fixture *fixture = *state;
    char address[INET6_ADDRSTRLEN];
    int descriptor = socket_accept(fixture->listener, address);
    assert_true(descriptor >= 0);
    assert_string_equal(address, "127.0.0.1");
    assert_true(fcntl(descriptor, F_GETFL) & O_NONBLOCK);
    assert_int_equal(fcntl(descriptor, F_GETFD), FD_CLOEXEC);
    close(descriptor);
    assert_accept_fails(fixture, EAGAIN);
}

static void test_pending_client_is_closed_when_no_descriptor_is_free(void **state) {
    Fixture *fixture = *state;
    int lowest_free_descriptor = dup(fixture->listener);
    close(lowest_free_descriptor);
    set_descriptor_limit(fixture, (rlim_t)lowest_free_descriptor);
    assert_accept_fails(fixture, EMFILE);
    assert_true(socket_set_reject_pending(&fixture->sockets, fixture->listener));
    assert_true(fixture->sockets.spare_descriptor >= 0);
    wait_until_readable(fixture->client);
    assert_int_equal(recv(fixture->client, &(char){}, 1, 0), 0);
}

static void test_lost_spare_descriptor_is_reserved_again(void **state) {
    Fixture *fixture = *state;
    set_descriptor_limit(fixture, (rlim_t)fixture->sockets.spare_descriptor);
    assert_false(socket_set_reject_pending(&fixture->sockets, fixture->listener));
    assert_int_equal(fixture->sockets.spare_descriptor, -1);
    set_descriptor_limit(fixture, fixture->original_limit.rlim_cur);
    socket_set_reserve_spare(&fixture->sockets);
    assert_true(fixture->sockets.spare_descriptor >= 0);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(test_accept_returns_nonblocking_socket_and_peer_address, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_pending_client_is_closed_when_no_descriptor_is_free, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_lost_spare_descriptor_is_reserved_again, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
