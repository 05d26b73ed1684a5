#include "daemon/systemd.h"

#include <errno.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "config/log.h"

void systemd_notify(const char *state) {
    const char *path = g_getenv("NOTIFY_SOCKET");
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (!path || g_strlcpy(address.sun_path, path, sizeof address.sun_path) >= sizeof address.sun_path) return;
    if (*path == '@') *address.sun_path = '\0';
    int descriptor = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (descriptor < 0 || sendto(descriptor, state, strlen(state), MSG_DONTWAIT, (struct sockaddr *)&address,
                                 offsetof(struct sockaddr_un, sun_path) + strlen(path)) < 0)
        log_message(LOG_WARNING, "Cannot send %s to systemd: %s.", state, g_strerror(errno));
    if (descriptor >= 0) close(descriptor);
}
