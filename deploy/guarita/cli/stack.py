"""The commands that run the product: `up`, `demo` and `stdio`, and `rotate-key` for their key."""

from pathlib import Path

import click

from shared.process.cli import (
    branch_option,
    data_dir_option,
    host_option,
    pack_option,
    port_option,
    reload_option,
    run,
    sample_option,
)


@click.command()
@host_option
@port_option
@data_dir_option
@reload_option
def up(host: str | None, port: int | None, data_dir: Path | None) -> None:
    """Run the whole product on this machine."""
    from guarita.settings import StackSettings
    from guarita.stack import run_up, until_stopped
    from shared.process.settings import load_settings

    settings = load_settings(
        StackSettings, find_stack=False, guarita_host=host, port=port, guarita_data_dir=data_dir
    )
    run(until_stopped(run_up(settings)))


@click.command()
@port_option
@data_dir_option
@click.option("--check", is_flag=True, help="Exit after the first question is answered.")
@reload_option
def demo(port: int | None, data_dir: Path | None, check: bool) -> None:
    """Run it with sample tenants and a WhatsApp simulator, on loopback."""
    from guarita.demo.run import run_demo
    from guarita.settings import StackSettings
    from guarita.stack import until_stopped
    from shared.process.settings import load_settings

    settings = load_settings(
        StackSettings,
        find_stack=False,
        guarita_host="127.0.0.1",
        port=port,
        guarita_data_dir=data_dir,
    )
    run(until_stopped(run_demo(settings, check=check)))


@click.command("rotate-key")
@data_dir_option
def rotate_key(data_dir: Path | None) -> None:
    """Replace the secret key that `up` generated. Stored secrets are kept."""
    from guarita.secret_key import plan_rotation
    from shared.process.settings import Settings, load_settings

    plan_rotation(load_settings(Settings, find_stack=False, guarita_data_dir=data_dir))
    click.echo("The new key takes over when Guarita next starts. Back up secrets.json after that.")


@click.command()
@pack_option
@sample_option
@branch_option
@data_dir_option
def stdio(pack: str | None, sample: bool, branches: tuple[str, ...], data_dir: Path | None) -> None:
    """Serve MCP on stdin and stdout, as the credential in GUARITA_TOKEN."""
    from shared.process.logs import configure_logs
    from shared.process.settings import load_settings

    if pack:
        from mcp_server.settings import ServerSettings
        from mcp_server.transports.stdio import serve_pack

        settings = load_settings(ServerSettings, find_stack=False, guarita_data_dir=data_dir)
        configure_logs(settings, process="stdio")
        return run(serve_pack(settings, pack, sample=sample, branches=branches))
    if sample or branches:
        raise click.UsageError("--sample and --branch go with --pack.")
    from guarita.settings import StackSettings
    from guarita.stdio import run_stdio

    return run(run_stdio(load_settings(StackSettings, guarita_data_dir=data_dir)))


@click.command(hidden=True)
@click.option("--fd", type=int, required=True)
@click.option("--simulator", is_flag=True)
def web(fd: int, simulator: bool) -> None:
    """The web process of `up` and `demo`, on a socket that they opened."""
    import socket

    from guarita.settings import StackSettings
    from guarita.web import open_web
    from shared.process.logs import configure_logs
    from shared.process.settings import load_settings
    from shared.process.tracing import configure_tracing
    from shared.web.serving import local_url, serve_until_stopped

    settings = load_settings(StackSettings)
    listener = socket.socket(fileno=fd)
    configure_logs(settings, process="web")
    configure_tracing(settings, process="web")
    runtime = open_web(settings, url=local_url(listener), simulator=simulator)
    run(serve_until_stopped(runtime, listener, settings))


COMMANDS = (up, demo, rotate_key, stdio, web)
