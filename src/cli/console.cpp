#include "cli/console.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <boost/locale/utf.hpp>
#include <cstdio>
#include <indicators/progress_bar.hpp>
#include <iostream>
#include <system_error>

#include "formats/common/text.hpp"
#include "report/tables/records.hpp"

namespace ezmap {
namespace {

/// A file's name or content must not steer the terminal, or turn the text around. The escapes are
/// JSON's, so that a line of it keeps its meaning.
std::string escaped(std::string_view text, std::string_view allowed) {
    const std::string letters = to_utf8(text);
    std::string result;
    for (auto at = letters.begin(); at != letters.end();) {
        const auto first = at;
        const auto code = boost::locale::utf::utf_traits<char>::decode_valid(at);
        const bool control = (code < ' ' && allowed.find(*first) == std::string_view::npos) ||
                             (code >= 0x7F && code < 0xA0);
        const bool steers =
            (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
        result += control || steers ? fmt::format("\\u{:04x}", code) : std::string(first, at);
    }
    return result;
}

}  // namespace

std::string escaped_line(std::string_view text) { return escaped(text, ""); }

void print(std::string_view text) {
    if (std::fputs(escaped(text, "\n\t").c_str(), stdout) < 0 || std::fflush(stdout) != 0) {
        throw std::system_error(errno, std::generic_category(), "The output cannot be written");
    }
}

void print_note(std::string_view text) { std::cerr << "ezmap: " + escaped_line(text) + '\n'; }

void print_failure(const std::string& source, const std::string& error, bool as_json) {
    if (as_json) {
        print(json_line({{"source", source}, {"error", error}}));
    } else {
        print_note(source + ": " + error);
    }
}

struct ProgressBar::Bar {
    explicit Bar(std::size_t steps)
        : shown(indicators::option::BarWidth(40), indicators::option::MaxProgress(steps + 1),
                indicators::option::ShowPercentage(true), indicators::option::ShowElapsedTime(true),
                indicators::option::ShowRemainingTime(true),
                indicators::option::Stream(std::cerr)) {}

    /// It is never completed, which would leave it on the screen.
    indicators::ProgressBar shown;
    std::size_t done = 0;
};

ProgressBar::ProgressBar(std::size_t steps)
    : bar_(isatty(STDERR_FILENO) ? std::make_unique<Bar>(steps) : nullptr) {}

ProgressBar::~ProgressBar() { erase(); }

void ProgressBar::advance(std::size_t steps) {
    if (bar_) bar_->shown.set_progress(bar_->done += steps);
}

void ProgressBar::erase() {
    if (bar_) std::cerr << "\r\033[K";
}

}  // namespace ezmap
