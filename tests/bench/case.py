"""A job as Voxloom steps and as each peer's call, and how their results are compared."""

import numpy as np


class Case:
    """Each further keyword is a peer's key, with a function of its library and the inputs.

    `column` names the column of a table that the peers' results stand for. `comparable` brings any
    result to one form. `instead` maps a peer's key to other inputs. `shape` replaces the usual one.
    An `exact` case needs a peer with the same result, and any other a peer that comes near.
    """

    def __init__(
        self,
        steps,
        inputs,
        column=None,
        comparable=None,
        instead=None,
        shape=None,
        exact=True,
        **calls,
    ):
        self.inputs = inputs.split()
        self.steps = [{"in": self.inputs, **steps}] if isinstance(steps, dict) else steps
        self.column = column
        self.comparable = comparable or (lambda result: result)
        self.instead = instead or {}
        self.shape = shape
        self.confirming = {"same"} if exact else {"same", "near"}
        self.calls = calls

    def inputs_of(self, peer):
        return self.instead[peer.keys[0]].split() if peer.keys[0] in self.instead else self.inputs

    def call_of(self, peer):
        return next((self.calls[key] for key in peer.keys if key in self.calls), None)

    def verdict(self, ours, theirs):
        """`same`; `near` for other borders, ties or approximations; or `differs`.

        Both are arrays of NumPy, or both of CuPy, which is far quicker for large ones.
        """
        ours, theirs = (self.comparable(each).squeeze() for each in (ours, theirs))
        if ours.shape != theirs.shape:
            return "differs"
        is_real = ours.dtype.kind == "f"
        wide = np.result_type(ours.dtype, theirs.dtype, np.float32)
        ours = ours.astype(wide, copy=False)
        gaps = np.abs(ours - theirs.astype(wide, copy=False))
        if gaps.max() <= (1e-4 * np.abs(ours).max() if is_real else 0):
            return "same"
        inner = tuple(slice(length // 4, length - length // 4) for length in ours.shape)
        spread = np.std(ours[inner]) if ours.ndim > 1 else 0.1 * np.abs(ours[inner]).mean()
        return "near" if gaps[inner].mean() <= 0.1 * spread else "differs"


def in_raster_order(labels):
    """Renumbers labels by their first voxels."""
    numbers = np.zeros(int(labels.max()) + 1, np.uint32, like=labels)
    ids, firsts = np.unique(labels[labels != 0], return_index=True)
    numbers[ids[np.argsort(firsts)]] = np.arange(1, len(ids) + 1, like=labels)
    return numbers[labels]
