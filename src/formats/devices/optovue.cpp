#include "formats/devices/optovue.hpp"

#include <algorithm>
#include <map>

#include "formats/common/metadata.hpp"
#include "formats/common/sampled_scan.hpp"
#include "formats/common/text.hpp"
#include "formats/limits.hpp"
#include "scan/error.hpp"

namespace ezmap {
namespace {

constexpr double usual_um_deep = 3.071;
constexpr std::uint64_t flow_ascan_bytes = 160 * 2;

/// The .txt: general settings, and a section for each step of the scan. Keys are in lower case and
/// without spaces.
class SideFile {
public:
    explicit SideFile(const InputFile& file) {
        const std::string text =
            lower_ascii(as_text(read_all(*file.bytes, limits::side_file_bytes)));
        const std::vector<Section> sections = sections_of(text);
        const bool steps_have_details = std::ranges::any_of(sections, [](const Section& each) {
            return each.contains(detail_mark) && each.contains("xyscanusage");
        });
        for (const Section& section : sections) {
            const auto usage = section.find("xyscanusage");
            if (usage == section.end()) {
                if (steps_have_details && section.contains(detail_mark)) continue;
                for (const auto& [key, value] : section) {
                    // Of sizes that differ and belong to no step, none is known to be the volume's.
                    std::string& kept = general_.emplace(key, value).first->second;
                    if (kept != value && key.starts_with("xyscan")) kept.clear();
                }
                continue;
            }
            const int bscans = std::max(parse_integer(usage->second).value_or(0), 0);
            all_frames_ += bscans;
            // The smaller steps are alignment frames, stored after the volume.
            if (bscans > integer("xyscanusage")) volume_ = section;
            if (const auto eye = section.find("eyescanned"); eye != section.end()) {
                general_.insert(*eye);
            }
            const auto width = section.find("xyscanlength");
            if (width != section.end()) {
                widest_ = std::max(widest_, parse_integer(width->second).value_or(0));
            }
        }
    }

    [[nodiscard]] std::string_view text(const std::string& key) const {
        for (const Section* section : {&volume_, &general_}) {
            if (const auto found = section->find(key); found != section->end())
                return found->second;
        }
        return {};
    }
    [[nodiscard]] int integer(const std::string& key) const {
        return parse_integer(text(key)).value_or(0);
    }
    [[nodiscard]] double number(const std::string& key) const {
        return parse_number(text(key)).value_or(0);
    }

    /// No file of these steps has more A-scans.
    [[nodiscard]] double most_ascans() const {
        return std::max<double>(all_frames_, integer("framesperdatagroup")) *
               std::max(widest_, integer("xyscanlength"));
    }

private:
    using Section = std::map<std::string, std::string>;
    static constexpr const char* detail_mark = "[detail]";

    /// "[Step 2]" and "[Step 2 Detail]" are one section, wherever they stand.
    static std::vector<Section> sections_of(std::string_view text) {
        std::vector<Section> sections(1);
        std::map<std::string, std::size_t> by_heading;
        std::size_t current = 0;
        bool in_detail = false;
        for (const std::string_view line : split(text, "\r\n")) {
            const std::size_t equals = line.find('=');
            std::string key(line.substr(0, equals));
            std::erase_if(key, [](char c) { return c == ' ' || c == '\t'; });
            if (key.starts_with('[')) {
                const std::size_t detail = key.find("detail");
                in_detail = detail != std::string::npos;
                std::size_t& step = by_heading[key.substr(0, std::min(detail, key.find(']')))];
                if (step == 0) {
                    step = sections.size();
                    sections.emplace_back();
                }
                current = step;
                if (in_detail) sections[current].emplace(detail_mark, "");
            } else if (!in_detail && sections[current].contains(key)) {
                current = sections.size();
                sections.emplace_back();
            }
            if (equals == std::string_view::npos) continue;
            const std::vector<std::string_view> words = split(line.substr(equals + 1), " \t\"");
            if (!words.empty()) sections[current].emplace(key, words.front());
        }
        return sections;
    }

