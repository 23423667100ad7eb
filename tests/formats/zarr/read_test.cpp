// Zarr as the specifications lay it out, in folders that are put together here.
#include "../formats.hpp"

namespace formats {
namespace {

using namespace std::string_literals;
using testing::AllOf;

/// Bit by bit, as RFC 3720 defines it.
std::string with_crc32c(const std::string& bytes) {
  uint32_t crc = ~0U;
  for (const char byte : bytes) {
    crc ^= static_cast<uint8_t>(byte);
    for (int bit = 0; bit < 8; ++bit) {
      crc = (crc & 1) != 0 ? (crc >> 1) ^ 0x82f63b78 : crc >> 1;
    }
  }
  return bytes + raw<uint32_t>({~crc});
}

class ZarrReading : public FormatTest {
 protected:
  /// Later members of an object replace earlier ones.
  void array_2(const std::string& name, const std::string& members = R"("order": "C")") const {
    put(name + "/.zarray", R"({"zarr_format": 2, "shape": [2, 3], "chunks": [2, 3], "dtype": "|u1",
        "compressor": null, "filters": null, "fill_value": 0, "order": "C", )" +
                               members + "}");
  }
  void array_3(const std::string& members) const {
    put("a.zarr/zarr.json", R"({"zarr_format": 3, "node_type": "array", "shape": [2, 4],
        "data_type": "uint8", "fill_value": 9, "chunk_key_encoding": {"name": "default"},
        "chunk_grid": {"name": "regular", "configuration": {"chunk_shape": [2, 4]}}, )" +
                                members + "}");
  }
  void sharded(const std::string& location, const std::string& before = "") const {
    array_3(R"("codecs": [)" + before + R"({"name": "sharding_indexed", "configuration": {
        "chunk_shape": [1, 2], "codecs": [{"name": "bytes"}], "index_location": ")" +
            location + R"(",
        "index_codecs": [{"name": "bytes", "configuration": {"endian": "little"}},
                         {"name": "crc32c"}]}}])");
  }
  void image(const std::string& name, const std::string& path = "0") const {
    array_2(name + "/0");
    put(name + "/.zattrs", R"({"multiscales": [{"datasets": [{"path": ")" + path + R"("}]}]})");
  }
  [[nodiscard]] std::vector<uint8_t> bytes() const { return values_of<uint8_t>(read("a.zarr")); }
};

TEST_F(ZarrReading, FortranOrderBigEndianAndMissingChunks) {
  array_2("a.zarr", R"("order": "F", "dtype": ">i2", "chunks": [2, 2], "fill_value": -7)");
  put("a.zarr/0.0", "\1\1\0\3\0\2\0\4"s);
  EXPECT_THAT(values_of<int16_t>(read("a.zarr")), ElementsAre(257, 2, -7, 3, 4, -7));
}

TEST_F(ZarrReading, FillValuesKeepEveryBit) {
  array_2("a.zarr", R"("dtype": "<u8", "fill_value": 18446744073709551615)");
  EXPECT_EQ(values_of<uint64_t>(read("a.zarr"))[5], UINT64_MAX);
  for (const char* nan : {R"("NaN")", "NaN", R"("0x7fc00000")"}) {
    array_2("a.zarr", R"("dtype": "<f4", "fill_value": )"s + nan);
    EXPECT_TRUE(std::isnan(values_of<float>(read("a.zarr"))[0])) << nan;
  }
  array_2("a.zarr", R"("dtype": "<f8", "fill_value": "-Infinity")");
  EXPECT_EQ(values_of<double>(read("a.zarr"))[0], -INFINITY);
}

TEST_F(ZarrReading, ZlibWithSlashesInAFolderOfAnyName) {
  array_2("plain", R"("compressor": {"id": "zlib"}, "dimension_separator": "/", "dtype": "|b1")");
  put("plain/0/0", "\x78\1\1\6\0\xf9\xff\0\1\0\2\0\0\0\x11\0\4"s);
  EXPECT_THAT(values_of<uint8_t>(read("plain")), ElementsAre(0, 1, 0, 1, 0, 0));
}

TEST_F(ZarrReading, TransposeAndChecksum) {
  array_3(R"("codecs": [{"name": "transpose", "configuration": {"order": [1, 0]}}, "bytes",
      "crc32c"], "chunk_key_encoding": {"name": "v2"})");
  std::string chunk = with_crc32c("\1\5\2\6\3\7\4\10");
  put("a.zarr/0.0", chunk);
  EXPECT_THAT(bytes(), ElementsAre(1, 2, 3, 4, 5, 6, 7, 8));
  chunk[2] = 0;
  put("a.zarr/0.0", chunk);
  EXPECT_THAT(read_error("a.zarr"), AllOf(HasSubstr("0.0"), HasSubstr("crc32c")));
}

TEST_F(ZarrReading, ShardsWithTheIndexAtEitherEnd) {
  const auto index = [](uint64_t at) {
    return with_crc32c(raw<uint64_t>({at + 4, 2, UINT64_MAX, UINT64_MAX, at, 2, at + 2, 2}));
  };
  sharded("end");
  EXPECT_THAT(bytes(), testing::Each(9));
  put("a.zarr/c/0/0", "\5\6\7\10\1\2" + index(0));
  EXPECT_THAT(bytes(), ElementsAre(1, 2, 9, 9, 5, 6, 7, 8));
  sharded("end", R"({"name": "transpose", "configuration": {"order": [1, 0]}}, )");
  EXPECT_THAT(bytes(), ElementsAre(1, 9, 5, 7, 2, 9, 6, 8));
  sharded("start");
  put("a.zarr/c/0/0", index(68) + "\5\6\7\10\1\2");
  EXPECT_THAT(bytes(), ElementsAre(1, 2, 9, 9, 5, 6, 7, 8));
  put("a.zarr/c/0/0", index(UINT64_MAX - 5));
  EXPECT_THAT(read_error("a.zarr"), HasSubstr("cut short"));
}

