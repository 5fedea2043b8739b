"""The `mcp` section of the settings, and what a server says of a tool."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from pydantic import Field

from plait_engine.language import sayable, tr
from plait_engine.validation import Section
from plait_engine.values import Json
from plait_resources.entry import Entry, Fault, address_faults

_OAUTH_FIELDS = ("scopes", "issuer", "client_id", "client_secret", "private_key", "redirect_uri")


class Server(Entry):
    """An MCP server."""

    type: Literal["stdio", "streamable-http", "sse"] = Field(
        description=sayable(
            "The transport: stdio to start a command; streamable-http, or the older sse, for a URL."
        )
    )
    command: str = Field(
        "", description=sayable("The program to start. 'python' is Plait's own interpreter.")
    )
    args: list[str] = Field([], repr=False, description="The command's arguments.")
    env: dict[str, str] = Field({}, repr=False, description="Environment variables for the command.")
    protocol: Literal["2026-07-28"] | None = Field(
        None, description="Greets the command in this version of MCP, which older servers may die of."
    )
    url: str = Field("", description=sayable("The server's address, such as https://example.com/mcp."))
    headers: dict[str, str] = Field({}, repr=False, description="HTTP headers for each request.")
    auth: Literal["oauth", "client-credentials"] | None = Field(
        None,
        description="oauth for a person to sign in with `plait login`; client-credentials for a service.",
    )
    scopes: list[str] = Field([], description="The OAuth scopes to ask for, in place of the server's choice.")
    issuer: str = Field("", description=sayable("The URL of the authorization server that knows the client."))
    client_id: str = Field(
        "", description=sayable("A client registered there. Without one, Plait registers itself.")
    )
    client_secret: str = Field("", repr=False, description="That client's secret, as ${NAME}.")
    private_key: str = Field("", repr=False, description="Or its RSA or EC key in PEM form, as ${NAME}.")
    redirect_uri: str = Field("", description="That client's own, such as http://127.0.0.1:8765/callback.")
    connect_timeout: float = Field(
        30, gt=0, description="The seconds allowed for starting and the handshake."
    )

    def faults(self, name: str) -> Iterator[Fault]:
        yield from super().faults(name)
        if "." in name:
            yield Fault(
                (), "bad-value", tr("A tool is called as server.name, so use _ for the dot in this name.")
            )
        if self.type == "stdio":
            yield from self.misplaced(tr("a stdio server"), "url", "headers", "auth", *_OAUTH_FIELDS)
            if not self.command:
                yield self.missing("command")
        else:
            yield from self.misplaced(tr("a server at a URL"), "command", "args", "env", "protocol")
            yield from self.address_faults(expanded=False) if self.url else [self.missing("url")]
            yield from self._oauth_faults()

    def _oauth_faults(self) -> Iterator[Fault]:
        if self.auth is None:
            yield from self.misplaced(tr("a server without 'auth'"), *_OAUTH_FIELDS)
            return
        is_service, has_proof = self.auth == "client-credentials", self.client_secret or self.private_key
        if (is_service or has_proof) and not self.client_id:
            yield self.missing("client_id")
        if is_service and not has_proof:
            yield self.missing("client_secret")
        # A secret goes only to the issuer that its owner names, whatever the server says.
        if not self.issuer and (has_proof or (self.client_id and not self.client_id.startswith("https://"))):
            yield self.missing("issuer")

    def address_faults(self, *, expanded: bool) -> Iterator[Fault]:
        if self.type != "stdio":
            yield from address_faults("url", self.url, self.headers, expanded=expanded)


class Mcp(Section):
    servers: dict[str, Server] = Field(
        {}, description="MCP servers by name. A tool is called as server.name."
    )


class ToolInfo(Struct, frozen=True, kw_only=True):
    name: str
    description: str
    input_schema: dict[str, Json]
    output_schema: dict[str, Json] | None
    read_only: bool
    destructive: bool = False
    idempotent: bool = False
