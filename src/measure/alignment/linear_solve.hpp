#pragma once

#include <array>
#include <cstddef>
#include <optional>

namespace ezmap {

/// The least-squares equations of N unknowns, each row with its right-hand side.
template <std::size_t N>
struct NormalEquations {
    std::array<std::array<double, N + 1>, N> rows{};

    /// What each unknown is multiplied by, and last what their sum should be.
    void add(const std::array<double, N + 1>& terms, double weight = 1) {
        for (std::size_t row = 0; row < N; ++row) {
            for (std::size_t i = 0; i <= N; ++i) rows[row][i] += weight * terms[row] * terms[i];
        }
    }

    /// Empty if they leave an unknown open.
    [[nodiscard]] std::optional<std::array<double, N>> solve() const {
        auto left = rows;
        for (std::size_t pivot = 0; pivot < N; ++pivot) {
            if (!(left[pivot][pivot] > 1e-9)) return std::nullopt;
            for (std::size_t row = 0; row < N; ++row) {
                if (row == pivot) continue;
                const double factor = left[row][pivot] / left[pivot][pivot];
                for (std::size_t i = pivot; i <= N; ++i) left[row][i] -= factor * left[pivot][i];
            }
        }
        std::array<double, N> unknowns{};
        for (std::size_t row = 0; row < N; ++row) unknowns[row] = left[row][N] / left[row][row];
        return unknowns;
    }
};

}  // namespace ezmap
