#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "cli/analysis/grade_scans.hpp"
#include "cli/analysis/method_options.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/files/disk.hpp"
#include "cli/files/inputs.hpp"
#include "cli/files/result_files.hpp"
#include "formats/codecs/picture.hpp"
#include "formats/common/text.hpp"
#include "formats/disk_files.hpp"
#include "perimetry/reading/overlay_files.hpp"
#include "perimetry/registering.hpp"
#include "report/drawing/plot_svg.hpp"
#include "report/function/function_report.hpp"
#include "report/scan/map_figure.hpp"
#include "report/tables/records.hpp"
#include "scan/error.hpp"
#include "study/function/attachments.hpp"

namespace ezmap {
namespace {

namespace fs = std::filesystem;

/// A folder's files, or a file with those beside it that may be its picture and its trace.
std::vector<InputFile> examination_files(const std::string& path) {
    std::vector<InputFile> files = list_files({path});
    std::error_code error;
    if (!fs::is_regular_file(path, error)) return files;
    const std::string name = lower_case(file_name_of(path));
    const std::string trace = name.substr(0, name.rfind("threshold")) + "fixation";
    for (const auto& entry : fs::directory_iterator(fs::absolute(path).parent_path(), error)) {
        const std::string other = entry.path().string();
        if (entry.is_regular_file(error) && !fs::equivalent(other, path, error) &&
            (lower_case(stem_of(other)) == trace || is_named_as_picture(other)))
            files.push_back({other, file_source(other), InputFile::Role::beside});
    }
    return files;
}

/// An overlay, and where it lies.
struct Placed {
    Overlay overlay;
    Registration registration;
};

class FunctionCommand final : public Command {
public:
    [[nodiscard]] CommandHelp help() const override {
        return {"function",
                "Lay microperimetry, or any fundus picture, on a scan's EZ map",
                {"ezmap function scan.e2e --perimetry maia/ --csv points.csv --out reports/",
                 "ezmap function scan.vol --perimetry points.csv --image fundus.png --json",
                 "ezmap function scan.vol --picture autofluorescence.tif --out reports/"}};
    }

    std::vector<Option> options() override {
        std::vector<Option> options = scans_.options();
        options.insert(
            options.end(),
            {{"--perimetry", "PATH",
              "A MAIA export's folder, .zip or threshold file, or a table of x, y and dB",
              &perimetry_path_},
             {"--image", "FILE", "The table's fundus picture, centred on its origin", &image_path_},
             {"--picture", "FILE", "Another fundus picture, to go under the map", &picture_path_},
             {"--series", "NAME", "This scan of a container, as info names it", &series_}});
        std::ranges::copy(method_.options("file", "; file measures the lines stored in the file"),
                          std::back_inserter(options));
        options.insert(
            options.end(),
            {{"--json", "", "Print a JSON object for each point, and then a summary", &json_},
             {"--csv", "FILE", "Write a row per point", &csv_path_},
             {"--out", "DIR", "Write the report, map, plots and chequerboard", &out_folder_}});
        return options;
    }

    int run() override {
        if (perimetry_path_.empty() && picture_path_.empty())
            throw UsageError("Name the examination with --perimetry.");
        if (perimetry_path_.empty() && !(image_path_.empty() && csv_path_.empty()))
            throw UsageError("--image and --csv need --perimetry.");
        try {
            lay_on_scan_and_report();
            return exit_done;
        } catch (const FileError& error) {
            print_failure(error.source, error.what(), json_);
            return exit_input_failed;
        }
    }

private:
    [[nodiscard]] ScanToGrade sole_scan() const {
        IntakeOptions options{.entered = scans_.entered_values()};
        const Catalog catalog = scans_.catalog(options);
        std::vector<ScanToGrade> scans;
        for (const CatalogEntry& entry : catalog.scans) {
            const ScanInfo& info = entry.reader->info();
            if (!series_.empty() && info.series != series_) continue;
            scans.push_back({entry.reader, naming(info.source, [&] {
                                 return with_entered_values(info, options.entered);
                             })});
        }
        if (catalog.scans.empty())
            throw FileError(catalog.failures.at(0).source, catalog.failures[0].text.c_str());
        const auto is_no_volume = [](const ScanToGrade& scan) {
            return !scan.info.macular || !ScanGeometry(scan.info).has_area();
        };
        if (!std::ranges::all_of(scans, is_no_volume)) std::erase_if(scans, is_no_volume);
        if (scans.size() == 1) return scans.front();
        throw UsageError(fmt::format(
            "One scan is needed, and {} were found. Name its file, and with --series its name in a "
            "container: `ezmap info` lists them.",
            scans.size()));
    }

    [[nodiscard]] Overlay sole_examination(const std::vector<InputFile>& files, Eye eye) const {
        std::vector<Overlay> found = read_examinations(files);
        const auto is_other_eye = [&](const Overlay& each) {
            const Eye its = each.examination->eye;
            return eye != Eye::unknown && its != Eye::unknown && its != eye;
        };
        if (!std::ranges::all_of(found, is_other_eye)) std::erase_if(found, is_other_eye);
        if (found.size() > 1) {
            throw InputError(
                fmt::format("It holds {} examinations. Name the table of one, such as {}.",
                            found.size(), found.front().source));
        }
        return std::move(found.front());
    }

