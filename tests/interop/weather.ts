// Lists and calls a weather server with npm's client, and with the 1.x SDK. Arguments: its binary and its URL.

import assert from "node:assert/strict";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { INFO, inEveryWay } from "./connections.ts";

interface ToolClient {
  listTools(): Promise<{ tools: { name: string }[] }>;
  callTool(params: {
    name: string;
    arguments: Record<string, unknown>;
  }): Promise<Record<string, unknown>>;
}

async function run(client: ToolClient): Promise<void> {
  const name = "lookup_weather";
  assert.ok((await client.listTools()).tools.some((tool) => tool.name === name));
  const found = await client.callTool({ name, arguments: { city: "Oslo", unit: "fahrenheit" } });
  assert.equal((found.structuredContent as { unit: string }).unit, "fahrenheit");
  const refused = await client.callTool({ name, arguments: { city: "" } });
  assert.equal(refused.isError, true);
  assert.match(JSON.stringify(refused.content), /\/city/);
}

const [command, url] = process.argv.slice(2);
await inEveryWay(command, url, () => ({ run }));

for (const transport of [
  new StdioClientTransport({ command }),
  new StreamableHTTPClientTransport(new URL(url)),
]) {
  const client = new OldClient(INFO);
  await client.connect(transport);
  await run(client);
  await client.close();
  console.log(`ok: npm SDK 1.x, ${transport.constructor.name}, ${command}`);
}
