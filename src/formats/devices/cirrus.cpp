#include "formats/devices/cirrus.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "formats/common/metadata.hpp"
#include "formats/common/sampled_scan.hpp"
#include "formats/common/text.hpp"
#include "scan/error.hpp"

namespace ezmap {
namespace {

struct Protocol {
    std::string_view name;  ///< In lower case and without spaces. Empty if only its length tells.
    int width = 0;
    int height = 0;
    int bscans = 0;
    double side_mm = 0;  ///< 0 unless it is a cube of known size.
    Pattern pattern = Pattern::raster;

    [[nodiscard]] std::uint64_t bscan_bytes() const { return std::uint64_t{1} * width * height; }
    [[nodiscard]] std::uint64_t bytes() const { return bscan_bytes() * bscans; }
    [[nodiscard]] bool by_plex_elite() const { return height == 1536; }
};

constexpr auto protocols = std::to_array<Protocol>({
    {"512x128", 512, 1024, 128, 6},
    {"200x200", 200, 1024, 200, 6},
    {"angiography3x3", 245, 1024, 245, 3},
    {"angiography6x6", 350, 1024, 350, 6},
    {"angio(3mmx3mm)", 300, 1536, 300, 3},
    {"angio(6mmx6mm)", 500, 1536, 500, 6},
    {"21line", 1024, 1024, 21, 0, Pattern::unknown},
    {"", 1024, 1024, 5, 0, Pattern::unknown},
    {"", 4096, 1024, 5, 0, Pattern::unknown},
    {"", 1024, 1024, 2, 0, Pattern::radial},
});

/// <patient>_<protocol>_<M-D-YYYY>_<h-m-s>_<eye>_sn<number>_<kind>, as far as it is kept.
struct Name {
    explicit Name(std::string_view stem) {
        const std::vector<std::string_view> parts = split(stem, "_");
        auto dated = parts.begin();
        for (; dated != parts.end() && !date; ++dated) date = date_in(*dated);
        if (date) --dated;
        const auto described = std::find_if(parts.begin(), dated, [](std::string_view part) {
            const std::string word = lower_case(part);
            return word.starts_with("hd ") || is_any_of(word, {"hd", "onh"}) ||
                   contains_any(
                       word, {"macular", "optic", "anterior", "angio", "cube", "line ", "raster"});
        });
        if (date && described != dated && described != parts.begin()) {
            patient = to_utf8(
                stem.substr(0, (described - 1)->data() + (described - 1)->size() - stem.data()));
        }
        for (auto part = described == dated ? parts.begin() : described; part != dated; ++part) {
            protocol += lower_ascii(*part);
        }
        std::erase(protocol, ' ');
    }

    static std::optional<Date> date_in(std::string_view part) {
        const std::vector<std::string_view> numbers = split(part, "-");
        if (numbers.size() != 3) return std::nullopt;
        const auto number = [&](int index) { return parse_integer(numbers[index]).value_or(0); };
        return date_from(number(2), number(0), number(1));
    }

    /// The two numbers of "512x128", "6x6" or "6mmx6mm".
    [[nodiscard]] std::optional<std::pair<int, int>> product() const {
        const std::vector<std::string_view> runs = split(protocol, "abcdefghijklnopqrstuvwyz()-.,");
        for (const std::string_view run : runs) {
            const std::vector<std::string_view> numbers = split(run, "mx");
            if (numbers.size() != 2 || !contains(run, "x")) continue;
            const std::optional<int> first = parse_integer(numbers[0]);
            const std::optional<int> second = parse_integer(numbers[1]);
            if (first > 0 && second > 0) return std::pair(*first, *second);
        }
        return std::nullopt;
    }

