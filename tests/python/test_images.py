"""Images from and to other libraries, files and notebooks."""

import base64
import copy
import io
import pickle
import re
from xml.etree import ElementTree

import numpy as np
import pytest
import SimpleITK
import voxloom as vx
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image as Picture

TURN = np.array([[0.0, -1, 0], [1, 0, 0], [0, 0, 1]])


@pytest.mark.parametrize("dtype", [*"?BbHhIiLlefd", ">u2", ">f8"])
@pytest.mark.parametrize("layout", [np.s_[...], np.s_[::-1, ::2], np.s_[1, 2]])
def test_any_type_and_layout_goes_in(volume, dtype, layout):
    array = (volume % 100).astype(dtype)[layout]
    assert_array_equal(vx.flip(array, axis="x"), array[..., ::-1])
    assert_array_equal(vx.Image(array.T), array.T)


def test_unaligned_and_read_only_memory_goes_in():
    array = np.frombuffer(bytes(range(13)), np.uint32, offset=1)
    assert_array_equal(vx.flip(array, axis="x"), array[::-1])
    assert_array_equal(vx.flip([[1, 2], [3, 4]], axis="y"), [[3, 4], [1, 2]])


def test_geometry_follows_the_array(volume, tmp_path):
    image = vx.Image(volume, spacing=(3, 2, 1), origin={"x": 5}, direction=TURN, unit="mm")
    vx.write(image + volume, tmp_path / "a.nrrd")
    assert SimpleITK.ReadImage(tmp_path / "a.nrrd").GetSpacing() == (1, 2, 3)
    for other in (
        vx.read(tmp_path / "a.nrrd"),
        vx.Image(volume, like=image),
        vx.Image(image),
        vx.add(volume, image),
        vx.set_geometry(volume, spacing=image.spacing, origin=image.origin, direction=TURN),
        pickle.loads(pickle.dumps(image)),
        copy.deepcopy(image),
    ):
        assert (other.axes, other.spacing, other.origin) == ("zyx", (3, 2, 1), (0, 0, 5))
        assert_array_equal(other.direction, TURN)


def test_channels_may_come_last(volume):
    image = vx.Image(volume, axes="yxc", spacing=(2, 1))
    assert (image.axes, image.spacing) == ("cyx", (2, 1))
    assert_array_equal(image, np.moveaxis(volume, 2, 0))
    assert (image * volume[..., 0]).shape == image.shape
    for axes in ("yx", "abc", "xxx"):
        with pytest.raises(vx.UsageError, match="axes"):
            vx.Image(volume, axes=axes)


@pytest.mark.parametrize(
    ("size", "components", "axes"),
    [((5, 4), 1, "yx"), ((5, 4, 3), 1, "zyx"), ((5, 4), 3, "cyx"), ((5, 4, 3, 2), 1, "tzyx")],
)
def test_simpleitk_images_keep_their_geometry(size, components, axes):
    rank = len(size)
    array = np.random.default_rng(0).random(size[::-1] + (components,) * (components > 1))
    given = SimpleITK.GetImageFromArray(array, isVector=components > 1)
    given.SetSpacing([0.5, 1.5, 2.5, 3.5][:rank])
    given.SetOrigin([7, 8, 9, 0][:rank])
    direction = np.eye(rank)
    direction[:2, :2] = TURN[:2, :2]
    given.SetDirection(direction.ravel().tolist())
    result = vx.multiply(given, 2)
    assert (result.axes, result.unit, result.spacing[-1]) == (axes, "mm", 0.5)
    back = result.to_simpleitk()
    assert_array_equal(SimpleITK.GetArrayFromImage(back), 2 * array)
    for fact in ("GetSize", "GetSpacing", "GetOrigin", "GetDirection"):
        assert getattr(back, fact)() == getattr(given, fact)()


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_itk_images_keep_their_geometry(volume, tmp_path):
    import itk

    image = vx.Image(volume, spacing=(3000, 2000, 500), origin=1000, direction=TURN, unit="um")
    given = image.to_itk()
    assert_allclose(given.TransformIndexToPhysicalPoint([2, 1, 1]), [-1, 2, 4])
    result = vx.gaussian(given, {"x": "1mm"})
    assert_array_equal(itk.array_from_image(result.to_itk()), vx.gaussian(volume, {"x": 2}))
    assert (result.spacing, result.origin) == ((3, 2, 0.5), (1, 1, 1))
    assert_array_equal(result.direction, TURN)
    # Our own ITK works beside it.
    vx.write(given, tmp_path / "a.mha")
    assert_array_equal(vx.read(tmp_path / "a.mha"), volume)


