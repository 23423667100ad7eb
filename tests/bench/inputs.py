"""The benchmark's random inputs, made with NumPy and SciPy or with CuPy."""

from functools import cached_property


class Inputs:
    def __init__(self, xp, ndi, shape):
        self.xp, self.ndi, self.shape = xp, ndi, shape

    def random(self, seed, shape):
        return self.xp.random.default_rng(seed).random(shape, dtype="float32")

    @cached_property
    def noise(self):
        return self.random(1, self.shape)

    @cached_property
    def other(self):
        return self.random(2, self.shape)

    @cached_property
    def counts(self):
        return (self.noise * 4095).astype("uint16")

    @cached_property
    def smooth(self):
        smooth = self.ndi.gaussian_filter(self.noise, 3)
        return (smooth - smooth.min()) / (smooth.max() - smooth.min())

    @cached_property
    def smooth_counts(self):
        return (self.smooth * 4095).astype("uint16")

    @cached_property
    def lowered(self):
        return self.xp.maximum(self.smooth_counts, 400) - 400

    @cached_property
    def mask(self):
        return (self.smooth > self.xp.percentile(self.smooth, 80)).astype("uint8")

    @cached_property
    def background(self):
        return 1 - self.mask

    @cached_property
    def shifted(self):
        return self.xp.roll(self.mask, 2, -1)

    @cached_property
    def labels(self):
        return self.ndi.label(self.mask)[0].astype("uint32")

    @cached_property
    def shifted_labels(self):
        return self.xp.roll(self.labels, 2, -1)

    @cached_property
    def points(self):
        """About one voxel in 100,000, each with a label of its own."""
        return self.ndi.label(self.noise < 1e-5)[0].astype("uint32")

    @cached_property
    def specks(self):
        return (self.points == 0).astype("uint8")

    @cached_property
    def kernel(self):
        weights = self.random(3, (9,) * len(self.shape))
        return weights / weights.sum()

    @cached_property
    def field(self):
        return self.xp.stack([self.smooth * 4, self.smooth * -3, self.smooth * 2])
