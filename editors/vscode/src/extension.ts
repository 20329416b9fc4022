// Starts `hlslc lsp`. The server does all the rest, and VS Code has HLSL's grammar already.

import { commands, type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;
/** Restarts wait for one another, so that there is never a second server. */
let restarts: Promise<void> = Promise.resolve();

export function activate(context: ExtensionContext): Promise<void> {
  context.subscriptions.push(
    commands.registerCommand("hlslc.restart", restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("hlslc.path") && restart()),
  );
  return restart();
}

export async function deactivate(): Promise<void> {
  // A server that has died cannot be stopped, and need not be.
  await client?.dispose().catch(() => {});
  client = undefined;
}

function restart(): Promise<void> {
  restarts = restarts.then(deactivate).then(start);
  return restarts;
}

async function start(): Promise<void> {
  const command = workspace.getConfiguration("hlslc").get<string>("path") || "hlslc";
  client = new LanguageClient(
    "hlslc",
    { command, args: ["lsp"] },
    {
      documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "hlsl" })),
      initializationOptions: () => workspace.getConfiguration("hlslc"),
      synchronize: { configurationSection: "hlslc" },
    },
  );
  try {
    await client.start();
  } catch {
    void window.showErrorMessage(`Cannot start '${command} lsp'. Install hlslc, or name it in the setting hlslc.path.`);
  }
}
