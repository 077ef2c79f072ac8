#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdio>

#include "cli/analysis/segmenter.hpp"
#include "cli/command_line.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "measure/quantities.hpp"

namespace ezmap {
namespace {

std::string version_text() {
    std::string text = "EZMap " EZMAP_VERSION;
    for (const std::string& name : method_names()) {
        const Method& method = *find_method(name);
        text += fmt::format("\n{} method: ", name);
        try {
            text += fmt::format("{} ({})", model_text(installed_origin(method)),
                                fmt::join(method.networks(), ", "));
        } catch (const std::exception& error) {
            text += error.what();
        }
    }
    return text;
}

int run(int argc, char** argv) {
    std::vector<std::unique_ptr<Command>> commands;
    commands.reserve(command_makers.size());
    for (const auto make : command_makers) commands.push_back(make());
    const auto parsed = parse_command_line(argc, argv, commands, version_text);
    if (const int* status = std::get_if<int>(&parsed)) return *status;
    return std::get<Command*>(parsed)->run();
}

}  // namespace
}  // namespace ezmap

int main(int argc, char** argv) {
    try {
        return ezmap::run(argc, argv);
    } catch (const ezmap::UsageError& error) {
        ezmap::print_note(error.what());
        return ezmap::exit_wrong_usage;
    } catch (const std::exception& error) {
        ezmap::print_note(error.what());
        return ezmap::exit_input_failed;
    }
}
