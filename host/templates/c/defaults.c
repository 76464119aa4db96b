// The bindings call every export. These are weak, so a definition in another file takes their place.

#include "plugin.h"

#define WEAK __attribute__((weak))

static bool refuse(petwright_plugin_types_error_t *error, const char *message) {
    plugin_string_dup(&error->code, "invalid");
    plugin_string_dup(&error->message, message);
    return false;
}

WEAK bool exports_petwright_plugin_lifecycle_stop(plugin_string_t *cause, petwright_plugin_types_error_t *error) {
    plugin_string_free(cause);
    return true;
}

WEAK bool exports_petwright_plugin_ticker_tick(uint64_t now, plugin_list_list_f64_t *tables,
                                               petwright_plugin_types_error_t *error) {
    plugin_list_list_f64_free(tables);
    return true;
}

WEAK void exports_petwright_plugin_listener_handle(exports_petwright_plugin_listener_list_event_t *events) {
    exports_petwright_plugin_listener_list_event_free(events);
}

WEAK bool exports_petwright_plugin_commands_call(plugin_string_t *command, plugin_string_t *args,
                                                 exports_petwright_plugin_commands_caller_t *caller,
                                                 plugin_string_t *result, petwright_plugin_types_error_t *error) {
    plugin_string_free(command);
    plugin_string_free(args);
    exports_petwright_plugin_commands_caller_free(caller);
    return refuse(error, "the command is declared but not implemented");
}

WEAK bool exports_petwright_plugin_callbacks_call_back(plugin_string_t *provider, plugin_string_t *callback,
                                                       plugin_string_t *message, plugin_string_t *answer,
                                                       petwright_plugin_types_error_t *error) {
    plugin_string_free(provider);
    plugin_string_free(callback);
    plugin_string_free(message);
    return refuse(error, "the callback is registered but not implemented");
}

WEAK void exports_petwright_plugin_callbacks_reply(uint64_t ticket,
                                                   exports_petwright_plugin_callbacks_result_json_error_t *outcome) {
    exports_petwright_plugin_callbacks_result_json_error_free(outcome);
}
