// The pixels of pages.
#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "page.hpp"
#include "storage/raw_pixels.hpp"

namespace tiff_format {

/// A box of one page, in which c counts samples, and where its pixels go.
struct PagePart {
  const Page* page;
  /// For planes that follow the page's own pixels and have no directory.
  int64_t planes_before;
  vx_region region;
  char* pixels;
  storage::Strides strides;
};

/// Decoded strips and tiles of which only a part was wanted, in a temporary file. The regions of a
/// tiled run come back to them too late for a cache of bounded size. Any thread may use it.
class BlockCache {
 public:
  /// The page, and the block's x, y and sample.
  using Key = std::tuple<const Page*, int64_t, int64_t, int64_t>;

  /// The block's place in `file()`.
  [[nodiscard]] std::optional<int64_t> find(const Key& key) const;
  [[nodiscard]] const storage::File& file() const { return *file_; }
  void keep(const vx_host* host, const Key& key, const char* block, int64_t bytes);

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<const storage::File> file_;
  int64_t size_ = 0;
  std::atomic<bool> full_ = false;
  std::map<Key, int64_t> places_;
};

/// Serves one thread, and has one file open at a time.
class PageReader {
 public:
  PageReader(const vx_host* host, BlockCache& cache) : host_(host), cache_(cache) {}

  void read(const PagePart& part);

 private:
  Handle& handle_for(const Page& page);
  /// The strip or tile, with whole bytes for each value.
  const char* decode(const Page& page, const vx_region& block);
  void read_block(const PagePart& part, const vx_region& block);

  const vx_host* host_;
  BlockCache& cache_;
  SharedPath file_;
  std::optional<Handle> handle_;
  uint64_t directory_ = 0;
  std::unique_ptr<char[]> block_;
  int64_t room_ = 0;
  std::vector<char> unpacked_;
};

}  // namespace tiff_format
