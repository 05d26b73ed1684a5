/* The values that the config file and `--set KEY=VALUE` can change. To add a setting, add a field here and a row in
 * settings_table.c, and then run tools/list-settings. */
#pragma once

#include "base/buffer.h"

/* Each field is marked with its key, which settings_table.c describes. The struct owns no memory and can be copied:
 * its strings are interned, and are "" when unset. */
typedef struct {
    const char *game_name;               /* game.name */
    const char *world_directory;         /* game.world */
    const char *database_path;           /* game.database */
    const char *bind_address;            /* net.bind */
    int64_t telnet_port;                 /* telnet.port, or PORT_OFF */
    int64_t tls_port;                    /* tls.port, or PORT_OFF */
    const char *tls_certificate_path;    /* tls.certificate */
    const char *tls_key_path;            /* tls.key */
    int64_t web_port;                    /* web.port, or PORT_OFF */
    const char *web_hosts;               /* web.hosts */
    const char *web_origins;             /* web.origins */
    const char *web_proxies;             /* web.proxies */
    const char *proxy_addresses;         /* proxy.addresses */
    int64_t metrics_port;                /* metrics.port, or PORT_OFF */
    const char *metrics_bind_address;    /* metrics.bind */
    int64_t log_level;                   /* log.level, as a LogLevel */
    const char *audit_file_path;         /* log.audit_file */
    const char *recording_path;          /* record.file */
    int64_t max_recording_bytes;         /* record.bytes */
    const char *backup_directory;        /* backup.folder */
    int64_t backup_interval_ms;          /* backup.every; 0 if off */
    int64_t max_backup_count;            /* backup.keep */
    int64_t uses_min_password_cost;      /* password.cost: 0 for normal, 1 for min */
    int64_t is_rate_limited;             /* limits.rate: 0 for off, 1 for on */
    int64_t max_line_bytes;              /* limits.line_bytes */
    int64_t max_message_bytes;           /* limits.message_bytes */
    int64_t max_header_bytes;            /* limits.header_bytes */
    int64_t max_input_bytes;             /* limits.input_bytes */
    int64_t max_output_bytes;            /* limits.output_bytes */
    int64_t max_held_output_bytes;       /* limits.held_bytes */
    int64_t max_commands_per_second;     /* limits.commands_per_second */
    int64_t max_tell_bytes_per_second;   /* limits.tell_bytes_per_second */
    int64_t max_commands_per_line;       /* limits.line_commands */
    int64_t max_connections_per_address; /* limits.connections_per_address */
    int64_t max_logins_per_minute;       /* limits.logins_per_minute */
    int64_t max_accounts_per_hour;       /* limits.accounts_per_hour */
    int64_t login_timeout_seconds;       /* limits.login_seconds */
    int64_t max_inbox_bytes;             /* limits.inbox_bytes */
    int64_t max_script_source_bytes;     /* script.source_bytes */
    int64_t max_script_steps;            /* script.steps */
    int64_t max_script_memory_bytes;     /* script.memory_bytes */
    int64_t max_script_failure_count;    /* script.failures */
    int64_t max_value_bytes;             /* script.value_bytes */
    int64_t max_chain_steps;             /* chain.steps */
    int64_t max_chain_depth;             /* chain.depth */
    int64_t max_chain_cpu_ms;            /* chain.milliseconds */
    int64_t max_file_bytes;              /* file.bytes */
    int64_t max_file_steps;              /* file.steps */
    int64_t max_file_memory_bytes;       /* file.memory_bytes */
    int64_t max_file_cpu_ms;             /* file.milliseconds */
    int64_t max_wires_per_object;        /* object.wires */
    int64_t max_queue_steps_per_object;  /* object.queue_steps */
    int64_t max_objects_per_player;      /* player.objects */
    int64_t max_timers_per_player;       /* player.timers */
    int64_t max_objects_per_zone;        /* zone.objects */
    int64_t max_timers_per_zone;         /* zone.timers */
    int64_t max_zone_bytes;              /* zone.bytes */
    int64_t max_zone_history_bytes;      /* zone.history_bytes */
    int64_t max_zone_steps_per_turn;     /* zone.turn_steps */
} Settings;

/* The value of a port setting that is "off". */
constexpr int PORT_OFF = -1;

typedef enum : uint8_t {
    /* The kinds before SETTING_TEXT are stored in int64_t fields. */
    SETTING_NUMBER, /* a non-negative integer */
    SETTING_BYTES,  /* a size, which may end in KiB, MiB or GiB */
    SETTING_PERIOD, /* milliseconds, written as "6h", or "off" for 0 */
    SETTING_PORT,   /* 0 to 65535, or "off" for PORT_OFF */
    SETTING_CHOICE, /* an index into Setting.choices */
    /* The remaining kinds are stored in const char * fields. */
    SETTING_TEXT,    /* any text */
    SETTING_PATH,    /* in a config file, relative to that file's directory */
    SETTING_ADDRESS, /* one IP address */
    SETTING_RANGES,  /* a list of IP addresses and CIDR ranges */
} SettingKind;

/* The description of one setting. */
typedef struct {
    const char *key;           /* such as "telnet.port" */
    const char *default_value; /* as it is written in a config file */
    const char *description;   /* for the documentation */
    size_t offset;             /* of its field in Settings */
    int64_t min_value;         /* for SETTING_NUMBER and SETTING_BYTES */
    const char *choices;       /* for SETTING_CHOICE, such as "off|on"; otherwise nullptr */
    SettingKind kind;
    bool requires_restart; /* a running server cannot apply a new value */
} Setting;

/* Every setting. The last element has a null key. */
extern const Setting SETTINGS[];

Settings settings_get_defaults();

/* Returns the setting whose key is `key`, ignoring case. If there is none, returns nullptr and appends a message with
 * the nearest key to `error`. */
[[nodiscard]] const Setting *setting_find(Slice key, Buffer *error);

/* Parses `text`, and stores it as the value of `setting` in `settings`. If `text` is invalid, returns false, appends
 * the reason to `error` and changes nothing. */
[[nodiscard]] bool setting_parse_value(const Setting *setting, Settings *settings, Slice text, Buffer *error);

/* Calls setting_find with `key`, and then setting_parse_value with `text`. */
[[nodiscard]] bool settings_set_value(Settings *settings, const char *key, const char *text, Buffer *error);

/* Applies `assignment`, which has the form "KEY=VALUE". Returns false, with the reason in `error`, if either part is
 * invalid. */
[[nodiscard]] bool settings_apply_assignment(Settings *settings, Slice assignment, Buffer *error);

/* Appends the value of `setting` in `settings` to `out`, in a form that setting_parse_value accepts. */
void setting_format_value(const Setting *setting, const Settings *settings, Buffer *out);

/* Appends one "KEY=VALUE" line for each setting to `out`. */
void settings_format_all(const Settings *settings, Buffer *out);
