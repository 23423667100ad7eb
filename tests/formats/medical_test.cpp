// NIfTI, NRRD and MetaImage files as other programs write them.
#include <nifti1.h>
#include <zlib.h>

#include "formats.hpp"

namespace formats {
namespace {

using namespace std::string_literals;

const std::vector<int16_t> values = {1, -2, 3, 400, 5, 6};
const std::string big_endian_values = "\0\1\xff\xfe\0\3\1\x90\0\5\0\6"s;

nifti_1_header plain_header() {
  nifti_1_header header{};
  header.sizeof_hdr = sizeof(header);
  std::ranges::copy(std::array<int16_t, 4>{3, 3, 2, 1}, header.dim);
  std::ranges::copy(std::array<float, 4>{1, 2, 3, 4}, header.pixdim);
  std::ranges::copy("n+1", header.magic);
  header.datatype = DT_INT16;
  header.vox_offset = 352;
  return header;
}

class Nifti : public FormatTest {
 protected:
  [[nodiscard]] std::string file() const {
    return put("a.nii", raw<nifti_1_header>({header}) + std::string(4, '\0') + raw(values));
  }

  nifti_1_header header = plain_header();
};

TEST_F(Nifti, AppliesTheSlope) {
  header.scl_slope = 0.5;
  header.scl_inter = 10;
  EXPECT_THAT(values_of<float>(read(file())), ElementsAre(10.5, 9, 11.5, 210, 12.5, 13));
}

TEST_F(Nifti, TurnsTheQformFromRasToLps) {
  header.qform_code = 1;
  header.pixdim[0] = -1;
  header.qoffset_x = 5;
  header.qoffset_z = 7;
  const Geometry geometry = read(file()).info().geometry;
  EXPECT_THAT(geometry.spacing, ElementsAre(2, 3, 4));
  EXPECT_THAT(geometry.origin, ElementsAre(-5, 0, 7));
  EXPECT_THAT(geometry.direction, ElementsAre(-1, 0, 0, 0, -1, 0, 0, 0, -1));
  EXPECT_EQ(geometry.unit, "mm");
}

TEST_F(Nifti, TheSformWinsWithAWarning) {
  header.qform_code = header.sform_code = 1;
  header.srow_x[0] = header.srow_y[1] = header.srow_z[2] = 9;
  EXPECT_THAT(read(file()).info().geometry.spacing, ElementsAre(9, 9, 9));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("sform and qform differ")));
}

TEST_F(Nifti, ASagittalSliceKeepsItsPlace) {
  header.dim[0] = 2;
  header.sform_code = 1;
  header.srow_y[0] = -1;
  header.srow_z[1] = 1;
  const voxloom::ImageInfo info = read(file()).info();
  EXPECT_THAT(info.shape, ElementsAre(1, 2, 3));
  EXPECT_THAT(info.geometry.direction, ElementsAre(0, 0, 1, 1, 0, 0, 0, 1, 0));
}

TEST_F(Nifti, ReadsAPair) {
  std::ranges::copy("ni1", header.magic);
  header.vox_offset = 0;
  put("a.img", raw(values));
  EXPECT_EQ(values_of<int16_t>(read(put("a.hdr", raw<nifti_1_header>({header})))), values);
}

TEST_F(Nifti, LongAxesAreWrittenAsVersion2) {
  const Image image = sample({PixelType::uint8, {2, 40000}});
  EXPECT_TRUE(identical(round_trip(image, "a.nii"), image));
  EXPECT_EQ(bytes_of("a.nii").substr(4, 3), "n+2");
}

TEST_F(Nifti, RefusesHeadersThatDescribeNoImage) {
  header.datatype = DT_COMPLEX64;
  EXPECT_THAT(read_error(file()), HasSubstr("COMPLEX64"));
  header = plain_header();
  header.dim[1] = header.dim[2] = header.dim[3] = 32000;
  EXPECT_THAT(read_error(file()), HasSubstr("cut short"));
  header = plain_header();
  header.sform_code = 1;
  EXPECT_THAT(read_error(file()), HasSubstr("spacing along x is 0"));
}

class Nrrd : public FormatTest {
 protected:
  [[nodiscard]] std::string file(const std::string& fields,
                                 const std::string& pixels = raw(values)) const {
    return put("a.nrrd", "NRRD0005\ntype: short\n" + fields + "\n\n" + pixels);
  }
};

TEST_F(Nrrd, ReadsEachEncoding) {
  const std::string shape = "dimension: 2\nsizes: 3 2\n";
  write(support::row_of(values), "b.nii.gz");
  for (const auto& [fields, pixels] : std::vector<std::pair<std::string, std::string>>{
           {"encoding: ascii", "1 -2 3\n400 5 6\n"},
           {"encoding: raw\nendian: big", big_endian_values},
           {"encoding: raw\nendian: little\nbyte skip: -1", "ignored" + raw(values)},
           {"encoding: gzip\nendian: little\nbyte skip: 352", bytes_of("b.nii.gz")}}) {
    EXPECT_EQ(values_of<int16_t>(read(file(shape + fields, pixels))), values) << fields;
  }
  EXPECT_THAT(read_error(file(shape + "encoding: ascii", "1 2 3")), HasSubstr("cut short"));
}

