"""The agent's settings, from its fixed folder."""

import os

from edge_agent.settings import EdgeSettings
from edge_agent.windows.home import HOME, SETTINGS, TOOLS
from shared.errors import SetupError
from shared.process.settings import read_settings


def read_home_settings() -> EdgeSettings:
    """It becomes the working folder, so that a path in `.env` means the same to every command."""
    try:
        os.chdir(HOME)
        # The settings' reader would take a file that it may not open for one that is absent.
        SETTINGS.open("rb").close()
    except OSError as error:
        message = f"Cannot read {SETTINGS}: {error.strerror}. Run this as an administrator."
        raise SetupError(message) from error
    settings = read_settings(EdgeSettings)
    tools = settings.tool_definitions_dir or TOOLS
    return settings.model_copy(update={"tool_definitions_dir": tools})
