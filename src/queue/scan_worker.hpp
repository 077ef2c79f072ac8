#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "queue/messages.hpp"
#include "segment/method.hpp"

namespace ezmap {

/// Does one request at a time. Its host runs the networks:
/// `worker.begin(...); while (auto* next = worker.pending()) worker.accept(run(*next));`.
class ScanWorker {
public:
    /// Given the position of one of the request's files.
    using OpenFile = std::function<std::shared_ptr<const ByteSource>(std::size_t index)>;

    explicit ScanWorker(std::function<void(Reply)> send) : send_(std::move(send)) {}

    void begin(Request request, const OpenFile& open, bool on_gpu);
    [[nodiscard]] const Inference* pending() const { return job_ ? job_->pending() : nullptr; }
    void accept(std::vector<Tensor> outputs);
    /// In place of `accept`, if the runtime refused to run the network.
    void fail(const std::string& cause);

private:
    void answer(const OpenFile& open);
    const ScanReader& reader(const OpenFile& open);
    void read_block(const ScanReader& scan);
    void send_if_graded();
    void guard(const std::function<void()>& work);

    std::function<void(Reply)> send_;
    Request request_;
    bool on_gpu_ = false;
    std::unique_ptr<const Method> method_;
    std::vector<BScan> block_;  ///< With its context.
    std::unique_ptr<BlockJob> job_;

    // Requests for one scan come in a row, so its index is kept.
    ScanRef catalogued_;
    Catalog catalog_;
    FileRef study_file_;
    std::optional<StudyArchive> study_;
};

}  // namespace ezmap
