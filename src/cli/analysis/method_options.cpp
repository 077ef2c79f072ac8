#include "cli/analysis/method_options.hpp"

#include "cli/files/disk.hpp"
#include "formats/disk_files.hpp"
#include "scan/error.hpp"
#include "segment/model_identity.hpp"

namespace ezmap {

std::vector<Option> MethodOptions::options(const std::string& other_method,
                                           const std::string& help) {
    std::vector<std::string> names = method_names();
    if (!other_method.empty()) names.push_back(other_method);
    return {
        {"--method", "NAME", "Without it, default or the one that --model is for" + help, &name_,
         false, names},
        {"--model", "FILE.onnx", "Your own weights; repeat it for an ensemble", &model_paths_},
        {"--invert", "", "Your doctad models find EZ defects: use 1 - p", &invert_},
        {"--largest-region", "", "With doctad, keep only the largest region", &largest_region_}};
}

ChosenMethod MethodOptions::chosen() const {
    ChosenMethod chosen{{.name = name_, .invert = invert_, .largest_region = largest_region_}};
    if (!name_.empty() && !find_method(name_)) {
        if (model_paths_.empty() && !invert_ && !largest_region_) return chosen;
        throw UsageError("--method " + name_ + " runs no model.");
    }
    for (const std::string& path : model_paths_) {
        try {
            if (file_source(path)->size() > most_model_bytes)
                throw InputError(too_large_model_text);
            const auto& file = chosen.model_files.emplace_back(read_file(path));
            chosen.choice.models.push_back({path.substr(path.rfind('/') + 1), sha256_hex(file),
                                            kind_of(layout_of(file), kinds_for(name_))});
        } catch (const InputError& error) {
            throw InputError(path + ": " + error.what());
        }
    }
    if (name_.empty()) chosen.choice.name = method_for(chosen.choice.models);
    try {
        make_method(chosen.choice);
    } catch (const InputError& error) {
        throw UsageError(error.what());
    }
    return chosen;
}

}  // namespace ezmap
