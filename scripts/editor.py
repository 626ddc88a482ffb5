#!/usr/bin/env python3
"""Checks that rust-analyzer answers in annotated code as it does in the same code with no attribute."""

import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent

# Each `$` is a cursor. The last method is still being typed.
SOURCE = """
#[tco::tco]
fn even(count: u32) -> bool { count == 0 || $odd($count - 1) }

#[tco::tco]
fn odd(count: u32) -> bool { count != 0 && $even(count - 1) }

#[tco::tco(grow)]
fn depth(text: &str) -> usize { $text.strip_prefix('(').map_or(0, |rest| $depth(rest) + 1) }

struct Lexer { position: usize }

#[tco::tco]
impl Lexer {
    fn word(&mut self) -> usize { self.$position += 1; self.$space() }
    fn space(&mut self) -> usize { tail!(self.$word()) }
    fn unfinished(&mut self) -> usize { self.$ }
}
"""

REQUESTS: dict[str, dict[str, Any]] = {
    "definition": {},
    "hover": {},
    "references": {"context": {"includeDeclaration": True}},
    "rename": {"newName": "renamed"},
    "completion": {},
}


class Server:
    def __init__(self, crate: Path) -> None:
        self.process = subprocess.Popen(
            ["rust-analyzer"], cwd=crate, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.last_id = 0
        options = {"checkOnSave": False, "cachePriming": {"enable": False}}
        capabilities = {"experimental": {"serverStatusNotification": True}}
        self.ask(
            "initialize",
            rootUri=crate.as_uri(),
            capabilities=capabilities,
            initializationOptions=options,
        )
        self.send(method="initialized", params={})
        while not self.receive().get("params", {}).get("quiescent"):
            pass

    def send(self, **message: Any) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self) -> Any:
        assert self.process.stdout
        length = int(self.process.stdout.readline().split(b":")[1])
        self.process.stdout.readline()
        return json.loads(self.process.stdout.read(length))

    def ask(self, method: str, **params: Any) -> Any:
        self.last_id += 1
        self.send(id=self.last_id, method=method, params=params)
        while "method" in (reply := self.receive()) or reply["id"] != self.last_id:
            pass
        is_stale = reply.get("error", {}).get("code") == -32801
        return self.ask(method, **params) if is_stale else reply.get("result")


def cursors() -> list[dict[str, int]]:
    return [
        {"line": number, "character": column - line.count("$", 0, column)}
        for number, line in enumerate(SOURCE.splitlines())
        for column, character in enumerate(line)
        if character == "$"
    ]


def answers(server: Server, file: Path) -> dict[str, Any]:
    """Every answer at every cursor, with the module's name taken out."""
    document = {"uri": file.as_uri()}
    found = {}
    for position in cursors():
        for request, extra in REQUESTS.items():
            method = f"textDocument/{request}"
            result = server.ask(
                method, textDocument=document, position=position, **extra
            )
            if request == "completion" and result:
                result = sorted(item["label"] for item in result["items"])
            place = f"{request} at {position['line']}:{position['character']}"
            found[place] = json.dumps(result).replace(file.stem, "")
    return found


def main() -> None:
    with tempfile.TemporaryDirectory() as directory:
        crate = Path(directory).resolve()
        (crate / "Cargo.toml").write_text(
            '[package]\nname = "edited"\nedition = "2024"\n[lib]\npath = "lib.rs"\n'
            f"[dependencies]\ntco = {{ path = '{ROOT}' }}\n"
        )
        (crate / "lib.rs").write_text("mod annotated;\nmod unmarked;\n")
        source = SOURCE.replace("$", "")
        annotated, plain = crate / "annotated.rs", crate / "unmarked.rs"
        annotated.write_text("use tco::tail;" + source)
        plain.write_text(
            "macro_rules! tail { ($call:expr) => { $call } }"
            + source.replace("#[tco", "//")
        )
        server = Server(crate)
        try:
            actual, expected = answers(server, annotated), answers(server, plain)
            attribute = {"line": 1, "character": 8}
            document = {"uri": annotated.as_uri()}
            expansion = server.ask(
                "rust-analyzer/expandMacro", textDocument=document, position=attribute
            )
        finally:
            server.process.kill()

    # Answers would also agree if the server ran no macro, or understood nothing.
    assert "fn even" in expansion["expansion"], expansion
    assert "#[tco" not in expansion["expansion"], expansion
    assert "word" in list(expected.values())[-1], "completion offers no method"
    differences = [place for place in expected if actual[place] != expected[place]]
    for place in differences:
        print(f"{place}:\n  with:    {actual[place]}\n  without: {expected[place]}")
    print(f"{len(expected) - len(differences)} of {len(expected)} answers agree")
    raise SystemExit(bool(differences))


if __name__ == "__main__":
    main()
