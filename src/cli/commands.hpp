#pragma once

#include <array>

#include "cli/command.hpp"

namespace ezmap {

std::unique_ptr<Command> make_info_command();
std::unique_ptr<Command> make_analyze_command();
std::unique_ptr<Command> make_function_command();
std::unique_ptr<Command> make_agree_command();
std::unique_ptr<Command> make_progress_command();
std::unique_ptr<Command> make_plan_command();
std::unique_ptr<Command> make_simulate_command();
std::unique_ptr<Command> make_study_command();
std::unique_ptr<Command> make_serve_command();
std::unique_ptr<Command> make_tensors_command();
std::unique_ptr<Command> make_validate_command();
std::unique_ptr<Command> make_compare_methods_command();
std::unique_ptr<Command> make_site_tensors_command();
std::unique_ptr<Command> make_site_score_command();

/// In the order of `--help`.
inline constexpr std::array command_makers{
    make_info_command,         make_analyze_command,    make_function_command,
    make_agree_command,        make_progress_command,   make_plan_command,
    make_simulate_command,     make_study_command,      make_serve_command,
    make_tensors_command,      make_validate_command,   make_compare_methods_command,
    make_site_tensors_command, make_site_score_command,
};

}  // namespace ezmap
