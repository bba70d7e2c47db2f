"""GitHub's contents API for one private repository, with the rules that the real one enforces."""

import base64
import binascii
import hashlib
import json

from starlette.responses import JSONResponse, Response
from starlette.routing import Route

TOKEN = "exemplo-github"
REPOSITORY = "casa/wiki"


def blob_sha(content):
    return hashlib.sha1(b"blob %d\0%s" % (len(content), content)).hexdigest()


def error(status, message):
    return JSONResponse({"message": message, "status": str(status)}, status)


class GitHub:
    def __init__(self):
        self.routes = [
            Route("/repos/{owner}/{name}", self._handle),
            Route(
                "/repos/{owner}/{name}/contents/{path:path}", self._handle, methods=["GET", "PUT"]
            ),
        ]
        self.branches = {"main": {}, "exemplos": {}}
        self.commits = []
        self.statuses = []
        self.allowance = 5000
        self.pushes = []
        """Others' commits, as {path: text}. Each lands while one of our writes is under way."""

    @property
    def files(self):
        return self.branches["main"]

    async def _handle(self, request):
        response = await self._answer(request)
        self.statuses.append(response.status_code)
        self.allowance -= response.status_code != 304
        return response

    async def _answer(self, request):
        headers = request.headers
        place = request.path_params
        if "user-agent" not in headers:
            return error(403, "Request forbidden by administrative rules.")
        if headers.get("x-github-api-version", "2022-11-28") != "2022-11-28":
            return error(400, "Unsupported API version")
        if headers.get("authorization") not in (None, f"Bearer {TOKEN}"):
            return error(401, "Bad credentials")
        if self.allowance <= 0:
            return error(403, "API rate limit exceeded")
        if "authorization" not in headers or f"{place['owner']}/{place['name']}" != REPOSITORY:
            return error(404, "Not Found")
        if "path" not in place:
            return JSONResponse({"full_name": REPOSITORY, "default_branch": "main"})
        if request.method == "PUT":
            return self._put(place["path"], await request.json())
        return self._get(place["path"], request)

    def _get(self, path, request):
        ref = request.query_params.get("ref", "main")
        files = self.branches.get(ref)
        if files is None:
            return error(404, f"No commit found for the ref {ref}")
        if path in files:
            is_small = len(files[path]) <= 2**20
            found = self._entry(files, path) | {
                "encoding": "base64" if is_small else "none",
                "content": base64.encodebytes(files[path]).decode() if is_small else "",
            }
        else:
            inside = [name[len(path) + 1 :] for name in files if name.startswith(f"{path}/")]
            names = sorted({name.partition("/")[0] for name in inside})[:1000]
            found = [self._entry(files, f"{path}/{name}") for name in names]
            if not found:
                return error(404, "Not Found")
        etag = f'W/"{blob_sha(json.dumps(found).encode())}"'
        if request.headers.get("if-none-match") == etag:
            return Response(status_code=304)
        return JSONResponse(found, headers={"ETag": etag})

    def _put(self, path, body):
        for name in ("message", "content"):
            if name not in body:
                return error(422, f'Invalid request.\n\n"{name}" wasn\'t supplied.')
        if {"", ".", "..", ".git"} & set(path.split("/")):
            return error(422, "path contains a malformed path component")
        branch = body.get("branch", "main")
        files = self.branches.get(branch)
        if files is None:
            return error(404, f"Branch {branch} not found")
        try:
            content = base64.b64decode(body["content"], validate=True)
        except binascii.Error:
            return error(422, "content is not valid Base64")
        pushed = self.pushes.pop(0) if self.pushes else {}
        files.update({name: text.encode() for name, text in pushed.items()})
        if path in files and "sha" not in body:
            return error(422, 'Invalid request.\n\n"sha" wasn\'t supplied.')
        if path in files and body["sha"] != blob_sha(files[path]):
            return error(409, f"{path} does not match {body['sha']}")
        if pushed:
            return error(409, f"{branch} is at another commit than expected")
        status = 200 if path in files else 201
        files[path] = content
        self.commits.append(body["message"])
        commit = {"sha": blob_sha(repr(self.commits).encode())}
        return JSONResponse({"content": self._entry(files, path), "commit": commit}, status)

    def _entry(self, files, path):
        kind = "file" if path in files else "dir"
        sha = blob_sha(files.get(path, b""))
        return {"type": kind, "name": path.rpartition("/")[2], "path": path, "sha": sha}
