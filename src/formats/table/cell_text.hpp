#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scan/scan.hpp"

// What one cell's text may mean. Where it could mean two things both are kept, and its column
// decides.
namespace ezmap {

/// Also without no-break spaces.
std::string_view without_outer_space(std::string_view text);

/// With spaces for line ends and other control characters.
std::string one_line(std::string_view text);

/// On one line, and cut after about that many bytes with "…".
std::string shortened(std::string_view text, std::size_t most);

/// Letters and digits in lower case, so that "EZ Area (mm²)" and "ez_area_mm2" are one name.
std::string name_key(std::string_view text);

/// Empty, "NA", "n/a", "-", "#N/A" and the like.
bool means_missing(std::string_view text);

/// Our spelling of a unit, such as "mm²" for "mm^2" or "years" for "yr". Empty if it is none.
std::string_view known_unit(std::string_view text);

struct WrittenNumber {
    /// What it means where the decimal mark is a point, and where it is a comma. "1,234" has both.
    std::optional<double> with_point;
    std::optional<double> with_comma;
    bool has_decimals_and_thousands = false;
    bool is_lower_bound = false;  ///< Written after ≥ or >.
    std::string_view unit;

    [[nodiscard]] bool is_ambiguous() const {
        return with_point && with_comma && *with_point != *with_comma;
    }
};

std::optional<WrittenNumber> parse_written_number(std::string_view text);

/// As a program writes it, with a point and without thousands.
std::optional<double> parse_plain_number(std::string_view text);

struct WrittenDate {
    /// What it means where the day comes first, and where the month does.
    std::optional<Date> day_first;
    std::optional<Date> month_first;
    /// As in 19-03-14, which is also how 2019-03-14 is shortened.
    bool may_start_with_year = false;
};

/// A time of day after it is ignored.
std::optional<WrittenDate> parse_written_date(std::string_view text);

/// A visit that is named for its time.
struct WrittenVisit {
    double count = 0;
    std::string_view unit;  ///< As from `known_unit`. Empty for the baseline.
};

/// As in "Baseline", "Month 6", "M06", "12 weeks" or "Visit 3 (Year 1)".
std::optional<WrittenVisit> parse_visit_name(std::string_view text);

/// In lower case: those of "VisitDate_2" are "visit", "date" and "2".
std::vector<std::string> words_of(std::string_view text);
bool has_word(std::string_view text, std::initializer_list<std::string_view> words);

/// Whether it is a number or a date.
bool is_value(std::string_view text);

}  // namespace ezmap
