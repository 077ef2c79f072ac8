#pragma once

#include <optional>
#include <string>
#include <vector>

#include "stats/agreement.hpp"
#include "study/agreement/left_out.hpp"

namespace ezmap {

/// One scan or row, as a method and the reference measured it.
struct ComparedItem {
    std::string name;
    /// The row's place or the scan's id: the same under every method.
    std::size_t key = 0;
    Measured values;
    std::optional<double> a_sd;  ///< Over an ensemble's members.
    std::optional<double> dice;
    /// Decides the size group of a quantity that is no area, and that of Dice.
    std::optional<double> reference_area_mm2;
};

struct ComparedMethod {
    std::string name;
    std::vector<ComparedItem> items;
    LeftOut left_out;
    int both_empty = 0;  ///< Items without Dice, because neither map has EZ.
};

/// One or more methods against one reference, from scans or from a table.
struct Comparison {
    std::string quantity;  ///< Empty if only the columns' names say what it is.
    std::string unit;
    std::string reference;
    std::vector<ComparedMethod> methods;
    std::vector<std::string> notes;
    std::string reading;  ///< How a table was read.
    bool takes_lower_bounds = false;

    [[nodiscard]] bool is_area() const { return unit == "mm²"; }
};

/// Replaces the methods by their mean and SD, on the items that all of them have.
void combine_into_ensemble(Comparison& comparison);

}  // namespace ezmap
