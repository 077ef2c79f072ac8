#include "perimetry/reading/overlay_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "formats/codecs/zip.hpp"
#include "formats/common/text.hpp"
#include "formats/file_kind.hpp"
#include "formats/images/image_file.hpp"
#include "formats/table/cell_text.hpp"
#include "perimetry/reading/maia.hpp"
#include "perimetry/reading/point_table.hpp"

namespace ezmap {
namespace {

using Role = InputFile::Role;

/// An hour's fixation trace has 2 MB.
constexpr std::uint64_t most_table_bytes = 10 << 20;

/// A picture, with each square of `step` pixels as one.
struct Reduced {
    Image image;
    int step = 1;
    int width = 0;  ///< As it was, like the next.
    int height = 0;
};

Reduced read_reduced(const InputFile& file) {
    constexpr int longest_side = 1536;
    const Image whole = to_grey(ImageFile(file).decode());
    const int step = 1 + (std::max(whole.width, whole.height) - 1) / longest_side;
    Image image(whole.width / step, whole.height / step);
    if (image.empty()) throw InputError("It is too narrow for a picture of the fundus.");
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            int sum = 0;
            for (int i = 0; i < step * step; ++i)
                sum += whole.row(y * step + i / step)[x * step + i % step];
            image.row(y)[x] = static_cast<std::uint8_t>(sum / (step * step));
        }
    }
    return {std::move(image), step, whole.width, whole.height};
}

bool is_picture(FileKind kind) { return kind == FileKind::picture || kind == FileKind::tiff; }
bool has_points_drawn(const InputFile& picture) {
    return lower_case(stem_of(picture.path)).ends_with("psf");
}

/// The files of one or more examinations, sorted by their content.
class ExaminationFiles {
public:
    explicit ExaminationFiles(const std::vector<InputFile>& files) {
        for (const InputFile& file : files) add(file, true);
        // A table that merely lies among a MAIA's files was made from them.
        const auto is_maia = [](const Found& each) {
            return maia_file_in(each.table.sheet) != MaiaFile::none;
        };
        if (std::ranges::none_of(tables_, is_maia)) return;
        std::erase_if(tables_, [&](const Found& each) {
            return !is_maia(each) && each.file.role == Role::in_folder;
        });
    }

    [[nodiscard]] std::vector<Overlay> read() const {
        if (tables_.empty()) {
            throw InputError(
                "No examination was found. Give a MAIA export's _threshold.txt with its picture, "
                "or a table with columns named x, y and dB.");
        }
        std::vector<Overlay> overlays;
        overlays.reserve(tables_.size());
        for (const Found& found : tables_) overlays.push_back(read(found));
        return overlays;
    }

private:
    struct Found {
        InputFile file;
        Table table;
    };

    void add(const InputFile& file, bool may_be_archive) {
        if (file.role != Role::beside && ++count_ > most_overlay_files) {
            throw InputError(fmt::format("These are over {} files. Give only the examination's.",
                                         most_overlay_files));
        }
        try {
            naming(file.path, [&] { sort_in(file, may_be_archive); });
        } catch (const InputError&) {
            // Whatever else lies in a folder need not be readable.
            const bool is_wanted =
                file.role == Role::named || lower_case(file.path).ends_with("threshold.txt");
            if (file.role != Role::beside && is_wanted) throw;
        }
    }

    void sort_in(const InputFile& file, bool may_be_archive) {
        const FileKind kind = kind_of(file);
        if (is_picture(kind)) {
            pictures_.push_back(file);
        } else if (kind == FileKind::zip && may_be_archive && file.role == Role::named) {
            for (InputFile& member : list_zip(file.bytes, most_overlay_files)) {
                member.path = file.path + '/' + member.path;
                add(member, false);
            }
        } else if (kind != FileKind::clutter &&
                   (file.role == Role::named || is_named_as_table(file.path))) {
            if (file.bytes->size() > most_table_bytes)
                throw InputError("It is over 10 MB, which no examination's table is.");
            for (Table& table : read_tables(file)) add_table(file, std::move(table));
        }
    }

    void add_table(const InputFile& file, Table table) {
        const MaiaFile maia = maia_file_in(table.sheet);
        if (maia == MaiaFile::fixation) {
            traces_.emplace(maia_numbers(table.sheet), Found{file, table});
        } else if (file.role != Role::beside && (maia != MaiaFile::none || is_point_table(table))) {
            tables_.push_back({file, std::move(table)});
        }
    }

