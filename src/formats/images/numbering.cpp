#include "formats/images/numbering.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "formats/common/text.hpp"
#include "scan/error.hpp"

namespace ezmap {
namespace {

using Images = std::vector<const ImageFile*>;

constexpr std::string_view digits = "0123456789";

/// A name in lower case, as its numbers and the text before, between and after them.
struct Name {
    explicit Name(const ImageFile& image) {
        const std::string stem = lower_case(stem_of(image.file.path));
        std::size_t at = 0;
        for (std::size_t first = 0;
             (first = stem.find_first_of(digits, at)) != std::string::npos;) {
            texts.push_back(stem.substr(at, first - at));
            at = std::min(stem.find_first_not_of(digits, first), stem.size());
            numbers.push_back(stem.substr(first, at - first));
        }
        texts.push_back(stem.substr(at) + "." + extension_of(image.file.path));
    }

    /// With '#' in place of the number at `counter`, or of every number.
    [[nodiscard]] std::string pattern(std::optional<std::size_t> counter = std::nullopt) const {
        std::string result = texts.front();
        for (std::size_t index = 0; index < numbers.size(); ++index) {
            result += (counter.value_or(index) == index ? "#" : numbers[index]) + texts[index + 1];
        }
        return result;
    }

    std::vector<std::string> texts;
    std::vector<std::string> numbers;
};

template <typename Key>
std::map<std::string, Images> grouped(const Images& images, const Key& key_of) {
    std::map<std::string, Images> groups;
    for (const ImageFile* image : images) groups[key_of(*image)].push_back(image);
    return groups;
}

bool is_companion_picture(const ImageFile& image) {
    const std::string stem = lower_case(stem_of(image.file.path));
    return std::ranges::any_of(split(stem, " _-.()0123456789"), [](std::string_view word) {
        return is_any_of(
            word, {"mask", "masks", "label", "labels", "seg", "segmentation", "gt", "overlay",
                   "fundus", "slo", "ir", "localizer", "enface", "thumb", "thumbnail"});
    });
}

bool are_hexadecimal(const Images& images) {
    std::size_t with_letters = 0;
    for (const ImageFile* image : images) {
        const std::string stem = lower_case(stem_of(image->file.path));
        if (stem.size() < 5 || stem.size() > 8 ||
            stem.find_first_not_of("0123456789abcdef") != std::string::npos) {
            return false;
        }
        with_letters += stem.find_first_of("abcdef", 2) != std::string::npos ? 1 : 0;
    }
    return images.size() > 1 && 2 * with_letters >= images.size();
}

/// Puts a null where a number is skipped. Counters may run in steps, such as 0, 2, 4.
ImageSequence with_gaps(std::string pattern, const Images& images, std::size_t counter) {
    std::vector<int> numbers;
    int step = 0;
    bool rising = true;
    for (const ImageFile* image : images) {
        const int number = parse_integer(Name(*image).numbers[counter]).value_or(0);
        if (!numbers.empty()) {
            rising = rising && number > numbers.back();
            step = std::gcd(step, number - numbers.back());
        }
        numbers.push_back(number);
    }
    const int count = step > 0 ? (numbers.back() - numbers.front()) / step + 1 : 1;
    if (!rising || count > 4 * std::ssize(images)) return {std::move(pattern), images, false};
    ImageSequence sequence{std::move(pattern), Images(count)};
    for (std::size_t index = 0; index < images.size(); ++index) {
        sequence.images[(numbers[index] - numbers.front()) / std::max(step, 1)] = images[index];
    }
    return sequence;
}

/// Splits names that differ only in their numbers, such as eye1_b01 and eye2_b01, by all numbers
/// but the last that varies.
std::vector<ImageSequence> split_by_counter(const Images& images) {
    const Name first(*images.front());
    std::vector<std::size_t> varying;
    for (std::size_t index = 0; index < first.numbers.size(); ++index) {
        if (std::ranges::any_of(images, [&](const ImageFile* image) {
                return Name(*image).numbers[index] != first.numbers[index];
            })) {
            varying.push_back(index);
        }
    }
    if (varying.empty()) return {{first.pattern(), images, false}};
    std::size_t counter = varying.back();
    const auto groups =
        grouped(images, [counter](const ImageFile& image) { return Name(image).pattern(counter); });
    // Where nearly every name would stand alone, the later numbers are a time or a position.
    if (2 * groups.size() > images.size()) {
        return {with_gaps(first.pattern(), images, varying.front())};
    }
    std::vector<ImageSequence> sequences;
    sequences.reserve(groups.size());
    for (const auto& [pattern, group] : groups) {
        sequences.push_back(with_gaps(pattern, group, counter));
    }
    return sequences;
}

class Sorter {
public:
    SortedImages result;

    void leave_out(const ImageFile& image, std::string why) {
        result.left_out.push_back({image.file.path, std::move(why)});
    }

    Images of_commonest_size(const Images& images) {
        const auto sizes = grouped(images, [](const ImageFile& image) {
            return fmt::format("{} x {}", image.width, image.height);
        });
        // In a tie, a square image is the fundus.
        const auto& [size, kept] = *std::ranges::max_element(sizes, {}, [](const auto& group) {
            const ImageFile& image = *group.second.front();
            return std::pair(group.second.size(), image.width != image.height);
        });
        for (const auto& [other_size, group] : sizes) {
            if (other_size == size) continue;
            for (const ImageFile* image : group) {
                leave_out(*image,
                          fmt::format("It has {} pixels, and the B-scans {}.", other_size, size));
            }
        }
        return kept;
    }

    Images without_companions(const std::vector<ImageFile>& images) {
        const bool all = std::ranges::all_of(images, is_companion_picture);
        Images kept;
        for (const ImageFile& image : images) {
            if (!all && is_companion_picture(image)) {
                leave_out(image, "By its name it is a mask or a fundus image, not a B-scan.");
            } else {
                kept.push_back(&image);
            }
        }
        return kept;
    }
};

}  // namespace

bool has_hexadecimal_names(const std::vector<ImageFile>& images) {
    return are_hexadecimal(Sorter().without_companions(images));
}

SortedImages find_sequences(const std::vector<ImageFile>& images) {
    Sorter sorter;
    const Images candidates = sorter.without_companions(images);
    if (are_hexadecimal(candidates)) {
        throw InputError(
            "These are the images of a Heidelberg XML export, and only its XML file gives their "
            "order and scale. Open them together with it.");
    }
    Images lone;
    for (const auto& [pattern, group] :
         grouped(candidates, [](const ImageFile& image) { return Name(image).pattern(); })) {
        if (group.size() == 1) {
            lone.push_back(group.front());
            continue;
        }
        for (ImageSequence& sequence : split_by_counter(sorter.of_commonest_size(group))) {
            sorter.result.sequences.push_back(std::move(sequence));
        }
    }
    std::ranges::sort(lone);
    if (sorter.result.sequences.empty() && !lone.empty()) {
        sorter.result.sequences.push_back({"", sorter.of_commonest_size(lone), false});
    } else {
        for (const ImageFile* image : lone) {
            sorter.leave_out(*image, "Its name is not numbered like those of the B-scans.");
        }
    }
    return std::move(sorter.result);
}

}  // namespace ezmap
