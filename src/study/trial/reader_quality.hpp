#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "measure/quantities.hpp"
#include "stats/agreement.hpp"
#include "study/study.hpp"

// How well a study's masked readers agree. Only first readings count: a revision has had help.
namespace ezmap {

/// Two readers, or one reader's repeats against their first readings.
struct ReadingPairs {
    std::string a;
    std::string b;  ///< Empty for repeats.
    std::vector<Measured> sizes;
    std::vector<double> dice;
};

struct ReaderDrift {
    struct Step {
        std::int64_t time_s = 0;
        double difference = 0;
        int patient = 0;
    };

    std::string reader;
    int read = 0;
    int returned = 0;
    int adjudicated = 0;      ///< Of the scans that they read.
    int taken = 0;            ///< Of those, where their reading became final.
    std::vector<Step> steps;  ///< In the order of signing.

    /// How much the difference grows over 100 readings. It needs three.
    [[nodiscard]] std::optional<Estimate> per_100_readings() const;
};

struct ReaderQuality {
    const Quantity* quantity = nullptr;
    std::vector<ReadingPairs> between;
    std::vector<ReadingPairs> within;
    std::vector<ReaderDrift> readers;
    /// Drift is from the method's result if every scan has one, and else from the other readers.
    bool drift_is_from_method = false;
    int without_size = 0;  ///< Readings left out: they have none, or only a lower bound.

    int read_twice = 0;
    int final_by_rule = 0;
    int adjudicated = 0;

    /// Those decided by a person or awaiting one, of all that were read twice.
    [[nodiscard]] std::optional<double> percent_adjudicated() const;
};

bool has_readings(const Study& study);

/// It needs the gradings' numbers.
ReaderQuality reader_quality(const Study& study);

}  // namespace ezmap
