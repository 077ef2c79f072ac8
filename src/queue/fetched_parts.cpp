#include "queue/fetched_parts.hpp"

#include "scan/error.hpp"

namespace ezmap {

bool FetchedParts::fetch(const std::string& member) const {
    const auto [entry, is_new] = members_.try_emplace(member);
    if (is_new) unsent_.push_back(member);
    return entry->second.has_value();
}

Bytes FetchedParts::read(const std::string& member) const {
    if (!fetch(member)) throw InputError("The study file is still being read. Try again.");
    const Held& held = *members_.at(member);
    if (!held.error.empty()) throw InputError(held.error);
    return held.bytes;
}

Request FetchedParts::take_request() {
    Request request{
        .kind = Request::Kind::part, .scan = {.files = {file_}}, .member = unsent_.front()};
    unsent_.pop_front();
    return request;
}

void FetchedParts::take_reply(const std::string& member, Reply reply) {
    constexpr std::size_t most_bytes = 64 << 20;
    // One grading needs several parts at once, however large they are.
    constexpr std::size_t fewest_parts = 16;
    held_bytes_ += reply.part.size();
    members_[member] = Held{std::move(reply.part), std::move(reply.error)};
    arrived_.push_back(member);
    while (held_bytes_ > most_bytes && arrived_.size() > fewest_parts) {
        held_bytes_ -= members_.extract(arrived_.front()).mapped()->bytes.size();
        arrived_.pop_front();
    }
}

}  // namespace ezmap
