#include "scan/calendar.hpp"

#include <chrono>

namespace ezmap {
namespace {

std::chrono::year_month_day calendar_day(Date date) {
    return std::chrono::year(date.year) / date.month / date.day;
}

}  // namespace

bool is_valid(Date date) {
    // The library keeps only the low bits of each part.
    const bool in_range = date.year >= 1 && date.year <= 9999 && date.month >= 1 &&
                          date.month <= 12 && date.day >= 1 && date.day <= 31;
    return in_range && calendar_day(date).ok();
}

std::string_view obstacle_to_scan_date(Date date, bool simulated) {
    constexpr int first_year = 1991;
    constexpr int simulated_days_ahead = 30 * 365;
    if (date.year < first_year) return "it is before there was OCT";
    const auto today = std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now());
    // It is tomorrow already in some time zones.
    const auto latest = today.time_since_epoch().count() + (simulated ? simulated_days_ahead : 1);
    return days_since_1970(date) > latest ? "it is in the future" : "";
}

int days_since_1970(Date date) {
    return static_cast<int>(std::chrono::sys_days(calendar_day(date)).time_since_epoch().count());
}

Date date_from_days_since_1970(int days) {
    const std::chrono::year_month_day day{std::chrono::sys_days(std::chrono::days(days))};
    return {static_cast<int>(day.year()), static_cast<int>(static_cast<unsigned>(day.month())),
            static_cast<int>(static_cast<unsigned>(day.day()))};
}

}  // namespace ezmap
