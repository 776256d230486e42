"""`playproof lsp`, spoken to as an editor would."""

import json
import subprocess
import sys

import pytest

CARDS = "suit : type = hearts | spades.\nholds suit : pred.\n"
GAME = """\
#include "cards.cep".\r
stage s = { turn : holds hearts -o "🃏" * holds spades. }\r
#trace _ s { holds hearts }.\r
"""


class Editor:
    def __init__(self, process):
        self.process, self.count = process, 0

    def send(self, method, params, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self, wanted):
        while True:
            headers = dict(line.split(b":") for line in iter(self.process.stdout.readline, b"\r\n"))
            message = json.loads(self.process.stdout.read(int(headers[b"Content-Length"])))
            if wanted(message):
                return message

    def ask(self, method, params):
        self.count += 1
        self.send(method, params, id=self.count)
        return self.receive(lambda message: message.get("id") == self.count)

    def diagnostics(self, uri):
        message = self.receive(lambda message: message.get("params", {}).get("uri") == uri)
        return message["params"]["diagnostics"]

    def open(self, uri, text):
        document = {"uri": uri, "languageId": "ceptre", "version": 1, "text": text}
        self.send("textDocument/didOpen", {"textDocument": document})

    def change(self, uri, text):
        changes = {"textDocument": {"uri": uri, "version": 2}, "contentChanges": [{"text": text}]}
        self.send("textDocument/didChange", changes)


@pytest.fixture
def editor():
    command = [sys.executable, "-m", "playproof", "lsp"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        editor = Editor(process)
        editor.ask("initialize", {"processId": None, "capabilities": {}})
        editor.send("initialized", {})
        yield editor
        editor.ask("shutdown", None)
        editor.send("exit", None)
        process.stdin.close()
        assert process.wait(60) == 0


def span(line, start, end):
    return {"start": {"line": line, "character": start}, "end": {"line": line, "character": end}}


def test_an_editor_gets_errors_hover_definition_completion_and_rename(editor, tmp_path):
    (tmp_path / "cards.cep").write_text(CARDS)
    game, cards = (tmp_path / "my game.cep").as_uri(), (tmp_path / "cards.cep").as_uri()
    editor.open(game, GAME.replace("spades", "spads"))
    (error,) = editor.diagnostics(game)
    assert error["range"] == span(1, 48, 53)  # the joker counts twice in UTF-16
    assert "did you mean `spades`?" in error["message"]
    editor.change(game, GAME)
    assert [d for d in editor.diagnostics(game) if d["severity"] == 1] == []

    def ask(method, **more):
        place = {"textDocument": {"uri": game}, "position": {"line": 1, "character": 50}}
        return editor.ask(f"textDocument/{method}", {**place, **more})

    assert ask("hover")["result"]["contents"]["value"] == "spades : suit."
    assert ask("definition")["result"] == {"uri": cards, "range": span(0, 23, 29)}
    options = ask("completion")["result"]
    assert [option["label"] for option in options] == ["hearts", "spades"]
    assert options[1]["textEdit"]["range"] == span(1, 48, 50)
    assert len(ask("references", context={"includeDeclaration": False})["result"]) == 1
    assert ask("rename", newName="clubs")["result"]["changes"] == {
        cards: [{"range": span(0, 23, 29), "newText": "clubs"}],
        game: [{"range": span(1, 48, 54), "newText": "clubs"}],
    }
    assert "already a constructor" in ask("rename", newName="hearts")["error"]["message"]

    editor.open(cards, CARDS + "lost nowhere : pred.\n")  # an edit that is not saved
    assert "cards.cep:3: " in editor.diagnostics(game)[0]["message"]
    editor.change(game, '#include "absent.cep".')
    assert editor.diagnostics(game)[0]["range"] == span(0, 9, 21)
    assert ask("hover")["result"] is None
