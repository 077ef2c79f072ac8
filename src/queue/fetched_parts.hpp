#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>

#include "queue/messages.hpp"
#include "study/record.hpp"

namespace ezmap {

/// The gradings of a study file that is too large to hold. Only a worker can read it, so they are
/// asked for, and the last to arrive are kept.
class FetchedParts final : public PartSource {
public:
    explicit FetchedParts(FileRef file) : file_(std::move(file)) {}

    [[nodiscard]] bool fetch(const std::string& member) const override;
    [[nodiscard]] Bytes read(const std::string& member) const override;

    [[nodiscard]] bool has_requests() const { return !unsent_.empty(); }
    Request take_request();
    void take_reply(const std::string& member, Reply reply);

private:
    struct Held {
        Bytes bytes;
        std::string error;
    };

    FileRef file_;
    /// Empty while it is on its way.
    mutable std::map<std::string, std::optional<Held>> members_;
    mutable std::deque<std::string> unsent_;
    std::deque<std::string> arrived_;
    std::size_t held_bytes_ = 0;
};

}  // namespace ezmap
