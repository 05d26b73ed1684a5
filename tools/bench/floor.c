/* The floor: a baseline server that sends the same bytes as the benchmark game and does no other work. It has no
 * parser, scripts or storage, and makes one read and one write per active client per loop iteration. It does not
 * validate its input, so it listens only on 127.0.0.1. */
#include <arpa/inet.h>
#include <err.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

constexpr int ROOM_COUNT = 1000;
constexpr int MAX_SOCKET_COUNT = 20000;
constexpr int MAX_EVENT_COUNT = 1024;
constexpr int LISTEN_BACKLOG = 1024;
constexpr size_t MAX_READ_BYTES = 1024;
constexpr size_t DESCRIPTION_BYTES = 200;

typedef struct Client {
    int socket;
    int room_index;
    char name[24];
    char *output; /* Bytes to send at the end of the loop iteration. */
    size_t output_length;
    size_t output_capacity;
    struct Client *next_in_room;
} Client;

typedef struct {
    Client clients[MAX_SOCKET_COUNT];          /* Indexed by file descriptor. */
    Client *rooms[ROOM_COUNT];                 /* The head of each room's list of clients. */
    Client *pending_clients[MAX_SOCKET_COUNT]; /* The clients whose output is not empty. */
    int pending_client_count;
    char description[DESCRIPTION_BYTES + 1];
} Server;

static void append_output(Server *server, Client *client, const char *text, size_t length) {
    if (!client->output_length) server->pending_clients[server->pending_client_count++] = client;
    if (!client->output || client->output_length + length > client->output_capacity) {
        client->output_capacity = 2 * (client->output_length + length);
        char *grown = realloc(client->output, client->output_capacity);
        if (!grown) err(EXIT_FAILURE, "cannot allocate %zu bytes for output", client->output_capacity);
        client->output = grown;
    }
    memcpy(client->output + client->output_length, text, length);
    client->output_length += length;
}

/* Writes the four strings to `line`, and returns their total length. */
static size_t concatenate_strings(char *line, const char *a, const char *b, const char *c, const char *d) {
    return (size_t)(stpcpy(stpcpy(stpcpy(stpcpy(line, a), b), c), d) - line);
}

static void queue_reply(Server *server, Client *client, const char *a, const char *b, const char *c) {
    char line[2 * MAX_READ_BYTES];
    append_output(server, client, line, concatenate_strings(line, a, b, c, ""));
}

/* Sends the name of `client`, followed by `a`, `b` and `c`, to the other clients in its room. */
static void broadcast_to_room(Server *server, const Client *client, const char *a, const char *b, const char *c) {
    char line[2 * MAX_READ_BYTES];
    size_t length = concatenate_strings(line, client->name, a, b, c);
    for (Client *other = server->rooms[client->room_index]; other; other = other->next_in_room)
        if (other != client) append_output(server, other, line, length);
}

static void remove_from_room(Server *server, const Client *client) {
    Client **link = &server->rooms[client->room_index];
    while (*link && *link != client) link = &(*link)->next_in_room;
    if (*link) *link = client->next_in_room;
}

static void move_to_room(Server *server, Client *client, unsigned long room_number) {
    remove_from_room(server, client);
    client->room_index = (int)(room_number % ROOM_COUNT);
    client->next_in_room = server->rooms[client->room_index];
    server->rooms[client->room_index] = client;
}

static void run_command(Server *server, Client *client, const char *line) {
    if (!strncmp(line, "say ", 4)) {
        queue_reply(server, client, "You say, \"", line + 4, "\"\r\n");
        broadcast_to_room(server, client, " says, \"", line + 4, "\"\r\n");
    } else if (!strcmp(line, "ring bell")) {
        queue_reply(server, client, "You ring the bell.\r\n", "", "");
        broadcast_to_room(server, client, " rings the bell.\r\n", "", "");
    } else if (!strcmp(line, "east")) {
        broadcast_to_room(server, client, " leaves east.\r\n", "", "");
        move_to_room(server, client, client->room_index + 1UL);
        broadcast_to_room(server, client, " arrives from the west.\r\n", "", "");
        queue_reply(server, client, "A room\r\n", server->description,
                    "\r\nYou see a bell and five gnomes.\r\nExits: east, west.\r\n");
    } else if (!strncmp(line, "join ", 5)) {
        move_to_room(server, client, strtoul(line + 5, nullptr, 10));
        queue_reply(server, client, "You join.\r\n", "", "");
    } else if (sscanf(line, "create %23s", client->name) == 1) {
        queue_reply(server, client, "Welcome.\r\n", "", "");
    }
}

static void on_readable(Server *server, Client *client) {
    char input[MAX_READ_BYTES], *tokenizer_state;
    ssize_t length = recv(client->socket, input, sizeof input - 1, 0);
    if (length <= 0) {
        remove_from_room(server, client);
        close(client->socket);
        return;
    }
    input[length] = '\0';
    for (char *line = strtok_r(input, "\r\n", &tokenizer_state); line;
         line = strtok_r(nullptr, "\r\n", &tokenizer_state))
        run_command(server, client, line);
}

static void watch_socket(int epoll_fd, int socket) {
    epoll_ctl(epoll_fd, EPOLL_CTL_ADD, socket, &(struct epoll_event){.events = EPOLLIN, .data.fd = socket});
}

static int listen_on_free_port() {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (listener < 0) err(EXIT_FAILURE, "cannot create a socket");
    setsockopt(listener, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    if (bind(listener, (struct sockaddr *)&address, sizeof address) || listen(listener, LISTEN_BACKLOG) ||
        getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}))
        err(EXIT_FAILURE, "cannot listen");
    printf("floor ready telnet=127.0.0.1:%d\n", ntohs(address.sin_port));
    fflush(stdout);
    return listener;
}

int main() {
    Server *server = calloc(1, sizeof *server);
    if (!server) err(EXIT_FAILURE, "cannot allocate the server state");
    memset(server->description, 'x', DESCRIPTION_BYTES);
    int listener = listen_on_free_port(), epoll_fd = epoll_create1(0);
    watch_socket(epoll_fd, listener);
    for (;;) {
        struct epoll_event events[MAX_EVENT_COUNT];
        int event_count = epoll_wait(epoll_fd, events, MAX_EVENT_COUNT, -1);
        for (int i = 0; i < event_count; i++) {
            if (events[i].data.fd != listener) {
                on_readable(server, &server->clients[events[i].data.fd]);
                continue;
            }
            int accepted = accept(listener, nullptr, nullptr);
            if (accepted < 0 || accepted >= MAX_SOCKET_COUNT)
                errx(EXIT_FAILURE, "accept failed, or the descriptor limit of %d was reached", MAX_SOCKET_COUNT);
            server->clients[accepted].socket = accepted;
            watch_socket(epoll_fd, accepted);
        }
        for (int i = 0; i < server->pending_client_count; i++) {
            Client *client = server->pending_clients[i];
            send(client->socket, client->output, client->output_length, MSG_NOSIGNAL);
            client->output_length = 0;
        }
        server->pending_client_count = 0;
    }
}
