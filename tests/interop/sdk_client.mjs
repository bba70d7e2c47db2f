// Calls two tools with the TypeScript SDK: `sdk_client.mjs URL [TOKEN]`. With no token, OAuth.
import { once } from "node:events";
import { createServer } from "node:http";
import { UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [url, token] = process.argv.slice(2);
const callback = createServer().listen(0, "127.0.0.1");
await once(callback, "listening");
const redirectUrl = `http://127.0.0.1:${callback.address().port}/callback`;

const kept = {};
const authProvider = {
  redirectUrl,
  clientMetadata: { client_name: "TypeScript SDK", redirect_uris: [redirectUrl] },
  clientInformation: () => kept.client,
  saveClientInformation: (client) => void (kept.client = client),
  tokens: () => kept.tokens,
  saveTokens: (tokens) => void (kept.tokens = tokens),
  codeVerifier: () => kept.verifier,
  saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
  redirectToAuthorization: (address) => console.log(address.href),
};
const options = token
  ? { requestInit: { headers: { Authorization: `Bearer ${token}` } } }
  : { authProvider };
const newTransport = () => new StreamableHTTPClientTransport(new URL(url), options);

const client = new Client({ name: "interop", version: "1" });
const transport = newTransport();
try {
  await client.connect(transport);
} catch (error) {
  if (!(error instanceof UnauthorizedError)) throw error;
  const [request, response] = await once(callback, "request");
  response.end();
  await transport.finishAuth(new URL(request.url, redirectUrl).searchParams.get("code"));
  // Spoilt, so that the SDK has to refresh.
  kept.tokens.access_token += "x";
  await client.connect(newTransport());
}

// Listing makes the SDK check each result against its tool's output schema.
await client.listTools();
for (const [name, args] of [["whoami", {}], ["get_stock_summary", { branchId: "0101" }]]) {
  console.log(JSON.stringify(await client.callTool({ name, arguments: args })));
}
process.exit(0);
