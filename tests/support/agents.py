"""The SDK's own client, called as an agent would call it."""

import json
from contextlib import closing, contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client

from citeboard.board.blackboards.desk import Desk
from citeboard.board.wiring import Wiring
from citeboard.mcp.ceiling import MOST_BYTES
from citeboard.mcp.server import Server
from citeboard.records.observer import Observer


class Agent:
    """`agent.search(query=…)` calls bb_search, on the blackboard that it created last if the tool takes one."""

    def __init__(self, portal, client):
        self.portal, self.client = portal, client
        self.tools = {tool.name: tool for tool in portal.call(client.list_tools).tools}
        self.blackboard, self.called, self.heard = None, set(), []

    def raw(self, tool, /, **arguments):
        name = f"bb_{tool}"
        if self.blackboard and "blackboard_id" in self.tools[name].input_schema["properties"]:
            arguments.setdefault("blackboard_id", self.blackboard)
        result = self.portal.call(self.client.call_tool, name, arguments)
        self.called.add(name)
        self.heard.append(result.content[0].text)
        assert len(self.heard[-1].encode()) <= MOST_BYTES
        return result

    def refused(self, tool, /, **arguments):
        assert self.raw(tool, **arguments).is_error, self.heard[-1]
        return self.heard[-1]

    def __getattr__(self, tool):
        def call(**arguments):
            result = self.raw(tool, **arguments)
            assert not result.is_error, self.heard[-1]
            assert json.loads(self.heard[-1]) == result.structured_content
            if tool == "create":
                self.blackboard = result.structured_content["blackboard_id"]
            return result.structured_content

        return call

    def note(self, content, document=None, evidence=None, **fields):
        """Add one entry, which must be accepted."""
        reply = self.add_entries(entries=[entry(content, document, evidence, **fields)])
        assert not reply["rejected"], reply
        return reply["accepted"][0] | {"signals": reply.get("signals", [])}

    def read_all(self):
        while self.read()["unread_documents"]:
            pass

    def entries(self, **arguments):
        return {one["id"]: one for one in self.get_state(**arguments)["entries"]}


def entry(content, document=None, evidence=None, **fields):
    source = {"source": {"document": document, "evidence": evidence or content}} if document else {}
    return {"content": content, **source, **fields}


@contextmanager
def connected(target, **options):
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(target, **options)) as client:
        yield Agent(portal, client)


@contextmanager
def serving(folder, root, **options):
    wiring = Wiring(folder, Observer(), create=True)
    with closing(wiring.store):
        yield Server(Desk(wiring, [root], options))
