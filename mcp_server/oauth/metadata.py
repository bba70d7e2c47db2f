"""The two documents from which a client learns how to sign in."""

from mcp.server.auth.json_response import PydanticJSONResponse
from mcp.shared.auth import OAuthMetadata, ProtectedResourceMetadata
from starlette.requests import Request
from starlette.responses import Response

from mcp_server.auth.key_sets import ALGORITHMS
from mcp_server.auth.oauth.addresses import PREFIX, SCOPE, issuer_of, resource_path
from mcp_server.settings import ServerSettings

GRANT_TYPES = ["authorization_code", "refresh_token"]
AUTH_METHODS = ["none", "client_secret_basic", "client_secret_post", "private_key_jwt"]


async def describe_resource(settings: ServerSettings, request: Request) -> Response:
    issuer = issuer_of(request, settings)
    document = {
        "resource": issuer + resource_path(request.scope["path"]),
        "resource_name": "Guarita",
        "authorization_servers": [issuer],
        "scopes_supported": [SCOPE],
    }
    return PydanticJSONResponse(ProtectedResourceMetadata.model_validate(document))


async def describe_server(settings: ServerSettings, request: Request) -> Response:
    issuer = issuer_of(request, settings)
    document = {
        "issuer": issuer,
        "authorization_endpoint": f"{issuer}{PREFIX}/authorize",
        "token_endpoint": f"{issuer}{PREFIX}/token",
        "revocation_endpoint": f"{issuer}{PREFIX}/revoke",
        "scopes_supported": [SCOPE, "offline_access"],
        "response_types_supported": ["code"],
        "response_modes_supported": ["query"],
        "grant_types_supported": GRANT_TYPES,
        "code_challenge_methods_supported": ["S256"],
        "token_endpoint_auth_methods_supported": AUTH_METHODS,
        "token_endpoint_auth_signing_alg_values_supported": ALGORITHMS,
        "revocation_endpoint_auth_methods_supported": AUTH_METHODS,
        "revocation_endpoint_auth_signing_alg_values_supported": ALGORITHMS,
        "ui_locales_supported": ["pt-BR"],
        "authorization_response_iss_parameter_supported": True,
        "client_id_metadata_document_supported": settings.oauth_client_documents != "off",
    }
    if settings.oauth_dynamic_registration:
        document["registration_endpoint"] = f"{issuer}{PREFIX}/register"
    return PydanticJSONResponse(OAuthMetadata.model_validate(document))
