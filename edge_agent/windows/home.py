"""The fixed folder with the agent's settings, tools and logs. A service starts in System32."""

import platformdirs

HOME = platformdirs.site_data_path("guarita-edge", appauthor=False)
SETTINGS = HOME / ".env"
TOOLS = HOME / "tools"
LOGS = HOME / "logs"
