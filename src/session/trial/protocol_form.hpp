#pragma once

#include <string>
#include <vector>

#include "study/study.hpp"

namespace ezmap {

/// A protocol as it is being typed.
struct ProtocolForm {
    struct Visit {
        std::string name;
        std::string day;
        std::string window_days;

        friend bool operator==(const Visit&, const Visit&) = default;
    };

    explicit ProtocolForm(const Protocol& protocol);
    /// With the visits that the study's scans are named for.
    static ProtocolForm proposed_for(const Study& study);

    Protocol choices;  ///< All but its visits and numbers.
    std::vector<Visit> visits;
    std::vector<std::string> numbers;  ///< One for each of `protocol_numbers`.
    std::string error;

    /// Throws InputError.
    [[nodiscard]] Protocol parsed() const;

    friend bool operator==(const ProtocolForm&, const ProtocolForm&) = default;
};

}  // namespace ezmap
