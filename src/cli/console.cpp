#include "cli/console.hpp"

#include <unistd.h>

#include <cstdio>
#include <indicators/progress_bar.hpp>
#include <iostream>
#include <system_error>

#include "report/tables/records.hpp"

namespace ezmap {
namespace {

/// A file's name or content must not steer the terminal.
std::string printable(std::string_view text) {
    std::string result(text);
    for (char& letter : result) {
        const bool control = static_cast<unsigned char>(letter) < ' ';
        if (control && letter != '\n' && letter != '\t') letter = '?';
    }
    return result;
}

}  // namespace

void print(std::string_view text) {
    if (std::fputs(printable(text).c_str(), stdout) < 0 || std::fflush(stdout) != 0) {
        throw std::system_error(errno, std::generic_category(), "The output cannot be written");
    }
}

void print_note(std::string_view text) { std::cerr << "ezmap: " + printable(text) + '\n'; }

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
