"""Pictures of images."""

import numpy as np
import pytest
from driver import assert_agrees


@pytest.mark.parametrize(
    ("dtype", "black", "step"), [("int32", 2e9, 1), ("float64", 1e9, 1), ("float64", 0, 1e-60)]
)
def test_an_overlay_keeps_faint_contrast(cpu, dtype, black, step):
    greys = np.arange(256, dtype=np.uint8).reshape(8, 32)
    image = (black + step * greys).astype(dtype)
    picture = cpu.image({"op": "overlay"}, labels=np.zeros_like(greys), image=image)
    assert_agrees(picture.squeeze(), np.stack([greys] * 3))
