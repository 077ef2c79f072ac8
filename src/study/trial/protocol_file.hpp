#pragma once

#include <array>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <string_view>

#include "study/trial/protocol.hpp"

// A protocol as JSON, and in words.
namespace ezmap {

/// One of a protocol's numbers, for its file and its form.
struct ProtocolNumber {
    std::string_view group;
    std::string_view key;
    std::string_view label;
    double least = 0;
    double most = 0;
    std::optional<double> Protocol::* value = nullptr;
};

std::span<const ProtocolNumber> protocol_numbers();

/// Throws InputError for one that no trial could follow.
void require_sound(const Protocol& protocol);

/// Throws InputError. A key that it does not know is refused, or a slip would switch a check off.
Protocol read_protocol(std::string_view text);
std::string protocol_file_text(const Protocol& protocol);

/// As in "within 0.5 mm² or 10 %, and Dice at least 0.8".
std::string tolerance_text(const Protocol& protocol);
/// As in "the mean of both".
std::string rule_text(const Protocol& protocol);

void to_json(nlohmann::json& json, const Protocol& protocol);
void from_json(const nlohmann::json& json, Protocol& protocol);

}  // namespace ezmap
