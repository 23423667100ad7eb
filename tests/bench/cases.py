"""The benchmark's inputs, and each case as Voxloom steps and as a peer's call."""

from dataclasses import dataclass
from functools import cached_property


class Inputs:
    """Random volumes, made with NumPy and SciPy or with CuPy."""

    def __init__(self, xp, ndi, shape):
        self.xp, self.ndi, self.shape = xp, ndi, shape

    @cached_property
    def noise(self):
        return self.xp.random.default_rng(1).random(self.shape, dtype="float32")

    @cached_property
    def counts(self):
        return (self.noise * 4095).astype("uint16")

    @cached_property
    def mask(self):
        smooth = self.ndi.gaussian_filter(self.noise, 3)
        return (smooth > self.xp.percentile(smooth, 80)).astype("uint8")

    @cached_property
    def labels(self):
        return self.ndi.label(self.mask)[0].astype("uint32")


@dataclass
class Case:
    steps: list
    inputs: list
    # Takes the array module, its ndimage and the inputs.
    ndimage: object
    # Takes SimpleITK and the inputs as its images.
    itk: object = None
    # The column of Voxloom's table that the peer's result stands for.
    column: str = ""


def gaussian(sigma):
    return Case(
        [{"op": "gaussian", "sigma": sigma}],
        ["noise"],
        lambda xp, ndi, a: ndi.gaussian_filter(a, sigma, mode="nearest"),
        lambda sitk, a: sitk.SmoothingRecursiveGaussian(a, sigma),
    )


def median(radius):
    return Case(
        [{"op": "median", "radius": radius}],
        ["counts"],
        lambda xp, ndi, a: ndi.median_filter(a, 2 * radius + 1, mode="nearest"),
        lambda sitk, a: sitk.Median(a, [radius] * 3),
    )


def label(connectivity):
    full = connectivity == "full"
    return Case(
        [{"op": "label", "connectivity": connectivity}],
        ["mask"],
        lambda xp, ndi, a: ndi.label(a, ndi.generate_binary_structure(3, 3 if full else 1))[0],
        lambda sitk, a: sitk.ConnectedComponent(a, full),
    )


def chain(xp, ndi, a):
    return (xp.sqrt(xp.clip((a - 0.1) * 1.7, 0, 1)) * 255 > 100).view("uint8")


CASES = {
    "gaussian-2": gaussian(2),
    "gaussian-8": gaussian(8),
    "chain": Case(
        [
            {"op": "subtract", "value": 0.1},
            {"op": "multiply", "value": 1.7},
            {"op": "clamp", "min": 0, "max": 1},
            {"op": "sqrt"},
            {"id": "scaled", "op": "multiply", "value": 255},
            {"op": "expr", "code": "scaled > 100"},
        ],
        ["noise"],
        chain,
    ),
    "label-face": label("face"),
    "label-full": label("full"),
    "measure": Case(
        [{"op": "measure", "in": ["labels", "noise"]}],
        ["labels", "noise"],
        lambda xp, ndi, a, b: ndi.mean(b, a, xp.arange(1, int(a.max()) + 1)),
        column="mean",
    ),
    "top_hat-7": Case(
        [{"op": "top_hat", "radius": 7}],
        ["counts"],
        lambda xp, ndi, a: ndi.white_tophat(a, 15, mode="nearest"),
        lambda sitk, a: sitk.WhiteTopHat(a, [7] * 3, sitk.sitkBox),
    ),
    "median-1": median(1),
    "median-2": median(2),
    "distance": Case(
        [{"op": "distance"}],
        ["mask"],
        lambda xp, ndi, a: ndi.distance_transform_edt(a),
        lambda sitk, a: sitk.SignedMaurerDistanceMap(a, squaredDistance=False),
    ),
}
