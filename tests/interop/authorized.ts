// npm's client gets through with an RS256 token from a local issuer, and not without. Argument: the fixture binary.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { generateKeyPairSync, sign } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { createInterface } from "node:readline";
import {
  Client,
  discoverOAuthProtectedResourceMetadata,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import { ERAS, INFO } from "./connections.ts";

const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
const keys = JSON.stringify({
  keys: [{ ...publicKey.export({ format: "jwk" }), kid: "1", alg: "RS256" }],
});
const keyServer = createServer((_request, response) => response.end(keys)).listen(0, "127.0.0.1");
await once(keyServer, "listening");
const issuer = `http://127.0.0.1:${(keyServer.address() as AddressInfo).port}`;

function token(): string {
  const exp = Math.floor(Date.now() / 1000) + 600;
  const claims = { iss: issuer, aud: "https://mcp.example.com/mcp", sub: "ada", scope: "mcp", exp };
  const parts = [{ alg: "RS256", kid: "1" }, claims];
  const signed = parts
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  return `${signed}.${sign("sha256", Buffer.from(signed), privateKey).toString("base64url")}`;
}

const server = spawn(process.argv[2], ["--store", "memory", "--http", "127.0.0.1:0"], {
  env: { FIXTURE_ISSUER: issuer },
});
try {
  const [line]: string[] = await once(createInterface(server.stderr), "line");
  const url = new URL(line.replace("listening on ", ""));
  assert.deepEqual((await discoverOAuthProtectedResourceMetadata(url)).authorization_servers, [
    issuer,
  ]);

  for (const { revision, mode } of ERAS) {
    const options = { versionNegotiation: { mode } };
    await assert.rejects(new Client(INFO, options).connect(new StreamableHTTPClientTransport(url)));

    const client = new Client(INFO, options);
    const authProvider = { token: async () => token() };
    await client.connect(new StreamableHTTPClientTransport(url, { authProvider }));
    const { content } = await client.callTool({ name: "whoami", arguments: {} });
    assert.deepEqual(content, [{ type: "text", text: "ada" }]);
    await client.close();
    console.log(`ok: npm client, ${revision}, with a token`);
  }
} finally {
  server.kill();
  keyServer.close();
}
