#include "cli/analysis/grade_scans.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

#include "cli/analysis/parallel.hpp"
#include "scan/error.hpp"
#include "study/fingerprint.hpp"

namespace ezmap {
namespace {

struct Block {
    std::size_t scan = 0;
    int first = 0;
    int count = 0;
};

struct BlockResult {
    std::vector<GradedBScan> graded;
    std::vector<std::uint64_t> hashes;
    std::string error;
};

/// The exception's sentence, or nothing.
std::string error_of(const std::function<void()>& work) {
    try {
        work();
        return "";
    } catch (const std::bad_alloc&) {
        return "There is not enough memory for this scan.";
    } catch (const std::exception& error) {
        return error.what();
    }
}

BlockResult do_block(const ScanToGrade& scan, const Block& block, const GradingWork& work) {
    BlockResult result;
    if (!work.segmenter && !(work.needs_fingerprint && scan.info.has_stored_lines)) return result;
    result.error = error_of([&] {
        BScanRange read{block.first, block.count};
        if (work.segmenter) read = with_context(work.segmenter->method(), scan.info, read);
        std::vector<BScan> bscans;
        for (int index = read.first; index < read.first + read.count; ++index) {
            bscans.push_back(scan.reader->read_bscan(index));
        }
        const BScanRange own{block.first - read.first, block.count};
        for (int i = 0; work.needs_fingerprint && i < own.count; ++i) {
            result.hashes.push_back(hash_of(bscans[own.first + i]));
        }
        if (work.segmenter) result.graded = work.segmenter->grade_block(scan.info, bscans, own);
    });
    return result;
}

GradedScan assemble(const ScanToGrade& scan, std::span<BlockResult> blocks,
                    const GradingWork& work) {
    GradedScan result;
    std::vector<std::uint64_t> hashes;
    for (BlockResult& each : blocks) {
        BlockResult block = std::exchange(each, {});
        if (result.error.empty()) result.error = block.error;
        std::ranges::move(block.graded, std::back_inserter(result.grading.bscans));
        hashes.insert(hashes.end(), block.hashes.begin(), block.hashes.end());
    }
    if (!result.error.empty()) return {.error = result.error};
    if (work.needs_fingerprint) result.fingerprint = fingerprint_of(hashes);
    result.error = error_of([&] {
        if (work.segmenter) {
            result.grading.origin = work.segmenter->origin();
            work.segmenter->method().finish(scan.info, result.grading);
        } else if (auto stored = scan.reader->read_stored_lines()) {
            result.grading = std::move(*stored);
            result.grading.origin.method = "file";
        } else {
            throw InputError("No lines are stored in this file. Leave out --method file.");
        }
    });
    return result;
}

}  // namespace

void grade_scans(std::span<const ScanToGrade> scans, const GradingWork& work) {
    constexpr int bscans_per_reading = 4;
    const int block_size =
        work.segmenter ? work.segmenter->method().block_size() : bscans_per_reading;
    std::vector<Block> blocks;
    std::vector<std::size_t> first_blocks;
    std::vector<int> bscans_left;
    for (std::size_t scan = 0; scan < scans.size(); ++scan) {
        const int bscans = scans[scan].info.bscans;
        first_blocks.push_back(blocks.size());
        bscans_left.push_back(bscans);
        for (int first = 0; first < bscans; first += block_size) {
            blocks.push_back({scan, first, std::min(block_size, bscans - first)});
        }
    }
    first_blocks.push_back(blocks.size());

    std::vector<BlockResult> results(blocks.size());
    std::mutex counting;
    parallel_for(blocks.size(), [&](std::size_t index) {
        const auto [scan, first, count] = blocks[index];
        results[index] = do_block(scans[scan], blocks[index], work);
        if (work.on_progress) work.on_progress(count);
        {
            const std::scoped_lock lock(counting);
            bscans_left[scan] -= count;
            if (bscans_left[scan] > 0) return;
        }
        const auto own = std::span(results).subspan(first_blocks[scan],
                                                    first_blocks[scan + 1] - first_blocks[scan]);
        work.on_graded(scan, assemble(scans[scan], own, work));
    });
}

Grading grade_scan(const ScanToGrade& scan, const Segmenter& segmenter) {
    GradedScan result;
    grade_scans({&scan, 1},
                {.segmenter = &segmenter,
                 .on_graded = [&](std::size_t, GradedScan graded) { result = std::move(graded); }});
    if (!result.error.empty()) throw InputError(result.error);
    return std::move(result.grading);
}

}  // namespace ezmap
