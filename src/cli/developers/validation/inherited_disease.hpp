#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/developers/validation/evidence.hpp"

namespace ezmap {

/// A real eye whose labellers drew layers but no EZ.
struct LayeredEye {
    LoadedScan scan;
    /// Present or absent where the layers leave no doubt, and otherwise ungradable.
    EzMap sure;
};

std::vector<LayeredEye> read_inherited_disease(const std::string& data_folder);

struct EzErrors {
    double false_mm2 = 0;   ///< EZ where there surely is none.
    double missed_mm2 = 0;  ///< Anything but EZ where there surely is some.
};

/// `found` may have fewer columns than the eye.
EzErrors ez_errors(const EzMap& found, const LayeredEye& eye);

}  // namespace ezmap
