"""Which of a machine's cards each worker takes. The cards are stand-ins."""

import tempfile
from types import SimpleNamespace

import pytest
from voxloom.cluster._seats import own_device


class Machine:
    """It sees some of four identical cards, numbered from 0, and a small one."""

    def __init__(self, *visible):
        cards = [(f"card-{number}", "Large") for number in visible] + [("small", "Small")]
        self.cards = [
            SimpleNamespace(id=f"cuda:{index}", backend="cuda", name=name, uuid=uuid, is_gpu=True)
            for index, (uuid, name) in enumerate(cards)
        ]

    def devices(self):
        return self.cards

    def device(self, selector):
        return next((card for card in self.cards if card.id == selector), self.cards[0])


@pytest.fixture
def taken(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return lambda machine, selector, worker: (
        own_device(machine, selector, f"{tmp_path}{worker}").uuid
    )


def test_identical_cards_are_taken_in_turn_and_kept(taken):
    cards = [taken(Machine(0, 1), "gpu", worker) for worker in "abcb"]
    assert cards == ["card-0", "card-1", "card-0", "card-1"]


def test_a_card_that_is_named_serves_every_worker(taken):
    assert {taken(Machine(0, 1), "cuda:1", worker) for worker in "ab"} == {"card-1"}


def test_jobs_that_see_different_cards_do_not_confuse_them(taken):
    jobs = [Machine(0, 1), Machine(2, 3)] * 2
    assert len({taken(job, "gpu", worker) for job, worker in zip(jobs, "abcd", strict=True)}) == 4