    /// Finds out now whether the results can be kept, and that they replace no input.
    void prepare_outputs(const std::vector<InputFile>& inputs) const {
        if (!csv_path_.empty()) {
            require_writable(csv_path_);
            std::error_code error;
            const auto is_it = [&](const std::string& path) {
                return fs::equivalent(path, csv_path_, error);
            };
            const Catalog held =
                fs::is_regular_file(csv_path_, error) ? find_scans({csv_path_}) : Catalog{};
            if (scans_.is_input(csv_path_) || is_it(picture_path_) || !held.scans.empty() ||
                !held.studies.empty() || std::ranges::any_of(inputs, [&](const InputFile& file) {
                    return is_it(file.path) && file.role != InputFile::Role::in_folder;
                })) {
                throw UsageError("--csv would overwrite " + csv_path_ +
                                 ", which is an input, a scan or a study.");
            }
        }
        if (!out_folder_.empty()) prepare_folder(out_folder_);
    }

    [[nodiscard]] Grading grade(const ScanToGrade& scan, const ChosenMethod& method) const {
        std::optional<Segmenter> segmenter;
        if (method_.name() != "file") segmenter.emplace(method);
        GradedScan result;
        grade_scans({&scan, 1}, {.segmenter = segmenter ? &*segmenter : nullptr,
                                 .on_graded = [&](std::size_t, GradedScan graded) {
                                     result = std::move(graded);
                                 }});
        if (!result.error.empty()) throw FileError(scan.info.source, result.error.c_str());
        return std::move(result.grading);
    }

    /// The examination's or picture's id is in the name, so that no other's files are replaced.
    [[nodiscard]] std::string out_path(const ScanInfo& info, const Overlay& overlay,
                                       std::string_view ending) const {
        return fmt::format("{}/{}-{:.8}{}", out_folder_, result_name(info.source),
                           text_of(uid_of(overlay)), ending);
    }

    /// Returns it; empty without a picture.
    [[nodiscard]] Image write_chequerboard(const Placed& placed, const ScanInfo& info,
                                           const Image& infrared) const {
        if (placed.overlay.picture.empty()) return {};
        Image image = laid_on_infrared(placed.overlay.picture, placed.registration, info, infrared,
                                       chequerboard_squares);
        write_file(out_path(info, placed.overlay, ".chequerboard.map.png"), encode_png(image));
        return image;
    }

    void report_examination(const Placed& placed, const ScanInfo& info, const Grading& grading,
                            const Measurements& measurements, const Image& infrared,
                            const Image& ground) const {
        const Examination& examination = *placed.overlay.examination;
        const StructureFunction laid = naming(perimetry_path_, [&] {
            return lay_on_scan(examination, placed.registration, info, grading, measurements);
        });
        const FunctionReport report{examination,         placed.registration, info,
                                    grading.origin,      measurements,        laid,
                                    placed.overlay.notes};
        const std::vector<Record> points = point_records(laid);
        const Findings findings = function_findings(report);
        if (!csv_path_.empty()) write_csv(csv_path_, csv_text(points));
        if (!out_folder_.empty()) {
            const auto path = [&](std::string_view ending) {
                return out_path(info, placed.overlay, ending);
            };
            write_file(path(".function.report.html"),
                       function_html(report, ground, write_chequerboard(placed, info, infrared)));
            write_file(path(".function.map.svg"), plot_svg(function_map(report, ground)));
            for (const Plot& plot : findings.plots) {
                if (plot.message.empty())
                    write_file(path("." + plot.file_stem + ".svg"), plot_svg(plot));
            }
        }
        if (!json_) {
            print(findings_text(findings));
            return;
        }
        for (const Record& point : points) print(json_line(point));
        print(json_line(summary_record(report)));
    }

    void lay_on_scan_and_report() const {
        const ChosenMethod method = method_.chosen();
        const ScanToGrade scan = sole_scan();
        const ScanInfo& info = scan.info;
        std::vector<InputFile> files;
        if (!perimetry_path_.empty()) files = examination_files(perimetry_path_);
        if (!image_path_.empty()) {
            std::erase_if(files,
                          [](const InputFile& file) { return is_named_as_picture(file.path); });
            files.push_back({image_path_, file_source(image_path_)});
        }
        prepare_outputs(files);

        const Image infrared = naming(info.source, [&] { return scan.reader->read_fundus(); });
        const auto place = [&](const std::string& path, const auto& read) {
            return path.empty() ? std::nullopt : naming(path, [&] {
                Overlay overlay = read();
                const Registration registration = register_overlay(overlay, info, infrared);
                return std::optional(Placed{std::move(overlay), registration});
            });
        };
        const auto examined =
            place(perimetry_path_, [&] { return sole_examination(files, info.eye); });
        const auto picture = place(picture_path_, [&] {
            return read_fundus_picture({picture_path_, file_source(picture_path_)});
        });
        if (std::error_code error;
            examined && fs::equivalent(examined->overlay.source, csv_path_, error))
            throw UsageError("--csv would overwrite the examination.");

        const Grading grading = grade(scan, method);
        const Measurements measurements = measure(info, grading);
        const Image ground = picture ? laid_on_infrared(picture->overlay.picture,
                                                        picture->registration, info, infrared)
                                     : infrared;
        if (picture && !out_folder_.empty()) {
            std::ignore = write_chequerboard(*picture, info, infrared);
            write_file(out_path(info, picture->overlay, ".map.png"),
                       map_png({info, ground, measurements}));
        }
        if (examined) {
            report_examination(*examined, info, grading, measurements, infrared, ground);
        } else {
            print(json_ ? json_line({{"summary", true},
                                     {"match", number_value(picture->registration.match)}})
                        : "The picture is placed " + registration_text(picture->registration) +
                              ".\n");
        }
    }

    ScanOptions scans_;
    MethodOptions method_;
    std::string perimetry_path_;
    std::string image_path_;
    std::string picture_path_;
    std::string series_;
    bool json_ = false;
    std::string csv_path_;
    std::string out_folder_;
};

}  // namespace

std::unique_ptr<Command> make_function_command() { return std::make_unique<FunctionCommand>(); }

}  // namespace ezmap
