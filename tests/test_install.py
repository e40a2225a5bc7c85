"""The install asks for a compiled library only where that has wheels."""

import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
LINUX = {"sys_platform": "linux", "platform_machine": "x86_64", "platform_version": "#1 SMP Debian 6.1.0-13"}
WINDOWS = {"sys_platform": "win32", "platform_machine": "AMD64", "platform_version": "10.0.22631"}


def mac(version, machine):
    kernel = f"Darwin Kernel Version {version + 9}.6.0: Mon Jul 29 21:14:30 PDT 2024"
    return {"sys_platform": "darwin", "platform_machine": machine, "platform_version": kernel}


@pytest.mark.parametrize(
    ("system", "python", "expected"),
    [
        (LINUX, "3.11", {"onnx", "onnxruntime"}),
        (WINDOWS, "3.14", {"onnx", "onnxruntime"}),
        (LINUX, "3.15", {"onnx"}),
        (mac(11, "arm64"), "3.13", set()),
        (mac(12, "arm64"), "3.13", {"onnx"}),
        (mac(13, "arm64"), "3.13", {"onnx", "onnxruntime"}),
        (mac(13, "arm64"), "3.14", {"onnx"}),
        (mac(14, "arm64"), "3.14", {"onnx", "onnxruntime"}),
        (mac(14, "x86_64"), "3.13", {"onnx", "onnxruntime", "cryptography"}),
        (mac(14, "x86_64"), "3.14", {"onnx", "cryptography"}),
    ],
)
def test_what_each_system_is_asked_to_install(system, python, expected):
    conditional = [each for each in map(Requirement, PROJECT["dependencies"]) if each.marker]
    assert {each.name for each in conditional if each.marker.evaluate(system | {"python_version": python})} == expected
