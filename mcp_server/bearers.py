"""From each kind of bearer token to the credential that it stands for."""

import hmac

from mcp_server import credentials
from mcp_server.credentials import EVERY, Credential, hash_token
from mcp_server.last_uses import LastUses
from mcp_server.oauth.grants import grant_credential, grant_id_in
from mcp_server.oauth.key_sets import KeySets, unverified_claims, verified_claims
from mcp_server.oauth.tokens import ACCESS_PREFIX, verify_access
from mcp_server.settings import ServerSettings
from shared.db.store import Store

# No stored credential's id can hold a colon.
_SERVER_CREDENTIAL = Credential("env:MCP_SERVER_TOKEN", allowed_tenant_ids=[EVERY])


class Bearers:
    def __init__(self, store: Store, settings: ServerSettings) -> None:
        self._store, self._settings = store, settings
        self._uses = LastUses(store.db)
        # The operator wrote these addresses, and an issuer is often on the internal network.
        self._key_sets = KeySets("any")
        token = settings.mcp_server_token
        self._server_token_hash = hash_token(token.get_secret_value()) if token else b""

    async def find(self, token: str) -> Credential | None:
        """Also one that no longer works, for the audit. Raises `KeysUnavailableError`."""
        store, settings, token_hash = self._store, self._settings, hash_token(token)
        if hmac.compare_digest(token_hash, self._server_token_hash):
            return _SERVER_CREDENTIAL
        if token.startswith(ACCESS_PREFIX):
            grant_id = verify_access(token, store.keyring, settings)
            return await grant_credential(store, settings, grant_id) if grant_id else None
        found = await self._issued(token) or await credentials.find_credential(store, token_hash)
        if found and found.works:
            self._uses.note(found.id)
        return found

    async def get(self, credential_id: str) -> Credential | None:
        if credential_id == _SERVER_CREDENTIAL.id:
            return _SERVER_CREDENTIAL if self._server_token_hash else None
        if grant_id := grant_id_in(credential_id):
            return await grant_credential(self._store, self._settings, grant_id)
        return await credentials.get_credential(self._store, credential_id)

    async def aclose(self) -> None:
        await self._uses.aclose()

    async def _issued(self, token: str) -> Credential | None:
        """The credential whose issuer signed this JWT."""
        if token.count(".") != 2 or not (claims := unverified_claims(token)):
            return None
        for credential in await credentials.jwt_credentials(self._store):
            rule = credential.jwt
            if (
                rule
                and rule.issuer == claims.get("iss")
                and rule.subject in (None, claims.get("sub"))
            ):
                keys = await self._key_sets.keys_for(token, rule.jwks_url)
                if verified_claims(
                    token, keys, issuer=rule.issuer, audiences=[rule.audience], subject=rule.subject
                ):
                    return credential
        return None