    std::string patient;
    std::string protocol;
    std::optional<Date> date;
};

Protocol protocol_of(const Name& name, std::uint64_t size, bool is_cube) {
    const auto named = std::ranges::find_if(protocols, [&](const Protocol& protocol) {
        return !protocol.name.empty() && contains(name.protocol, protocol.name);
    });
    // A shorter file has been cut off, but the extra B-scans beside a cube bear its name too.
    if (named != protocols.end() && is_cube && size <= named->bytes()) return *named;

    const std::optional<std::pair<int, int>> product = name.product();
    constexpr int widest_mm = 15;
    const bool counts_pixels = product && product->first > widest_mm;
    if (counts_pixels && is_cube) {
        for (const int height : {1024, 1536}) {
            const Protocol counted{"", product->first, height, product->second};
            if (product->first < 1 << 16 && counted.bytes() == size) return counted;
        }
    }
    const auto sized = std::ranges::find(protocols, size, &Protocol::bytes);
    if (sized == protocols.end() || (counts_pixels && is_cube)) {
        throw InputError(fmt::format(
            "A Zeiss .img does not store its size, and its {} bytes fit no protocol in its name. "
            "Give it the name that the device gave it, as in \"Macular Cube 512x128\", or export "
            "DICOM.",
            size));
    }
    Protocol protocol = *sized;
    // Angiography scans of several sizes have the same number of pixels.
    if (protocol.name.starts_with("angio")) {
        const bool square = product && !counts_pixels && product->first == product->second;
        protocol.side_mm = square ? product->first : 0;
    }
    return protocol;
}

class CirrusScan final : public SampledScan {
public:
    CirrusScan(const InputFile& file, bool is_cube) : bytes_(file.bytes) {
        const Name name(stem_of(file.path));
        protocol_ = protocol_of(name, bytes_->size(), is_cube);
        info_.source = file.path;
        info_.format = "zeiss-img";
        info_.device = protocol_.by_plex_elite() ? "Zeiss PLEX Elite" : "Zeiss Cirrus";
        info_.identity.patient_number = name.patient;
        info_.eye = eye_from_file_name(file.path);
        info_.date = name.date;
        info_.macular = is_cube && !names_other_structure(name.protocol);
        set_dimensions(info_, protocol_.bscans, protocol_.width, protocol_.height);
        set_present_before(bytes_->size() / protocol_.bscan_bytes());

        info_.pattern = protocol_.pattern;
        info_.um_deep = (protocol_.by_plex_elite() ? 3000.0 : 2000.0) / (info_.height - 1);
        if (protocol_.side_mm > 0 && !names_front_of_eye(name.protocol)) {
            info_.um_across = 1000 * protocol_.side_mm / (info_.width - 1);
            info_.um_between = 1000 * protocol_.side_mm / (info_.bscans - 1);
            info_.scale_note = fmt::format("a cube of {0:g} x {0:g} mm", protocol_.side_mm);
        }
        check_scale(info_, ScaleOrigin::preset);
    }

private:
    void will_read(int first, int count) const override {
        bytes_->will_read({{{first * protocol_.bscan_bytes(), count * protocol_.bscan_bytes()}}});
    }

    Samples decode(int index) const override {
        const std::uint64_t count = protocol_.bscan_bytes();
        return {info_.width, info_.height, read_bytes(*bytes_, index * count, count)};
    }

    /// The deepest row comes first, and a Cirrus also stores its columns from the right.
    Image upright(Image stored) const override {
        std::ranges::reverse(stored.pixels);
        for (int y = 0; protocol_.by_plex_elite() && y < stored.height; ++y) {
            std::reverse(stored.row(y), stored.row(y) + stored.width);
        }
        return stored;
    }

    std::shared_ptr<const ByteSource> bytes_;
    Protocol protocol_;
};

}  // namespace

ScanPointer open_cirrus(const InputFile& file, const Folder& folder) {
    const std::string stem = lower_case(stem_of(file.path));
    if (contains(stem, "flowcube")) throw NoScanError(flow_refusal);
    if (file.role == InputFile::Role::in_folder && stem.ends_with("cube_raw")) {
        const InputFile* aligned = folder.find(stem.substr(0, stem.size() - 3) + "z.img");
        if (aligned && aligned->bytes->size() >= file.bytes->size()) {
            throw NoScanError("This is the same scan as the cube_z file beside it, unaligned.");
        }
    }
    return std::make_shared<CirrusScan>(file, !stem.ends_with("hidef"));
}

}  // namespace ezmap
