#pragma once

#include <random>

#include "formats/byte_source.hpp"

namespace ezmap::testing {

/// Damaged copies of the seeds, in a sequence that depends on nothing else. libFuzzer's own follows
/// coverage, which changes with addresses and time, and so may find by chance what it missed
/// before.
class FixedInputs {
public:
    explicit FixedInputs(std::vector<Bytes> seeds) : seeds_(std::move(seeds)) {}

    Bytes next();

private:
    std::size_t below(std::size_t end) { return random_() % end; }
    void damage(Bytes& input);

    std::vector<Bytes> seeds_;
    std::size_t made_ = 0;
    std::mt19937 random_;
};

}  // namespace ezmap::testing
