"""Configuration files that must agree with each other."""

import re
import tomllib
from importlib.metadata import version
from pathlib import Path

from packaging.requirements import Requirement

from seqlab.paths import STATIC_DIRECTORY

ROOT = Path(__file__).parent.parent


def test_requirements_pin_exactly_the_declared_dependencies():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    declarations = project["dependencies"] + project["optional-dependencies"]["test"]
    specifiers = {item.name: item.specifier for item in map(Requirement, declarations)}
    lines = (ROOT / "requirements.txt").read_text("utf-8").splitlines()
    pins = [Requirement(line) for line in lines if line[0] != "#"]
    pinned_versions = {pin.name: str(pin.specifier).removeprefix("==") for pin in pins}
    assert pinned_versions.keys() == specifiers.keys()
    assert [name for name in specifiers if pinned_versions[name] not in specifiers[name]] == []
    assert version("jieba") == pinned_versions["jieba"]


def test_style_sheets_use_only_the_shared_type_scale():
    for path in STATIC_DIRECTORY.glob("*.css"):
        if path.name != "join.css":  # the sign-in page does not load scale.css
            assert re.findall(r"font-size: [\d.]+(?:rem|px)", path.read_text("utf-8")) == [], path
