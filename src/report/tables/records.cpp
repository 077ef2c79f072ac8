#include "report/tables/records.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "formats/common/text.hpp"
#include "scan/error.hpp"
#include "scan/json_fields.hpp"

namespace ezmap {
namespace {

using Json = nlohmann::ordered_json;

struct ToJson {
    Json operator()(std::monostate /*null*/) const { return nullptr; }
    Json operator()(const std::string& text) const { return to_utf8(text); }
    Json operator()(const auto& value) const { return value; }
};

struct ToCell {
    std::string operator()(std::monostate /*null*/) const { return ""; }
    std::string operator()(std::int64_t value) const { return fmt::to_string(value); }
    std::string operator()(bool value) const { return fmt::to_string(value); }
    std::string operator()(double value) const {
        return std::isfinite(value) ? fmt::to_string(value) : "";
    }
    std::string operator()(const std::string& text) const { return csv_cell(text); }
    std::string operator()(const std::vector<std::string>& list) const {
        return csv_cell(fmt::to_string(fmt::join(list, ";")));
    }
};

Field::Value value_of(const Json& json) {
    if (json.is_null()) return {};
    if (json.is_boolean()) return json.get<bool>();
    if (json.is_number_integer()) return json.get<std::int64_t>();
    if (json.is_number()) return json.get<double>();
    if (json.is_array()) return json.get<std::vector<std::string>>();
    return json.get<std::string>();
}

}  // namespace

std::string json_line(const Record& record) {
    Json object = Json::object();
    for (const Field& field : record) object[field.key] = std::visit(ToJson{}, field.value);
    return object.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

Record record_from_json(std::string_view line) try {
    const Json object = Json::parse(line);
    Record record;
    for (const auto& [key, value] : object.get_ref<const Json::object_t&>()) {
        record.push_back({key, value_of(value)});
    }
    return record;
} catch (const Json::exception&) {
    throw InputError("This is not a line of EZMap's results.");
}

bool looks_like_formula(std::string_view text) {
    const std::size_t first = text.find_first_not_of(" \t\r\n");
    return first != std::string_view::npos && text.find_first_of("=+-@") == first;
}

std::string csv_cell(std::string_view text) {
    // Some spreadsheets split at semicolons or tabs too.
    const bool quoted = text.find_first_of(",;\t\"\r\n") != std::string_view::npos;
    std::string cell = looks_like_formula(text) ? "'" : "";
    for (const char letter : to_utf8(text)) cell.append(letter == '"' ? 2 : 1, letter);
    return quoted ? '"' + cell + '"' : cell;
}

std::string csv_text(std::span<const Record> records, char separator) {
    std::vector<std::string_view> keys;
    for (const Record& record : records) {
        for (const Field& field : record) {
            if (std::ranges::find(keys, field.key) == keys.end()) keys.push_back(field.key);
        }
    }
    std::string text;
    const auto add_row = [&](auto cell_of) {
        for (std::size_t i = 0; i < keys.size(); ++i) {
            text += cell_of(keys[i]);
            text += i + 1 < keys.size() ? separator : '\n';
        }
    };
    add_row(csv_cell);
    for (const Record& record : records) {
        add_row([&](std::string_view key) {
            const auto field = std::ranges::find(record, key, &Field::key);
            return field == record.end() ? "" : std::visit(ToCell{}, field->value);
        });
    }
    return text;
}

}  // namespace ezmap
