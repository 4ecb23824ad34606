// Runs one command of the extension against a stand-in for VS Code, and prints what it showed.
// usage: node vscode.js EXTENSION COMMAND FILE SETTINGS
'use strict';

const fs = require('fs');
const Module = require('module');

const [extension, command, file, settings] = process.argv.slice(2);
const shown = { errors: [], problems: [] };
const commands = {};
const ignore = () => {};

const vscode = {
  Uri: { file: (fsPath) => ({ scheme: 'file', fsPath }) },
  Range: function (line, character) { return { line, character }; },
  Diagnostic: function (range, message, severity) { return { ...range, message, severity }; },
  Location: function (uri, range) { return { uri, range }; },
  DiagnosticRelatedInformation: function ({ range }, message) { return { ...range, message }; },
  DiagnosticSeverity: { Error: 0, Warning: 1, Information: 2 },
  ViewColumn: {},
  commands: { registerCommand: (name, run) => { commands[name] = run; } },
  languages: {
    createDiagnosticCollection: () => ({
      clear: ignore,
      set: (entries) => { shown.problems = entries.map(([uri, [one]]) => ({ file: uri.fsPath, ...one })); },
    }),
  },
  workspace: {
    getConfiguration: () => new Map(Object.entries(JSON.parse(settings))),
    createFileSystemWatcher: ignore,
    onDidChangeTextDocument: ignore,
    saveAll: ignore,
    openTextDocument: (what) => what.content ?? {
      lineAt: (line) => ({ text: fs.readFileSync(what.fsPath, 'utf8').split('\n')[line] }),
    },
  },
  window: {
    activeTextEditor: { document: { languageId: 'opencl', uri: { scheme: 'file', fsPath: file } } },
    createOutputChannel: () => ({ replace: ignore, show: ignore }),
    createWebviewPanel: () => ({ webview: shown }),
    showTextDocument: (text) => { shown.text = text; },
    showErrorMessage: (text) => shown.errors.push(text),
    setStatusBarMessage: ignore,
  },
};

function LanguageClient(id, name, server) {
  return { start: () => { shown.server = server.command; } };
}

const standIns = { vscode, 'vscode-languageclient/node': { LanguageClient } };
const load = Module._load;
Module._load = (name, ...rest) => standIns[name] ?? load(name, ...rest);

require(extension).activate({ subscriptions: [] })
  .then(() => commands[command]())
  .then(() => console.log(JSON.stringify({ ...shown, commands: Object.keys(commands) })));
