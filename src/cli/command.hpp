#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace ezmap {

inline constexpr int exit_done = 0;
inline constexpr int exit_input_failed = 1;
inline constexpr int exit_wrong_usage = 2;

/// Ends the command with `exit_wrong_usage`. Any other exception ends it with `exit_input_failed`.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Options are plain data, so that only command_line.cpp has to compile CLI11.
struct Option {
    struct Range {
        double low = 0;
        double high = 0;
    };

    std::string name;        ///< "--csv", or without dashes for a positional argument.
    std::string value_name;  ///< "FILE". Empty for a switch.
    std::string help;
    /// What it holds beforehand is the default. A list takes every positional argument, or one
    /// value each time that its option is given.
    std::variant<bool*, int*, double*, std::optional<double>*, std::string*,
                 std::vector<std::string>*, std::pair<std::string, std::string>*>
        target;
    bool required = false;
    std::vector<std::string> choices;  ///< In any letter case.
    std::optional<Range> range;
};

struct CommandHelp {
    std::string name;
    std::string summary;
    std::vector<std::string> examples;
    bool for_developers = false;  ///< Listed apart.
};

/// A subcommand. Each has a file of its own, and two lines in commands.hpp.
class Command {
public:
    virtual ~Command() = default;

    [[nodiscard]] virtual CommandHelp help() const = 0;
    virtual std::vector<Option> options() = 0;
    /// Returns the exit status.
    virtual int run() = 0;
};

}  // namespace ezmap
