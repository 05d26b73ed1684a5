/* The server's log, on standard error. The continuation lines of an entry are indented and control characters are
 * removed, so that logged text cannot forge an entry. */
#pragma once

#include "config/settings.h"

/* The first four are in the order of the choices of log.level, which selects how many of them are written. Audit
 * entries are always written. */
typedef enum : uint8_t { LOG_ERROR, LOG_WARNING, LOG_INFO, LOG_DEBUG, LOG_AUDIT } LogLevel;

/* Makes all later entries follow `settings`, which is borrowed and must outlive the last entry. */
void log_install_handler(const Settings *settings);

[[gnu::format(printf, 2, 3)]] void log_message(LogLevel level, const char *format, ...);

#define log_info(...) log_message(LOG_INFO, __VA_ARGS__)

/* Creates the audit file if log.audit_file names one. Returns false, with the reason in `error`, if it cannot be
 * opened for writing. */
[[nodiscard]] bool log_check_audit_file(const Settings *settings, Buffer *error);