TEST_F(Nrrd, ReadsRasSpaceUnitsAndChannelsAnywhere) {
  const Image image =
      read(file("dimension: 4\nsizes: 3 2 1 1\nencoding: raw\nendian: little\nspace: RAS\n"
                "space directions: (2,0,0) none (0,3,0) (0,0,4)\nspace origin: (5,6,7)\n"
                "space units: \"um\" \"um\" \"um\""));
  EXPECT_EQ(image.info().axes, "czyx");
  EXPECT_THAT(image.info().shape, ElementsAre(2, 1, 1, 3));
  EXPECT_THAT(image.info().geometry.origin, ElementsAre(-5, -6, 7));
  EXPECT_THAT(image.info().geometry.direction, ElementsAre(-1, 0, 0, 0, -1, 0, 0, 0, 1));
  EXPECT_EQ(image.info().geometry.unit, "um");
}

TEST_F(Nrrd, TimeIsNotZ) {
  const Image image =
      read(file("dimension: 3\nsizes: 3 1 2\nencoding: raw\nendian: little\n"
                "kinds: space space time\nspacings: 1 1 500\nunits: \"mm\" \"mm\" \"ms\""));
  EXPECT_EQ(image.info().axes, "tyx");
  EXPECT_EQ(image.info().geometry.time_step, 0.5);
}

class MetaImage : public FormatTest {
 protected:
  [[nodiscard]] std::string file(const std::string& fields,
                                 const std::string& pixels = raw(values)) const {
    return put("a.mha", "ObjectType = Image\nNDims = 2\n" + fields +
                            "\nElementType = MET_SHORT\nElementDataFile = LOCAL\n" + pixels);
  }
};

TEST_F(MetaImage, ReadsCompressedPixelsInEitherByteOrder) {
  std::string packed(100, '\0');
  uLongf bytes = packed.size();
  ASSERT_EQ(
      compress(reinterpret_cast<Bytef*>(packed.data()), &bytes,
               reinterpret_cast<const Bytef*>(big_endian_values.data()), big_endian_values.size()),
      Z_OK);
  const std::string fields =
      "DimSize = 3 2\nBinaryData = True\nCompressedData = True\nElementByteOrderMSB = True";
  EXPECT_EQ(values_of<int16_t>(read(file(fields, packed.substr(0, bytes)))), values);
  EXPECT_THAT(read_error(file(fields, packed.substr(0, bytes - 2))), HasSubstr("cut short"));
}

TEST_F(MetaImage, StatesTheSizeOfAZlibStream) {
  write(support::row_of(values), "a.mhd#compression=gzip");
  const std::string packed = bytes_of("a.mhd.zraw");
  EXPECT_THAT(bytes_of("a.mhd"), testing::ContainsRegex("CompressedDataSize = +" +
                                                        std::to_string(packed.size()) + "\n"));
  std::vector<int16_t> unpacked(values.size());
  uLongf bytes = raw(values).size();
  ASSERT_EQ(uncompress(reinterpret_cast<Bytef*>(unpacked.data()), &bytes,
                       reinterpret_cast<const Bytef*>(packed.data()), packed.size()),
            Z_OK);
  EXPECT_EQ(unpacked, values);
}

TEST_F(MetaImage, TheMatrixListsOneAxisAfterAnother) {
  const Geometry geometry =
      read(file("DimSize = 3 2\nTransformMatrix = 0 1 -1 0\nElementSpacing = 2 3")).info().geometry;
  EXPECT_THAT(geometry.direction, ElementsAre(0, -1, 0, 1, 0, 0, 0, 0, 1));
  EXPECT_THAT(geometry.spacing, ElementsAre(2, 3, 1));
}

TEST_F(MetaImage, NamesTheFieldThatIsDamaged) {
  EXPECT_THAT(read_error(file("DimSize = 3")), HasSubstr("DimSize is '3'"));
  EXPECT_THAT(read_error(file("DimSize = 3 2\nOffset = a b")), HasSubstr("Offset is 'a b'"));
  EXPECT_THAT(read_error(file("DimSize = 3 -2")), HasSubstr("along y"));
}

class Detached : public FormatTest {
 protected:
  [[nodiscard]] std::string nhdr(const std::string& data) const {
    return put("in/a.nhdr",
               "NRRD0005\ntype: short\ndimension: 2\nsizes: 3 2\nencoding: raw\nendian: "
               "little\ndata file: " +
                   data + "\n");
  }
  [[nodiscard]] std::string mhd(const std::string& data) const {
    return put("in/a.mhd", "NDims = 2\nDimSize = 3 2\nElementType = MET_SHORT\nElementDataFile = " +
                               data + "\n");
  }
};

TEST_F(Detached, AnOutputCannotReplaceTheDataFile) {
  put("in/b.npy", raw(values));
  for (const std::string& name : {nhdr("b.npy"), mhd("b.npy")}) {
    EXPECT_THAT(support::error_of([&] { context.convert(folder / name, folder / "in/b.npy"); }),
                HasSubstr("overwrite"));
    EXPECT_EQ(values_of<int16_t>(read(name)), values);
  }
}

TEST_F(Detached, TheDataFileCannotLieOutsideTheFolder) {
  put("b.raw", raw(values));
  for (const std::string& data : {"../b.raw"s, (folder / "b.raw").string()}) {
    EXPECT_THAT(read_error(nhdr(data)), HasSubstr("outside its folder"));
    EXPECT_THAT(read_error(mhd(data)), HasSubstr("outside its folder"));
  }
}

TEST_F(Detached, NrrdReadsNumberedDataFiles) {
  put("in/1.raw", raw(values).substr(0, 6));
  put("in/2.raw", raw(values).substr(6));
  EXPECT_EQ(values_of<int16_t>(read(nhdr("%d.raw 1 2 1"))), values);
}

}  // namespace
}  // namespace formats
