"""The definition of a Python tool: the function in its pack that runs it."""

from typing import Annotated

from pydantic import StringConstraints

from shared.definitions.tool import IgnoresReportKeys


class PythonDefinition(IgnoresReportKeys):
    KEY = "python"

    python: Annotated[str, StringConstraints(pattern=r"^\w+:\w+$")]
    """`module:function`."""
