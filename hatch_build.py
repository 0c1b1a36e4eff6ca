"""Put the built-in course into the wheel. An editable install reads it from the checkout."""

from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BuiltinCourse(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "editable":
            build_data["force_include"]["solutions"] = "autograder/builtin/solutions"
            build_data["force_include"]["course.toml"] = "autograder/builtin/course.toml"
