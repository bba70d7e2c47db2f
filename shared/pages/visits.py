"""One request for a page: what came with it, who sent it, and the ways to answer."""

import secrets
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urlencode

from cryptography.exceptions import InvalidTag
from jinja2 import Environment
from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from shared.db.database import Connection
from shared.db.store import Store
from shared.pages.changes import record_change
from shared.pages.protection import Cookies, content_policy
from shared.pages.sessions import SESSION_COOKIE, Operator, use_form
from shared.tenants.tenant import Tenant
from shared.text.words import clean

CSV = "text/csv; charset=utf-8"

_NOTICE = "notice"
_FORM_ID_BYTES = 8
_ALREADY_SENT = "Este formulário já foi enviado, e nada foi feito de novo."


class PageError(Exception):
    """Ends a request with a page that shows `message`."""

    def __init__(self, status: int = 404, message: str = "Esta página não existe.") -> None:
        super().__init__(message)
        self.status = status


@dataclass
class Visit:
    request: Request
    store: Store
    templates: Environment
    cookies: Cookies
    csrf_token: str
    form: FormData

    @property
    def is_post(self) -> bool:
        return self.request.method == "POST"

    def field(self, name: str) -> str:
        """A posted field, trimmed. Empty when it is missing."""
        return next(iter(self.fields(name)), "")

    def fields(self, name: str) -> list[str]:
        texts = (value for value in self.form.getlist(name) if isinstance(value, str))
        return [clean(text).replace("\r\n", "\n").strip() for text in texts]

    def query(self, name: str) -> str:
        return clean(self.request.query_params.get(name, "")).strip()

    def new_form_id(self) -> str:
        return secrets.token_hex(_FORM_ID_BYTES)

    def link(self, **changes: object) -> str:
        """This page's address with some of its query replaced."""
        query = {**self.request.query_params, **changes}
        return "?" + urlencode({name: value for name, value in query.items() if value})

    def render(
        self, template: str, /, *, status: int = 200, leaves_site: bool = False, **context: Any
    ) -> Response:
        """`leaves_site` lets the page's form end in a redirect to another origin."""
        notice = self._notice()
        html = self.templates.get_template(template).render(
            self._context() | {"notice": notice} | context
        )
        policy = {"Content-Security-Policy": content_policy(leaves_site=leaves_site)}
        response = HTMLResponse(html, status, policy)
        if notice:
            self.cookies.delete(response, _NOTICE)
        return response

    def redirect(self, url: str, notice: str | None = None) -> Response:
        """The next page shows `notice`, once."""
        response = RedirectResponse(url, 303)
        if notice:
            sealed = self.store.keyring.seal(notice, tenant_id=_NOTICE)
            self.cookies.set(response, _NOTICE, sealed.hex(), max_age=60)
        return response

    def download(self, content: str | bytes, *, name: str, media_type: str) -> Response:
        disposition = {"Content-Disposition": f'attachment; filename="{quote(name)}"'}
        return Response(content, headers=disposition, media_type=media_type)

    def _context(self) -> dict[str, Any]:
        return {"visit": self, "operator": None}

    def _notice(self) -> str | None:
        with suppress(ValueError, InvalidTag):
            sealed = bytes.fromhex(self.cookies.get(self.request, _NOTICE))
            return str(self.store.keyring.unseal(sealed, tenant_id=_NOTICE))
        return None


@dataclass
class OperatorVisit(Visit):
    operator: Operator

    async def tenant(self, tenant_id: str | None = None) -> Tenant:
        """The tenant named, by default in the path. One out of reach is a 404, like none."""
        tenant_id = clean(tenant_id or self.request.path_params.get("tenant_id", ""))
        tenant = await self.store.tenants.get(tenant_id) if self.operator.sees(tenant_id) else None
        if tenant is None:
            raise PageError
        return tenant

    async def tenants(self) -> list[Tenant]:
        """All that this operator may see."""
        everyone = await self.store.tenants.all()
        return [tenant for tenant in everyone if self.operator.sees(tenant.tenant_id)]

    async def only_once(self) -> None:
        """For a post that is answered with a page, whose reload would post it again."""
        form_id = self.field("form-id")[: 2 * _FORM_ID_BYTES]
        session = self.cookies.get(self.request, SESSION_COOKIE)
        if form_id and not await use_form(self.store.db, session, form_id):
            raise PageError(409, _ALREADY_SENT)

    async def audit(
        self,
        action: str,
        tenant_id: str | None,
        target: object = None,
        *,
        fields: Iterable[str] = (),
        connection: Connection | None = None,
    ) -> None:
        """`action` is what the audit page shows. `target` is an id, never a name or a phone."""
        await record_change(
            connection or self.store.db,
            self.operator.username,
            action,
            tenant_id=tenant_id,
            target=target,
            fields=fields,
        )

    def _context(self) -> dict[str, Any]:
        return {"visit": self, "operator": self.operator}
