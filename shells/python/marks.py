"""Evaluates the conditions of other tools' marks. It is sent after driver.py, and shares its names."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from driver import library


def has_module(name: str) -> bool:
    try:
        return library("importlib.util").util.find_spec(name) is not None
    except (ImportError, ValueError):
        return False


def release_of(version: str, length: int) -> "list[int]":
    """The numbers that a version begins with, cut or filled with zeros to that length."""
    numbers = library("re").match(r"[\d.]*", version)[0].split(".")
    return ([int(number) for number in numbers if number] + [0] * length)[:length]


def is_within(version: str, sign: str, bound: str) -> bool:
    dots = bound.count(".")
    if sign == "~=" and release_of(version, dots) != release_of(bound, dots):
        return False
    length = dots if bound.endswith("*") else max(dots, version.count(".")) + 1
    own, other = release_of(version, length), release_of(bound, length)
    if own == other:
        return sign not in ("!=", "<", ">")
    return sign[0] in ("<!" if own < other else ">!~")


def meets(version: str, bounds: str) -> bool:
    pairs = library("re").findall(r"([<>=!~]=*)\s*v?([^,\s]+)", bounds)
    return all(is_within(version, sign, bound) for sign, bound in pairs)


def is_installed(requirement: str) -> bool:
    """Takes a module's name, or a distribution's with any bounds, as in numpy>=1.25,<3."""
    if has_module(requirement):
        return True
    re, metadata = library("re"), library("importlib.metadata").metadata
    try:
        version = metadata.version(re.match(r"[\w.-]*", requirement)[0])
    except (metadata.PackageNotFoundError, ValueError):
        return False
    return meets(version, requirement)


class Marks:
    """Each test is true if its examples are to be skipped."""

    def __init__(self, namespace: "dict[str, Any]") -> None:
        self.namespace = namespace

    def python_is_outside(self, bounds: str) -> bool:
        return not meets(sys.version.split()[0], bounds)

    def sybil_skips(self, arguments: str) -> object:
        # Pages import these in hidden blocks or in conftest.py, which are not run.
        names = {name: library(name) for name in ("os", "platform", "shutil", "sys")}
        names.update(self.namespace, if_=lambda condition, reason=None: condition)
        try:
            return eval(f"if_{arguments}", names)
        except NameError:
            return True

    def doctestplus_lacks(self, requirements: str) -> bool:
        re = library("re")
        squeezed = re.sub(r"\s*([<>=!~]=*)\s*", r"\1", requirements)
        return not all(is_installed(each) for each in re.split(r"[\s,]+(?=\w)", squeezed) if each)

    def doctestplus_skips(self, name: str) -> bool:
        return is_listed(name, self.namespace.get("__doctest_skip__", ()))

    def doctestplus_lacks_for(self, name: str) -> bool:
        return not all(
            is_installed(requirement)
            for patterns, requirements in self.namespace.get("__doctest_requires__", {}).items()
            if is_listed(name, patterns)
            for requirement in listed(requirements)
        )

    def xdoctest_lacks(self, need: str) -> bool:
        kind, _, name = need.partition(":")
        if kind == "module":
            return not has_module(name)
        if kind == "env":
            variable, *comparison = library("re").split("([=!])=", name, maxsplit=1)
            value = os.environ.get(variable)
            return (value == comparison[1]) == (comparison[0] == "!") if comparison else not value
        # Anything else is unmet, such as a flag of xdoctest's own command line.
        tags = sys.platform, os.name, sys.implementation.name, "py3"
        return not any(tag.startswith(need.lower()) for tag in tags)


def listed(names: "Any") -> "Any":
    return [names] if isinstance(names, str) else names


def is_listed(name: str, patterns: "Any") -> bool:
    """A module's own docstring has no name, and "." stands for it."""
    matches = library("fnmatch").fnmatchcase
    return any(matches(name, each) if name else each in (".", "*") for each in listed(patterns))
