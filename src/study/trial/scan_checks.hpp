#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "study/study.hpp"

// What a protocol finds against one scan. schedule.hpp adds what needs the patient's other scans.
namespace ezmap {

struct ScanCheck {
    enum class Effect : std::uint8_t {
        fails,     ///< Until a person accepts it.
        accepted,  ///< Its sentence has their reason.
        bars,      ///< It must be put right.
        noted      ///< The scan counts all the same.
    };

    std::string key;
    std::string sentence;
    Effect effect = Effect::fails;

    [[nodiscard]] bool fails() const { return effect == Effect::fails || effect == Effect::bars; }
};

std::vector<ScanCheck> check_scan(const Study& study, const StudyScan& scan);

void check_vessels(const StudyScan& scan, const StudyScan& baseline,
                   std::vector<ScanCheck>& checks);

/// Of a baseline, by its final value or else the method's. Empty if that does not tell.
std::optional<bool> check_eligibility(const Study& study, const StudyScan& scan,
                                      std::vector<ScanCheck>& checks);

void apply_waiver(const StudyScan& scan, std::vector<ScanCheck>& checks);

}  // namespace ezmap
