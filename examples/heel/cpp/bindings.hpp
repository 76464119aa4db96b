// The part of the C bindings that guest.cpp uses, with owners for their memory. It defines the exports, so include it
// in one file only.

#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <expected>
#include <ranges>
#include <span>
#include <utility>

#include "plugin.h"

namespace petwright {

// Owns text that the host wrote. No NUL ends it.
class String {
  public:
    explicit String(plugin_string_t text) : text_(text) {}
    String(String&& other) noexcept : text_(other.release()) {}
    ~String() { plugin_string_free(&text_); }

    const char* data() const { return reinterpret_cast<const char*>(text_.ptr); }
    int size() const { return static_cast<int>(text_.len); }
    plugin_string_t release() { return std::exchange(text_, {}); }

  private:
    plugin_string_t text_;
};

// Why the host didn't do something.
struct Refusal {
    String code, message;
};

template <typename T = void>
using Result = std::expected<T, Refusal>;

namespace detail {

using Error = petwright_plugin_types_error_t;

// Calls an import whose last parameter is where its error goes.
Result<> call(auto import, auto... args) {
    Error error;
    if (import(args..., &error)) return {};
    return std::unexpected(Refusal{String(error.code), String(error.message)});
}

inline plugin_string_t borrow(const char* text) {
    plugin_string_t borrowed;
    plugin_string_set(&borrowed, text);
    return borrowed;
}

}  // namespace detail

struct Vec3 {
    double x, y, z;

    double distance(Vec3 to) const { return std::hypot(to.x - x, to.y - y, to.z - z); }
};

struct Attribute {
    std::uint32_t id;

    Result<> find(const char* name) {
        auto text = detail::borrow(name);
        return detail::call(petwright_plugin_entity_attribute, &text, &id);
    }
};

struct Entity {
    std::uint64_t id;

    // Sets off at `speed` blocks a second, until it is `within` that distance of `to`.
    Result<> go(Vec3 to, double speed, double within) const {
        petwright_plugin_types_vec3_t goal{to.x, to.y, to.z};
        return detail::call(petwright_plugin_motion_go, id, &goal, speed, within);
    }

    Result<> set(Attribute attribute, double number) const {
        petwright_plugin_types_value_t value{PETWRIGHT_PLUGIN_TYPES_VALUE_NUMBER, {.number = number}};
        return detail::call(petwright_plugin_entity_set, id, attribute.id, &value);
    }

    Result<String> label() const {
        plugin_string_t text;
        return detail::call(petwright_plugin_entity_label, id, &text).transform([&] { return String(text); });
    }
};

// Gives a row's columns in order. What isn't there is NaN.
class Row {
  public:
    Row(std::span<const double> cells, std::size_t row, std::size_t rows) : cells_(cells), next_(row), stride_(rows) {}

    double number() { return cells_[std::exchange(next_, next_ + stride_)]; }
    bool flag() { return number() == 1; }
    Entity entity() { return {static_cast<std::uint64_t>(number())}; }
    Vec3 position() { return {number(), number(), number()}; }

  private:
    std::span<const double> cells_;
    std::size_t next_, stride_;
};

struct Tick {
    std::uint64_t now;
    std::span<const plugin_list_f64_t> tables;
};

// `T` names its `columns`, and can `read` itself from a `Row`.
template <typename T>
class Table {
  public:
    Result<> open(const char* pattern) {
        std::array<plugin_string_t, T::columns.size()> names;
        for (std::size_t column = 0; column < names.size(); column++)
            names[column] = detail::borrow(T::columns[column]);
        plugin_list_string_t columns{names.data(), names.size()};
        auto text = detail::borrow(pattern);
        return detail::call(petwright_plugin_tables_open, &text, &columns, &index_);
    }

    auto rows(const Tick& tick) const {
        // A table holds whole columns, end to end.
        std::span<const double> cells(tick.tables[index_].ptr, tick.tables[index_].len);
        std::size_t count = cells.size() / T::columns.size();
        return std::views::iota(0uz, count) |
               std::views::transform([=](std::size_t row) { return T::read(Row(cells, row, count)); });
    }

  private:
    std::uint32_t index_ = 0;
};

}  // namespace petwright

// What a guest defines.
namespace guest {
extern const char* const manifest;
petwright::Result<> start();
petwright::Result<> tick(const petwright::Tick& tick);
}  // namespace guest

// An export frees what it is given, and the C bindings free what it returns. The other exports are in defaults.c.

void exports_petwright_plugin_lifecycle_declare(plugin_string_t* manifest) {
    plugin_string_dup(manifest, guest::manifest);
}

bool exports_petwright_plugin_lifecycle_start(plugin_string_t* cause, plugin_string_t* config,
                                              exports_petwright_plugin_lifecycle_start_error_t* error) {
    plugin_string_free(cause);
    plugin_string_free(config);
    auto outcome = guest::start();
    if (!outcome) *error = {.message = outcome.error().message.release(), .config_path = {}};
    return outcome.has_value();
}

bool exports_petwright_plugin_ticker_tick(std::uint64_t now, plugin_list_list_f64_t* tables,
                                          petwright_plugin_types_error_t* error) {
    auto outcome = guest::tick({now, {tables->ptr, tables->len}});
    plugin_list_list_f64_free(tables);
    if (!outcome) *error = {outcome.error().code.release(), outcome.error().message.release()};
    return outcome.has_value();
}
