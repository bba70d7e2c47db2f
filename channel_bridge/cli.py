"""The bridge's commands. Imports wait until one runs, so that `--help` is quick."""

import click

from shared.cli import host_option, port_option, run


@click.command()
@host_option
@port_option
def ingress(host: str | None, port: int | None) -> None:
    """Run the webhook receiver alone."""
    from channel_bridge.ingress import open_ingress
    from channel_bridge.settings import BridgeSettings
    from shared.logs import configure_logs
    from shared.settings import load_settings
    from shared.web import listen, serve_until_stopped

    settings = load_settings(BridgeSettings, guarita_host=host, port=port)
    configure_logs(settings, process="ingress")
    run(serve_until_stopped(open_ingress(settings), listen(settings.guarita_host, settings.port)))


@click.command()
def worker() -> None:
    """Run one worker."""
    from channel_bridge.jobs import work
    from channel_bridge.settings import BridgeSettings
    from channel_bridge.worker import worker_options
    from shared.logs import configure_logs
    from shared.settings import load_settings
    from shared.web import stop_signal

    async def main() -> None:
        await work(worker_options(settings), stop_signal())

    settings = load_settings(BridgeSettings)
    configure_logs(settings, process="worker")
    run(main())


COMMANDS = (ingress, worker)
