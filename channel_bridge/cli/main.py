"""The bridge's commands. Imports wait until one runs, so that `--help` is quick."""

import importlib.resources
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
@reload_option
def ingress(host: str | None, port: int | None) -> None:
    """Run the webhook receiver alone."""
    from channel_bridge.ingress import open_ingress
    from channel_bridge.settings import BridgeSettings
    from shared.process.logs import configure_logs
    from shared.process.settings import load_settings
    from shared.process.tracing import configure_tracing
    from shared.web.serving import listen, serve_until_stopped

    settings = load_settings(BridgeSettings, guarita_host=host, port=port)
    configure_logs(settings, process="ingress")
    configure_tracing(settings, process="ingress")
    runtime = open_ingress(settings)
    listener = listen(settings.guarita_host, settings.port)
    run(serve_until_stopped(runtime, listener, settings))


@click.command()
@reload_option
def worker() -> None:
    """Run one worker."""
    from channel_bridge.settings import BridgeSettings
    from channel_bridge.worker import open_worker
    from shared.process.logs import configure_logs
    from shared.process.settings import load_settings
    from shared.process.system import stop_signal
    from shared.process.tracing import configure_tracing

    async def main() -> None:
        stopping = stop_signal()
        async with open_worker(settings):
            await stopping.wait()

    settings = load_settings(BridgeSettings)
    configure_logs(settings, process="worker")
    configure_tracing(settings, process="worker")
    run(main())


tenant_option = click.option("--tenant", default="cliente-demo", show_default=True)


@click.command()
@tenant_option
@click.option("--user", default="operador-01", show_default=True, help="A userId on channel cli.")
@click.option("--name", help="What to call a user whose profile has no name.")
@click.option(
    "--save-to",
    type=click.Path(file_okay=False, path_type=Path),
    default=".",
    help="The folder for charts and spreadsheets. By default, the current one.",
)
@pack_option
@sample_option
@branch_option
@data_dir_option
def chat(
    tenant: str,
    user: str,
    name: str | None,
    save_to: Path,
    pack: str | None,
    sample: bool,
    branches: tuple[str, ...],
    data_dir: Path | None,
) -> None:
    """Chat in the terminal and see each tool call. Also reads piped lines."""
    from channel_bridge.cli.chat import run_chat
    from channel_bridge.cli.consoles import open_console, open_local_console
    from channel_bridge.settings import BridgeSettings
    from shared.process.logs import configure_logs
    from shared.process.settings import load_settings

    if not pack and (sample or branches):
        raise click.UsageError("--sample and --branch go with --pack.")
    settings = load_settings(BridgeSettings, find_stack=not pack, guarita_data_dir=data_dir)
    configure_logs(settings, process="chat")
    if pack:
        flags = [f"--pack={pack}", f"--data-dir={settings.guarita_data_dir}"]
        if sample:
            flags.append("--sample")
        flags += [f"--branch={branch}" for branch in branches]
        run_chat(open_local_console(settings, flags, name), save_to=save_to)
    else:
        run_chat(open_console(settings, tenant, user, name), save_to=save_to)


@click.command("eval")
@click.argument("file", type=click.Path(path_type=Path))
@tenant_option
@click.option("--user", default="avaliador", show_default=True, help="A userId on channel cli.")
@click.option("--min-accuracy", type=click.FloatRange(0, 1), default=0, help="Exit 1 below this.")
@data_dir_option
def evaluate(
    file: Path, tenant: str, user: str, min_accuracy: float, data_dir: Path | None
) -> None:
    """Score a tenant's assistant on FILE's questions, or on a pack's own."""
    from channel_bridge.cli import evaluation
    from channel_bridge.cli.consoles import open_console
    from channel_bridge.settings import BridgeSettings
    from shared.process.logs import configure_logs
    from shared.process.settings import load_settings

    packs = Path(str(importlib.resources.files("tool_definitions")))
    of_a_pack = packs / file.name / "evals" / "questions.yaml"
    if of_a_pack.is_file() and not file.is_file():
        file = of_a_pack
    questions = evaluation.read_questions(file)
    settings = load_settings(BridgeSettings, guarita_data_dir=data_dir)
    configure_logs(settings, process="eval")

    async def main() -> float:
        async with open_console(settings, tenant, user) as console:
            return await evaluation.evaluate(console, questions)

    if run(main()) < min_accuracy:
        raise click.ClickException(f"Accuracy is below {min_accuracy:.0%}.")


@click.command()
@click.option("--tenant", required=True)
@click.option("--create", is_flag=True, help="Submit the missing ones for Meta's review.")
@data_dir_option
def templates(tenant: str, create: bool, data_dir: Path | None) -> None:
    """Show the WhatsApp templates for reports and alerts. Exits 1 if one cannot be sent."""
    from channel_bridge.cli.templates import Standing, examine_templates
    from channel_bridge.settings import BridgeSettings
    from shared.db.store import open_store
    from shared.process.logs import silence_logs
    from shared.process.settings import load_settings
    from shared.web.clients import http_client

    async def main() -> list[Standing]:
        settings = load_settings(BridgeSettings, guarita_data_dir=data_dir)
        async with open_store(settings) as store, http_client(timeout_seconds=30) as http:
            owner = await store.tenants.require(tenant)
            found = examine_templates(store, settings, http, owner, create=create)
            return [standing async for standing in found]

    silence_logs()
    standings = run(main())
    for standing in standings:
        click.echo(f"{standing.name}: {standing.detail}")
        if standing.fix:
            click.echo(f"  {standing.fix}")
    if not all(standing.can_send or (create and standing.is_in_review) for standing in standings):
        raise SystemExit(1)


COMMANDS = (ingress, worker, chat, evaluate, templates)
