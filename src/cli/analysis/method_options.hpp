#pragma once

#include "cli/analysis/segmenter.hpp"
#include "cli/command.hpp"

namespace ezmap {

/// `--method`, `--model` and DOCTAD's switches.
class MethodOptions {
public:
    /// `other_method` is a name that the command deals with itself, and `help` says what it does.
    std::vector<Option> options(const std::string& other_method = {}, const std::string& help = {});

    /// Empty if none was given.
    [[nodiscard]] const std::string& name() const { return name_; }

    /// Reads and checks the models. Throws UsageError if the options do not go together.
    [[nodiscard]] ChosenMethod chosen() const;

private:
    std::string name_;
    std::vector<std::string> model_paths_;
    bool invert_ = false;
    bool largest_region_ = false;
};

}  // namespace ezmap
