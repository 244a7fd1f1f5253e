// Every way that npm's client can reach a server: both transports, in both eras.

import assert from "node:assert/strict";
import {
  Client,
  type ClientOptions,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

export const INFO = { name: "interop", version: "1.0.0" };
export const ERAS = [
  { revision: "2025-11-25", mode: "legacy" },
  { revision: "2026-07-28", mode: { pin: "2026-07-28" } },
] as const;

export interface Scenario {
  options?: ClientOptions;
  prepare?: (client: Client) => void;
  run: (client: Client, revision: string) => Promise<void>;
}

export async function inEveryWay(
  command: string,
  url: string,
  scenario: () => Scenario,
): Promise<void> {
  const transports = {
    stdio: () => new StdioClientTransport({ command, args: ["--store", "memory"] }),
    http: () => new StreamableHTTPClientTransport(new URL(url)),
  };
  for (const { revision, mode } of ERAS) {
    for (const [name, transport] of Object.entries(transports)) {
      const { options, prepare, run } = scenario();
      const client = new Client(INFO, { ...options, versionNegotiation: { mode } });
      prepare?.(client);
      await client.connect(transport());
      assert.equal(client.getNegotiatedProtocolVersion(), revision);
      await run(client, revision);
      await client.close();
      console.log(`ok: npm client, ${revision}, ${name}, ${command}`);
    }
  }
}
