#pragma once

#include <vector>

#include "segment/curve.hpp"

namespace ezmap {

/// How well each row of each column suits one line, as logits. A column's rows are adjacent.
struct LineScores {
    int columns = 0;
    int rows = 0;
    std::vector<float> values;
};

struct LineRules {
    int free_step_rows = 0;  ///< A step between columns up to this size costs nothing.
    float cost_per_row = 0;  ///< For each row beyond that, in the scores' units.
    const Curve* not_above = nullptr;
    const Curve* not_below = nullptr;
};

struct FoundLine {
    Curve rows;        ///< Sub-pixel; row r spans r to r + 1.
    Curve confidence;  ///< The share of the column's probability that lies near the line.
};

/// The continuous path with the best total score that keeps to the rules.
FoundLine find_line(const LineScores& scores, const LineRules& rules);

/// For each column, the probability that the line lies above that column's row of `limit`.
Curve probability_above(const LineScores& scores, const Curve& limit);

}  // namespace ezmap
