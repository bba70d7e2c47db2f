"""A site on loopback that publishes JSON documents, such as the keys that it signs JWTs with."""

import secrets
import time
from contextlib import asynccontextmanager

import jwt
from cryptography.hazmat.primitives.asymmetric import ec
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from shared.web.serving import listen, local_url, serving


class Issuer:
    def __init__(self, url):
        self.url = url
        self.documents = {}
        self.fetched = []
        self.jwks_url = f"{url}/keys"
        self.rotate()

    def rotate(self):
        self.key = ec.generate_private_key(ec.SECP256R1())
        self.key_id = secrets.token_hex(4)
        public = jwt.algorithms.ECAlgorithm.to_jwk(self.key.public_key(), as_dict=True)
        self.documents["/keys"] = {"keys": [{**public, "kid": self.key_id}]}

    def sign(self, **changes):
        claims = {"iss": self.url, "exp": int(time.time()) + 60, "jti": secrets.token_hex(8)}
        claims = {name: value for name, value in (claims | changes).items() if value is not None}
        return jwt.encode(claims, self.key, "ES256", {"kid": self.key_id})

    async def answer(self, request):
        self.fetched.append(request.url.path)
        document = self.documents.get(request.url.path, Response(status_code=404))
        return document if isinstance(document, Response) else JSONResponse(document)


@asynccontextmanager
async def open_issuer():
    with listen("127.0.0.1", 0) as listener:
        issuer = Issuer(local_url(listener))
        async with serving([Route("/{path:path}", issuer.answer)], listener):
            yield issuer
