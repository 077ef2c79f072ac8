#include "study/ids.hpp"

#include <fmt/format.h>

#include <boost/hash2/xxhash.hpp>
#include <random>

namespace ezmap {

std::string text_of(Uid uid) { return fmt::format("{:016x}", static_cast<std::uint64_t>(uid)); }

Uid random_uid() {
    std::random_device device;
    return Uid{std::uniform_int_distribution<std::uint64_t>(1)(device)};
}

Uid uid_from(std::initializer_list<std::string_view> parts) {
    boost::hash2::xxhash_64 hash;
    for (const std::string_view part : parts) {
        hash.update(part.data(), part.size());
        hash.update("", 1);
    }
    return Uid{hash.result()};
}

}  // namespace ezmap
