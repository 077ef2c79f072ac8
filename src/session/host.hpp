#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "queue/messages.hpp"
#include "study/autosave.hpp"

namespace ezmap {

struct StoredWork {
    std::string key;
    AutosaveLabel label;
};

enum class SaveOutcome : std::uint8_t {
    written,      ///< To the place that the user chose.
    downloaded,   ///< Handed to the browser, which never says what became of it.
    needs_click,  ///< The browser asks where to save only just after one. The pieces are kept.
    cancelled,
    failed
};

/// All that a session needs of the world: the browser in the page, and a stand-in in tests. Each
/// callback comes later. A `cause` names the host's failure, and is empty for none.
class Host {
public:
    using Done = std::function<void(const std::string& cause)>;
    using Read = std::function<void(std::optional<Bytes>)>;

    virtual ~Host() = default;

    [[nodiscard]] virtual double now_s() const = 0;
    virtual void post(int worker, const Request& request) = 0;
    /// Hands a user's model to the workers. Answers with its layout, or else why it was refused.
    virtual void add_model(
        const std::string& network, const Bytes& file,
        std::function<void(std::optional<NetworkLayout>, const std::string& refusal)> added) = 0;

    /// `accept` is a list of extensions, as in ".npy,.png". It may never be answered.
    virtual void pick_files(const std::string& accept,
                            std::function<void(const std::vector<FileRef>&)> picked) = 0;
    /// Gives nothing if the file cannot be read or is larger than `most_bytes`.
    virtual void read_whole(const FileRef& file, double most_bytes, Read read) = 0;

    /// A file that is too large for WebAssembly's memory, piece by piece.
    virtual void add_piece(const Bytes& piece) = 0;
    virtual void save_pieces(const std::string& name, std::function<void(SaveOutcome)> saved) = 0;
    virtual void drop_pieces() = 0;

    virtual void list_work(
        std::function<void(std::vector<StoredWork>, const std::string& cause)> listed) = 0;
    virtual void store_work(const AutosaveRecord& record, Done stored) = 0;
    virtual void load_work(const std::string& key, Read loaded) = 0;
    virtual void discard_work(const std::string& key) = 0;
    virtual void erase_all_work(Done erased) = 0;
};

}  // namespace ezmap
