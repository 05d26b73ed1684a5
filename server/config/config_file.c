#include "config/config_file.h"

#include <errno.h>
#include <stdio.h>

#include "base/ini_reader.h"
#include "base/text_encoding.h"

constexpr size_t MAX_CONFIG_FILE_BYTES = 256 * 1024;

/* Reading stops after this many lines with errors. */
constexpr int MAX_CONFIG_ERROR_COUNT = 20;

typedef struct {
    const char *directory;    /* of the config file; relative paths start from it */
    Settings *settings;       /* receives the values */
    GHashTable *line_numbers; /* Setting to the number of the line that set it */
} ConfigReader;

static void assign_setting(ConfigReader *reader, const Setting *setting, const IniLine *line, Buffer *error) {
    int earlier_line_number = GPOINTER_TO_INT(g_hash_table_lookup(reader->line_numbers, setting));
    if (earlier_line_number) {
        buffer_printf(error, "%s is already set on line %d.", setting->key, earlier_line_number);
        return;
    }
    g_hash_table_insert(reader->line_numbers, (void *)setting, GINT_TO_POINTER(line->number));
    bool is_relative_path = setting->kind == SETTING_PATH && line->value.length && *line->value.data != '/';
    g_autofree char *path = nullptr;
    if (is_relative_path && strcmp(reader->directory, ".") != 0)
        path = g_strdup_printf("%s/%.*s", reader->directory, SLICE_ARGS(line->value));
    (void)setting_parse_value(setting, reader->settings, path ? slice_from_string(path) : line->value, error);
}

/* Appends a message to `error` if `line` is invalid. */
static void apply_line(ConfigReader *reader, const IniLine *line, Buffer *error) {
    if (line->kind == INI_LINE_MALFORMED)
        buffer_append_string(error, "Write a setting as \"key = value\", or begin a comment with #.");
    if (line->kind != INI_LINE_ENTRY) return;
    g_auto(Buffer) key = {};
    if (line->section.length && !memchr(line->key.data, '.', line->key.length))
        buffer_printf(&key, "%.*s.", SLICE_ARGS(line->section));
    buffer_append(&key, line->key);
    const Setting *setting = setting_find(buffer_get_slice(&key), error);
    if (setting) assign_setting(reader, setting, line, error);
}

/* Returns the normalised text of the file at `path`, owned, or nullptr after appending a message to `error`. */
static SharedString *read_file_text(const char *path, Buffer *error) {
    g_autofree char *bytes = g_malloc(MAX_CONFIG_FILE_BYTES + 1);
    FILE *file = fopen(path, "re");
    size_t length = file ? fread(bytes, 1, MAX_CONFIG_FILE_BYTES + 1, file) : 0;
    const char *reason = !file || ferror(file)            ? g_strerror(errno)
                         : length > MAX_CONFIG_FILE_BYTES ? "it is over 256 KiB"
                                                          : nullptr;
    if (file) fclose(file);
    if (reason) buffer_printf(error, "Cannot read the config file %s: %s.", path, reason);
    return reason ? nullptr : text_encoding_normalize((Slice){bytes, length});
}

bool config_file_read(const char *path, Settings *settings, Buffer *error) {
    g_autoptr(SharedString) text = read_file_text(path, error);
    if (!text) return false;
    int invalid_line_number = text_encoding_find_invalid_line(text);
    if (invalid_line_number) {
        buffer_printf(error, "%s:%d: " INVALID_UTF8_MESSAGE, path, invalid_line_number);
        return false;
    }
    g_autofree char *directory = g_path_get_dirname(path);
    g_autoptr(GHashTable) line_numbers = g_hash_table_new(nullptr, nullptr);
    ConfigReader reader = {.directory = directory, .settings = settings, .line_numbers = line_numbers};
    g_auto(IniReader) ini_reader = ini_reader_make(shared_string_get_slice(text), INI_DIALECT_SIMPLE);
    int error_count = 0;
    for (IniLine line; error_count < MAX_CONFIG_ERROR_COUNT && ini_reader_read_line(&ini_reader, &line);) {
        g_auto(Buffer) message = {};
        apply_line(&reader, &line, &message);
        if (!message.length) continue;
        buffer_printf(error, "%s:%d: %s\n", path, line.number, buffer_get_string(&message));
        error_count++;
    }
    return !error_count;
}

static void describe_setting(const Setting *setting, Buffer *out) {
    buffer_append_string(out, setting->description);
    if (setting->choices) {
        g_auto(GStrv) choices = g_strsplit(setting->choices, "|", 0);
        g_autofree char *choice_list = g_strjoinv(", ", choices);
        buffer_printf(out, " One of: %s.", choice_list);
    }
    if (setting->requires_restart) buffer_append_string(out, " Read only at startup.");
}

void config_file_format(const Settings *settings, Buffer *out) {
    Settings defaults = settings_get_defaults();
    buffer_append_string(out,
                         "# Belfry's settings. To change one, remove the # before its key. Paths are relative to this "
                         "file's directory.\n");
    for (const Setting *setting = SETTINGS; setting->key; setting++) {
        g_auto(Buffer) value = {};
        g_auto(Buffer) default_value = {};
        setting_format_value(setting, settings, &value);
        setting_format_value(setting, &defaults, &default_value);
        bool is_default = slice_equals(buffer_get_slice(&value), buffer_get_slice(&default_value));
        const char *value_text = is_default ? setting->default_value : buffer_get_string(&value);
        const char *quote = strpbrk(value_text, "#;") ? "\"" : "";
        buffer_append_string(out, "\n# ");
        describe_setting(setting, out);
        buffer_printf(out, "\n%s%s =%s%s%s%s\n", is_default ? "#" : "", setting->key, *value_text ? " " : "", quote,
                      value_text, quote);
    }
}

void config_file_format_table(Buffer *out) {
    buffer_append_string(out, "| Setting | Default | Meaning |\n|---|---|---|\n");
    for (const Setting *setting = SETTINGS; setting->key; setting++) {
        buffer_printf(out, "| `%s` | %s | ", setting->key, setting->default_value);
        describe_setting(setting, out);
        buffer_append_string(out, " |\n");
    }
}
