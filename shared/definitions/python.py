"""The definition of a Python tool: the function in its pack that runs it."""

from typing import Annotated

from pydantic import StringConstraints

from shared.definitions.tool import DeclaredDefinition
from shared.wire import MARKDOWN


class PythonDefinition(DeclaredDefinition):
    KEY = "python"

    python: Annotated[str, StringConstraints(pattern=r"^\w+:\w+$")]
    """`module:function`."""

    def ignored_keys(self) -> list[str]:
        of_text = self._written("output_schema", "labels") if self.result == MARKDOWN else []
        return super().ignored_keys() + of_text
