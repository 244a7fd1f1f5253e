// Drives every part of examples/code_review.rs with npm's client. Arguments: its binary and its URL.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Client } from "@modelcontextprotocol/client";
import { TasksClientExtension } from "@modelcontextprotocol/client/ext/tasks";
import { CallToolResultSchema, CreateTaskResultSchema } from "@modelcontextprotocol/sdk/types.js";
import { inEveryWay, type Scenario } from "./connections.ts";

const project = mkdtempSync(join(tmpdir(), "my project "));
writeFileSync(join(project, "README.md"), "# Demo");

async function reportAsTask(
  client: Client,
  revision: string,
  tasks: TasksClientExtension,
): Promise<unknown> {
  const call = { name: "report", arguments: {} };
  if (revision === "2025-11-25") {
    const { task } = await client.request(
      { method: "tools/call", params: { ...call, task: {} } },
      CreateTaskResultSchema,
    );
    const params = { taskId: task.taskId };
    return (await client.request({ method: "tasks/result", params }, CallToolResultSchema))
      .structuredContent;
  }
  const outcome = await tasks.callTool(call);
  assert.ok(outcome.kind === "task");
  const ended = await tasks.waitFor(outcome.task.taskId);
  assert.ok(ended.status === "completed");
  return ended.result.structuredContent;
}

function scenario(): Scenario {
  const tasks = new TasksClientExtension();
  const asked: string[] = [];
  let confirms = false;

  function prepare(client: Client): void {
    client.setRequestHandler("roots/list", () => ({
      roots: [{ uri: pathToFileURL(project).href }],
    }));
    client.setRequestHandler("sampling/createMessage", ({ params }) => {
      assert.match(JSON.stringify(params.messages), /French: Slow start/);
      return {
        role: "assistant",
        model: "test",
        content: { type: "text", text: "Démarrage lent" },
      };
    });
    client.setRequestHandler("elicitation/create", ({ params }) => {
      asked.push(params.message);
      if (params.message === "Which language?") {
        return { action: "accept", content: { language: "French" } };
      }
      return { action: confirms ? "accept" : "decline" };
    });
  }

  async function run(client: Client, revision: string): Promise<void> {
    const [readme] = (await client.readResource({ uri: "project://readme" })).contents;
    assert.equal("text" in readme && readme.text, "# Demo");
    const prompt = await client.getPrompt({
      name: "review",
      arguments: { code: "x", max_findings: "2" },
    });
    assert.match(JSON.stringify(prompt.messages), /at most 2 findings/);

    const create = { name: "create_issue", arguments: { title: "Slow start" } };
    assert.equal((await client.callTool(create)).isError, true);
    confirms = true;
    const issue = (await client.callTool(create)).structuredContent as Record<string, unknown>;
    assert.deepEqual([issue.project, issue.summary], [project, "Démarrage lent"]);
    assert.deepEqual(asked.slice(2), ["Which language?", "Create Slow start?"]);

    assert.deepEqual(await reportAsTask(client, revision, tasks), { files: 1, bytes: 6 });
  }

  const capabilities = { roots: {}, sampling: {}, elicitation: { form: {} } };
  return { options: { capabilities, extensions: [tasks] }, prepare, run };
}

const [command, url] = process.argv.slice(2);
await inEveryWay(command, url, scenario);
rmSync(project, { recursive: true });
