"""A runtime's pages under one prefix. Every route passes the same checks on its way in."""

import hashlib
import secrets
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from urllib.parse import urlencode

import structlog
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Message

from shared.db.deadlines import Pace, at_pace
from shared.db.store import Store
from shared.errors import DatabaseUnavailableError
from shared.pages.formats import FILTERS, number
from shared.pages.protection import Cookies, csrf_token, harden, is_own_form
from shared.pages.sessions import SESSION_COOKIE, SIGN_IN_PATH, find_operator
from shared.pages.visits import OperatorVisit, PageError, Visit
from shared.process.settings import Settings
from shared.web.requests import BodyTooLargeError, read_body

log = structlog.get_logger()

_HERE = Path(__file__).parent
_BROWSER_COOKIE = "browser"
_STALE_FORM = "Este formulário expirou ou veio de outro site. Volte, recarregue e envie de novo."
_BROKEN = "Algo falhou no servidor, e ficou registrado no log."
_NO_DATABASE = "O banco de dados não respondeu. Tente de novo em instantes."


class Site:
    def __init__(self, store: Store, settings: Settings, *, prefix: str, templates: Path) -> None:
        self._store = store
        self._prefix = prefix
        self._max_bytes = settings.max_body_bytes
        self._cookies = Cookies(secure=(settings.public_url or "").startswith("https:"))
        self.templates = _environment(templates, prefix)

    @property
    def assets(self) -> Mount:
        return Mount(f"{self._prefix}/static", StaticFiles(directory=_HERE / "static"))

    def public(
        self,
        path: str,
        page: Callable[[Visit], Awaitable[Response]],
        *,
        methods: Sequence[str] = ("GET",),
    ) -> Route:
        """A page for anyone. Its forms are tied to a cookie of the browser's."""

        async def answer(visit: Visit) -> Response:
            known = self._cookies.get(visit.request, _BROWSER_COOKIE)
            browser = known or secrets.token_urlsafe()
            await self._read_form(visit, browser, self._max_bytes)
            response = await page(visit)
            if not known:
                self._cookies.set(response, _BROWSER_COOKIE, browser)
            return response

        return self._route(path, answer, methods)

    def private(
        self,
        path: str,
        page: Callable[[OperatorVisit], Awaitable[Response]],
        *,
        methods: Sequence[str] = ("GET",),
        platform_only: bool = False,
        max_bytes: int | None = None,
    ) -> Route:
        """A page for operators. A `{tenant_id}` in its path must be one that they may see."""

        async def answer(anonymous: Visit) -> Response:
            session = self._cookies.get(anonymous.request, SESSION_COOKIE)
            operator = await find_operator(self._store.db, session)
            if operator is None:
                return anonymous.redirect(_sign_in_url(anonymous))
            visit = OperatorVisit(**vars(anonymous), operator=operator)
            visit.csrf_token = csrf_token(self._store.keyring, session)
            try:
                if "tenant_id" in visit.request.path_params:
                    await visit.tenant()
                if platform_only and not operator.is_platform:
                    raise PageError(403, "Só quem administra a plataforma tem acesso a isto.")
                await self._read_form(visit, session, max_bytes or self._max_bytes)
                return await page(visit)
            except PageError as error:
                return _error_page(visit, error)
            finally:
                await visit.form.close()

        return self._route(path, answer, methods)

    def _route(
        self, path: str, answer: Callable[[Visit], Awaitable[Response]], methods: Sequence[str]
    ) -> Route:
        async def endpoint(request: Request) -> Response:
            visit = Visit(
                request=request,
                store=self._store,
                templates=self.templates,
                cookies=self._cookies,
                csrf_token="",
                form=FormData(),
            )
            try:
                await self._store.cache.catch_up()
                with at_pace(Pace.LONG):
                    return harden(await answer(visit))
            except PageError as error:
                return harden(_error_page(visit, error))
            except DatabaseUnavailableError:
                return harden(_error_page(visit, PageError(503, _NO_DATABASE)))
            except ClientDisconnect:
                raise
            except Exception:
                log.exception("page_failed", route=self._prefix + path)
                return harden(_error_page(visit, PageError(500, _BROKEN)))
            finally:
                await visit.form.close()

        return Route(self._prefix + path, endpoint, methods=list(methods))

    async def _read_form(self, visit: Visit, cookie: str, max_bytes: int) -> None:
        visit.csrf_token = csrf_token(self._store.keyring, cookie)
        if visit.is_post:
            visit.form = await _parse_form(visit.request, max_bytes)
            if not is_own_form(visit.request, sent=visit.field("csrf"), expected=visit.csrf_token):
                raise PageError(403, _STALE_FORM)


async def _parse_form(request: Request, max_bytes: int) -> FormData:
    async def receive() -> Message:
        return {"type": "http.request", "body": await read_body(request, max_bytes=max_bytes)}

    try:
        return await Request(request.scope, receive).form(max_files=1, max_part_size=max_bytes)
    except BodyTooLargeError:
        limit = number(max_bytes / 2**20)
        raise PageError(413, f"O envio passa do limite de {limit} MB.") from None
    except (HTTPException, ValueError):
        raise PageError(400, "O formulário chegou incompleto. Envie de novo.") from None


def _sign_in_url(visit: Visit) -> str:
    if visit.is_post:
        return SIGN_IN_PATH
    url = visit.request.url
    wanted = f"{url.path}?{url.query}" if url.query else url.path
    return f"{SIGN_IN_PATH}?{urlencode({'next': wanted})}"


def _error_page(visit: Visit, error: PageError) -> Response:
    return visit.render("error.html", status=error.status, code=error.status, message=str(error))


def _environment(templates: Path, prefix: str) -> Environment:
    environment = Environment(
        loader=FileSystemLoader([templates, _HERE / "templates"]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    # A new release has new addresses, so no browser keeps the old stylesheet.
    files = sorted((_HERE / "static").iterdir())
    version = hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:8]
    environment.globals["asset"] = lambda name: f"{prefix}/static/{name}?v={version}"
    environment.filters.update(FILTERS)
    return environment