    /// Null if none passes. One with the points drawn in serves only for want of a plain one.
    template <typename Passes>
    [[nodiscard]] const InputFile* sole_picture(const Passes& passes) const {
        for (const bool drawn : {false, true}) {
            const auto is_it = [&](const InputFile& file) {
                return has_points_drawn(file) == drawn && passes(file);
            };
            const auto first = std::ranges::find_if(pictures_, is_it);
            if (first == pictures_.end()) continue;
            const auto is_another = [&](const InputFile& file) {
                return is_it(file) && stem_of(file.path) != stem_of(first->path);
            };
            if (std::ranges::none_of(pictures_, is_another)) return &*first;
            throw InputError("Several pictures may be its own. Give it with only that one.");
        }
        return nullptr;
    }

    /// By its name or, for a lone examination, as the only one that came with it. Another
    /// examination's picture of the same eye would register, and put every point in a wrong place.
    [[nodiscard]] const InputFile* picture_of(const Found& found,
                                              const std::vector<std::string>& numbers) const {
        const auto bears_name = [&](const InputFile& file) {
            const std::vector<std::string> words = words_of(stem_of(file.path));
            return numbers.empty()
                       ? equal_ignoring_case(stem_of(file.path), stem_of(found.file.path))
                       : !std::ranges::search(words, numbers).empty();
        };
        const auto came_with_it = [&](const InputFile& file) {
            return tables_.size() == 1 && file.role != Role::beside &&
                   (numbers.empty() || !is_named_as_maia(file.path));
        };
        const InputFile* named = sole_picture(bears_name);
        return named ? named : sole_picture(came_with_it);
    }

    void add_trace(Examination& examination, const std::vector<std::string>& numbers,
                   std::vector<std::string>& notes) const try {
        const auto trace = traces_.find(numbers);
        if (trace == traces_.end()) {
            notes.emplace_back("No fixation trace came with the examination.");
        } else {
            add_maia_fixation(examination, trace->second.table.sheet);
        }
    } catch (const InputError& error) {
        notes.push_back(fmt::format("The fixation trace is left out. {}", error.what()));
    }

    [[nodiscard]] Overlay read(const Found& found) const {
        const Sheet& sheet = found.table.sheet;
        const bool is_maia = maia_file_in(sheet) != MaiaFile::none;
        const auto numbers = is_maia ? maia_numbers(sheet) : std::vector<std::string>();
        Overlay overlay{.source = found.file.path};
        Examination examination;
        const InputFile* picture = naming(found.file.path, [&] {
            examination = is_maia ? read_maia_thresholds(sheet, overlay.notes)
                                  : read_point_table(found.table, overlay.notes);
            const InputFile* own = picture_of(found, numbers);
            if (own || !is_maia) return own;
            throw InputError(
                "Its fundus picture, MAIA_exam_….png with the same numbers, is missing. Without it "
                "nothing says where the points lie.");
        });
        if (is_maia) add_trace(examination, numbers, overlay.notes);
        if (picture) {
            Reduced reduced = naming(picture->path, [&] { return read_reduced(*picture); });
            if (is_maia) {
                fit_maia_picture(examination, reduced.width, reduced.height);
                *examination.pixels_per_degree /= reduced.step;
            } else {
                examination.origin_pixel = Point{1. * reduced.width, 1. * reduced.height} * 0.5;
                overlay.notes.emplace_back("The table's origin is taken for its picture's centre.");
            }
            examination.origin_pixel = examination.origin_pixel * (1. / reduced.step);
            examination.has_picture = true;
            overlay.picture = std::move(reduced.image);
        }
        overlay.examination = std::make_shared<const Examination>(std::move(examination));
        return overlay;
    }

    std::size_t count_ = 0;
    std::vector<Found> tables_;
    std::map<std::vector<std::string>, Found> traces_;
    std::vector<InputFile> pictures_;
};

}  // namespace

bool is_named_as_maia(std::string_view path) {
    const std::string name = lower_case(file_name_of(path));
    return (name.starts_with("maia_exam_") && name.ends_with(".png")) ||
           (name.starts_with("maia") &&
            (name.ends_with("_threshold.txt") || name.ends_with("_fixation.txt")));
}

bool is_named_as_picture(std::string_view path) {
    return is_any_of(extension_of(path), {"png", "jpg", "jpeg", "tif", "tiff", "bmp"});
}

bool holds_examination(const Tables& tables) {
    return std::ranges::any_of(tables, [](const Table& table) {
        return maia_file_in(table.sheet) != MaiaFile::none || is_point_table(table);
    });
}

std::vector<Overlay> read_examinations(const std::vector<InputFile>& files) {
    return ExaminationFiles(files).read();
}

Overlay read_fundus_picture(const InputFile& file) {
    if (!is_picture(kind_of(file)))
        throw InputError("This is no picture. Save it as PNG, JPEG, TIFF or BMP.");
    return {.picture = read_reduced(file).image, .source = file.path};
}

}  // namespace ezmap
