#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

namespace ezmap {

/// A name as UTF-8 that cannot break the line or column that it is printed in.
std::string escaped_line(std::string_view text);

/// To standard output, at once. Throws if that fails, as on a full disk.
void print(std::string_view text);

/// One line to standard error, after "ezmap: ".
void print_note(std::string_view text);

/// Says why an input failed: as a line of JSON, or as a note.
void print_failure(const std::string& source, const std::string& error, bool as_json);

/// A bar with the time left, on standard error if that is a terminal. Not for several threads.
class ProgressBar {
public:
    explicit ProgressBar(std::size_t steps);
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar();

    void advance(std::size_t steps);
    /// Makes room for other output. The next `advance` draws the bar again.
    void erase();

private:
    struct Bar;
    std::unique_ptr<Bar> bar_;
};

}  // namespace ezmap
