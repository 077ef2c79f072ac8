#pragma once

#include <deque>
#include <map>
#include <set>

#include "queue/scan_worker.hpp"
#include "session/session.hpp"

// A stand-in for the browser, in which a whole job runs at once.
namespace ezmap::test {

/// A scan's file, and what the default method finds in it. Any other finds 0.1 mm² less.
struct ScanFile {
    ScanInfo info;
    Grading result;
    int shade = 0;  ///< Of all its pixels, by which it is known.
    Image fundus;
    bool is_cut_short = false;
};

/// Of the right eye of the patient with that number, with 0.1 mm² in each of 1 to 11 B-scans.
ScanFile visit_file(const std::string& patient, int year, int bscans_with_ez);

class Tab;

/// What outlasts a tab.
struct Computer {
    std::map<std::string, ScanFile> scans;
    std::map<std::string, Bytes> files;
    std::map<std::string, AutosaveRecord> storage;
    std::set<Tab*> tabs;
    int page_loads = 0;

    /// Adds three years of one eye, with 1.1, 0.9 and 0.5 mm², and returns their paths.
    std::vector<std::string> three_visits();
};

/// One load of the page, with one worker.
class Tab final : private Host {
public:
    explicit Tab(Computer& computer);
    Tab(Computer& computer, const std::vector<std::string>& paths);
    Tab(const Tab&) = delete;
    ~Tab() override;

    Session session{*this};
    SaveOutcome save_outcome = SaveOutcome::written;
    /// Study files then open as those of over 256 MB do, with their gradings left in them.
    bool takes_studies_for_large = false;
    int parts_read = 0;

    /// Lets the host answer that many times, and by default until all is done.
    void run(const Session::Command& command, int answers = 100'000);
    void open(const std::vector<std::string>& paths, int answers = 100'000);
    void wait() {
        run([](Session&) {});
    }
    /// Returns the path.
    std::string save();
    /// Takes 0.1 mm² from the shown grading.
    void erase_bscan(ScanId scan, int bscan);

    /// By its place in the list.
    [[nodiscard]] const ListedScan& row(std::size_t index) const;
    [[nodiscard]] const StudyScan& scan(std::size_t index) const;
    [[nodiscard]] double area_mm2(std::size_t index) const;
    /// On the Follow-up screen.
    const FollowUp& follow_up();
    double mm2_per_year();
    /// All that the page says in HTML.
    [[nodiscard]] std::string text() const;

private:
    [[nodiscard]] double now_s() const override { return 0; }
    void post(int worker, const Request& request) override;
    void add_model(
        const std::string& network, const Bytes& file,
        std::function<void(std::optional<NetworkLayout>, const std::string&)> added) override;
    void pick_files(const std::string& /*accept*/,
                    std::function<void(const std::vector<FileRef>&)> /*picked*/) override {}
    void read_whole(const FileRef& file, double most_bytes, Read read) override;
    void add_piece(const Bytes& piece) override;
    void save_pieces(const std::string& name, std::function<void(SaveOutcome)> saved) override;
    void drop_pieces() override { pieces_.clear(); }
    void list_work(
        std::function<void(std::vector<StoredWork>, const std::string&)> listed) override;
    void store_work(const AutosaveRecord& record, Done stored) override;
    void load_work(const std::string& key, Read loaded) override;
    void discard_work(const std::string& key) override;
    void erase_all_work(Done erased) override;

    void answer(Request request);
    void answer_block(const Request& request, const ScanFile& file);
    void tell_other_tabs();

    Computer& computer_;
    int page_load_;
    std::deque<std::function<void()>> due_;
    Bytes pieces_;
    std::string saved_path_;
};

}  // namespace ezmap::test