def test_files_fail_clearly(volume, tmp_path):
    with pytest.raises(vx.FileError, match="absent.tif"):
        vx.read(tmp_path / "absent.tif")
    with pytest.raises(OSError, match="caf"):
        vx.read(f"{tmp_path}/caf\udce9.tif")
    with pytest.raises(TypeError, match="and then the path"):
        vx.write(tmp_path / "a.tif", volume)
    vx.write({"a": [1.5], "b": ["x"]}, tmp_path / "new" / "a.csv")
    assert (tmp_path / "new" / "a.csv").read_text().split() == ["a,b", "1.5,x"]


def test_warnings_are_pythons_and_point_at_the_caller(volume, tmp_path):
    sheared = vx.Image(volume, direction=[[1, 0, 0], [0, 1, 0.6], [0, 0, 0.8]], unit="mm")
    vx.write(sheared, tmp_path / "a.nii")
    with pytest.warns(vx.VoxloomWarning, match="shear") as caught:
        vx.read(tmp_path / "a.nii")
    assert caught[0].filename == __file__


def picture_of(image):
    data = re.search('base64,([^"]*)', image._repr_html_())[1]
    return np.array(Picture.open(io.BytesIO(base64.b64decode(data))))


def test_an_image_shows_its_middle_plane_in_proportion():
    array = np.zeros((3, 10, 40), np.uint16)
    array[1, :, 20:] = 500
    image = vx.Image(array, spacing=(4, 1, 0.5), unit="um")
    assert "uint16 zyx 3×10×40, spacing 4×1×0.5 um, on cpu, z = 1" in image._repr_html_()
    picture = picture_of(image)
    assert picture.shape == (128, 256, 3)
    assert (picture[:, :128].max(), picture[:, 128:].min()) == (0, 255)


def test_labels_colours_and_odd_images_show():
    labels = picture_of(vx.Image(np.array([[0, 1], [2, 3]], np.uint32)))
    assert len(np.unique(labels.reshape(-1, 3), axis=0)) == 4
    red = vx.Image(np.full((4, 4, 3), [200, 0, 0], np.uint8), axes="yxc", color=True)
    assert tuple(picture_of(red)[0, 0]) == (200, 0, 0)
    assert picture_of(vx.Image(np.full(5, np.nan))).max() == 0
    assert picture_of(vx.Image(np.ones((2, 3, 2, 4, 4)))).shape == (128, 384, 3)


def test_a_plan_shows_its_graph_and_a_table_its_rows(volume):
    plan = vx.explain(vx.label(vx.gaussian(vx.Image(volume, copy=True), 1) > 2000))
    drawing = ElementTree.fromstring(plan._repr_svg_())
    texts = [node.text for node in drawing.iter("{http://www.w3.org/2000/svg}text")]
    assert {"input1", "gaussian_1", "label_3"} <= set(texts)
    assert "Stage 1: gaussian_1" in repr(plan)
    table = vx.Table({"<name>": ["a&b"], "size": [2.5]})
    assert "<th>&lt;name&gt;</th>" in table._repr_html_()
    assert repr(table).split()[:4] == ["<name>", "size", "a&b", "2.5"]


def test_the_time_step_passes_through_steps_and_files(volume, tmp_path):
    vx.write(vx.Image(volume, axes="tyx", time_step=2.5) + 1, tmp_path / "movie.ome.tif")
    assert vx.read(tmp_path / "movie.ome.tif").time_step == 2.5
    assert vx.Image(volume).time_step is None
