#include "cli/analysis/segmenter.hpp"

#include <onnxruntime_cxx_api.h>

#include <algorithm>
#include <map>

#include "cli/files/disk.hpp"
#include "measure/retina/signs.hpp"
#include "scan/error.hpp"
#include "segment/model_identity.hpp"

namespace ezmap {
namespace {

using Bytes = std::vector<std::uint8_t>;

std::vector<Bytes> read_networks(const Method& method, const std::string& folder) {
    std::vector<Bytes> files;
    for (const std::string& name : installed_networks(method)) {
        files.push_back(
            read_file((folder.empty() ? installed_path("models") : folder) + '/' + name));
    }
    return files;
}

GradingOrigin origin_from(const Method& method, const std::vector<Bytes>& files) {
    std::vector<std::string> digests;
    digests.reserve(files.size());
    for (const Bytes& file : files) digests.push_back(sha256_hex(file));
    GradingOrigin origin = origin_of(method, digests);
    origin.backend = "CPU";
    return origin;
}

Ort::Session session_of(const Bytes& file) {
    static const Ort::Env environment = [] {
        Ort::Env made(ORT_LOGGING_LEVEL_FATAL, "ezmap");
        made.DisableTelemetryEvents();
        return made;
    }();
    Ort::SessionOptions options;
    options.SetIntraOpNumThreads(1);
    // It would plan, and keep, a buffer for every shape of input that it meets.
    options.DisableMemPattern();
    return {environment, file.data(), file.size(), options};
}

TensorLayout tensor_layout(const Ort::TypeInfo& type) {
    if (type.GetONNXType() != ONNX_TYPE_TENSOR) return {.is_float = false};
    const auto tensor = type.GetTensorTypeAndShapeInfo();
    return {tensor.GetShape(), tensor.GetElementType() == ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT};
}

struct Network {
    explicit Network(const Bytes& file)
        : session(session_of(file)),
          input(session.GetInputNames().at(0)),
          outputs(session.GetOutputNames()) {}

    Ort::Session session;
    std::string input;
    std::vector<std::string> outputs;
};

}  // namespace

struct Segmenter::Networks {
    void add(const std::string& name, const Bytes& file) try {
        by_name.try_emplace(name, file);
    } catch (const Ort::Exception& error) {
        throw std::runtime_error("The model " + name + " is damaged: " + error.what());
    }

    std::map<std::string, Network> by_name;
};

Segmenter::Segmenter(const Method& method, const std::string& models_folder) : method_(method) {
    load_installed(models_folder);
}

Segmenter::Segmenter(const ChosenMethod& chosen)
    : own_method_(make_method(chosen.choice)), method_(*own_method_) {
    load_installed({});
    origin_ = with_own_models(origin_, chosen.choice);
    for (std::size_t i = 0; i < chosen.model_files.size(); ++i) {
        networks_->add(chosen.choice.models[i].network(), chosen.model_files[i]);
    }
}

void Segmenter::load_installed(const std::string& models_folder) {
    networks_ = std::make_unique<Networks>();
    const std::vector<Bytes> files = read_networks(method_, models_folder);
    origin_ = origin_from(method_, files);
    const std::vector<std::string> names = installed_networks(method_);
    for (std::size_t i = 0; i < names.size(); ++i) networks_->add(names[i], files[i]);
}

Segmenter::~Segmenter() = default;

std::vector<Tensor> Segmenter::run(const Inference& inference) const try {
    Network& network = networks_->by_name.at(inference.network);
    const Tensor& input = inference.input;
    // The runtime only reads an input, but its interface does not say so.
    const Ort::Value value = Ort::Value::CreateTensor<float>(
        Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault),
        const_cast<float*>(input.values.data()), input.values.size(), input.shape.data(),
        input.shape.size());
    const char* input_name = network.input.c_str();
    std::vector<const char*> output_names(network.outputs.size());
    std::ranges::transform(network.outputs, output_names.begin(), &std::string::c_str);

    std::vector<Tensor> outputs;
    for (const Ort::Value& output :
         network.session.Run(Ort::RunOptions(nullptr), &input_name, &value, 1, output_names.data(),
                             output_names.size())) {
        const auto layout = output.GetTensorTypeAndShapeInfo();
        const float* first = output.GetTensorData<float>();
        outputs.push_back({layout.GetShape(), {first, first + layout.GetElementCount()}});
    }
    return outputs;
} catch (const Ort::Exception& error) {
    throw InputError("The model " + inference.network + " failed: " + error.what());
}

std::vector<GradedBScan> Segmenter::grade_block(const ScanInfo& info, std::span<const BScan> bscans,
                                                BScanRange block) const {
    const auto job = method_.prepare_in_context(info, bscans, block);
    while (const Inference* next = job->pending()) job->accept(run(*next));
    std::vector<GradedBScan> graded = job->take_result();
    read_signs(info, bscans.subspan(block.first), graded);
    return graded;
}

Grading Segmenter::grade(const ScanInfo& info, std::span<const BScan> bscans) const {
    Grading grading;
    grading.origin = origin_;
    for (int first = 0; first < info.bscans; first += method_.block_size()) {
        const BScanRange block{first, std::min(method_.block_size(), info.bscans - first)};
        const BScanRange read = with_context(method_, info, block);
        std::ranges::move(grade_block(info, bscans.subspan(read.first, read.count),
                                      {first - read.first, block.count}),
                          std::back_inserter(grading.bscans));
    }
    method_.finish(info, grading);
    return grading;
}

NetworkLayout layout_of(const Bytes& file) try {
    const Ort::Session session = session_of(file);
    NetworkLayout layout;
    for (std::size_t i = 0; i < session.GetInputCount(); ++i) {
        layout.inputs.push_back(tensor_layout(session.GetInputTypeInfo(i)));
    }
    for (std::size_t i = 0; i < session.GetOutputCount(); ++i) {
        layout.outputs.push_back(tensor_layout(session.GetOutputTypeInfo(i)));
    }
    return layout;
} catch (const Ort::Exception& error) {
    throw InputError(not_a_model_text(error.what()));
}

GradingOrigin installed_origin(const Method& method) {
    return origin_from(method, read_networks(method, {}));
}

}  // namespace ezmap
