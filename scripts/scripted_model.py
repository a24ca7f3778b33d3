"""A model on loopback that gives prepared replies, in the streaming APIs of Anthropic, OpenAI and Gemini."""

import json
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True)
class Call:
    """A use of a tool. An input that is a string is for one of OpenAI's free-form tools."""

    tool: str
    input: Json | str


Reply = Call | str


@dataclass
class Model:
    replies: list[Reply]
    # An agent also asks side questions, such as for a title. Those offer no tools.
    skips_side_questions: bool
    url: str = ""
    requests: list[Json] = field(default_factory=list)

    def reply_to(self, request: Json) -> Reply:
        if self.skips_side_questions and not request.get("tools"):
            return "Nothing to say."
        self.requests.append(request)
        return self.replies.pop(0) if self.replies else "I have finished."

    def seen(self, turn: int) -> str:
        """All that the model was sent in one turn. It is empty if there was no such turn."""
        return json.dumps(self.requests[turn]) if turn < len(self.requests) else ""


@contextmanager
def serving(replies: Sequence[Reply], skips_side_questions: bool = True) -> Iterator[Model]:
    model = Model(list(replies), skips_side_questions)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            stream = STREAMS.get(self.path.split("?")[0].replace(":", "/").split("/")[-1])
            if stream is None:
                self.send_error(404)
                return
            reply = model.reply_to(request)
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for event in stream(reply, f"turn_{len(model.requests)}"):
                name = f"event: {event['type']}\n" if "type" in event else ""
                self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

        def log_message(self, format: str, *args: Any) -> None:
            """Keeps the requests off stderr."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        model.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield model
        finally:
            server.shutdown()


def anthropic(reply: Reply, turn: str) -> list[Json]:
    block: Json = {"type": "text", "text": ""}
    delta: Json = {"type": "text_delta", "text": reply}
    reason = "end_turn"
    if isinstance(reply, Call):
        block = {"type": "tool_use", "id": f"toolu_{turn}", "name": reply.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(reply.input)}
        reason = "tool_use"
    usage = {"input_tokens": 10, "output_tokens": 10}
    message = {"id": turn, "type": "message", "role": "assistant", "model": "scripted", "content": [], "usage": usage}
    return [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
        {"type": "message_stop"},
    ]


def openai(reply: Reply, turn: str) -> list[Json]:
    item: Json
    if isinstance(reply, str):
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": reply}]}
    elif isinstance(reply.input, str):
        item = {"type": "custom_tool_call", "call_id": turn, "name": reply.tool, "input": reply.input}
    else:
        item = {"type": "function_call", "call_id": turn, "name": reply.tool, "arguments": json.dumps(reply.input)}
    return [
        {"type": "response.created", "response": {"id": turn}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": turn}},
    ]


def gemini(reply: Reply, turn: str) -> list[Json]:
    part: Json = {"text": reply}
    if isinstance(reply, Call):
        part = {"functionCall": {"id": turn, "name": reply.tool, "args": reply.input}}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


# By the last word of the request's path.
STREAMS = {"messages": anthropic, "responses": openai, "streamGenerateContent": gemini}
