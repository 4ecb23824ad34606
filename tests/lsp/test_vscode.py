"""The VS Code extension's commands, with the real ioc and a stand-in for the editor."""

import json

from tests.buildtree import ROOT
from tests.install.harness import BUILD, KERNEL, FolderTest, main, run

EXTENSION = ROOT / "editors/vscode"
NAME = "$(touch x) 'é'.cl"


class Commands(FolderTest):
    def show(self, command, text=KERNEL, **settings):
        return json.loads(run("node", ROOT / "tests/lsp/vscode.js", EXTENSION, command,
                              self.write(NAME, text), json.dumps({"folder": str(BUILD / "bin"), **settings})))

    def test_build(self):
        shown = self.show("ioc.build", KERNEL.replace("1", "N"), buildOptions="-DN=2")
        self.assertEqual((shown["errors"], shown["server"]), ([], str(BUILD / "bin/ioc-lsp")))
        self.assertCountEqual([path.name for path in self.folder.iterdir()], [NAME, NAME[:-2] + "ir"])
        declared = json.loads((EXTENSION / "package.json").read_text())["contributes"]["commands"]
        self.assertCountEqual(shown["commands"], [entry["command"] for entry in declared])

    def test_problems(self):
        for command in "ioc.build", "ioc.showAssembly":
            shown = self.show(command, "\n/* é */ #error a:1:1: error: b\n")
            self.assertEqual(shown["problems"], [{"file": str(self.folder / NAME), "line": 1, "character": 9,
                                                  "message": "a:1:1: error: b", "severity": 0,
                                                  "code": "err_pp_hash_error", "relatedInformation": []}])
            self.assertEqual(len(shown["errors"]), 1)
        self.assertIn("not found", self.show("ioc.build", folder=str(self.folder))["errors"][0])

    def test_notes_go_with_their_problem(self):
        problem, = self.show("ioc.build", "constant int a = 1;\nconstant int a = 2;\n")["problems"]
        self.assertEqual((problem["line"], problem["code"]), (1, "err_redefinition"))
        self.assertEqual(problem["relatedInformation"],
                         [{"line": 0, "character": 13, "message": "previous definition is here"}])

    def test_listings(self):
        self.assertIn(".entry k", self.show("ioc.showAssembly", arch="sm_90")["text"])
        self.assertIn("define ", self.show("ioc.showLlvm")["text"])
        self.assertRegex(self.show("ioc.showListings")["html"], "(?i)^<!doctype html>")


if __name__ == "__main__":
    main("node")
