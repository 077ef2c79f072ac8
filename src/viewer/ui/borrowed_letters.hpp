#pragma once

#include <imgui.h>

#include <set>
#include <span>
#include <string>
#include <string_view>

#include "scan/image.hpp"

namespace ezmap::ui {

/// Names come in any script, and our font has few. The browser draws the other letters from the
/// computer's own fonts, and one that no font has is shown as its code, as in "[88AB]".
class BorrowedLetters {
public:
    /// Of any text that is drawn in this frame.
    void note(std::string_view text);
    /// Returns whether the fonts must be baked again.
    bool end_frame();
    /// Into fonts that have just been added to the atlas.
    void bake(std::span<ImFont* const> fonts) const;

private:
    std::set<char32_t> seen_;
    std::set<char32_t> baked_;
};

/// With codes for the letters that no font of this computer has.
std::string with_drawable_letters(std::string_view text);

/// A `Lettering` by the browser.
Image borrowed_lettering(const std::string& text, double size_px, int height_px);

}  // namespace ezmap::ui
