#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scan/point.hpp"

namespace ezmap {

/// From the top of the retina down.
enum class Line : std::uint8_t { ilm, dinl, ez, prpe, bm };
inline constexpr std::array all_lines{Line::ilm, Line::dinl, Line::ez, Line::prpe, Line::bm};

/// "ILM", "dINL", "EZ", "pRPE" or "BM".
std::string_view name_of(Line line);

/// The values are those of an `.ez.npy` file.
enum class EzState : std::uint8_t { absent = 0, present = 1, ungradable = 2, excluded = 3 };

/// What the pixels show along a method's lines. measure/retina/signs.hpp defines each.
enum class Sign : std::uint8_t { ez_reflectivity, cyst_height };
inline constexpr int sign_count = 2;

/// What is known about each A-scan of one B-scan.
struct GradedBScan {
    /// Rows from the top, where pixel row r spans r to r + 1. NaN where a line is absent.
    std::array<std::vector<float>, all_lines.size()> lines;
    std::vector<EzState> ez;
    /// A model's probability that EZ is present, 0 to 255. Empty in other gradings.
    std::vector<std::uint8_t> ez_probability;
    /// Read when a method draws its lines, as measuring has no pixels. Empty in other gradings.
    std::array<std::vector<std::uint8_t>, sign_count> signs;
    /// Why a model left it ungradable, for `Method::finish`. Neither compared nor stored.
    bool upside_down = false;
    /// What each model of an ensemble found, for `Method::finish`. Neither compared nor stored.
    std::vector<GradedBScan> members;

    GradedBScan() = default;
    /// Without any line.
    GradedBScan(int width, EzState state);

    std::vector<float>& line(Line which) { return lines[static_cast<std::size_t>(which)]; }
    [[nodiscard]] const std::vector<float>& line(Line which) const {
        return lines[static_cast<std::size_t>(which)];
    }

    [[nodiscard]] const std::vector<std::uint8_t>& sign(Sign which) const {
        return signs[static_cast<std::size_t>(which)];
    }

    /// Bit for bit, so that absent lines are equal.
    friend bool operator==(const GradedBScan& a, const GradedBScan& b);
};

struct GradingOrigin {
    enum class Kind : std::uint8_t {
        model,
        device,     ///< Stored in the file and never corrected: no measure of EZ area.
        file,       ///< Stored in the file and corrected there, or made by another program.
        reader,     ///< Drawn or corrected in EZMap.
        simulation  ///< A simulated eye's exact truth.
    };

    /// The rules by which a model's map is tidied before it is measured.
    enum class CleanUp : std::uint8_t { standard, doctad, doctad_largest_region, done };

    Kind kind = Kind::model;
    std::string method;      ///< As `--method` takes it.
    std::string model_name;  ///< These three are empty if no network ran.
    std::string model_hash;
    std::string backend;
    CleanUp clean_up = CleanUp::standard;
    /// The SD of an ensemble's areas, as a share of their mean so that it holds at any scale.
    std::optional<double> area_sd_share;

    friend bool operator==(const GradingOrigin&, const GradingOrigin&) = default;
};

/// Five lines and EZ presence for a whole scan, in its order and pixel grid.
struct Grading {
    GradingOrigin origin;
    std::vector<GradedBScan> bscans;
    /// Set where a reader placed it or the truth is known; otherwise measuring finds it.
    std::optional<ScanPoint> fovea;

    Grading() = default;
    Grading(int bscan_count, int width, EzState state)
        : bscans(bscan_count, GradedBScan(width, state)) {}

    [[nodiscard]] int bscan_count() const { return static_cast<int>(bscans.size()); }
    [[nodiscard]] int width() const {
        return bscans.empty() ? 0 : static_cast<int>(bscans.front().ez.size());
    }

    friend bool operator==(const Grading&, const Grading&) = default;
};

/// Whether any A-scan has it.
bool has_line(const Grading& grading, Line line);

/// Sets presence from the lines alone: present where the EZ line lies above pRPE, ungradable where
/// the B-scan has no line at all, and absent elsewhere.
void derive_presence_from_lines(GradedBScan& bscan);

}  // namespace ezmap
