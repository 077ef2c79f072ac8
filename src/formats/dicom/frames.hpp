#pragma once

#include "formats/codecs/samples.hpp"
#include "formats/dicom/data_set.hpp"

namespace ezmap::dicom {

inline constexpr const char* zeiss_refusal =
    "This is a scrambled Zeiss export, which only Zeiss's own programs read. Ask for standard "
    "DICOM or .img.";

bool is_by_zeiss(const File& file);

/// The images of one file, decoded one at a time. Its functions throw InputError.
class Frames {
public:
    explicit Frames(const File& file);

    [[nodiscard]] int width() const { return width_; }
    [[nodiscard]] int height() const { return height_; }
    /// As the file states it.
    [[nodiscard]] int count() const { return count_; }
    /// Fewer, if the file is cut off.
    [[nodiscard]] int complete() const { return static_cast<int>(frames_.size()); }

    [[nodiscard]] Samples decode(int index) const;

private:
    enum class Coding : std::uint8_t {
        plain,
        baseline_jpeg,
        lossless_jpeg,
        jpeg_ls,
        jpeg2000,
        rle
    };

    struct Fragment {
        std::uint64_t offset = 0;
        std::uint64_t length = 0;
    };

    static Coding coding_of(const File& file);
    void find_plain_frames(const File& file);
    void find_fragments(const File& file);
    [[nodiscard]] Bytes read(int index) const;
    [[nodiscard]] Samples decode_plain(const Bytes& bytes) const;
    void interpret(Samples& samples) const;

    std::shared_ptr<const ByteSource> bytes_;
    Coding coding_;
    int width_;
    int height_;
    int count_;
    int channels_;
    int bits_allocated_;
    int bits_stored_;
    bool is_signed_;
    bool planar_;
    std::string photometric_;
    std::vector<std::vector<Fragment>> frames_;
};

}  // namespace ezmap::dicom
