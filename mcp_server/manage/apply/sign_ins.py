"""The part of a plan that lets callers sign in: credentials, accounts and OAuth clients."""

from collections.abc import Mapping
from dataclasses import replace
from uuid import UUID

from mcp_server.auth import passwords
from mcp_server.auth.accounts import Account
from mcp_server.auth.credentials import EVERY, Credential, hash_token
from mcp_server.auth.oauth.clients import Client
from mcp_server.manage.apply.manifest import CredentialEntry, Manifest, PersonReference
from mcp_server.manage.apply.records import Plan, Records
from mcp_server.manage.matching import IdentityKey
from shared.identities import match_keys

Owners = Mapping[IdentityKey, UUID]


def plan_credentials(plan: Plan, manifest: Manifest, owners: Owners) -> None:
    for index, entry in enumerate(manifest.mcp_clients):
        at = f"mcpClients[{index}]"
        for tenant_id in set(entry.allowed_tenant_ids) - {EVERY}:
            plan.require_tenant(f"{at}.allowedTenantIds", tenant_id)
        credential = Credential(
            id=entry.id,
            name=entry.name,
            person_id=_person_id(plan, at, entry.acts_as, owners),
            allowed_tenant_ids=None if entry.acts_as else sorted(set(entry.allowed_tenant_ids)),
            scopes=None if entry.scopes is None else sorted(set(entry.scopes)),
            active=entry.active,
            expires_at=entry.expires_at,
            jwt=entry.jwt,
        )
        plan.after.credentials[entry.id] = _with_token(plan, at, entry, credential)
    plan.refuse_repeats("mcpClients", "id", [entry.id for entry in manifest.mcp_clients])
    _refuse_shared_proofs(plan, manifest)


def _with_token(plan: Plan, at: str, entry: CredentialEntry, credential: Credential) -> Credential:
    stored = plan.after.credentials.get(entry.id)
    token_hash = hash_token(entry.token.get_secret_value()) if entry.token else None
    if token_hash in plan.after.retired_hashes:
        if stored is None:
            plan.faults.append(f"{at}.token: was rotated or revoked. Write a new one")
            return credential
        plan.warnings.append(
            f"credential {entry.id} has a token that was rotated or revoked, and stays so. "
            "Remove it from the file, or write a new one."
        )
        return replace(
            credential, token_hash=stored.token_hash, active=stored.active and entry.active
        )
    if stored and entry.jwt and entry.active and not stored.active:
        plan.warnings.append(
            f"credential {entry.id} was revoked or inactive, and takes its JWTs again. "
            "To keep it off, write `active: false`."
        )
    if not (stored or token_hash or entry.jwt):
        plan.faults.append(f"{at}.token: a new credential needs one")
    if stored and not token_hash:
        token_hash = stored.token_hash
    return replace(credential, token_hash=token_hash)


def _refuse_shared_proofs(plan: Plan, manifest: Manifest) -> None:
    for key, proof in (("token", "token_hash"), ("jwt", "jwt")):
        holders: dict[object, set[str]] = {}
        for credential in plan.after.credentials.values():
            holders.setdefault(getattr(credential, proof), set()).add(credential.id)
        for index, entry in enumerate(manifest.mcp_clients):
            value = getattr(plan.after.credentials[entry.id], proof)
            others = holders[value] - {entry.id}
            if value and others:
                plan.faults.append(
                    f"mcpClients[{index}].{key}: is the {key} of {min(others)!r} too"
                )


async def hash_passwords(manifest: Manifest, stored: Records) -> dict[str, str]:
    """By user name. An unchanged password keeps its hash, and so its owner stays signed in."""
    hashes = {}
    for entry in manifest.oauth_users:
        if entry.password:
            password = entry.password.get_secret_value()
            old = stored.accounts.get(entry.username)
            if old and await passwords.matches(password, old.password_hash):
                hashes[entry.username] = old.password_hash
            else:
                hashes[entry.username] = await passwords.hash_password(password)
    return hashes


def plan_accounts(
    plan: Plan, manifest: Manifest, owners: Owners, hashes: Mapping[str, str]
) -> None:
    for index, entry in enumerate(manifest.oauth_users):
        at = f"oauthUsers[{index}]"
        if entry.tenant_id:
            plan.require_tenant(f"{at}.tenantId", entry.tenant_id)
        if entry.password:
            is_sample = passwords.is_sample(entry.password.get_secret_value())
            account = Account(entry.username, hashes[entry.username], has_sample_password=is_sample)
        elif entry.username in plan.after.accounts:
            account = plan.after.accounts[entry.username]
        else:
            plan.faults.append(f"{at}.password: a new account needs one")
            continue
        plan.after.accounts[entry.username] = replace(
            account,
            name=entry.name,
            person_id=_person_id(plan, at, entry.acts_as, owners),
            role=entry.role,
            tenant_id=entry.tenant_id,
            active=entry.active,
        )
    plan.refuse_repeats("oauthUsers", "username", [e.username for e in manifest.oauth_users])


def plan_clients(plan: Plan, manifest: Manifest) -> None:
    for entry in manifest.oauth_clients:
        secret = entry.client_secret
        plan.after.clients[entry.client_id] = Client(
            id=entry.client_id,
            origin="file",
            name=entry.name or entry.client_id,
            redirect_uris=list(entry.redirect_uris),
            is_public=secret is None,
            secret_hash=hash_token(secret.get_secret_value()) if secret else None,
            active=entry.active,
        )
    plan.refuse_repeats("oauthClients", "clientId", [e.client_id for e in manifest.oauth_clients])


def _person_id(plan: Plan, at: str, who: PersonReference | None, owners: Owners) -> UUID | None:
    if who is None:
        return None
    keys = [(who.tenant_id, who.channel, key) for key in match_keys(who.channel, who.user_id)]
    person_id = next((owners[key] for key in keys if key in owners), None)
    if person_id is None:
        plan.faults.append(
            f"{at}.actsAs: no person of {who.tenant_id!r} is {who.channel}/{who.user_id}"
        )
    return person_id
