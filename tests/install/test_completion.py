"""Presses Tab in real shells, on a terminal."""

import os
import pty
import re
import select
import subprocess

from tests.install.harness import INHERITED, InstalledTest, commands, main, options_in_help, run

# In each shell, Control-T prints the line being edited between << and >>, and clears it.
BASH = r"""
bind 'set page-completions off'; bind 'set completion-query-items -1'
bind 'set show-all-if-ambiguous on'
bind -x '"\C-t": printf "<%s%s>%s" "<" "$READLINE_LINE" ">"; READLINE_LINE='
"""
ZSH = r"""
fpath=("$PREFIX/share/zsh/site-functions" $fpath); autoload -U compinit; compinit -u -D
LISTMAX=1000; unsetopt list_ambiguous
show() { printf "<%s%s>%s" "<" "$BUFFER" ">"; BUFFER= }; zle -N show; bindkey -e '^T' show
"""
# A command that the completion cannot know of.
NEW_COMMAND = """#!/bin/sh
echo 'Usage: ioc-new [OPTION]... -- PROGRAM'
echo '  -colour=NAME  red (the default), green or blue'
"""
PROMPT = "ready%"


class Completion:
    def setUp(self):
        super().setUp()
        for name in ("kernel.cl", "first.obj", "second.obj", "my file.cl", "options.txt"):
            self.write(f"work/{name}", "")
        self.write("ioc-new", NEW_COMMAND).chmod(0o755)
        self.write("setup", self.setup)
        self.terminal, other_end = pty.openpty()
        self.addCleanup(os.close, self.terminal)
        variables = {**INHERITED, "HOME": str(self.folder), "PREFIX": str(self.prefix),
                     "XDG_DATA_DIRS": str(self.prefix / "share"), "TERM": "vt100", "LINES": "500",
                     "COLUMNS": "200",
                     "PATH": f"{self.prefix / 'bin'}:{self.folder}:{os.environ['PATH']}"}
        shell = subprocess.Popen(["setsid", "--ctty", *self.shell], cwd=self.folder / "work",
                                 env=variables, stdin=other_end, stdout=other_end, stderr=other_end)
        self.addCleanup(shell.wait)
        self.addCleanup(shell.kill)
        os.close(other_end)
        self.send("source ../setup; PS1=rea; PS1+='dy%%'\n", PROMPT)

    def send(self, keys, awaited):
        os.write(self.terminal, keys.encode())
        screen = ""
        while not re.search(awaited, screen):
            self.assertTrue(select.select([self.terminal], [], [], 120)[0], f"stuck at: {screen}")
            screen += os.read(self.terminal, 65536).decode(errors="replace")
        return screen

    def screen_after(self, typed):
        screen = self.send(f"{typed}\t\x14", "<<.*>>")
        # The shell echoes the dot once it is reading keys again.
        self.send(".\b", r"\.")
        return screen

    def test_words(self):
        for typed, completed in [("ioc -dev", "ioc -device="),
                                 ("ioc --dev", "ioc --device="),
                                 ("ioc -hel", "ioc -help "),
                                 ("ioc64 -cmd=compi", "ioc64 -cmd=compile "),
                                 ("ioc -device=g", "ioc -device=gpu "),
                                 ("ioc -simd ss", "ioc -simd sse42 "),
                                 ("ioc -simd=sse42,avx5", "ioc -simd=sse42,avx512 "),
                                 ("ioc -arch=skl,gfx8", "ioc -arch=skl,gfx803 "),
                                 ("ioc -arch=li", "ioc -arch=list "),
                                 ("ioc -q ke", "ioc -q kernel.cl "),
                                 ("ioc -input=my", r"ioc -input=my\ file.cl "),
                                 ("ioc @op", "ioc @options.txt "),
                                 ("ioc -binary=first.obj,se", "ioc -binary=first.obj,second.obj "),
                                 ("ioc -bo=ke", "ioc -bo=ke"),
                                 ("cl_offline_compiler --mode=sp", "cl_offline_compiler --mode=spir-v "),
                                 ("ioc-new -colour=gr", "ioc-new -colour=green "),
                                 ("ioc-new -- cl_offl", "ioc-new -- cl_offline_compiler ")]:
            with self.subTest(typed):
                self.assertEqual(re.search("<<(.*)>>", self.screen_after(typed))[1], completed)

    def check_listed(self, typed, words):
        screen = re.sub(r"\x1b\[[\d;?]*\w", " ", self.screen_after(typed))
        self.assertNotEqual(words, [])
        self.assertEqual(set(words) - set(re.findall(r"[\w-]+", screen)), set(), typed)

    def test_every_option_and_architecture_is_offered(self):
        for command in commands():
            self.check_listed(f"{command} -", options_in_help(command))
        self.check_listed("ioc -arch=", re.findall(r"^  (\S+)", run(self.ioc, "-arch=list"), re.M))


class PlainBash(Completion, InstalledTest):
    shell = "bash", "--norc"
    setup = BASH + 'source "$PREFIX/share/ioc/completion/ioc.bash"'


class BashCompletion(Completion, InstalledTest):
    shell = "bash", "--norc"
    setup = BASH + "source /usr/share/bash-completion/bash_completion"


class Zsh(Completion, InstalledTest):
    shell = "zsh", "-f"
    setup = ZSH


if __name__ == "__main__":
    main("zsh", "setsid", "/usr/share/bash-completion/bash_completion")
