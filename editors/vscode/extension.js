// Starts the language client and registers the commands.
'use strict';

const vscode = require('vscode');
const { LanguageClient } = require('vscode-languageclient/node');
const { registerCommands, programPath } = require('./commands');

let client;

async function activate(context) {
  registerCommands(context);
  const watcher = vscode.workspace.createFileSystemWatcher('**/*.{cl,clh,clcpp,h}');
  context.subscriptions.push(watcher);
  client = new LanguageClient('ioc', 'ioc-lsp', { command: programPath('ioc-lsp') }, {
    documentSelector: ['file', 'untitled'].map((scheme) => ({ scheme, language: 'opencl' })),
    synchronize: { configurationSection: 'ioc', fileEvents: watcher },
  });
  await client.start();
}

function deactivate() {
  return client?.stop();
}

module.exports = { activate, deactivate };
