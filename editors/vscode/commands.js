// The commands that run ioc on the file in the active editor.
'use strict';

const { execFile } = require('child_process');
const fs = require('fs/promises');
const os = require('os');
const path = require('path');
const vscode = require('vscode');

const LARGEST_OUTPUT = 512 << 20;
const SEVERITIES = { error: 'Error', warning: 'Warning' };
const OPTIONS = { device: 'device', arch: 'arch', buildOptions: 'bo' };

function programPath(name) {
  return path.join(vscode.workspace.getConfiguration('ioc').get('folder') || '', name);
}

function chosenOptions() {
  const settings = vscode.workspace.getConfiguration('ioc');
  const words = Object.entries(OPTIONS)
    .filter(([setting]) => settings.get(setting))
    .map(([setting, option]) => `-${option}=${settings.get(setting)}`);
  return settings.get('scholar') ? [...words, '-scholar'] : words;
}

// ioc's columns count bytes, and VS Code's count UTF-16 units.
async function rangeAt(uri, line, column) {
  let character = 0;
  try {
    const text = (await vscode.workspace.openTextDocument(uri)).lineAt(line).text;
    character = Buffer.from(text).subarray(0, column).toString().length;
  } catch {
    // A built-in header, or a place that #line made up.
  }
  return new vscode.Range(line, character, line, character);
}

async function locationOf({ file, line, column }, folder) {
  const uri = vscode.Uri.file(path.resolve(folder, file));
  return new vscode.Location(uri, await rangeAt(uri, Math.max(line - 1, 0), Math.max(column - 1, 0)));
}

const placed = (records) => records.filter(({ file }) => file);

async function showProblems(problems, records, folder) {
  const entries = [];
  for (const record of placed(records)) {
    const { uri, range } = await locationOf(record, folder);
    const level = vscode.DiagnosticSeverity[SEVERITIES[record.severity] ?? 'Information'];
    const problem = new vscode.Diagnostic(range, record.text, level);
    problem.code = record.code;
    problem.relatedInformation = await Promise.all(placed(record.notes).map(async (note) =>
      new vscode.DiagnosticRelatedInformation(await locationOf(note, folder), note.text)));
    entries.push([uri, [problem]]);
  }
  problems.clear();
  problems.set(entries);
}

async function execute(words, cwd) {
  const folder = await fs.mkdtemp(path.join(os.tmpdir(), 'ioc-'));
  const diagnostics = path.join(folder, 'diagnostics.json');
  try {
    const outcome = await new Promise((resolve) => {
      execFile(programPath('ioc'), [...words, `-diagnostics=${diagnostics}`], { cwd, maxBuffer: LARGEST_OUTPUT },
        (error, stdout, stderr) => resolve({ error, stdout, stderr }));
    });
    // A wrong option or a crash leaves no file.
    const records = await fs.readFile(diagnostics, 'utf8').then((json) => JSON.parse(json).diagnostics, () => []);
    return { ...outcome, records };
  } finally {
    await fs.rm(folder, { recursive: true, force: true });
  }
}

// Resolves to the file and what ioc wrote to standard output, or to undefined after saying why not.
async function runIoc({ problems, channel }, optionsFor) {
  const document = vscode.window.activeTextEditor?.document;
  if (document?.languageId !== 'opencl' || document.uri.scheme !== 'file') {
    vscode.window.showErrorMessage('ioc: open an OpenCL file that has been saved to disk.');
    return undefined;
  }
  await vscode.workspace.saveAll(false);
  const file = document.uri.fsPath;
  const cwd = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? path.dirname(file);
  const options = optionsFor(file);
  const { error, stdout, stderr, records } = await execute([`-input=${file}`, ...chosenOptions(), ...options], cwd);

  // The log makes way for a listing on standard output.
  const log = options.some((option) => option.endsWith('=-')) ? stderr : stdout + stderr;
  channel.replace(log || error?.message || '');
  await showProblems(problems, records, cwd);
  if (!error) return { file, stdout };
  channel.show(true);
  vscode.window.showErrorMessage(error.code === 'ENOENT'
    ? 'ioc was not found: put it on PATH, or set ioc.folder.'
    : 'ioc failed: see Problems and Output.');
  return undefined;
}

async function build(views) {
  const command = vscode.workspace.getConfiguration('ioc').get('command') || 'build';
  const done = await runIoc(views, (file) => [`-cmd=${command}`, `-ir=${path.dirname(file)}/`]);
  if (done) vscode.window.setStatusBarMessage('ioc: the build succeeded', 5000);
}

async function showListings(views) {
  const done = await runIoc(views, () => ['-html=-']);
  if (!done) return;
  const panel = vscode.window.createWebviewPanel('ioc.listings', `Listings of ${path.basename(done.file)}`,
    vscode.ViewColumn.Beside, { enableScripts: true, localResourceRoots: [], retainContextWhenHidden: true });
  panel.webview.html = done.stdout;
}

async function showText(views, option) {
  const done = await runIoc(views, () => [`-${option}=-`]);
  if (!done) return;
  const listing = await vscode.workspace.openTextDocument({ content: done.stdout });
  await vscode.window.showTextDocument(listing, vscode.ViewColumn.Beside);
}

function registerCommands(context) {
  const views = {
    problems: vscode.languages.createDiagnosticCollection('ioc build'),
    channel: vscode.window.createOutputChannel('ioc'),
  };
  context.subscriptions.push(
    views.problems,
    views.channel,
    // From the first edit on, the server's diagnostics are the true ones.
    vscode.workspace.onDidChangeTextDocument((change) => {
      if (change.contentChanges.length) views.problems.delete(change.document.uri);
    }),
    vscode.commands.registerCommand('ioc.build', () => build(views)),
    vscode.commands.registerCommand('ioc.showListings', () => showListings(views)),
    vscode.commands.registerCommand('ioc.showAssembly', () => showText(views, 'asm')),
    vscode.commands.registerCommand('ioc.showLlvm', () => showText(views, 'llvm')),
  );
}

module.exports = { registerCommands, programPath };
