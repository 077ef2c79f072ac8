#pragma once

#include <array>
#include <functional>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "cli/analysis/segmenter.hpp"
#include "formats/catalog.hpp"
#include "measure/quantities.hpp"

namespace ezmap {

struct LoadedScan {
    ScanInfo info;
    std::vector<BScan> bscans;
};

LoadedScan load_scan(const ScanReader& reader);

/// With every image changed. If their size changes, so does the scale.
LoadedScan altered(LoadedScan scan, const std::function<Image(const Image&)>& change);

/// Beside the area.
inline constexpr std::array keys_with_intervals{"ez_max_width_um", "ez_horizontal_um",
                                                "ez_vertical_um", "os_volume_mm3"};
bool interval_holds(const Quantity& quantity, const Measurements& ours, double truth);

struct KnownEye {
    LoadedScan scan;
    Grading truth;  ///< A simulated one has its fovea.
    double area_mm2 = 0;
};

/// With its expert's grading.
KnownEye read_rp_volume(const std::string& data_folder);
std::vector<KnownEye> read_held_out_rp_eyes(const std::string& folder, std::size_t every);

/// Absolute distances between lines, where both gradings have them.
class LineErrors {
public:
    void add(const Grading& found, const Grading& truth, double um_deep);
    [[nodiscard]] double mean_um(Line line) const;
    /// The mean of the five lines' means.
    [[nodiscard]] double mean_um() const;

private:
    std::array<double, all_lines.size()> sums_um_{};
    std::array<double, all_lines.size()> counts_{};
};

/// One B-scan for the sheet of worst cases.
struct Case {
    std::string name;
    double badness = 0;
    Image image;
    GradedBScan found;
    std::vector<EzState> true_ez;  ///< Empty if unknown.
};

/// What a validation has found so far: figures, and the worst case of each eye.
class Evidence {
public:
    Evidence(const Segmenter& segmenter, bool as_json) : segmenter_(segmenter), as_json_(as_json) {}

    [[nodiscard]] const Segmenter& segmenter() const { return segmenter_; }

    /// A refused scan comes back wholly ungradable, so that refusing earns nothing.
    [[nodiscard]] Grading grade(const LoadedScan& scan) const;

    void begin_section(std::string title);
    /// Prints it at once.
    void add_figure(std::string_view name, double value, std::string_view unit = {}) const;
    void add_line_errors(const LineErrors& errors) const;

    /// Keeps the B-scan that is furthest from the truth. Several threads may add cases at once.
    void add_worst_bscan(const LoadedScan& scan, const Grading& found, const Grading& truth);
    void add_case(Case one);

    /// A list for each section that has any, the worst first.
    [[nodiscard]] const std::vector<std::vector<Case>>& worst_cases() const { return worst_; }
    static constexpr std::size_t cases_per_section = 3;

private:
    const Segmenter& segmenter_;
    bool as_json_;
    std::string section_;
    std::mutex mutex_;
    std::vector<std::vector<Case>> worst_;
};

/// Each of these adds its sections. `split` is "tune" or "test".
void validate_on_rp_volume(const std::string& data_folder, const std::string& models_folder,
                           Evidence& evidence);
void validate_on_inherited_disease(const std::string& data_folder, Evidence& evidence);
void validate_on_device_thickness(const std::string& data_folder, Evidence& evidence);
void validate_repeatability(const std::string& data_folder, Evidence& evidence);
void validate_on_clinic_scans(const std::string& data_folder, std::string_view split,
                              Evidence& evidence);
void validate_on_held_out_eyes(const std::string& folder, Evidence& evidence);
void validate_on_synthetic_eyes(std::string_view split, Evidence& evidence);

}  // namespace ezmap
