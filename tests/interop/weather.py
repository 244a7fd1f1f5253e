"""Lists and calls a weather server with PyPI's client. Arguments: its binary and its URL."""

import asyncio
import sys

from mcp import Client, StdioServerParameters

ERAS: dict[str, str] = {"legacy": "2025-11-25", "auto": "2026-07-28"}


async def check(client: Client) -> None:
    listed = await client.list_tools()
    assert "lookup_weather" in [tool.name for tool in listed.tools]
    found = await client.call_tool(
        "lookup_weather", {"city": "Oslo", "unit": "fahrenheit"}
    )
    assert found.structured_content["unit"] == "fahrenheit"
    refused = await client.call_tool("lookup_weather", {"city": ""})
    assert refused.is_error and "/city" in str(refused.content)


async def main(command: str, url: str) -> None:
    servers: dict[str, StdioServerParameters | str] = {
        "stdio": StdioServerParameters(command=command),
        "http": url,
    }
    for mode, revision in ERAS.items():
        for transport, server in servers.items():
            async with Client(server, mode=mode) as client:
                assert client.protocol_version == revision
                await check(client)
            print(f"ok: PyPI client, {revision}, {transport}, {command}")


asyncio.run(main(*sys.argv[1:]))
