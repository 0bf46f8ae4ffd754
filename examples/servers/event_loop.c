/* An event loop that checks one signature a request, at the speed of a batch.
 *
 * Usage: event_loop DESCRIPTOR..., of sockets that keep the bounds of each packet. A packet is a key, a signature and a
 * message. Its answer is one byte, which is 1 if the signature is valid. */
#define _POSIX_C_SOURCE 200809L
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "edlanes.h"

enum { MOST_CLIENTS = 64, KEY_BYTES = 32, HEADER_BYTES = 96, MOST_BYTES = 2048 };

/* What one turn of the loop has read. */
typedef struct {
    uint8_t packets[MOST_CLIENTS][MOST_BYTES + 1];
    edlanes_item items[MOST_CLIENTS];
    int senders[MOST_CLIENTS];
    size_t count;
} turn;

static void answer(int client, uint8_t is_valid) { (void)send(client, &is_valid, 1, MSG_NOSIGNAL | MSG_DONTWAIT); }

/* Gives 0 if the client has gone. */
static int take_request(turn *self, int client) {
    uint8_t *packet = self->packets[self->count];
    const ssize_t length = recv(client, packet, sizeof *self->packets, 0);
    if (length >= HEADER_BYTES && length <= MOST_BYTES) {
        const size_t message_length = (size_t)length - HEADER_BYTES;
        self->items[self->count] = (edlanes_item){packet, packet + KEY_BYTES, packet + HEADER_BYTES, message_length};
        self->senders[self->count++] = client;
    } else if (length > 0) {
        answer(client, 0);
    }
    return length > 0;
}

static void answer_all(turn *self) {
    uint8_t valid[MOST_CLIENTS];
    if (edlanes_verify_many(EDLANES_RULE_STRICT, self->items, self->count, valid) < 0) {
        abort();
    }
    for (size_t index = 0; index < self->count; index++) {
        answer(self->senders[index], valid[index]);
    }
    self->count = 0;
}

int main(int argc, char **argv) {
    static turn current;
    struct pollfd clients[MOST_CLIENTS];
    nfds_t count = 0;
    for (; count < MOST_CLIENTS && count + 1 < (nfds_t)argc; count++) {
        clients[count] = (struct pollfd){.fd = (int)strtol(argv[count + 1], NULL, 10), .events = POLLIN};
    }
    for (nfds_t open = count; open && poll(clients, count, -1) > 0; answer_all(&current)) {
        for (nfds_t index = 0; index < count; index++) {
            if (clients[index].revents && !take_request(&current, clients[index].fd)) {
                clients[index].fd = -1;
                open--;
            }
        }
    }
    return 0;
}
