/* Sending the result of an @ command. Each function returns true, so that a CommandHandler can return the call. */
#pragma once

#include "builder/operations/request.h"

/* Sends the message of `request` to `session`. */
bool reply_send_result(BuilderRequest *request, Session *session);

/* Sends the message of `request`, with the prefix "Not saved: " if `is_saved` is false. */
bool reply_send_save_result(BuilderRequest *request, Session *session, bool is_saved);

/* Sends the trimmed `text` through the pager, one screen at a time. */
bool reply_send_paged_text(Game *game, Session *session, const Buffer *text);
