#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "methods/choice.hpp"

namespace ezmap {

/// A choice of method with the contents of its `models`, in their order.
struct ChosenMethod {
    MethodChoice choice;
    std::vector<std::vector<std::uint8_t>> model_files;
};

/// A method with its networks loaded into native ONNX Runtime. Each run stays on its caller's
/// thread, and any number of threads may call at once.
class Segmenter {
public:
    /// Without a folder, the networks are the installed ones. Throws if one cannot be loaded.
    explicit Segmenter(const Method& method, const std::string& models_folder = {});
    explicit Segmenter(const ChosenMethod& chosen);
    Segmenter(const Segmenter&) = delete;
    Segmenter& operator=(const Segmenter&) = delete;
    ~Segmenter();

    [[nodiscard]] const Method& method() const { return method_; }
    /// With the hash of the files that were loaded.
    [[nodiscard]] const GradingOrigin& origin() const { return origin_; }

    [[nodiscard]] std::vector<Tensor> run(const Inference& inference) const;
    /// `bscans` holds the block and its context.
    [[nodiscard]] std::vector<GradedBScan> grade_block(const ScanInfo& info,
                                                       std::span<const BScan> bscans,
                                                       BScanRange block) const;
    /// A whole scan that is in memory, on this thread alone. For files, see grade_scans.hpp.
    [[nodiscard]] Grading grade(const ScanInfo& info, std::span<const BScan> bscans) const;

private:
    struct Networks;

    void load_installed(const std::string& models_folder);

    std::unique_ptr<const Method> own_method_;
    const Method& method_;
    GradingOrigin origin_;
    std::unique_ptr<Networks> networks_;
};

/// Throws InputError if the runtime cannot load the file.
NetworkLayout layout_of(const std::vector<std::uint8_t>& file);

/// From the installed model files, without loading them into the runtime.
GradingOrigin installed_origin(const Method& method);

}  // namespace ezmap