TEST_F(ZarrReading, NamedDimensionsAreReordered) {
  array_3(R"("codecs": ["bytes"], "dimension_names": ["x", "c"])");
  put("a.zarr/c/0/0", "\1\2\3\4\5\6\7\10");
  EXPECT_EQ(read("a.zarr").info().axes, "cx");
  EXPECT_THAT(bytes(), ElementsAre(1, 5, 2, 6, 3, 7, 4, 8));
}

TEST_F(ZarrReading, TransformationsComposeAndUnitsConvert) {
  array_2("a.zarr/s0", R"("shape": [2, 2, 3], "chunks": [1, 2, 3])");
  put("a.zarr/.zattrs", R"({"multiscales": [{"version": "0.4", "axes": [
      {"name": "t", "type": "time", "unit": "millisecond"},
      {"name": "y", "type": "space", "unit": "nanometer"},
      {"name": "x", "type": "space", "unit": "micrometer"}],
      "datasets": [{"path": "s0", "coordinateTransformations": [
        {"type": "scale", "scale": [5, 500, 2]}, {"type": "translation", "translation": [0, 1000, 3]}]}],
      "coordinateTransformations": [
        {"type": "scale", "scale": [10, 2, 3]}, {"type": "translation", "translation": [0, 0, 1]}]}]})");
  const voxloom::ImageInfo info = context.describe(folder / "a.zarr");
  EXPECT_EQ(info.axes, "tyx");
  EXPECT_EQ(info.geometry.unit, "um");
  EXPECT_THAT(info.geometry.spacing, Pointwise(DoubleNear(1e-12), {6, 1, 1}));
  EXPECT_THAT(info.geometry.origin, Pointwise(DoubleNear(1e-12), {10, 2, 0}));
  EXPECT_DOUBLE_EQ(info.geometry.time_step, 0.05);
  EXPECT_THAT(read_error("a.zarr#level=1"), HasSubstr("no level 1; it has 1 level"));
}

TEST_F(ZarrReading, AContainerOpensItsOnlyImageAndListsSeveral) {
  put("a.zarr/.zattrs", R"({"plate": {"wells": [{"path": "A/1"}, {"path": "B/2"}]}})");
  put("a.zarr/A/1/.zattrs", R"({"well": {"images": [{"path": "0"}]}})");
  image("a.zarr/A/1/0");
  EXPECT_THAT(read("a.zarr").info().shape, ElementsAre(2, 3));
  put("a.zarr/B/2/.zattrs", R"({"well": {"images": [{"path": "0"}]}})");
  image("a.zarr/B/2/0");
  EXPECT_THAT(read_error("a.zarr"), AllOf(HasSubstr("a.zarr/A/1/0"), HasSubstr("a.zarr/B/2/0")));
  EXPECT_THAT(read("a.zarr/B/2/0").info().shape, ElementsAre(2, 3));
}

TEST_F(ZarrReading, PathsStayInsideTheFolder) {
  array_2("outside");
  for (const std::string& path : {"../outside"s, (folder / "outside").string()}) {
    image("a.zarr", path);
    EXPECT_THAT(read_error("a.zarr"), HasSubstr("outside its folder"));
  }
}

TEST_F(ZarrReading, ADamagedOrLostChunkIsNeverTakenForTheFillValue) {
  for (const std::string codec : {"blosc", "zstd", "gzip", "none"}) {
    write(sample({PixelType::uint16, {20, 30}}), "a.zarr#compression=" + codec);
    const std::string chunk = bytes_of("a.zarr/0/0/0");
    for (const size_t size : {size_t{0}, size_t{9}, chunk.size() - 1}) {
      put("a.zarr/0/0/0", chunk.substr(0, size));
      EXPECT_THAT(read_error("a.zarr"), HasSubstr("chunk 0/0/0")) << codec << size;
    }
  }
  std::filesystem::remove(folder / "a.zarr/0/0/0");
  std::filesystem::create_symlink("gone", folder / "a.zarr/0/0/0");
  EXPECT_THAT(read_error("a.zarr"), HasSubstr("chunk 0/0/0"));
}

TEST_F(ZarrReading, BadMetadataIsRefusedWithTheCause) {
  for (const auto& [members, cause] :
       std::map<std::string, std::string>{{R"("dtype": "<c8")", "<c8"},
                                          {R"("compressor": {"id": "lzma"})", "lzma"},
                                          {R"("filters": [{"id": "delta"}])", "delta"},
                                          {R"("chunks": [0, 3])", "chunk shape"},
                                          {R"("chunks": [2])", "chunk shape"},
                                          {R"("chunks": [900000, 900000])", "too large"},
                                          {R"("shape": [-2, 3])", "shape [-2,3]"},
                                          {R"("shape": [9000000000, 9000000000])", "shape"},
                                          {R"("shape": [1, 1, 1, 1, 2, 3])", "6 dimensions"},
                                          {R"("fill_value": [])", "fill value"},
                                          {"oops", "not valid JSON"}}) {
    array_2("a.zarr", members);
    EXPECT_THAT(read_error("a.zarr"), HasSubstr(cause));
  }
  put("b.zarr/0/0", "");
  EXPECT_THAT(read_error("b.zarr"), HasSubstr("Zarr metadata"));
}

}  // namespace
}  // namespace formats
