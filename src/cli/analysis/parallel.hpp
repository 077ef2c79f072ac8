#pragma once

#include <cstddef>
#include <functional>

namespace ezmap {

/// The cores that this process may use.
int usable_cores();

/// Calls `work(0)` to `work(count - 1)`, begun in that order, on every usable core. The first
/// exception stops it and is thrown again.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace ezmap
