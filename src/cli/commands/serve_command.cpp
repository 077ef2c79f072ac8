#include <fmt/format.h>
#include <httplib.h>
#include <spawn.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <filesystem>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/files/disk.hpp"

namespace ezmap {
namespace {

/// Only for a person at a desktop. If it fails, they still have the printed address.
void open_in_browser(std::string address) {
    if (!isatty(STDOUT_FILENO) || !(std::getenv("DISPLAY") || std::getenv("WAYLAND_DISPLAY")))
        return;
    std::string opener = "xdg-open";
    const std::array<char*, 3> words{opener.data(), address.data(), nullptr};
    // In a session of its own, so that Ctrl+C here does not close the browser and its work.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    posix_spawnp(nullptr, opener.c_str(), nullptr, &attributes, words.data(), environ);
    posix_spawnattr_destroy(&attributes);
}

class ServeCommand final : public Command {
public:
    [[nodiscard]] CommandHelp help() const override {
        return {"serve",
                "Serve the viewer to this computer's browser",
                {"ezmap serve", "ezmap serve --port 9000"}};
    }

    std::vector<Option> options() override {
        return {{.name = "--port",
                 .value_name = "N",
                 .help = "0 takes any free port",
                 .target = &port_,
                 .range = {{0, 65535}}},
                {"--site", "DIR", "The built viewer, if not the installed one", &site_},
                {"--no-browser", "", "Only print the address", &no_browser_}};
    }

    int run() override {
        const std::string site = site_.empty() ? installed_path("site") : site_;
        httplib::Server server;
        if (!std::filesystem::exists(site + "/index.html") || !server.set_mount_point("/", site)) {
            throw std::runtime_error("The viewer is not in " + site +
                                     ". Name its folder with --site.");
        }
        server.set_file_extension_and_mimetype_mapping("webmanifest", "application/manifest+json");
        server.set_default_headers({{"Cache-Control", "no-cache"}});
        server.set_tcp_nodelay(true);
        // The library's own choice would share a port that is in use, instead of saying so.
        server.set_socket_options([](socket_t socket) {
            const int on = 1;
            setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
        });

        constexpr const char* loopback = "127.0.0.1";
        const int port = port_ == 0 ? server.bind_to_any_port(loopback) : port_;
        if (port < 0 || (port_ != 0 && !server.bind_to_port(loopback, port))) {
            throw std::runtime_error(fmt::format(
                "Port {} is in use or not allowed. Choose another with --port.", port_));
        }
        const std::string address = fmt::format("http://{}:{}/", loopback, port);
        print(fmt::format("Open {} in your browser. Ctrl+C stops the server.\n", address));
        if (!no_browser_) open_in_browser(address);
        return server.listen_after_bind() ? exit_done : exit_input_failed;
    }

private:
    // The browser keeps autosaved work by address, so the port is the same every time.
    int port_ = 8080;
    std::string site_;
    bool no_browser_ = false;
};

}  // namespace

std::unique_ptr<Command> make_serve_command() { return std::make_unique<ServeCommand>(); }

}  // namespace ezmap
