/* Support for `belfry replay --scenario`: converts one player's events in a recording to a scenario. Pass the result of
 * player_event_log_get_observer to replay_recording, then call player_event_log_write_scenario. */
#pragma once

#include "cli/replay/replayer.h"

typedef struct PlayerEventLog PlayerEventLog;

/* Creates an empty log for the player called `name`, ignoring case. */
[[nodiscard]] PlayerEventLog *player_event_log_new(const char *name);
void player_event_log_free(PlayerEventLog *event_log);

/* Returns the observer that fills `event_log` during a replay. Private commands, such as tells and mail, are omitted.
 */
ReplayObserver player_event_log_get_observer(PlayerEventLog *event_log);

/* Runs the logged events alone in a new game, and appends them to `out` as a scenario. The scenario expects only the
 * lines that the player saw both there and in the recording, which excludes everything that other players said. Returns
 * false, with a message in `error`, if the player is not in the recording or the new game fails. */
[[nodiscard]] bool player_event_log_write_scenario(const PlayerEventLog *event_log, Buffer *out, Buffer *error);
