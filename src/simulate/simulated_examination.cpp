#include "simulate/simulated_examination.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "formats/codecs/picture.hpp"
#include "simulate/simulated_eye.hpp"

namespace ezmap {
namespace {

using simulation::Random;

constexpr int picture_side = 512;
constexpr double pixels_per_degree = 14;
constexpr double mm_per_degree = 0.29;
constexpr Point origin_deg{18.5, 18};  // From the picture's corner.

/// The eye as the perimeter sees it, with the head a little tilted.
class View {
public:
    explicit View(const EyeRecipe& recipe)
        : eye_(recipe),
          random_(recipe.seed, recipe.date.year * 12 + recipe.date.month + 1000 * recipe.visit) {
        const double angle = random_.around(4) * std::numbers::pi / 180;
        const double nasal = recipe.eye == Eye::left ? -1 : 1;
        retina_from_grid_ = {Point{nasal * std::cos(angle), std::sin(angle)} * mm_per_degree,
                             Point{-nasal * std::sin(angle), std::cos(angle)} * mm_per_degree};
        retina_from_grid_.origin = retina_from_grid_(simulated_fixation_deg);
    }

    Image picture() {
        Image image(picture_side, picture_side);
        for (int y = 0; y < picture_side; ++y) {
            for (int x = 0; x < picture_side; ++x) {
                const Point deg = Point{x + 0.5, y + 0.5} * (1 / pixels_per_degree) - origin_deg;
                const double grey = (1.5 * eye_.retina().infrared(retina_from_grid_(deg)) - 45) *
                                    (1 - dot(deg, deg) / 900);
                image.row(y)[x] =
                    static_cast<std::uint8_t>(std::clamp(grey + random_.around(6), 0., 255.));
            }
        }
        return image;
    }

    std::string thresholds() {
        std::string table = "ID\tx_deg\ty_deg\tThreshold\n";
        int id = 0;
        for (int y = -9; y <= 9; y += 2) {
            for (int x = -9; x <= 9; x += 2) {
                if (x * x + y * y > 82) continue;
                const auto layers = eye_.retina().column(retina_from_grid_({1. * x, 1. * y}));
                const double db = -5 +
                                  20 * std::sqrt(std::clamp(layers.outer_segments / 28, 0., 1.)) +
                                  14 * std::min(1., layers.onl / 50) + random_.around(2);
                table += fmt::format("{}\t{}.00\t{}.00\t{}\n", ++id, x, y,
                                     std::clamp(std::lround(db), -1L, 36L));
            }
        }
        return table;
    }

    std::string trace() {
        std::string table = "x_deg\ty_deg\ttime\n";
        Point drift;
        for (int sample = 0; sample < 350; ++sample) {
            drift = drift * 0.7 + Point{random_.around(0.35), random_.around(0.25)};
            table += fmt::format("{:.2f}\t{:.2f}\t{}\n", origin_deg.x + drift.x,
                                 origin_deg.y + drift.y, sample);
        }
        return table;
    }

private:
    SimulatedEye eye_;
    Random random_;
    Affine retina_from_grid_;
};

}  // namespace

std::vector<InputFile> simulated_examination(const EyeRecipe& recipe) {
    const int number = (recipe.date.year * 100 + recipe.date.month) * 100 + recipe.date.day;
    const std::string header = fmt::format(
        "MAIA s/n:\nSIMULATED\nPatient ID:\n{0}\nExpert Exam, ID:\n{1}\nEye:\n{2}\nExam date "
        ":\n{3}\n"
        "Pix2deg ratio:\n{4:.4f}\nPRL_i pos (deg) :\n{5:.2f}\n{6:.2f}\nPRL_f pos (deg) "
        ":\n{5:.2f}\n{6:.2f}\n\n",
        recipe.seed, number, recipe.eye == Eye::left ? 'L' : 'R', iso_text(recipe.date),
        1 / pixels_per_degree, origin_deg.x, origin_deg.y);
    View view(recipe);
    const auto text_file = [&](std::string_view kind, const std::string& table) {
        const std::string text = header + table;
        return InputFile{fmt::format("maia-simulated_{}_{}_{}.txt", recipe.seed, number, kind),
                         memory_source({text.begin(), text.end()})};
    };
    return {text_file("threshold", view.thresholds()),
            text_file("fixation", view.trace()),
            {fmt::format("MAIA_exam_{}_{}.png", recipe.seed, number),
             memory_source(encode_png(view.picture()))}};
}

}  // namespace ezmap
