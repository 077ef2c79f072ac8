#pragma once

#include <emscripten/val.h>

#include <map>

#include "session/host.hpp"

namespace ezmap {

/// From an array of `{id, path}`.
std::vector<FileRef> file_refs(const emscripten::val& list);

/// The browser as a session's host. Each request carries a ticket, which its answer brings back.
class BrowserHost : public Host {
public:
    void answer(int ticket, const emscripten::val& result, const std::string& cause);

    void copy_svg_as_png(const std::string& svg, Done copied);

    [[nodiscard]] double now_s() const override;
    void post(int worker, const Request& request) override;
    void add_model(
        const std::string& network, const Bytes& file,
        std::function<void(std::optional<NetworkLayout>, const std::string&)> added) override;
    void pick_files(const std::string& accept,
                    std::function<void(const std::vector<FileRef>&)> picked) override;
    void read_whole(const FileRef& file, double most_bytes, Read read) override;
    void add_piece(const Bytes& piece) override;
    void save_pieces(const std::string& name, std::function<void(SaveOutcome)> saved) override;
    void drop_pieces() override;
    void list_work(
        std::function<void(std::vector<StoredWork>, const std::string&)> listed) override;
    void store_work(const AutosaveRecord& record, Done stored) override;
    void load_work(const std::string& key, Read loaded) override;
    void discard_work(const std::string& key) override;
    void erase_all_work(Done erased) override;

private:
    using Answered = std::function<void(const emscripten::val& result, const std::string& cause)>;

    int ticket_for(Answered answered);
    int ticket_for_bytes(Read read);
    int ticket_for_outcome(Done done);

    emscripten::val page_ = emscripten::val::module_property("host");
    std::map<int, Answered> waiting_;
    int last_ticket_ = 0;
};

}  // namespace ezmap
