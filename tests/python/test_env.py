"""`voxloom env`, as a command and as a function."""

import json
import os
import subprocess

import pytest


def env(*words, status=0, **variables):
    ended = subprocess.run(
        [os.environ["VOXLOOM"], "env", *words],
        env=os.environ | {name: str(value) for name, value in variables.items()},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert ended.returncode == status, ended.stderr
    return json.loads(ended.stdout) if "--json" in words else ended.stdout


def test_the_text_names_the_essentials_and_no_unrelated_variable(tmp_path):
    (tmp_path / "broken.so").write_text("not a library")
    text = env("--plugin-path", tmp_path, UNRELATED="hidden value", VOXLOOM_OTHER="hidden value")
    for word in ("commit", "glibc", "OpenCL loader", "Vulkan loader", "ITK", "Boost", "broken.so"):
        assert word in text
    assert "hidden value" not in text


def test_each_setting_has_its_origin(tmp_path, monkeypatch):
    user = tmp_path / "voxloom" / "settings.yaml"
    user.parent.mkdir()
    user.write_text("{threads: 5, threading: builtin, memory: 1G, plugin_path: absent}")
    (tmp_path / ".voxloom.yaml").write_text("memory: 64M")
    monkeypatch.chdir(tmp_path)
    report = env("--json", "--device=cpu", XDG_CONFIG_HOME=tmp_path, VOXLOOM_THREADS=3)
    settings = [tuple(setting.values()) for setting in report["settings"]]
    assert settings[:5] == [
        ("device", "cpu", "option"),
        ("memory", "64.0 MiB", "./.voxloom.yaml"),
        ("threads", "3", "VOXLOOM_THREADS"),
        ("threading", "builtin", str(user)),
        ("scratch_dir", None, "default"),
    ]
    assert ("plugin_path", str(user.parent / "absent"), str(user)) in settings
    assert "absent" in report["problems"][0]
    assert report["threading"]["threads"] == 3
    assert report["system"]["vector_target"]
    assert report["limits"]["physical_memory"] >= report["devices"][0]["memory"] > 0


@pytest.mark.parametrize(("name", "value"), [("THREADS", "many"), ("THREADING", "fibres")])
def test_wrong_settings_are_reported(name, value):
    report = env("--json", **{f"VOXLOOM_{name}": value})
    assert value in report["problems"][0]


def test_wrong_settings_hide_neither_devices_nor_plugins(tmp_path, monkeypatch):
    (tmp_path / "broken.so").write_text("not a library")
    (tmp_path / ".voxloom.yaml").write_text("devise: cpu")
    (tmp_path / "voxloom").mkdir()
    (tmp_path / "voxloom" / "settings.yaml").write_text("[]")
    monkeypatch.chdir(tmp_path)
    report = env(
        "--json",
        VOXLOOM_THREADS="many",
        VOXLOOM_MASK_FEATURES="float8",
        VOXLOOM_MEMORY="64M",
        VOXLOOM_PLUGIN_PATH=tmp_path,
        XDG_CONFIG_HOME=tmp_path,
    )
    for word, problem in zip(
        ("many", "float8", "devise", "settings.yaml"), report["problems"], strict=True
    ):
        assert word in problem
    assert report["devices"][0]["id"] == "cpu"
    assert [one["file"] for one in report["rejected_plugins"]] == [str(tmp_path / "broken.so")]
    assert {"name": "memory", "value": "64.0 MiB", "origin": "VOXLOOM_MEMORY"} in report["settings"]
    assert report["variables"]["VOXLOOM_THREADS"] == "many"


def test_a_wrong_setting_fails_the_self_test():
    report = env("--json", "--self-test", status=1, VOXLOOM_MEMORY="lots")
    assert report["self_test"][0]["status"] == "passed"


def test_plugins_and_drivers_that_crash_or_hang_are_named(built):
    report = env("--json", "--timeout=4", VOXLOOM_PLUGIN_PATH=built / "faulty")
    rejected = {os.path.basename(one["file"]): one["reason"] for one in report["rejected_plugins"]}
    assert rejected["crash_on_load.so"] == "it crashed: Aborted"
    assert rejected["exit_on_load.so"] == "it ended the process, with status 0"
    assert rejected["hang_on_load.so"] == "it hangs: no answer in 4 s"
    assert "it crashed" in report["absent_backends"]["crash_in_driver"]
    assert "it hangs" in report["absent_backends"]["hang_in_driver"]
    assert report["devices"][0]["id"] == "cpu"


def test_an_absent_backend_says_what_to_install(tmp_path):
    hidden = {"OCL_ICD_VENDORS": tmp_path, "VK_ICD_FILENAMES": tmp_path / "absent.json"}
    absent = env("--json", OCL_ICD_FILENAMES="", **hidden)["absent_backends"]
    assert "install" in absent["opencl"]
    assert "install" in absent["vulkan"]


def test_the_self_test_passes_on_every_device():
    report = env("--json", "--self-test")
    verdicts = [(one["device"], one["status"]) for one in report["self_test"]]
    assert verdicts == [(device["id"], "passed") for device in report["devices"]]
    assert report["cache"]["writable"]


def test_the_self_test_fails_with_a_driver_that_crashes(built):
    plugin = built / "faulty" / "crash_in_driver.so"
    report = env("--json", "--self-test", "--plugin-path", plugin, status=1)
    [failed] = [one for one in report["self_test"] if one["status"] == "failed"]
    assert failed["device"] == "crash_in_driver"
    assert "it crashed" in failed["message"]


def test_a_selector_that_matches_nothing_is_a_problem_and_fails_the_self_test():
    assert "no-such-card" in env("--json", VOXLOOM_DEVICE="no-such-card")["problems"][0]
    env("--self-test", "--device=no-such-card", status=1)


def test_python_adds_its_packages_and_settings_and_starts_no_driver(python, built):
    printed = python(
        """
        vx.configure(threads=3, cache_dir="kernels")
        report = vx.env()
        assert "libOpenCL" not in open("/proc/self/maps").read()
        assert report["python"]["packages"]["numpy"] == np.__version__
        print(report)
        """
    )
    rows = [line.split() for line in printed.splitlines()]
    assert ["threads", "3", "option"] in rows
    assert ["python"] in rows
    assert any(row[::2] == ["cache_dir", "option"] for row in rows)
