"""Neovim, with the lines that we ship."""

import os
import shutil

from tests.buildtree import ROOT
from tests.install.harness import BUILD, FolderTest, main, run

LINE = "    /* é😀 */ a[0] = get_glob;"


class Neovim(FolderTest):
    def test_diagnostics_completion_and_a_fix(self):
        source = self.write("my é/k.cl", f"kernel void k(global int *a) {{\n{LINE}\n}}\n")
        shutil.copytree(ROOT / "editors/neovim", self.folder / "nvim/plugin")
        homes = {f"XDG_{kind}_HOME": str(self.folder) for kind in ("CONFIG", "DATA", "CACHE", "STATE")}
        log = run("nvim", "--headless", "-n", "-i", "NONE", "-c", "lua dofile(vim.env.SCRIPT)",
                  cwd=source.parent, SCRIPT=str(ROOT / "tests/lsp/neovim.lua"),
                  PATH=f"{BUILD / 'bin'}:{os.environ['PATH']}", **homes)
        column = LINE.encode().index(b"get_glob")
        self.assertIn(f"diagnostic 1:{column} use of undeclared identifier 'get_glob'", log)
        self.assertIn("completion get_global_id\n", log)
        self.assertIn("mended", log)


if __name__ == "__main__":
    main("nvim")