    Section general_;
    Section volume_;
    double all_frames_ = 0;
    int widest_ = 0;
};

/// From the YYYY-MM-DD before the time in a file's name. A birth date may come earlier.
std::optional<Date> date_in(std::string_view stem) {
    const std::vector<std::string_view> parts = split(stem, "_ ");
    for (std::size_t index = 0; index + 1 < parts.size(); ++index) {
        const std::vector<std::string_view> day = split(parts[index], "-");
        if (day.size() != 3 || split(parts[index + 1], ".").size() != 3) continue;
        const auto number = [&](int field) { return parse_integer(day[field]).value_or(0); };
        if (const auto date = date_from(number(0), number(1), number(2))) return date;
    }
    return std::nullopt;
}

class OptovueScan final : public SampledScan {
public:
    OptovueScan(const InputFile& file, const SideFile& side) : bytes_(file.bytes) {
        info_.source = file.path;
        info_.format = "optovue";
        info_.device = "Optovue";
        info_.eye = eye_from(side.text("eyescanned"));
        if (info_.eye == Eye::unknown) info_.eye = eye_from_file_name(file.path);
        const std::string_view name = stem_of(file.path);
        info_.date = date_in(name);
        info_.macular = !names_other_structure(name);
        read_size(side);

        info_.um_across = um_from_mm(side.number("xyscansize1") / info_.width);
        info_.um_between = um_from_mm(side.number("xyscaninterval1"));
        info_.um_deep = um_from_mm(side.number("scandepth") / info_.height).value_or(usual_um_deep);
        if (info_.um_between) info_.pattern = Pattern::raster;
        if (names_crossing_lines(name)) info_.pattern = Pattern::radial;
        check_scale(info_, ScaleOrigin::read);
    }

private:
    std::uint64_t bscan_bytes() const { return std::uint64_t{4} * info_.width * info_.height; }

    void read_size(const SideFile& side) {
        const int bscans = side.integer("xyscanusage");
        const int width = side.integer("xyscanlength");
        const int height = side.integer("octwindowheight");
        if (std::min({bscans, width, height}) <= 0) {
            throw InputError(
                "The .txt beside it lacks OCT Window Height, XY Scan Length or XY Scan Usage, "
                "which give an Optovue scan's size. Export both files again.");
        }
        set_dimensions(info_, bscans, width, height);
        const std::uint64_t size = bytes_->size();
        if (size == flow_ascan_bytes * width * bscans && size != bscan_bytes() * bscans) {
            throw NoScanError(flow_refusal);
        }
        if (static_cast<double>(size) > 1.25 * 4 * height * side.most_ascans()) {
            throw InputError(
                "The file is larger than the .txt beside it describes, so they do not belong "
                "together. Export both files again.");
        }
        set_present_before(size / bscan_bytes());
    }

    void will_read(int first, int count) const override {
        bytes_->will_read({{{first * bscan_bytes(), count * bscan_bytes()}}});
    }

    Samples decode(int index) const override {
        return samples_from(read_bytes(*bytes_, index * bscan_bytes(), bscan_bytes()),
                            SampleType::f32, info_.height, info_.width);
    }

    Image upright(Image stored) const override { return upright_from_ascans(stored); }

    std::shared_ptr<const ByteSource> bytes_;
};

}  // namespace

CatalogEntry open_optovue(const InputFile& file, const Folder& folder) {
    const InputFile* side = folder.find(std::string(stem_of(file.path)) + ".txt");
    if (!side) {
        throw InputError(
            "If this is an Optovue export, its size is in the .txt of the same name, which is "
            "missing. Open the two together. Of other .oct files, EZMap reads only Bioptigen's.");
    }
    return {std::make_shared<OptovueScan>(file, SideFile(*side)), {file.path, side->path}};
}

}  // namespace ezmap
